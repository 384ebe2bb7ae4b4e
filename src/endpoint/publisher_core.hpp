#pragma once

#include "endpoint/lease_keeper.hpp"
#include "endpoint/local_topic.hpp"
#include "endpoint/outbox.hpp"
#include "endpoint/topic_endpoint.hpp"
#include "rozen/publisher.hpp"

namespace rozen::endpoint {

/// The one publisher, behind every typed and untyped handle. Thread-safe.
class PublisherCore final : public TopicEndpoint {
 public:
  static std::shared_ptr<PublisherCore> open(const EndpointRequest& request,
                                             PublisherOptions options);
  PublisherCore(const EndpointRequest& request, PublisherOptions& options);
  ~PublisherCore() override { close(); }

  /// In the wire's layout, unless the publisher is untyped and has a layout of its own.
  void publish(const Payload& payload);
  /// An object of the codec's type. With `shared` set, subscriptions of this context get that.
  void publish(const void* message, std::shared_ptr<const void> shared);

  Loan loan(std::size_t size);
  Loan loan(const void* message);
  void publish_loaned(const Payload& payload);

  bool wait_for_subscribers(std::size_t count, Duration timeout) const;
  bool has_local_subscribers() const { return local_->has_inboxes(); }
  void assert_liveliness();

 private:
  using Lock = std::unique_lock<std::mutex>;

  void on_neighbour(const Entity& other, bool present, bool matches) override;
  void release() override;

  void publish_converted(const Payload& payload);
  bool is_gated() const { return gate_ && !gate_(); }
  void check_size(std::size_t size) const;
  /// Waits, if the publisher is lossless, until the message can be sent.
  Lock take_turn();
  std::optional<transport::Buffer> allocate_shared(std::size_t size) const;
  transport::Buffer allocate(std::size_t size) const;
  /// Whether a payload is still needed after `publish`.
  bool retains(std::size_t size) const;
  Payload encode(const void* message, const cdr::Sizer& size, bool for_local_readers);
  void send(Sample&& sample, bool to_network);
  void put(const Payload& payload, const wire::Attachment& attachment);

  const Duration max_blocking_time_;
  const std::size_t queue_bytes_;
  const std::function<bool()> gate_;
  const std::shared_ptr<LocalTopic> local_;
  std::optional<Outbox> outbox_;

  // Held across a put, so that messages leave in the order of their numbers. That put never blocks
  // for long: one that may goes through the outbox.
  mutable std::mutex mutex_;
  std::shared_ptr<transport::Sender> sender_;
  // Takes all messages from the first large one of a low-latency callback on.
  std::optional<Outbox> detour_;
  std::optional<LeaseKeeper> lease_;
  std::int64_t sequence_ = 0;
  std::vector<std::uint8_t> scratch_;
  std::vector<Bytes> slices_;
};

}  // namespace rozen::endpoint
