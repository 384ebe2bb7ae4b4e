#pragma once

#include <cstdint>
#include <map>

#include "rozen/entity.hpp"

namespace rozen::wire {

/// Counts the messages that one subscription never got, from each publisher's sequence numbers.
///
/// A buffer-aware publisher spends a number on each copy of a message, so after a message on the
/// group key the numbers advance by a stride. The stride is learnt, and gaps in it are a lower
/// bound.
class LossCounter {
 public:
  /// How far apart we and a publisher may see the same token.
  static constexpr Duration token_delay = std::chrono::milliseconds(500);

  /// Returns the losses that this message proves. Those after a group message are held instead.
  std::uint64_t observe(const Gid& publisher, std::int64_t sequence, bool on_group_key, Time now);

  /// A subscription outside the group has appeared, so strides are about to grow, or just have.
  void forget_strides(Time now);

  bool holds_any() const { return !held_.empty(); }
  /// Returns the held losses that no token has explained within `token_delay`.
  std::uint64_t release(Time now);

 private:
  struct Source {
    std::int64_t sequence = 0;
    std::int64_t stride = 0;  // 0 while unknown.
    Time heard{};
    bool on_group_key = false;
  };

  void observe_stride(Source& source, std::int64_t step, Time now);
  void forget_quiet_sources();

  std::map<Gid, Source> sources_;
  std::map<Time, std::uint64_t> held_;  // By the time of their release.
  Time strides_settle_{};
};

}  // namespace rozen::wire
