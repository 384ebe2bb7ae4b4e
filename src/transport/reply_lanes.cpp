#include "transport/reply_lanes.hpp"

#include "support/report.hpp"

namespace rozen::transport {

bool ReplyLanes::is_busy(const Gid& client) const {
  const std::lock_guard lock(mutex_);
  return lanes_.contains(client);
}

void ReplyLanes::send(const Gid& client, std::function<void()> send) {
  constexpr std::chrono::milliseconds patience{50};
  std::unique_lock lock(mutex_);
  if (!lanes_.contains(client))
    errands_.run([self = shared_from_this(), client] { self->drain(client); });
  Lane& lane = lanes_.try_emplace(client, Lane{{}, SteadyClock::now()}).first->second;
  lane.waiting.push_back(std::move(send));
  drained_.wait_until(lock, lane.last_progress + patience,
                      [&] { return !lanes_.contains(client); });
}

void ReplyLanes::drain(const Gid& client) {
  std::unique_lock lock(mutex_);
  for (Lane& lane = lanes_.at(client); !lane.waiting.empty();
       lane.last_progress = SteadyClock::now()) {
    std::function<void()> send = std::move(lane.waiting.front());
    lane.waiting.pop_front();
    lock.unlock();
    try {
      send();
    } catch (const Error& error) {
      log(LogLevel::Error, error.what());
    }
    // This ends the query, which is a send too.
    send = nullptr;
    lock.lock();
  }
  lanes_.erase(client);
  drained_.notify_all();
}

}  // namespace rozen::transport
