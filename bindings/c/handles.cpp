#include "handles.hpp"

#include <thread>

#include "support/report.hpp"

namespace rozen::c {

Lane::Lane(bool is_wanted) {
  if (is_wanted) spin_in_background(executor_.emplace());
}

std::optional<CallbackGroup> Lane::group() const {
  return executor_.transform([](const Executor& executor) { return CallbackGroup(executor); });
}

void Lane::stop() {
  if (executor_) executor_->stop();
}

void spin_in_background(Executor executor) {
  // Closing a handle waits for its callback, which may be the one that closes. So nothing joins.
  std::thread([executor = std::move(executor)]() mutable {
    for (;;) {
      try {
        return executor.spin();
      } catch (const std::exception& error) {
        log(LogLevel::Error, error.what());
      }
    }
  }).detach();
}

rozen_payload Slices::hold(Payload payload) {
  payload_ = std::move(payload);
  const auto slices = payload_.slices();
  if (slices.size() == 1) {
    only_ = {slices[0].data(), slices[0].size()};
    return {&only_, 1, only_.size};
  }
  several_.clear();
  for (const Bytes slice : slices) several_.push_back({slice.data(), slice.size()});
  return {several_.data(), several_.size(), payload_.size()};
}

std::vector<Bytes> slices_of(const rozen_bytes* slices, std::size_t count) {
  std::vector<Bytes> all;
  all.reserve(count);
  for (const rozen_bytes& slice : std::span(GIVEN(slices), count)) {
    if (slice.size != 0) all.emplace_back(GIVEN(slice.data), slice.size);
  }
  return all;
}

void check_choice(int number, int last, const char* name) {
  if (number < 0 || number > last) fail(ErrorCode::InvalidArgument, "{} is no {}", number, name);
}

Duration duration_of(std::int64_t nanoseconds) {
  if (nanoseconds < 0)
    fail(ErrorCode::InvalidArgument, "a duration of {} ns is negative", nanoseconds);
  return Duration(nanoseconds);
}

Qos qos_of(const rozen_qos& qos) {
  const auto bound = [](std::int64_t time) { return time == 0 ? forever : duration_of(time); };
  Qos made = qos.keep_all ? Qos::keep_all() : qos.depth != 0 ? Qos::keep_last(qos.depth) : Qos();
  if (qos.best_effort) made.reliability = Reliability::BestEffort;
  if (qos.transient_local) made.durability = Durability::TransientLocal;
  if (qos.manual_liveliness) made.liveliness = Liveliness::ManualByTopic;
  made.deadline = bound(qos.deadline);
  made.lifespan = bound(qos.lifespan);
  made.lease = bound(qos.lease);
  return made;
}

BufferGroup buffer_group_of(rozen_buffer_group group) {
  check_choice(group, ROZEN_BUFFER_GROUP_OFF, "buffer group");
  return static_cast<BufferGroup>(group);
}

std::function<void()> caller(rozen_wake* callback, User user) {
  return [callback = GIVEN(callback), user = std::move(user)] { callback(user.get()); };
}

}  // namespace rozen::c
