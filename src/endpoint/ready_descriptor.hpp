#pragma once

#include "support/clock.hpp"

namespace rozen::endpoint {

/// A file descriptor that becomes readable at a chosen time.
class ReadyDescriptor {
 public:
  ReadyDescriptor();
  ReadyDescriptor(const ReadyDescriptor&) = delete;
  ~ReadyDescriptor();

  int get() const { return descriptor_; }

  /// `SteadyTime::min()` is now, and `max()` never.
  void set_ready_from(SteadyTime time);

 private:
  int descriptor_;
  SteadyTime ready_from_ = SteadyTime::max();
};

}  // namespace rozen::endpoint
