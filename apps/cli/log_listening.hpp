#pragma once

#include "command.hpp"
#include "inspect/tap.hpp"
#include "support/report.hpp"
#include "waiting.hpp"

namespace rozen::cli {

/// When a command that prints what it hears comes to an end.
struct Listening {
  void declare(Command& command) {
    command.flag("--once", &once, "Stop after one")
        .argument("--count", &count, "Stop after this many")
        .argument("--timeout", &timeout, "Stop after this many seconds; a failure if too few came");
  }

  /// Spins until then. `what` names the things that count as `shown`.
  Exit listen(inspect::Inspector& inspector, const inspect::Tap& tap, std::string_view what) const {
    if (once && count) fail(ErrorCode::InvalidArgument, "give --once or --count, not both");
    const std::optional<std::size_t> wanted = once ? 1 : count;
    const Interrupt interrupt(inspector);
    const Timer output = watch_output(inspector);
    const bool complete =
        inspector.spin_until([&] { return shown == wanted; }, duration_of(timeout));
    if (complete || interrupt.happened() || (!wanted && shown != 0)) return Exit::Done;
    fail(ErrorCode::Timeout, "{} {} within {} s: {}",
         shown == 0 ? "no" : formatted("only {} of {}", shown, wanted.value_or(0)), what,
         timeout.value_or(0), tap.explain_silence());
  }

  bool once = false;
  std::optional<std::size_t> count;
  std::optional<double> timeout;
  std::size_t shown = 0;
};

}  // namespace rozen::cli
