#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "bridge/settings.hpp"

namespace rozen::bridge {

/// What has happened on one route. A call counts as one message. Thread-safe.
struct Counters {
  using Count = std::atomic<std::uint64_t>;

  Count messages{0};
  Count bytes{0};
  /// Passed over for the rate limit.
  Count limited{0};
  /// Lost to a full queue.
  Count dropped{0};
  Count refused{0};

  void carry(std::size_t size) {
    messages.fetch_add(1, std::memory_order_relaxed);
    bytes.fetch_add(size, std::memory_order_relaxed);
  }
  // These log now and then.
  void drop(std::string_view name, std::size_t count = 1);
  void refuse(std::string_view name, std::string_view reason);
};

enum class State {
  Carrying,  ///< It has both ends.
  Idle,      ///< It is announced, and lacks one end.
  Waiting,   ///< It is about to open.
  Standby,   ///< Another bridge has it.
  Refused,
  Denied,
};

std::string_view to_string(State state);

struct RouteStatus {
  /// Of the publishers or servers.
  Side from = Side::Humble;
  bool is_service = false;
  Both<std::string> name{};
  std::string type{};
  std::string hash{};
  State state = State::Waiting;
  std::string reason{};
  /// `same`, `converted`, `assumed` or `unchecked`; empty if it is not carried.
  std::string layout{};
  std::vector<std::string> dropped_fields{};
  std::vector<std::string> added_fields{};
  std::size_t providers = 0;
  std::size_t consumers = 0;
  /// Live, and the same for as long as the route exists.
  std::shared_ptr<const Counters> counters{};
};

struct Status {
  Both<bool> connected{};
  /// By name.
  std::vector<RouteStatus> routes{};
};

}  // namespace rozen::bridge
