#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rozen/distro.hpp"
#include "rozen/limits.hpp"

namespace rozen::bridge {

enum class Side : std::uint8_t { Humble, Modern };

constexpr Side opposite(Side side) { return side == Side::Humble ? Side::Modern : Side::Humble; }
constexpr std::string_view to_string(Side side) {
  return side == Side::Humble ? "humble" : "modern";
}

/// One for each side.
template <class T>
struct Both {
  T humble{};
  T modern{};

  auto& operator[](this auto& self, Side side) {
    return side == Side::Humble ? self.humble : self.modern;
  }
};

inline constexpr std::initializer_list<Side> sides{Side::Humble, Side::Modern};

struct SideSettings {
  std::string endpoint{};
  std::optional<std::uint32_t> domain{};
  std::vector<std::string> interfaces{};
};

struct TopicLimits {
  /// Messages a second, from each publisher.
  std::optional<double> rate{};
  /// Messages that may wait, from each publisher.
  std::optional<std::size_t> queue{};
};

struct TopicRule {
  std::string pattern;
  TopicLimits limits{};
};

/// Patterns of names are those of the Humble side, which has no prefix.
struct Settings {
  Both<SideSettings> side{};
  /// Gives the hash of a type that no modern endpoint has announced yet.
  std::optional<Distro> distro{};
  std::string prefix{};
  std::vector<std::string> allow{};
  std::vector<std::string> deny{};
  /// Patterns of types.
  std::vector<std::string> same_layout{};
  std::vector<std::string> lossy{};
  /// Later rules win.
  std::vector<TopicRule> topics{};
  Limits limits{};

  /// The parts of an action go by the action's name, so that no rule parts a goal from its cancel.
  bool allows(std::string_view name) const;
  TopicLimits limits_of(std::string_view topic) const;
};

/// Whether it is fully qualified, and valid in ROS.
bool is_full_name(std::string_view name);

/// Whether one of the patterns matches the type, or the service or action that it is part of.
bool is_listed(const std::vector<std::string>& patterns, std::string_view type);

// Each reads what a user wrote, and throws `InvalidArgument`.
std::string parse_prefix(std::string_view text);
std::string parse_name_pattern(std::string_view text);
/// For `allow` and `deny`.
std::string parse_access_pattern(std::string_view text);
std::string parse_type_pattern(std::string_view text);
double parse_rate(std::string_view text);
std::size_t parse_queue(std::string_view text);
Distro parse_modern_distro(std::string_view text);

/// Reads a YAML file. Throws with the line of a mistake.
Settings load_settings(const std::string& path);

}  // namespace rozen::bridge
