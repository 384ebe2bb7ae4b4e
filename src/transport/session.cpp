#include "transport/session.hpp"

#include <future>

#include "support/hurried_callback.hpp"
#include "transport/bytes.hpp"
#include "transport/declarations.hpp"
#include "transport/history_subscriber.hpp"
#include "transport/queries.hpp"
#include "transport/sender.hpp"

namespace rozen::transport {
namespace {

/// Holds what `declare(session, key)` returns, from when the session is open.
template <class Declare>
class Deferred final : public Declaration {
 public:
  Deferred(std::shared_ptr<Connection> connection, std::string_view key, Declare declare)
      : key_(key), errands_(connection->errands) {
    opening_.emplace(std::move(connection),
                     [this, declare = std::move(declare)](const z_loaned_session_t* session) {
                       declared_ = declare(session, key_);
                     });
  }
  ~Deferred() override {
    opening_.reset();
    // From Zenoh 1.8 on, ending a declaration waits for its callback, which this may be.
    if (HurriedCallback::is_running())
      errands_.run([ending = std::make_shared<Declared>(std::move(declared_))] {
        auto _ = std::move(*ending);
      });
  }

 private:
  using Declared = std::invoke_result_t<Declare, const z_loaned_session_t*, const Key&>;

  Key key_;
  const Errands errands_;
  Declared declared_;
  std::optional<Connection::WhenOpen> opening_;
};

template <class Declare>
std::unique_ptr<Declaration> defer(const std::shared_ptr<Connection>& connection,
                                   std::string_view key, Declare declare) {
  return std::make_unique<Deferred<Declare>>(connection, key, std::move(declare));
}

}  // namespace

Session::Session(const Options& options, std::function<void()> on_router_change)
    : connection_(std::make_shared<Connection>(options, std::move(on_router_change))) {
  connection_->start();
}

Session::~Session() { close(); }

void Session::close() { connection_->close(); }
const std::string& Session::id() const { return connection_->id(); }
bool Session::connected() const { return connection_->has_router(); }
Mode Session::mode() const { return connection_->mode(); }

std::unique_ptr<Sender> Session::declare_sender(std::string_view key,
                                                const SenderOptions& options) {
  return (options.history == 0 ? make_plain_sender : make_history_sender)(connection_, key,
                                                                          options);
}

std::unique_ptr<Declaration> Session::subscribe(std::string_view key, SampleHandler handler) {
  return defer(connection_, key,
               [handler = std::move(handler)](const auto* session, const Key& valid) {
                 return declare_subscriber(
                     session, valid, [handler](const auto* sample) { deliver(sample, handler); });
               });
}

std::unique_ptr<Declaration> Session::subscribe_with_history(std::string_view key,
                                                             std::size_t depth, bool recover,
                                                             SampleHandler handler) {
  HistoryRequest request{connection_, depth, recover, std::move(handler)};
  return defer(connection_, key,
               [request = std::move(request)](const auto* session, const Key& valid) {
                 return declare_history_subscriber(session, valid, request);
               });
}

std::unique_ptr<Declaration> Session::serve(std::string_view key, QueryHandler handler) {
  return defer(
      connection_, key,
      [errands = errands(), handler = std::move(handler)](const auto* session, const Key& valid) {
        return declare_server(session, valid, errands, handler);
      });
}

std::unique_ptr<Caller> Session::declare_caller(std::string_view key, RouteHandler on_route,
                                                bool any_queryable) {
  return make_caller(connection_, key,
                     any_queryable ? Z_QUERY_TARGET_ALL : Z_QUERY_TARGET_ALL_COMPLETE,
                     std::move(on_route));
}

const Errands& Session::errands() const { return connection_->errands; }

std::unique_ptr<Declaration> Session::declare_token(std::string_view key) {
  return defer(connection_, key, &transport::declare_token);
}

std::unique_ptr<Declaration> Session::watch_tokens(std::string_view pattern, TokenHandler handler) {
  return defer(connection_, pattern,
               [handler = std::move(handler)](const auto* session, const Key& valid) {
                 return declare_token_watch(session, valid, handler);
               });
}

bool Session::await_tokens(std::string_view pattern, Duration timeout) {
  const z_loaned_session_t* session = connection_->session();
  if (session == nullptr) return false;
  // The router answers in order, so the end of this query comes after the watch's tokens.
  auto ended = std::make_shared<std::promise<void>>();
  auto closure = reply_closure([](const z_loaned_reply_t*) {}, [ended] { ended->set_value(); });
  z_liveliness_get_options_t options;
  z_liveliness_get_options_default(&options);
  options.timeout_ms = std::chrono::ceil<std::chrono::milliseconds>(timeout).count() + 1000;
  check(z_liveliness_get(session, Key(pattern).loan(), closure.move(), &options), "query", pattern);
  // It also ends when the router goes.
  return ended->get_future().wait_until(deadline_after(timeout)) == std::future_status::ready &&
         connection_->connected();
}

std::optional<Buffer> Session::allocate_shared(std::size_t size) {
  SharedMemoryPool* pool = connection_->pool();
  return pool == nullptr ? std::nullopt : pool->allocate(size);
}

void Session::subscriber_left() {
  if (SharedMemoryPool* pool = connection_->pool()) pool->receiver_left();
}

}  // namespace rozen::transport
