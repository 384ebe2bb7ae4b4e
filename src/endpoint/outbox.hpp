#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "endpoint/context_core.hpp"

namespace rozen::endpoint {

/// Sends a reliable keep-all publisher's messages from a thread of its own. A blocking put cannot
/// be given up, so it is this thread that waits for a slow subscriber, and `publish` that times
/// out.
///
/// It also waits while a rozen subscription says that it is full. That keeps the link free for
/// other topics, which blocking it would not.
class Outbox {
 public:
  /// With no `key`, it does not wait for full subscriptions.
  Outbox(ContextCore& context, const std::optional<std::string>& key,
         std::shared_ptr<transport::Sender> sender, std::size_t queue_bytes);
  Outbox(const Outbox&) = delete;
  ~Outbox() { close(Duration::zero()); }

  bool is_behind() const { return state_->bytes > queue_bytes_ / 2; }
  std::size_t unsent() const;
  /// False on timeout, or if the outbox closes.
  bool wait_for_room(Duration timeout);
  /// Whether `push` copies a payload of that size. A larger one must have an owner.
  static bool copies(std::size_t size) { return size <= 4096; }
  /// Never waits.
  void push(const Payload& payload, const wire::Attachment& attachment);

  /// Sends what is left, unless nothing moves for `patience`. Returns how many were not sent.
  std::size_t close(Duration patience);

 private:
  struct Letter {
    wire::Attachment attachment;
    std::size_t size;
  };

  /// Small payloads lie end to end, so that they cost no allocation and the thread reads them in
  /// order.
  struct Batch {
    std::vector<Letter> letters;
    std::vector<std::uint8_t> small;
    std::vector<Payload> large;
  };

  // Shared with the thread, which is left behind if it is stuck in a put.
  struct State {
    void send_all(transport::Sender& sender, const wire::KeyFormat& format);
    bool send(Batch& batch, transport::Sender& sender, const wire::KeyFormat& format);
    bool report_and_wait(std::size_t sent_letters, std::size_t sent_bytes);

    std::mutex mutex;
    std::condition_variable can_send;
    std::condition_variable progressed;
    Batch waiting;
    std::set<std::string, std::less<>> full_subscriptions;
    std::atomic<std::size_t> bytes{0};
    std::size_t unsent = 0;
    bool closed = false;
    // The thread reads it for every message, so it shares no cache line with what `push` writes.
    alignas(64) std::atomic<bool> must_pause{false};
  };

  const std::size_t queue_bytes_;
  const std::shared_ptr<State> state_ = std::make_shared<State>();
  std::unique_ptr<transport::Declaration> full_watch_;
  std::thread thread_;
};

}  // namespace rozen::endpoint
