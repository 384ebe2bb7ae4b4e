#pragma once

#include <functional>
#include <list>

namespace rozen::endpoint {

/// While one of these exists, SIGINT and SIGTERM call back, on a thread of their own, in place of
/// ending the process. Another signal, a second or more after the first, does end it.
class StopSignal {
 public:
  explicit StopSignal(std::function<void()> on_signal);
  StopSignal(const StopSignal&) = delete;
  ~StopSignal();

 private:
  std::list<std::function<void()>>::iterator callback_;
};

}  // namespace rozen::endpoint
