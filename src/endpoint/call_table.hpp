#pragma once

#include <map>

#include "endpoint/outcome.hpp"
#include "endpoint/request_queue.hpp"
#include "rozen/client.hpp"
#include "support/errands.hpp"

namespace rozen::endpoint {

/// A client's open calls. It sends each when a server can be reached, in order, and never makes the
/// caller wait. Zenoh's threads share it, so it holds nothing of the context. Thread-safe.
class CallTable : public std::enable_shared_from_this<CallTable> {
 public:
  struct Settings {
    Entity entity;
    const wire::KeyFormat& format;
    ClientOptions options;
    std::optional<Converter> response_converter;
    std::shared_ptr<LocalService> local;
    std::shared_ptr<Introspector> introspector;
    std::shared_ptr<Mailbox> mailbox;
    /// Posted when `review` has work.
    std::shared_ptr<Task> reviewer;
    Errands errands;
  };

  explicit CallTable(Settings settings) : settings_(std::move(settings)) {}

  void set_caller(std::shared_ptr<transport::Caller> caller);
  void set_route(bool exists);
  /// While it is barred, no call leaves the context. `review` sends those that waited.
  void set_barred(bool barred) { is_barred_ = barred; }
  bool is_barred() const { return is_barred_; }
  bool has_route() const { return has_route_ && !is_barred_; }

  /// The request has the wire's layout.
  std::shared_ptr<Outcome> call(const Payload& request, Duration timeout);

  /// Sends what has waited for a server, and ends the calls whose time is up. With `is_hopeless`,
  /// none waits for a server any longer.
  void review(bool is_hopeless, const std::function<Error()>& explain_absence);

  /// Ends every call, and refuses more. Those that are on their way to a server get a moment to
  /// leave.
  void close();

 private:
  class Call;
  class LocalQuery;
  using Lock = std::unique_lock<std::mutex>;

  bool is_reachable() const { return has_route() || !settings_.local->servers().empty(); }
  void send_waiting();
  void send_in_turn();
  /// Gives up the lock.
  void send(Lock& lock, const std::shared_ptr<Call>& call);
  void on_reply(Call& call, transport::Incoming&& reply);
  void forget(const Call& call, bool heard_from_server);

  const Settings settings_;
  std::atomic<bool> has_route_{false};
  std::atomic<bool> is_barred_{false};

  std::mutex mutex_;
  std::condition_variable left_;
  std::shared_ptr<transport::Caller> caller_;
  using Calls = std::map<std::int64_t, std::shared_ptr<Call>>;  // By sequence number.
  Calls unsent_;
  Calls sent_;
  std::int64_t sequence_ = 0;
  bool is_sending_aside_ = false;
  SteadyTime last_answer_{};
  std::size_t bytes_since_answer_ = 0;
  bool closed_ = false;
};

}  // namespace rozen::endpoint
