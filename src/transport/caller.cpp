#include <mutex>

#include "transport/bytes.hpp"
#include "transport/queries.hpp"

namespace rozen::transport {
namespace {

void pass_on(const z_loaned_reply_t* reply, ReplyListener& listener) {
  if (!z_reply_is_ok(reply))
    return listener.on_refusal(to_string(z_reply_err_payload(z_reply_err(reply))));
  deliver(z_reply_ok(reply), [&](Incoming&& incoming) { listener.on_reply(std::move(incoming)); });
}

/// A querier tells whether there is a route, and plain gets do the calls: only those take a timeout
/// each.
class ZenohCaller final : public Caller {
 public:
  ZenohCaller(const std::shared_ptr<Connection>& connection, std::string_view key,
              z_query_target_t target, RouteHandler on_route)
      : key_(key),
        target_(target),
        opening_(connection,
                 [this, on_route = std::move(on_route)](const z_loaned_session_t* session) {
                   declare(session, on_route);
                 }) {}

  void call(const Payload& payload, Bytes attachment, Duration timeout,
            std::shared_ptr<ReplyListener> listener) override {
    call_zenoh([&] {
      Lender lender;
      auto request = lender.lend(payload);
      auto attached = lender.lend(attachment);
      z_get_options_t settings;
      z_get_options_default(&settings);
      settings.target = target_;
      settings.consolidation = z_query_consolidation_none();
      settings.allowed_destination = Z_LOCALITY_REMOTE;
      settings.timeout_ms = std::chrono::ceil<std::chrono::milliseconds>(timeout).count();
      settings.payload = request.move();
      settings.attachment = attached.move();
      auto closure =
          reply_closure([listener](const z_loaned_reply_t* reply) { pass_on(reply, *listener); },
                        [listener] { listener->on_end(); });
      // A failure drops the closure, which ends the call.
      z_get(session_, z_querier_keyexpr(querier_.loan()), "", closure.move(), &settings);
    });
  }

 private:
  void declare(const z_loaned_session_t* session, const RouteHandler& on_route) {
    session_ = session;
    z_querier_options_t settings;
    z_querier_options_default(&settings);
    settings.target = target_;
    settings.allowed_destination = Z_LOCALITY_REMOTE;
    {
      // Two threads that declare queriers of one key at once can leave both without a route.
      static std::mutex declaring;
      const std::lock_guard lock(declaring);
      check(z_declare_querier(session, querier_.out(), key_.loan(), &settings), "call",
            key_.text());
    }
    auto closure = make_closure<z_owned_closure_matching_status_t, const z_matching_status_t*>(
        [on_route](const z_matching_status_t* status) { on_route(status->matching); });
    check(z_querier_declare_matching_listener(querier_.loan(), listener_.out(), closure.move()),
          "watch", key_.text());
  }

  const Key key_;
  const z_query_target_t target_;
  const z_loaned_session_t* session_ = nullptr;
  Owned<z_owned_querier_t> querier_;
  Owned<z_owned_matching_listener_t> listener_;
  Connection::WhenOpen opening_;
};

}  // namespace

std::unique_ptr<Caller> make_caller(const std::shared_ptr<Connection>& connection,
                                    std::string_view key, z_query_target_t target,
                                    RouteHandler on_route) {
  return std::make_unique<ZenohCaller>(connection, key, target, std::move(on_route));
}

}  // namespace rozen::transport
