#include "transport/admin_space.hpp"

#include <future>
#include <mutex>
#include <nlohmann/json.hpp>

#include "support/report.hpp"
#include "transport/address.hpp"

namespace rozen::transport {
namespace {

using nlohmann::json;

constexpr std::uint64_t query_timeout_ms = 2000;

/// An answer that is a JSON object, or an empty one.
json ask(const z_loaned_session_t* session, const std::string& key) {
  struct Answer {
    std::mutex mutex;
    std::string text;
    std::promise<void> complete;
  };
  const auto answer = std::make_shared<Answer>();
  auto closure = reply_closure(
      [answer](const z_loaned_reply_t* reply) {
        const std::lock_guard lock(answer->mutex);
        if (z_reply_is_ok(reply)) answer->text = to_string(z_sample_payload(z_reply_ok(reply)));
      },
      [answer] { answer->complete.set_value(); });
  z_get_options_t options;
  z_get_options_default(&options);
  options.timeout_ms = query_timeout_ms;
  check(z_get(session, Key(key).loan(), "", closure.move(), &options), "query", key);
  answer->complete.get_future().wait();
  const json parsed = json::parse(answer->text, nullptr, false);
  return parsed.is_object() ? parsed : json::object();
}

std::string_view port_of(std::string_view locator) {
  return locator.substr(locator.rfind(':') + 1);
}

/// What is not JSON gives a value without members.
json parse(const Payload& answer) {
  // Copying a value takes a stack frame for each level of it.
  constexpr int deepest = 8;
  const auto is_shallow = [](int depth, json::parse_event_t, json&) { return depth < deepest; };
  return json::parse(answer.to_vector(), is_shallow, false);
}

SelfReport report_from(const json& answer) {
  SelfReport report{answer.at("zid"), answer.value("locators", std::vector<std::string>())};
  for (const json& linked : answer.at("sessions")) {
    const json& links = linked.at("links");
    // Older routers give the far address alone.
    const json link = links.empty() ? json("") : links.at(0);
    report.neighbours[linked.at("peer")] = {.role = linked.at("whatami"),
                                            .address = link.is_object() ? link.at("dst") : link,
                                            .shares_memory = linked.value("shm", false)};
  }
  return report;
}

}  // namespace

std::string report_key(std::string_view id, std::string_view role) {
  return formatted("@/{}/{}", id, role);
}

std::string route_key(std::string_view peer, std::string_view key, bool is_topic) {
  return formatted("{}/{}/{}", report_key(peer, "peer"), is_topic ? "subscriber" : "queryable",
                   key);
}

bool leads_to_router(const Payload& answer) {
  const json sources = parse(answer);
  return sources.contains("routers") && !sources.at("routers").empty();
}

std::optional<SelfReport> read_report(const Payload& answer) try {
  return report_from(parse(answer));
} catch (const json::exception& error) {
  debug("an admin space's answer cannot be read: {}", error.what());
  return std::nullopt;
}

void watch_links(const z_loaned_session_t* session,
                 std::function<void(std::string_view id, LinkChange)> callback) {
  // A session tells itself of each `<id>` and each `<id>/link/<link>`, so nothing has to poll.
  const std::string prefix =
      formatted("@/{}/session/transport/unicast/", to_string(z_info_zid(session)));
  auto closure = sample_closure(
      [callback = std::move(callback), skipped = prefix.size()](const z_loaned_sample_t* sample) {
        const std::string_view path = view(z_sample_keyexpr(sample)).substr(skipped);
        const std::string_view id = path.substr(0, path.find('/'));
        if (z_sample_kind(sample) == Z_SAMPLE_KIND_DELETE) {
          callback(id, path == id ? LinkChange::Left : LinkChange::Leaving);
        } else if (path == id) {
          const bool is_router =
              json::parse(to_string(z_sample_payload(sample))).at("whatami") == "router";
          callback(id, is_router ? LinkChange::RouterJoined : LinkChange::OtherJoined);
        }
      });
  z_subscriber_options_t options{.allowed_origin = Z_LOCALITY_SESSION_LOCAL};
  check(
      z_declare_background_subscriber(session, Key(prefix + "**").loan(), closure.move(), &options),
      "watch", prefix);
}

std::vector<std::string> linked_routers(const z_loaned_session_t* session) {
  std::vector<std::string> routers;
  auto closure = make_closure<z_owned_closure_zid_t, const z_id_t*>(
      [&](const z_id_t* id) { routers.push_back(to_string(*id)); });
  z_info_routers_zid(session, closure.move());
  return routers;
}

std::optional<SelfReport> fetch_report(const z_loaned_session_t* session, std::string_view id,
                                       std::string_view role) try {
  return report_from(ask(session, report_key(id, role)));
} catch (const json::exception& error) {
  debug("the {} {} does not tell of itself: {}", role, id, error.what());
  return std::nullopt;
}

std::vector<std::string> router_locators(const z_loaned_session_t* router) {
  return ask(router, report_key(to_string(z_info_zid(router)), "router"))
      .value("locators", std::vector<std::string>());
}

bool router_shares_loopback(const z_loaned_session_t* session) try {
  const auto routers = linked_routers(session);
  if (routers.empty()) return false;
  const std::string id = to_string(z_info_zid(session));
  const std::string ours =
      ask(session, formatted("@/{}/session/transport/unicast/{}/link/*", id, routers.front()))
          .at("src");
  const SelfReport router = report_from(ask(session, report_key(routers.front(), "router")));
  const auto us = router.neighbours.find(id);
  return us != router.neighbours.end() && is_loopback(us->second.address) &&
         port_of(us->second.address) == port_of(ours);
} catch (const json::exception& error) {
  debug("the router's admin space does not tell where it is: {}", error.what());
  return false;
}

}  // namespace rozen::transport
