#include "transport/plain_session.hpp"

#include "support/report.hpp"
#include "transport/bytes.hpp"
#include "transport/connection.hpp"
#include "transport/declarations.hpp"

namespace rozen::transport {
namespace {

Payload payload_of(const z_loaned_bytes_t* bytes) {
  AttachmentCopy unused;
  return take_in(bytes, nullptr, unused).payload;
}

KeyedSample read(const z_loaned_sample_t* sample) {
  const z_timestamp_t* timestamp = z_sample_timestamp(sample);
  return {std::string(view(z_sample_keyexpr(sample))),
          z_sample_kind(sample) == Z_SAMPLE_KIND_PUT ? KeyedSample::Kind::Put
                                                     : KeyedSample::Kind::Delete,
          payload_of(z_sample_payload(sample)),
          timestamp == nullptr ? 0 : z_timestamp_ntp64_time(timestamp)};
}

KeyedSample read(const z_loaned_reply_t* reply) {
  if (z_reply_is_ok(reply)) return read(z_reply_ok(reply));
  return {.kind = KeyedSample::Kind::ErrorReply,
          .payload = payload_of(z_reply_err_payload(z_reply_err(reply)))};
}

void require_router(const Connection& connection) {
  if (!connection.connected()) fail(ErrorCode::NoRouter, "the link to the Zenoh router is down");
}

std::uint64_t in_milliseconds(Duration timeout) {
  return std::chrono::ceil<std::chrono::milliseconds>(timeout).count();
}

/// Any send blocks on a full link, so each has a thread.
template <class Work>
auto run_errand(const std::shared_ptr<Connection>& connection, Work work) {
  using Task = std::packaged_task<std::invoke_result_t<Work, Connection&>(Connection&)>;
  const auto task = std::make_shared<Task>(std::move(work));
  auto outcome = task->get_future();
  connection->errands.run([connection, task] { (*task)(*connection); });
  return outcome;
}

}  // namespace

std::string_view zenoh_version() { return ZENOH_C; }

std::vector<std::string> configured_endpoints(bool use_environment) {
  return Config(Role::Session, use_environment).strings("connect/endpoints", "client");
}

PlainSession::PlainSession(const Session& session) : connection_(session.connection_) {
  require_router(*connection_);
}

std::unique_ptr<Declaration> PlainSession::subscribe(std::string_view pattern,
                                                     KeyedHandler handler) const {
  struct Subscriber final : Declaration {
    Owned<z_owned_subscriber_t> declared;
  };
  auto subscriber = std::make_unique<Subscriber>();
  subscriber->declared = declare_subscriber(
      connection_->session(), Key(pattern),
      [handler = std::move(handler)](const z_loaned_sample_t* sample) { handler(read(sample)); });
  return subscriber;
}

std::future<void> PlainSession::get(PlainQuery query, KeyedHandler handler,
                                    std::function<void()> on_end) const {
  return run_errand(connection_, [query = std::move(query), handler = std::move(handler),
                                  on_end = std::move(on_end)](Connection& connection) {
    z_get_options_t options;
    z_get_options_default(&options);
    // Zenoh would hold every reply back until the slowest queryable has finished.
    options.consolidation = z_query_consolidation_none();
    options.timeout_ms = in_milliseconds(query.timeout);
    Owned<z_owned_bytes_t> empty;
    z_bytes_empty(empty.out());
    if (query.has_empty_payload) options.payload = empty.move();
    auto closure =
        reply_closure([handler](const z_loaned_reply_t* reply) { handler(read(reply)); }, on_end);
    check(z_get_with_parameters_substr(connection.session(), Key(query.key_expression).loan(),
                                       query.parameters.data(), query.parameters.size(),
                                       closure.move(), &options),
          "query", query.key_expression);
  });
}

std::future<void> PlainSession::put(std::string key, std::string value) const {
  return run_errand(connection_, [key = std::move(key),
                                  value = std::move(value)](Connection& connection) {
    Owned<z_owned_bytes_t> payload;
    z_bytes_copy_from_buf(payload.out(), reinterpret_cast<const std::uint8_t*>(value.data()),
                          value.size());
    z_put_options_t options;
    z_put_options_default(&options);
    // A large value is otherwise dropped with no word of it.
    options.congestion_control = Z_CONGESTION_CONTROL_BLOCK;
    check(z_put(connection.session(), Key(key).loan(), payload.move(), &options), "put to", key);
  });
}

std::future<std::vector<std::string>> PlainSession::tokens(std::string pattern,
                                                           Duration timeout) const {
  struct Answer {
    std::mutex mutex;
    std::vector<std::string> tokens;
    bool is_cut_short = false;
    std::promise<void> ended;
  };
  return run_errand(connection_, [pattern = std::move(pattern), timeout](Connection& connection) {
    const auto answer = std::make_shared<Answer>();
    auto closure = reply_closure(
        [answer](const z_loaned_reply_t* reply) {
          const std::lock_guard lock(answer->mutex);
          answer->is_cut_short |= !z_reply_is_ok(reply);
          if (z_reply_is_ok(reply))
            answer->tokens.emplace_back(view(z_sample_keyexpr(z_reply_ok(reply))));
        },
        [answer] { answer->ended.set_value(); });
    z_liveliness_get_options_t options;
    z_liveliness_get_options_default(&options);
    options.timeout_ms = in_milliseconds(timeout);
    check(z_liveliness_get(connection.session(), Key(pattern).loan(), closure.move(), &options),
          "query", pattern);
    answer->ended.get_future().wait();
    // The query also ends when the router goes.
    require_router(connection);
    if (answer->is_cut_short) fail(ErrorCode::Timeout, "the Zenoh router does not answer");
    return std::move(answer->tokens);
  });
}

}  // namespace rozen::transport
