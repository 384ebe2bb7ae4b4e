#include "endpoint/mailbox.hpp"

namespace rozen::endpoint {

std::shared_ptr<Mailbox> Mailbox::open(std::shared_ptr<Group> group) {
  auto self = std::make_shared<Mailbox>();
  self->task_ = std::make_shared<Task>(std::move(group));
  self->task_->start([self] { return self->run_next(); });
  return self;
}

void Mailbox::post(std::function<void()> call) {
  {
    const std::lock_guard lock(mutex_);
    if (closed_) return;
    calls_.push_back(std::move(call));
  }
  task_->post();
}

std::size_t Mailbox::run_next() {
  std::unique_lock lock(mutex_);
  if (calls_.empty()) return 0;
  const std::function<void()> call = std::move(calls_.front());
  calls_.pop_front();
  const std::size_t backlog = calls_.size();
  lock.unlock();
  task_->share_backlog(backlog);
  call();
  return backlog;
}

std::size_t Mailbox::size() const {
  const std::lock_guard lock(mutex_);
  return calls_.size();
}

void Mailbox::refuse_more() {
  decltype(calls_) dropped;
  const std::lock_guard lock(mutex_);
  closed_ = true;
  dropped.swap(calls_);
}

void Mailbox::close() {
  refuse_more();
  task_->cancel();
}

}  // namespace rozen::endpoint
