#pragma once

#include "bag/selection.hpp"
#include "command.hpp"

// The verbs of `rozen bag`, and the arguments that they share.

namespace rozen::cli {

void declare_bag_cat(Command& parent);
void declare_bag_play(Command& parent);
void declare_bag_record(Command& parent);

/// The flags that choose topics, services and actions.
void declare_choice(Command& command, bag::Choice& choice);

/// The recording to read, and which part of it.
class BagArguments {
 public:
  void declare_path(Command& command);
  /// With the topics and the start.
  void declare_part(Command& command);

  BagReader open(const Common& common) const;
  /// All, if no flag chooses.
  bag::Choice choice() const;
  Duration start_offset() const;

 private:
  std::string path_;
  std::string storage_;
  bag::Choice choice_;
  std::optional<double> start_offset_;
};

}  // namespace rozen::cli
