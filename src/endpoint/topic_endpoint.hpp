#pragma once

#include <atomic>
#include <optional>

#include "endpoint/endpoint_request.hpp"
#include "endpoint/event_queue.hpp"
#include "endpoint/misfits.hpp"
#include "endpoint/watchdog.hpp"
#include "rozen/codec.hpp"
#include "rozen/convert.hpp"

namespace rozen::endpoint {

/// What a publisher and a subscription have in common: a name and type on the network, and an eye
/// on the endpoints at the other end.
class TopicEndpoint : public Closable {
 public:
  const Entity& entity() const { return entity_; }
  std::size_t matched() const { return matched_; }

  void interrupt() noexcept override;
  void stop_callbacks() noexcept override { events_.close(); }
  void close() noexcept final;
  /// Throws `Closed`.
  void check_open() const {
    if (closed_) throw_closed();
  }
  bool wait_for_matches(std::size_t count, Duration timeout) const;

 protected:
  TopicEndpoint(const EndpointRequest& request, EntityKind kind, const Qos& qos,
                EventCallback on_event, bool warn_of_mismatches);

  /// The last step of opening: others may rely on the endpoint once they see its token.
  void join_graph();

  /// Each other endpoint of the topic, as it comes or goes. Runs as a `graph::Cache::Listener`.
  virtual void on_neighbour(const Entity& other, bool present, bool matches) = 0;
  /// Whether an endpoint of the opposite kind is to be treated as absent.
  virtual bool ignores(const Entity& /*other*/) const { return false; }

  /// Called once, after the callbacks have stopped and before the token goes.
  virtual void release() = 0;

  void feed_deadline() {
    if (deadline_) deadline_->feed();
  }

  const std::shared_ptr<ContextCore> context_;
  const Codec* const codec_;
  const TypePtr layout_;  ///< On the wire; null if unknown.
  /// Between the codec's layout and the wire's, if they differ, in the direction that data flows.
  const std::optional<Converter> converter_;
  Entity entity_;
  std::string key_;
  const std::shared_ptr<const Misfits> misfits_;  ///< May be null.
  EventQueue events_;
  std::atomic<bool> closed_{false};
  std::atomic<std::size_t> matched_remotely_{0};

 private:
  void observe(const Entity& other, bool present);
  void report_mismatches(const Entity& other);
  [[noreturn]] void throw_closed() const;

  const bool warn_of_mismatches_;
  std::atomic<bool> interrupted_{false};
  std::atomic<std::size_t> matched_{0};
  std::optional<Watchdog> deadline_;
  graph::Cache::Listening listening_;
  std::unique_ptr<transport::Declaration> announcement_;
  std::once_flag released_;
};

}  // namespace rozen::endpoint
