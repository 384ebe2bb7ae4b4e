#pragma once

#include <atomic>
#include <optional>

#include "endpoint/stop_signal.hpp"
#include "inspect/inspector.hpp"
#include "output.hpp"

namespace rozen::cli {

/// A number of seconds from the command line; `forever` if it was not given.
inline Duration duration_of(std::optional<double> seconds) {
  return seconds ? std::chrono::duration_cast<Duration>(std::chrono::duration<double>(*seconds))
                 : forever;
}

/// Ends a spin with `OutputClosed` also while there is nothing to print.
inline Timer watch_output(inspect::Inspector& inspector) {
  return inspector.node().timer(std::chrono::milliseconds(250), [] {
    if (is_output_closed()) throw OutputClosed();
  });
}

/// While it exists, Ctrl-C and SIGTERM stop an executor or inspector, so that a command ends in
/// good order.
class Interrupt {
 public:
  explicit Interrupt(Executor executor)
      : signal_([this, executor = std::move(executor)]() mutable {
          happened_ = true;
          executor.stop();
        }) {}

  explicit Interrupt(inspect::Inspector& inspector)
      : signal_([this, &inspector] {
          happened_ = true;
          inspector.interrupt();
        }) {}

  bool happened() const { return happened_; }

 private:
  std::atomic<bool> happened_{false};
  endpoint::StopSignal signal_;
};

}  // namespace rozen::cli
