#include "endpoint/outcome.hpp"

#include "support/hurried_callback.hpp"

namespace rozen {
namespace endpoint {

void Outcome::end(Sample sample, std::optional<Error> error) {
  std::unique_lock lock(mutex_);
  if (has_ended_) return;
  sample_ = std::move(sample);
  error_ = std::move(error);
  has_ended_ = true;
  auto observers = std::exchange(observers_, {});
  lock.unlock();
  ended_.notify_all();
  for (const auto& observer : observers) observer();
  mailbox_->scheduler().recheck();
}

bool Outcome::wait(Duration timeout) {
  if (has_ended_ || timeout <= Duration::zero()) return has_ended_;
  const SteadyTime deadline = deadline_after(timeout);
  lend_thread();
  if (!has_ended_) HurriedCallback::refuse_to_wait();
  return wait_until(timeout == forever ? SteadyTime::max() : deadline);
}

bool Outcome::wait_until(SteadyTime deadline) {
  std::unique_lock lock(mutex_);
  return await(ended_, lock, deadline, [&] { return has_ended_.load(); });
}

const Sample& Outcome::get() {
  wait(forever);
  if (error_) throw Error(*error_);
  return sample_;
}

void Outcome::observe(std::function<void()> observer) {
  std::unique_lock lock(mutex_);
  if (!has_ended_) return observers_.push_back(std::move(observer));
  lock.unlock();
  observer();
}

void Outcome::post_when_ended(std::function<void()> call) {
  // Moved, so that what the call owns is not destroyed on the thread that ends this.
  observe(
      [mailbox = mailbox_, call = std::move(call)]() mutable { mailbox->post(std::move(call)); });
}

}  // namespace endpoint

bool FutureBase::ready() const { return outcome_->has_ended(); }
bool FutureBase::wait(Duration timeout) const { return outcome_->wait(timeout); }
const Sample& FutureBase::await_sample() const { return outcome_->get(); }

void FutureBase::when_ready(std::function<void()> callback) const {
  outcome_->post_when_ended(std::move(callback));
}

}  // namespace rozen
