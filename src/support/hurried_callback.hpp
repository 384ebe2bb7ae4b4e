#pragma once

#include "support/interruption.hpp"

namespace rozen {

/// Marks a callback of low-latency mode, for as long as this exists. It may be running on the
/// thread that receives a link, where nothing can arrive over that link until it returns. So
/// `await` throws in it, on any thread, which makes that mistake show at the first run.
class HurriedCallback {
 public:
  HurriedCallback();
  HurriedCallback(const HurriedCallback&) = delete;
  ~HurriedCallback();

  static bool is_running();
  /// Throws `InvalidArgument` if this thread is in one.
  static void refuse_to_wait();

 private:
  const Interruption interruption_{refuse_to_wait};
};

}  // namespace rozen
