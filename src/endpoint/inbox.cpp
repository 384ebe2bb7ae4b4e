#include "endpoint/inbox.hpp"

#include <thread>

#include "endpoint/brief_lock.hpp"
#include "support/interruption.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"
#include "wire/qos.hpp"

namespace rozen::endpoint {
namespace {

// Room past `queue_bytes` for what is already on its way when publishers are asked to wait.
constexpr std::size_t headroom_bytes = std::size_t{32} << 20;
// However large they are.
constexpr std::size_t headroom_messages = 4;

constexpr Duration dense_pause = std::chrono::microseconds(20);
constexpr std::size_t flood_arrivals = 16;
constexpr Duration flood_pause = std::chrono::microseconds(200);

std::size_t footprint(const Sample& sample) {
  constexpr std::size_t allocation_overhead = 48;
  return sizeof(Sample) + allocation_overhead + sample.size;
}

}  // namespace

void Inbox::push(Sample&& sample, Route route, bool may_block) {
  // Freed after the lock: it may be a user's object or buffer.
  Sample displaced;
  Lock lock = lock_briefly(mutex_);
  if (closed_) return;
  ++statistics_.received;
  if (route >= Route::Key && sample.info.sequence != 0) count_gap(sample.info, route);
  observer_.on_arrival(sample.info.publisher);

  if (is_keep_all()) {
    // A lossless publisher of this context has waited for room already.
    if (route != Route::LocalLossless && !make_room(lock, may_block)) return;
  }
  while (!is_keep_all() && !samples_.empty() &&
         (samples_.size() == settings_.qos.depth || bytes_ > settings_.queue_bytes)) {
    ++statistics_.dropped;
    displaced = samples_.pop();
    bytes_ -= footprint(displaced);
  }
  const bool must_wake = samples_.empty() && !reader_will_return_;
  const Duration pause =
      sample.info.receive_time - std::exchange(last_arrival_, sample.info.receive_time);
  dense_arrivals_ = route >= Route::Key && pause < dense_pause ? dense_arrivals_ + 1 : 0;
  bytes_ += footprint(sample);
  samples_.push(std::move(sample));
  newest_is_fresh_ = true;
  update_fullness();
  if (!wakers_.empty()) wake_pullers();
  lock.unlock();
  sample_arrived_.notify_one();
  if (!must_wake || !settings_.on_ready) return;
  // A history comes under the lock that keeps it in order, and local messages from within
  // `publish`.
  const bool holds_nothing = route >= Route::Key && !wire::is_latched(settings_.qos);
  holds_nothing ? settings_.on_ready->post_or_run() : settings_.on_ready->post();
}

bool Inbox::make_room(Lock& lock, bool may_block) {
  const auto excess = [&] { return bytes_ - std::min(bytes_, settings_.queue_bytes); };
  if (excess() < headroom_bytes || samples_.size() < headroom_messages) return true;
  if (may_block && wire::is_reliable(settings_.qos) && !gave_up_blocking_) {
    // Waiting for one place at a time would let a slow reader hold the link for ever.
    gave_up_blocking_ =
        !room_freed_.wait_until(lock, deadline_after(settings_.max_blocking_time), [&] {
          return excess() < headroom_bytes / 2 || samples_.size() < headroom_messages || closed_;
        });
    if (closed_) return false;
    if (!gave_up_blocking_) return true;
  }
  ++statistics_.dropped;
  if (passed_milestone(statistics_.dropped - 1, statistics_.dropped)) {
    warn(
        "the keep-all queue of {} is full at {} bytes and its publisher does not wait: {} dropped "
        "so far. Read it faster, or raise queue_bytes",
        settings_.topic, bytes_, statistics_.dropped);
  }
  return false;
}

void Inbox::update_fullness() {
  if (!wire::is_lossless(settings_.qos)) return;
  // The gap between the two marks keeps the signal from flapping.
  const bool full = bytes_ > (full_ ? settings_.queue_bytes / 2 : settings_.queue_bytes);
  if (full == full_) return;
  full_ = full;
  if (!full) gave_up_blocking_ = false;
  observer_.on_fullness_changed();
}

// In a flood, waking the reader for every few messages takes a fifth of Zenoh's receiving thread.
// So it comes back by itself. Not with keep-last, whose queue would overflow meanwhile.
bool Inbox::is_flooded() const { return dense_arrivals_ >= flood_arrivals && is_keep_all(); }

std::optional<Sample> Inbox::pop(std::size_t& backlog) {
  std::optional<Sample> replaced;
  const Lock lock = lock_briefly(mutex_);
  backlog = 0;
  reader_will_return_ = false;
  if (samples_.empty()) return std::nullopt;
  std::optional<Sample> sample(samples_.pop());
  backlog = samples_.size();
  if (backlog == 0) replaced = std::exchange(last_popped_, sample);
  if (backlog == 0 && settings_.on_ready && is_flooded()) {
    reader_will_return_ = true;
    settings_.on_ready->post_at(deadline_after(flood_pause));
  }
  bytes_ -= footprint(*sample);
  if (full_) {
    update_fullness();
    room_freed_.notify_all();
  }
  return sample;
}

bool Inbox::wait_for_sample(SteadyTime deadline) {
  Lock lock(mutex_);
  if (samples_.empty() && is_flooded()) {
    lock.unlock();
    std::this_thread::sleep_until(std::min(deadline, deadline_after(flood_pause)));
    lock.lock();
  }
  await(sample_arrived_, lock, deadline, [&] { return !samples_.empty() || closed_; });
  return !samples_.empty();
}

void Inbox::when_ready(std::function<void()> wake) {
  const Lock lock(mutex_);
  closed_ || !samples_.empty() ? wake() : wakers_.push_back(std::move(wake));
}

void Inbox::wake_pullers() {
  for (const auto& wake : std::exchange(wakers_, {})) wake();
}

std::optional<Sample> Inbox::take_newest(bool discard) {
  Ring<Sample> discarded;
  const Lock lock(mutex_);
  if (!std::exchange(newest_is_fresh_, false)) return std::nullopt;
  if (samples_.empty()) return std::exchange(last_popped_, std::nullopt);
  if (!discard) return samples_.back();
  std::swap(discarded, samples_);
  bytes_ = 0;
  update_fullness();
  room_freed_.notify_all();
  return std::move(discarded.back());
}

bool Inbox::wait_for_room(SteadyTime deadline) {
  Lock lock(mutex_);
  return room_freed_.wait_until(lock, deadline, [&] { return !full_; });
}

void Inbox::count_gap(const MessageInfo& info, Route route) {
  const bool held_before = losses_.holds_any();
  add_lost(
      losses_.observe(info.publisher, info.sequence, route == Route::GroupKey, info.receive_time));
  if (!held_before && losses_.holds_any()) observer_.on_losses_held();
}

void Inbox::add_lost(std::uint64_t count) {
  if (count != 0) observer_.on_lost(count, statistics_.lost += count);
}

void Inbox::forget_strides() {
  const Lock lock(mutex_);
  losses_.forget_strides(std::chrono::system_clock::now());
}

void Inbox::release_held_losses() {
  const Lock lock(mutex_);
  if (closed_) return;
  add_lost(losses_.release(std::chrono::system_clock::now()));
  if (losses_.holds_any()) observer_.on_losses_held();
}

std::uint64_t Inbox::count(std::uint64_t SubscriptionStatistics::* statistic) {
  const Lock lock(mutex_);
  return ++(statistics_.*statistic);
}

SubscriptionStatistics Inbox::statistics() const {
  const Lock lock(mutex_);
  return statistics_;
}

void Inbox::close() {
  Ring<Sample> unread;
  std::optional<Sample> last;
  const Lock lock(mutex_);
  closed_ = true;
  full_ = false;
  std::swap(unread, samples_);
  last.swap(last_popped_);
  wake_pullers();
  sample_arrived_.notify_all();
  room_freed_.notify_all();
}

}  // namespace rozen::endpoint
