// zenoh-mcp's five tools, with its arguments, defaults and results.

#include "endpoint/context_core.hpp"
#include "inspect/key_guard.hpp"
#include "inspect/key_tap.hpp"
#include "mcp/zenoh_census.hpp"
#include "mcp/zenoh_samples.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/key_expression.hpp"

namespace rozen::mcp {
namespace {

using namespace std::chrono_literals;
using inspect::Hazard;
using inspect::Inspector;
using transport::KeyedSample;

constexpr std::size_t most_parameter_bytes = 4096;
constexpr std::size_t smallest_record_bytes = 48;

std::string endpoint_of(const Call& call) {
  const Options options = call.options();
  if (!options.connect.empty()) return join(options.connect, ",");
  const std::string named = options.use_environment ? environment("ZENOH_CONNECT") : "";
  return named.empty() ? join(transport::configured_endpoints(options.use_environment), ",")
                       : named;
}

std::string key_argument(const Call& call) {
  auto key = call.get<std::string>("key");
  transport::check_key_expression(key);
  return key;
}

void refuse_if(const std::optional<Hazard>& hazard) {
  if (!hazard) return;
  // In the order of `Hazard::Kind`.
  constexpr std::array remedies{
      "To publish on a ROS topic use ros_publish, which needs the server to be started with "
      "--allow-write TOPIC. For other keys, name them more closely",
      "To call a ROS service use ros_call_service, which needs the server to be started with "
      "--allow-write SERVICE. For other keys, begin with a fixed name, as in demo/** or @/**",
      "To publish on a ROS topic use ros_publish, which needs the server to be started with "
      "--allow-write TOPIC",
      "It can be read with zenoh_get, and no flag allows writing to it"};
  fail(ErrorCode::Refused, "refused: {}. {}", hazard->reason,
       remedies.at(static_cast<std::size_t>(hazard->kind)));
}

/// A frozen router must not pass for a quiet network. Throws `Timeout` or `NoRouter`.
void check_router(Inspector& inspector) { inspect::tokens_matching(inspector, "@rozen/nothing"); }

/// Returns whether every queryable finished in time.
bool query(Inspector& inspector, transport::PlainQuery query, transport::KeyedHandler handler,
           const std::function<void()>& meanwhile) {
  const Duration timeout = query.timeout;
  // Zenoh reports its own timeout as a reply, so that has to come later.
  query.timeout += 2s;
  const auto has_ended = std::make_shared<std::atomic<bool>>(false);
  auto sent = inspect::plain_session(inspector).get(std::move(query), std::move(handler),
                                                    [has_ended] { *has_ended = true; });
  const auto is_over = [&] {
    meanwhile();
    return *has_ended && inspect::is_ready(sent);
  };
  const bool finished = inspect::poll_until(inspector, is_over, timeout);
  if (inspect::is_ready(sent)) sent.get();
  return finished;
}

void listen(Call& call, inspect::KeyTap& tap, const std::function<bool()>& done) {
  const std::chrono::seconds duration(call.get<int>("duration_secs"));
  const SteadyTime start = SteadyClock::now();
  tap.listen(duration, [&] {
    call.progress(to_seconds(SteadyClock::now() - start), to_seconds(duration));
    return done();
  });
}

Result info(Call& call) {
  Inspector& inspector = call.inspector();
  Samples routers(call, 100, Samples::Surplus::Count, Samples::Repeats::Replace);
  // Only their keys are wanted.
  const auto handler = [add = routers.handler()](KeyedSample&& reply) {
    if (reply.kind == KeyedSample::Kind::Put) add({.key = std::move(reply.key)});
  };
  query(inspector, {"@/*/router", "", 1500ms}, handler, [] {});
  Json result{{"connected", true},
              {"endpoint", endpoint_of(call)},
              {"session_zid", inspector.link().shared().session.id()},
              {"zenoh_version", transport::zenoh_version()}};
  routers.write(result, "router_admin_keys");
  result.erase("count");
  for (Json& router : result["router_admin_keys"]) router = Json(router["key"]);
  return result;
}

Result get(Call& call) {
  const auto selector = call.get<std::string>("selector");
  const std::size_t mark = std::min(selector.find('?'), selector.size());
  transport::PlainQuery request{selector.substr(0, mark),
                                selector.substr(std::min(mark + 1, selector.size())),
                                std::chrono::milliseconds(call.get<int>("timeout_ms"))};
  transport::check_key_expression(request.key_expression);
  if (request.parameters.size() > most_parameter_bytes) {
    fail(ErrorCode::LimitExceeded, "a selector's parameters may have at most {} bytes",
         most_parameter_bytes);
  }
  refuse_if(inspect::hazard_of_get(request.key_expression));
  const inspect::AnnouncedKeys announced(call.inspector());
  refuse_if(announced.hazard_of_get(request.key_expression));
  request.has_empty_payload = announced.has_bridge();

  const bool is_series = request.parameters.find("_time=") != std::string::npos;
  Samples replies(call, call.most_json_bytes() / smallest_record_bytes, Samples::Surplus::Count,
                  is_series ? Samples::Repeats::Keep : Samples::Repeats::Replace);
  const bool finished =
      query(call.inspector(), std::move(request), replies.handler(), [&] { replies.take(); });
  Json result{{"selector", selector}, {"endpoint", endpoint_of(call)}};
  if (!finished) result["timed_out"] = true;
  replies.write(result, "replies");
  return result;
}

Result put(Call& call) {
  if (call.policy().is_read_only())
    fail(ErrorCode::Refused,
         "refused: the server was started with --read-only, which forbids every put");
  const std::string key = key_argument(call);
  auto value = call.get<std::string>("value");
  refuse_if(inspect::hazard_of_put(key, value));
  Inspector& inspector = call.inspector();
  refuse_if(inspect::AnnouncedKeys(inspector).hazard_of_put(key));

  const std::string endpoint = endpoint_of(call);
  Json result{{"ok", true}, {"key", key}, {"bytes", value.size()}, {"endpoint", endpoint}};
  log_write(formatted("zenoh_put {} at {}: {} bytes, {}", key, endpoint, value.size(),
                      excerpt(call.argument("value"))));
  auto sent = inspect::plain_session(inspector).put(key, std::move(value));
  const auto has_left = [&] { return inspect::is_ready(sent); };
  if (!inspect::poll_until(inspector, has_left, inspect::router_timeout)) {
    fail(ErrorCode::Timeout, "the router did not take the value within {} s. It may still arrive",
         inspect::router_timeout.count());
  }
  sent.get();
  return result;
}

Result subscribe(Call& call) {
  const std::string key = key_argument(call);
  Samples samples(call, call.get<std::size_t>("max_samples"), Samples::Surplus::Ignore,
                  Samples::Repeats::Keep);
  {
    inspect::KeyTap tap(call.inspector(), key, samples.handler());
    listen(call, tap, [&] { return samples.take(); });
  }
  Json result{{"key", key},
              {"endpoint", endpoint_of(call)},
              {"duration_secs", call.argument("duration_secs")},
              {"count", 0},
              {"truncated", samples.take()}};
  samples.write(result, "samples");
  if (result["count"] == 0) check_router(call.inspector());
  return result;
}

Result list_keys(Call& call) {
  const std::string key = key_argument(call);
  const auto census = std::make_shared<Census>();
  {
    inspect::KeyTap tap(call.inspector(), key,
                        [census](KeyedSample&& sample) { census->count(sample.key); });
    listen(call, tap, [] { return false; });
  }
  for (const wire::DataKey& topic : inspect::topics_matching(call.inspector(), key))
    census->add_topic(topic);
  Json result{{"endpoint", endpoint_of(call)}, {"duration_secs", call.argument("duration_secs")}};
  census->write(result, call);
  return result;
}

}  // namespace

std::vector<Tool> zenoh_tools() {
  const Argument pattern =
      Argument("key", Argument::String,
               "Key expression. A ROS topic is DOMAIN/NAME/**, as in 0/odom/**")
          .fallback("**");
  const Argument duration =
      Argument("duration_secs", Argument::Integer, "Seconds to listen, 1 to 30")
          .fallback(3)
          .clamped(1, 30);
  return {
      {.name = "zenoh_info",
       .title = "Check the Zenoh router",
       .description = "Check that the Zenoh router answers. Gives this session's id and the "
                      "routers' admin keys.",
       .run = info},
      {.name = "zenoh_get",
       .title = "Query Zenoh keys",
       .description =
           "Query Zenoh storages and queryables, or the routers' admin space (@/**), and give the "
           "replies. A selector that can match a ROS service, such as ** or 0/**, is refused.",
       .arguments = {Argument("selector", Argument::String,
                              "Key expression and optional ?parameters, as in demo/**")
                         .required(),
                     Argument("timeout_ms", Argument::Integer,
                              "Longest wait for replies, at most 30000")
                         .fallback(3000)
                         .clamped(0, 30000)},
       .run = get},
      {.name = "zenoh_put",
       .title = "Put a Zenoh value",
       .description =
           "Put text on a Zenoh key. A key that can match a ROS topic is refused: use ros_publish.",
       .annotations = {.read_only = false},
       .arguments =
           {Argument("key", Argument::String, "Key expression, as in demo/test").required(),
            Argument("value", Argument::String, "Sent as UTF-8").required()},
       .run = put},
      {.name = "zenoh_subscribe",
       .title = "Listen to Zenoh keys",
       .description =
           "Listen to a key expression for a few seconds and give the samples. ROS messages of any "
           "type and domain are decoded; long values are summarised.",
       .arguments = {pattern, duration,
                     Argument("max_samples", Argument::Integer, "Stop after this many, 1 to 2000")
                         .fallback(100)
                         .clamped(1, 2000)},
       .run = subscribe},
      {.name = "zenoh_list_keys",
       .title = "List Zenoh keys",
       .description =
           "Listen for a few seconds and list the keys heard, with ROS type and number of samples. "
           "Idle ROS topics are listed with 0.",
       .arguments = {pattern, duration},
       .run = list_keys},
  };
}

}  // namespace rozen::mcp
