#include "endpoint/local_topic.hpp"

#include <algorithm>

#include "endpoint/inbox.hpp"
#include "wire/qos.hpp"

namespace rozen::endpoint {

void LocalTopic::add(std::shared_ptr<Inbox> inbox, std::size_t history) {
  const std::lock_guard lock(mutex_);
  // In the order of publishing, so that a short queue ends up with the newest.
  std::vector<Sample> earlier;
  for (const auto& [publisher, samples] : histories_) {
    const auto count = static_cast<std::ptrdiff_t>(std::min(history, samples.size()));
    std::vector<Sample> merged;
    std::merge(earlier.begin(), earlier.end(), samples.end() - count, samples.end(),
               std::back_inserter(merged), [](const Sample& a, const Sample& b) {
                 return a.info.source_time < b.info.source_time;
               });
    earlier = std::move(merged);
  }
  for (Sample& sample : earlier) {
    sample.info.receive_time = std::chrono::system_clock::now();
    inbox->push(std::move(sample), Route::Local);
  }
  inboxes_.push_back(std::move(inbox));
  has_inboxes_ = true;
}

void LocalTopic::remove(const Inbox& inbox) {
  const std::lock_guard lock(mutex_);
  std::erase_if(inboxes_, [&](const auto& known) { return known.get() == &inbox; });
  has_inboxes_ = !inboxes_.empty();
}

void LocalTopic::deliver(Sample sample, const Qos& qos) {
  const Route route = wire::is_lossless(qos) ? Route::LocalLossless : Route::Local;
  const std::lock_guard lock(mutex_);
  if (wire::is_latched(qos)) {
    auto& samples = histories_[sample.info.publisher];
    if (samples.size() == qos.depth) samples.pop_front();
    samples.push_back(sample);
  }
  if (inboxes_.empty()) return;
  for (std::size_t i = 0; i + 1 < inboxes_.size(); ++i) inboxes_[i]->push(Sample(sample), route);
  inboxes_.back()->push(std::move(sample), route);
}

void LocalTopic::forget_history(const Gid& publisher) {
  const std::lock_guard lock(mutex_);
  histories_.erase(publisher);
}

bool LocalTopic::wait_for_room(Duration timeout) {
  if (!has_inboxes()) return true;
  const SteadyTime deadline = deadline_after(timeout);
  for (;;) {
    std::unique_lock lock(mutex_);
    const auto full = std::ranges::find_if(inboxes_, &Inbox::is_full);
    if (full == inboxes_.end()) return true;
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the list may change unlocked.
    const auto inbox = *full;
    lock.unlock();
    if (!inbox->wait_for_room(deadline)) return false;
  }
}

}  // namespace rozen::endpoint
