#include "bridge/settings.hpp"

#include <algorithm>

#include "rozen/type.hpp"
#include "support/pattern.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/names.hpp"
#include "wire/action_names.hpp"
#include "wire/names.hpp"

namespace rozen::bridge {
namespace {

/// As in ROS's parameter files, `/**/` also stands for no namespace at all.
bool matches_at_any_depth(std::string_view pattern, std::string_view name, std::size_t from = 0) {
  constexpr std::string_view any_namespace = "/**";
  const std::size_t at = pattern.find("/**/", from);
  if (at == std::string_view::npos) return matches_pattern(pattern, name);
  return matches_at_any_depth(pattern, name, at + any_namespace.size()) ||
         matches_at_any_depth(std::string(pattern).erase(at, any_namespace.size()), name, at);
}

/// Whoever writes the prefix means the modern name. Passing over that would deny nothing.
bool matches_name(std::string_view pattern, std::string_view name, const std::string& prefix) {
  return matches_at_any_depth(pattern, name) ||
         matches_at_any_depth(pattern, prefix + std::string(name));
}

std::string without_stars(std::string_view pattern) {
  std::string plain(pattern);
  std::ranges::replace(plain, '*', 'x');
  return plain;
}

}  // namespace

bool Settings::allows(std::string_view name) const {
  const auto is_in = [&](const std::vector<std::string>& patterns, std::string_view one) {
    return std::ranges::any_of(
        patterns, [&](const std::string& pattern) { return matches_name(pattern, one, prefix); });
  };
  for (const wire::ActionPart& part : wire::action_parts) {
    if (!name.ends_with(part.suffix)) continue;
    name.remove_suffix(part.suffix.size());
    // Whoever denies `/arm/**` or `/**/send_goal` expects no goal to pass.
    if (is_in(deny, wire::send_goal.name_in(name))) return false;
    break;
  }
  return (allow.empty() || is_in(allow, name)) && !is_in(deny, name);
}

TopicLimits Settings::limits_of(std::string_view topic) const {
  TopicLimits found;
  for (const auto& [pattern, rule] : topics) {
    if (!matches_name(pattern, topic, prefix)) continue;
    if (rule.rate) found.rate = rule.rate;
    if (rule.queue) found.queue = rule.queue;
  }
  return found;
}

bool is_full_name(std::string_view name) try {
  return wire::expand_name(name, "/", "") == name;
} catch (const Error&) {
  return false;
}

bool is_listed(const std::vector<std::string>& patterns, std::string_view type) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return matches_pattern(pattern, type) || matches_pattern(pattern, interface_of(type));
  });
}

std::string parse_prefix(std::string_view text) {
  const std::string prefix = wire::normalize_namespace(text);
  return prefix == "/" ? "" : prefix;
}

std::string parse_name_pattern(std::string_view text) {
  std::string pattern = formatted("{}{}", text.starts_with('/') ? "" : "/", text);
  if (!is_full_name(without_stars(pattern))) {
    fail(ErrorCode::InvalidArgument,
         "'{}' is not one name or pattern, such as /cmd_vel, '/arm/*' or '/camera/**'", text);
  }
  return pattern;
}

std::string parse_access_pattern(std::string_view text) {
  std::string pattern = parse_name_pattern(text);
  if (pattern.contains("/_action")) {
    fail(ErrorCode::InvalidArgument,
         "'{}' names a part of an action, which is carried whole or not at all: name the action",
         text);
  }
  return pattern;
}

std::string parse_type_pattern(std::string_view text) {
  if (!text.contains('*')) return canonical_type_name(text);
  const std::string plain = without_stars(text);
  const auto parts = split(plain, '/');
  if (!std::ranges::all_of(parts, is_identifier) || (parts.size() != 3 && !text.contains("**"))) {
    fail(ErrorCode::InvalidArgument,
         "'{}' is not one type or pattern, such as robot/msg/Pose, 'robot/srv/*' or 'robot/**'",
         text);
  }
  return std::string(text);
}

double parse_rate(std::string_view text) {
  double rate = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), rate);
  if (error != std::errc{} || end != text.data() + text.size() || !(rate >= 1e-3 && rate <= 1e6))
    fail(ErrorCode::InvalidArgument, "a rate is a number from 0.001 to 1e6, not '{}'", text);
  return rate;
}

std::size_t parse_queue(std::string_view text) {
  const std::size_t queue = parse_integer<std::size_t>(text).value_or(0);
  if (queue == 0)
    fail(ErrorCode::InvalidArgument, "a queue is a whole number from 1 up, not '{}'", text);
  return queue;
}

Distro parse_modern_distro(std::string_view text) {
  const Distro distro = parse_distro(text);
  if (distro == Distro::Humble)
    fail(ErrorCode::InvalidArgument, "the modern side is jazzy, kilted or lyrical, not humble");
  return distro;
}

}  // namespace rozen::bridge
