#pragma once

#include "endpoint/inbox.hpp"
#include "endpoint/lease_monitor.hpp"
#include "endpoint/local_topic.hpp"
#include "endpoint/topic_endpoint.hpp"

namespace rozen::endpoint {

/// The one subscription, behind every typed and untyped handle. Thread-safe.
class SubscriptionCore final : public TopicEndpoint,
                               Inbox::Observer,
                               public std::enable_shared_from_this<SubscriptionCore> {
 public:
  static std::shared_ptr<SubscriptionCore> open(const EndpointRequest& request, bool has_callback,
                                                SubscriptionOptions options);
  SubscriptionCore(const EndpointRequest& request, bool has_callback, SubscriptionOptions& options);
  ~SubscriptionCore() override { close(); }

  /// Until then, messages wait in the queue.
  void start(SampleCallback callback);

  void interrupt() noexcept override;
  void stop_callbacks() noexcept override;

  std::optional<Sample> receive(Duration timeout);
  std::optional<Sample> latest();
  void when_ready(std::function<void()> wake) { inbox_->when_ready(std::move(wake)); }
  SubscriptionStatistics statistics() const { return inbox_->statistics(); }

 private:
  void subscribe(BufferGroup buffer_group);
  transport::SampleHandler handler_for(Route route) const;
  void start_upkeep();
  void do_upkeep();

  std::size_t run_callback(const SampleCallback& callback);
  /// Gives the sample the form that the subscription hands out. False, and counted, if it is not to
  /// be delivered. A typed message is decoded into `storage` unless another still holds that.
  bool prepare(Sample& sample, std::shared_ptr<void>& storage);
  bool has_expired(const MessageInfo& info);
  void count_fault(std::uint64_t SubscriptionStatistics::* statistic, std::string_view what);

  void on_neighbour(const Entity& other, bool present, bool matches) override;
  bool ignores(const Entity& other) const override;

  void release() override;

  void on_arrival(const Gid& publisher) override;
  void on_lost(std::uint64_t count, std::uint64_t total) override;
  void on_losses_held() override;
  void on_fullness_changed() override;

  const bool ignore_local_;
  const bool obey_lifespan_;
  const std::shared_ptr<Task> callback_task_;
  const std::shared_ptr<Inbox> inbox_;
  const std::shared_ptr<LocalTopic> local_;
  std::shared_ptr<void> reused_message_;  // The callback's, so that decoding need not allocate.
  std::shared_ptr<LeaseMonitor> leases_;
  std::vector<std::unique_ptr<transport::Declaration>> subscribers_;

  std::shared_ptr<Task> upkeep_task_;
  std::unique_ptr<transport::Declaration> full_token_;  // Only that task sets it.

  std::mutex lifespans_mutex_;
  std::map<Gid, Duration> lifespans_;
  std::atomic<bool> any_lifespan_{false};

  std::mutex latest_mutex_;
  std::optional<Sample> latest_;
};

}  // namespace rozen::endpoint
