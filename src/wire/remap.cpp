#include "wire/remap.hpp"

#include <vector>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::wire {
namespace {

using Kind = RemapRule::Kind;

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

Kind take_kind(std::string_view& from) {
  if (from == "__node" || from == "__name") return Kind::NodeName;
  if (from == "__ns") return Kind::Namespace;
  if (take_prefix(from, "rostopic://")) return Kind::Topic;
  return take_prefix(from, "rosservice://") ? Kind::Service : Kind::TopicOrService;
}

void check_sides(const RemapRule& rule) {
  if (rule.kind == Kind::NodeName) return check_node_name(rule.to);
  if (rule.kind == Kind::Namespace) {
    if (normalize_namespace(rule.to) == rule.to) return;
    fail(ErrorCode::InvalidArgument, "the namespace must start with '/'");
  }
  if (rule.from.starts_with("__")) {
    fail(ErrorCode::InvalidArgument, "of names with '__' there are only __node, __name and __ns");
  }
  for (const std::string& side : {rule.from, rule.to}) {
    if (side.find_first_of("*\\") != std::string::npos) {
      fail(ErrorCode::InvalidArgument, "ROS has no wildcards or back-references in remap rules");
    }
    expand_name(side, "/n", "n");
  }
}

bool is_for(const RemapRule& rule, std::string_view node) {
  return rule.node.empty() || rule.node == node;
}

std::vector<std::string_view> parts_of(std::string_view name) {
  take_prefix(name, "/");
  return split(name, '/');
}

}  // namespace

RemapRule parse_remap_rule(std::string_view text) {
  const std::size_t separator = text.find(":=");
  if (separator == std::string_view::npos) fail(ErrorCode::InvalidArgument, "expected FROM:=TO");
  RemapRule rule{.from = {}, .to = std::string(text.substr(separator + 2))};
  std::string_view from = text.substr(0, separator);
  const std::size_t colon = from.find(':');
  if (colon != std::string_view::npos && !from.substr(colon).starts_with("://")) {
    rule.node = from.substr(0, colon);
    check_node_name(rule.node);
    from.remove_prefix(colon + 1);
  }
  rule.kind = take_kind(from);
  rule.from = from;
  check_sides(rule);
  return rule;
}

NodeName remap_node(std::span<const RemapRule> rules, std::string_view ns, std::string_view name) {
  const auto remapped = [&](Kind kind, std::string_view node, std::string_view given) {
    for (const RemapRule& rule : rules) {
      if (rule.kind == kind && is_for(rule, node)) return std::string_view(rule.to);
    }
    return given;
  };
  check_node_name(name);
  const std::string given_ns = normalize_namespace(ns);
  name = remapped(Kind::NodeName, name, name);
  check_node_name(name);
  return {normalize_namespace(remapped(Kind::Namespace, name, given_ns)), std::string(name)};
}

std::string resolve_name(std::span<const RemapRule> rules, NameKind kind, std::string_view name,
                         std::string_view ns, std::string_view node) {
  const Kind only = kind == NameKind::Service ? Kind::Service : Kind::Topic;
  std::string full = expand_name(name, ns, node);
  for (const RemapRule& rule : rules) {
    if ((rule.kind == only || rule.kind == Kind::TopicOrService) && is_for(rule, node) &&
        expand_name(rule.from, ns, node) == full) {
      return expand_name(rule.to, ns, node);
    }
  }
  return full;
}

void check_node_pattern(std::string_view pattern) {
  for (const std::string_view part : parts_of(pattern)) {
    if (part != "*" && part != "**") check_node_name(part);
  }
}

bool matches_node(std::string_view pattern, std::string_view full_name) {
  const std::vector<std::string_view> parts = parts_of(full_name);
  // Whether the pattern so far matches the first `i` parts.
  std::vector<bool> matched(parts.size() + 1);
  matched[0] = true;
  for (const std::string_view wanted : parts_of(pattern)) {
    std::vector<bool> next(matched.size());
    next[0] = wanted == "**" && matched[0];
    for (std::size_t i = 1; i < next.size(); ++i) {
      next[i] = wanted == "**" ? matched[i] || next[i - 1]
                               : matched[i - 1] && (wanted == "*" || wanted == parts[i - 1]);
    }
    matched = std::move(next);
  }
  return matched.back();
}

}  // namespace rozen::wire
