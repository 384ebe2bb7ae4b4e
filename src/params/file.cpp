#include <algorithm>
#include <map>

#include "cdr/value_rules.hpp"
#include "params/yaml_reader.hpp"
#include "rozen/parameter_text.hpp"
#include "support/files.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/remap.hpp"

namespace rozen {
namespace {

constexpr std::string_view parameters_key = "ros__parameters";

class FileParser {
 public:
  FileParser(std::string_view text, std::string_view origin, const ParameterFileLimits& limits)
      : yaml_(text, origin), limits_(limits) {}

  std::vector<ParameterOverride> parse() && {
    while (yaml_.next() != YAML_STREAM_END_EVENT) {
      if (!yaml_.is_blank()) read_nodes("", 1);
    }
    return std::move(overrides_);
  }

 private:
  /// Calls `read` at each key of the map that starts here.
  template <class Read>
  void for_each_key(std::size_t depth, Read read) {
    if (depth > limits_.nesting) {
      yaml_.refuse(formatted("nested deeper than the limit of {} levels", limits_.nesting),
                   ErrorCode::LimitExceeded);
    }
    while (yaml_.next() != YAML_MAPPING_END_EVENT) {
      if (yaml_.type() != YAML_SCALAR_EVENT || yaml_.scalar().empty()) {
        yaml_.refuse("a key must be a name");
      }
      read(yaml_.scalar());
    }
  }

  void read_nodes(const std::string& node, std::size_t depth) {
    if (yaml_.type() != YAML_MAPPING_START_EVENT) {
      yaml_.refuse(formatted("{} outside '{}', which belongs under a node's name or '/**'",
                             node.empty() ? "there is text" : cdr::excerpt(node, 80) + " is set",
                             parameters_key));
    }
    for_each_key(depth, [&](std::string_view key) {
      if (key == parameters_key) return read_node(node, depth + 1);
      const bool separate = !node.empty() && !node.ends_with('/');
      const std::string inner = counted(formatted("{}{}{}", node, separate ? "/" : "", key));
      yaml_.next();
      read_nodes(inner, depth + 1);
    });
  }

  void read_node(const std::string& node, std::size_t depth) {
    if (node.empty()) yaml_.refuse(formatted("'{}' needs a node's name above it", parameters_key));
    try {
      wire::check_node_pattern(node);
    } catch (const Error& error) {
      yaml_.refuse(printable(error.what()));
    }
    if (yaml_.next() != YAML_MAPPING_START_EVENT) {
      yaml_.refuse(formatted("'{}' needs parameters indented under it, or {{}}", parameters_key));
    }
    read_parameters(node, "", depth);
  }

  void read_parameters(const std::string& node, const std::string& prefix, std::size_t depth) {
    for_each_key(depth, [&](std::string_view key) {
      std::string name = counted(formatted("{}{}{}", prefix, prefix.empty() ? "" : ".", key));
      std::string origin = yaml_.place();
      if (yaml_.next() == YAML_MAPPING_START_EVENT) return read_parameters(node, name, depth + 1);
      overrides_.push_back({counted(node), std::move(name), yaml_.value(), std::move(origin)});
    });
  }

  /// Nesting repeats names, so that a small file could fill the memory.
  std::string counted(std::string name) {
    name_bytes_ += name.size();
    if (name_bytes_ > limits_.bytes) {
      yaml_.refuse(formatted("the full names pass the limit of {} bytes", limits_.bytes),
                   ErrorCode::LimitExceeded);
    }
    return name;
  }

  params::YamlReader yaml_;
  const ParameterFileLimits& limits_;
  std::vector<ParameterOverride> overrides_;
  std::size_t name_bytes_ = 0;
};

}  // namespace

ParameterValue parse_parameter_value(std::string_view yaml) {
  params::YamlReader reader(yaml, "");
  if (reader.next() == YAML_STREAM_END_EVENT) {
    reader.refuse("it is missing; an empty string is written ''");
  }
  ParameterValue value = reader.value();
  if (reader.next() != YAML_STREAM_END_EVENT) reader.refuse("there is more than one");
  return value;
}

std::vector<ParameterOverride> parse_parameter_file(std::string_view yaml, std::string_view origin,
                                                    const ParameterFileLimits& limits) {
  if (yaml.size() > limits.bytes) {
    fail(ErrorCode::LimitExceeded, "{}: larger than the limit of {} bytes", printable(origin),
         limits.bytes);
  }
  return FileParser(yaml, origin, limits).parse();
}

std::vector<ParameterOverride> load_parameter_file(const std::string& path,
                                                   const ParameterFileLimits& limits) {
  const std::string bytes = read_up_to(path, limits.bytes, ErrorCode::BadValue);
  return parse_parameter_file(bytes, path, limits);
}

std::vector<ParameterOverride> overrides_for(std::string_view node,
                                             std::span<const ParameterOverride> overrides) {
  // As in rcl, a node key ranks by where it first appears, wherever its values come.
  std::map<std::string_view, std::size_t> ranks;
  std::map<std::string_view, const ParameterOverride*> winners;
  for (const ParameterOverride& candidate : overrides) {
    if (!wire::matches_node(candidate.node, node)) continue;
    const std::size_t rank = ranks.emplace(candidate.node, ranks.size()).first->second;
    const ParameterOverride*& winner = winners[candidate.name];
    if (winner == nullptr || rank >= ranks.at(winner->node)) winner = &candidate;
  }
  std::vector<ParameterOverride> result;
  result.reserve(winners.size());
  for (const auto& [name, winner] : winners) result.push_back(*winner);
  return result;
}

}  // namespace rozen
