#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace rozen {

using Duration = std::chrono::nanoseconds;
using Time = std::chrono::time_point<std::chrono::system_clock, Duration>;

inline constexpr Duration forever = Duration::max();

// The numbers are those of a liveliness token.
enum class History : std::uint8_t { KeepLast = 1, KeepAll = 2 };
enum class Reliability : std::uint8_t { Reliable = 1, BestEffort = 2, BestAvailable = 4 };
enum class Durability : std::uint8_t { TransientLocal = 1, Volatile = 2, BestAvailable = 4 };
enum class Liveliness : std::uint8_t { Automatic = 1, ManualByTopic = 3, BestAvailable = 5 };

/// ROS's quality of service; `Qos{}` is its default profile. A depth of 0 means rmw_zenoh's 42, and
/// a duration of 0 means `forever`.
struct Qos {
  History history = History::KeepLast;
  std::size_t depth = 10;
  Reliability reliability = Reliability::Reliable;
  Durability durability = Durability::Volatile;
  Duration deadline = forever;
  Duration lifespan = forever;
  Liveliness liveliness = Liveliness::Automatic;
  Duration lease = forever;

  static constexpr Qos keep_last(std::size_t depth) { return {.depth = depth}; }
  static constexpr Qos keep_all() { return {.history = History::KeepAll, .depth = 0}; }
  static constexpr Qos latched(std::size_t depth = 1) {
    return {.depth = depth, .durability = Durability::TransientLocal};
  }

  // ROS's named profiles.
  static constexpr Qos system_default() { return {.depth = 42}; }
  static constexpr Qos sensor_data() {
    return {.depth = 5, .reliability = Reliability::BestEffort};
  }
  static constexpr Qos services_default() { return {}; }
  static constexpr Qos parameters() { return {.depth = 1000}; }
  static constexpr Qos parameter_events() { return {.depth = 1000}; }
  static constexpr Qos action_status_default() { return latched(1); }
  static constexpr Qos clock() { return {.depth = 1, .reliability = Reliability::BestEffort}; }
  static constexpr Qos rosout() {
    return {.depth = 1000,
            .durability = Durability::TransientLocal,
            .lifespan = std::chrono::seconds(10)};
  }
  /// ROS's mark for "whatever the other end has" in a deadline or lease.
  static constexpr Duration best_available_duration = forever - Duration(1);
  static constexpr Qos best_available() {
    return {.reliability = Reliability::BestAvailable,
            .durability = Durability::BestAvailable,
            .deadline = best_available_duration,
            .liveliness = Liveliness::BestAvailable,
            .lease = best_available_duration};
  }

  friend bool operator==(const Qos&, const Qos&) = default;
};

}  // namespace rozen
