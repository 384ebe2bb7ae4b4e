#pragma once

#include "command.hpp"
#include "inspect/inspector.hpp"
#include "inspect/qos_choice.hpp"

// The arguments that several topic commands have.

namespace rozen::cli {

/// The `--qos-*` flags and the node's name.
class EndpointArguments {
 public:
  void declare(Command& command);
  inspect::QosChoice qos() const;
  Options options(const Common& common) const;

 private:
  std::string profile_, reliability_, durability_, history_, liveliness_, node_name_;
  std::optional<std::size_t> depth_;
  std::optional<double> lease_;
};

/// `--once`, `--count` and `--timeout`, for a command that prints one `noun` after another.
class StopArguments {
 public:
  void declare(Command& command, const std::string& noun);
  /// Throws `InvalidArgument` if the flags disagree.
  std::optional<std::size_t> wanted() const;
  void stop_after_one_by_default() { once_ = once_ || !count_; }

  /// Spins until `shown` is as many as wanted, or Ctrl-C. If the time runs out first with too few,
  /// it throws `Timeout`, with what `explain` says.
  void spin(inspect::Inspector& inspector, const std::size_t& shown,
            const std::function<std::string()>& explain) const;

 private:
  std::string noun_;
  bool once_ = false;
  std::optional<std::size_t> count_;
  std::optional<double> timeout_;
};

}  // namespace rozen::cli
