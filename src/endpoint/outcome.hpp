#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "endpoint/mailbox.hpp"
#include "rozen/error.hpp"
#include "rozen/future.hpp"

namespace rozen::endpoint {

/// What a future waits for: a sample or an error, whichever is set first. Thread-safe.
class Outcome {
 public:
  /// The user's callbacks go to `mailbox`.
  explicit Outcome(std::shared_ptr<Mailbox> mailbox) : mailbox_(std::move(mailbox)) {}
  virtual ~Outcome() = default;

  void succeed(Sample sample) { end(std::move(sample), std::nullopt); }
  void fail(Error error) { end({}, std::move(error)); }

  /// `other` has ended.
  void end_like(const Outcome& other) { end(other.sample_, other.error_); }

  bool has_ended() const { return has_ended_; }
  bool wait(Duration timeout);
  /// Without `lend_thread`.
  bool wait_until(SteadyTime deadline);
  /// Waits, and throws the error if that is how it ended.
  const Sample& get();

  /// `observer` runs on whichever thread ends it, Zenoh's too, or at once if it has ended.
  void observe(std::function<void()> observer);
  /// The same through the user's mailbox.
  void post_when_ended(std::function<void()> call);

  /// Called before each wait: the waiting thread may be the only one that can bring the end about.
  virtual void lend_thread() {}

 private:
  void end(Sample sample, std::optional<Error> error);

  const std::shared_ptr<Mailbox> mailbox_;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::atomic<bool> has_ended_{false};
  Sample sample_;
  std::optional<Error> error_;
  std::vector<std::function<void()>> observers_;
};

}  // namespace rozen::endpoint
