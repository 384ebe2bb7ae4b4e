#include "endpoint/ready_descriptor.hpp"

#include <sys/timerfd.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "support/report.hpp"

namespace rozen::endpoint {

ReadyDescriptor::ReadyDescriptor()
    : descriptor_(timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC)) {
  if (descriptor_ < 0) {
    fail(ErrorCode::Transport, "cannot make the executor's descriptor: {}", std::strerror(errno));
  }
}

ReadyDescriptor::~ReadyDescriptor() { close(descriptor_); }

void ReadyDescriptor::set_ready_from(SteadyTime time) {
  if (std::exchange(ready_from_, time) == time) return;
  // Setting a timer makes it unreadable again. Zero disarms it, and any past time fires it.
  itimerspec setting{};
  if (time != SteadyTime::max()) {
    const std::int64_t nanoseconds = std::max<std::int64_t>(time.time_since_epoch().count(), 1);
    setting.it_value = {nanoseconds / std::nano::den, nanoseconds % std::nano::den};
  }
  timerfd_settime(descriptor_, TFD_TIMER_ABSTIME, &setting, nullptr);
}

}  // namespace rozen::endpoint
