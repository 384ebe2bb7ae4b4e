#include "bag/layouts.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/names.hpp"
#include "types/standard.hpp"

namespace rozen::bag {

std::optional<Distro> distro_named(std::string_view name) {
  for (const Distro distro : all_distros) {
    if (name == to_string(distro)) return distro;
  }
  constexpr std::array<std::string_view, 4> older{"dashing", "eloquent", "foxy", "galactic"};
  if (std::ranges::contains(older, name)) return Distro::Humble;
  if (name == "iron") return Distro::Jazzy;
  return std::nullopt;
}

Layouts::Layouts(const BagReaderOptions& options, Distro distro)
    : limits_(options.limits),
      registry_({distro, options.interfaces, options.use_environment, options.limits}) {}

void Layouts::resolve(const Channel& channel, BagTopic& topic) {
  const auto [entry, is_new] = answers_.try_emplace(
      formatted("{}\n{}\n{}\n{}\n{}", topic.type, topic.hash, topic.encoding,
                channel.definition_encoding, channel.definition ? *channel.definition : ""));
  Answer& answer = entry->second;
  try {
    if (is_new) answer.layout = find(channel, topic);
  } catch (const Error& error) {
    answer.why_not = error.what();
  }
  topic.layout = answer.layout;
  if (!topic.layout) topic.why_no_layout = formatted("{}: {}", topic.name, answer.why_not);
}

TypePtr Layouts::find(const Channel& channel, const BagTopic& topic) {
  if (topic.encoding != "cdr")
    fail(ErrorCode::UnknownType, "it is encoded as '{}', and rozen reads CDR", topic.encoding);
  if (!try_canonical_type_name(topic.type))
    fail(ErrorCode::UnknownType, "its type '{}' is not one of ROS 2", topic.type);
  // The hash is the publisher's, while the definition is what the recorder's machine had.
  if (TypePtr known = topic.hash.empty() ? nullptr : registry_.find(topic.type, topic.hash))
    return known;

  std::string lack = "the recording has no definition of " + topic.type;
  try {
    if (TypePtr embedded = parse(channel)) {
      // rosbags hashes a `char` otherwise than ROS does.
      if (!topic.hash.empty() && embedded->hash != topic.hash &&
          !channel.definition->contains("\nchar") && !channel.definition->starts_with("char")) {
        warn(
            "the recording's definition of {} does not have the recorded hash, so the values "
            "of {} may be wrong",
            topic.type, topic.name);
      }
      // Some writers drop defaults and constants, and Python would then make another class.
      if (TypePtr known = registry_.find(topic.type, embedded->hash)) return known;
      registry_.add(embedded);
      return embedded;
    }
  } catch (const Error& error) {
    lack = formatted("the recording's definition cannot be used ({})", error.what());
  }
  // Blank text is a message without fields, or a definition that the recorder did not find.
  const bool is_blank =
      channel.definition_encoding == "ros2msg" && trim(*channel.definition).empty();
  TypePtr fieldless = is_blank ? make_type({.name = topic.type}) : nullptr;
  if (fieldless && fieldless->hash == topic.hash) return fieldless;
  if (!topic.hash.empty()) {
    fail(ErrorCode::UnknownType,
         "{}, and none here has its hash {}. Give the robot's definitions with --interfaces DIR",
         lack, topic.hash);
  }
  try {
    return registry_.get(topic.type);
  } catch (const Error& error) {
    if (fieldless) return fieldless;
    fail(ErrorCode::UnknownType, "{}; {}", lack, error.what());
  }
}

TypePtr Layouts::parse(const Channel& channel) const {
  const std::string& encoding = channel.definition_encoding;
  const bool is_idl = encoding == "ros2idl" || encoding == "omgidl";
  if (!is_idl && encoding != "ros2msg") return nullptr;
  const std::string_view text = trim(*channel.definition);
  if (text.empty()) return nullptr;
  if (is_idl) {
    const std::string heading = text.starts_with("===") ? "" : "===\nIDL: " + channel.type + '\n';
    return parse_concatenated(channel.type, heading + std::string(text), limits_);
  }
  try {
    return parse_concatenated(channel.type, text, limits_);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::BadDefinition) throw;
    return parse_concatenated(channel.type, completed(text), limits_);
  }
}

// Converters keep ROS 1's short names, and some writers leave out the types that are nested.
std::string Layouts::completed(std::string_view definition) const {
  const std::map<std::string_view, std::string_view> full_names{
      {"Header", "std_msgs/Header"},
      {"time", "builtin_interfaces/Time"},
      {"duration", "builtin_interfaces/Duration"}};
  std::string text;
  std::set<std::string_view> used;
  for (const std::string_view untrimmed : split(definition, '\n')) {
    const std::string_view line = trim(untrimmed);
    const std::string_view type = line.substr(0, line.find_first_of(" \t["));
    const auto full = full_names.find(type);
    if (full != full_names.end()) used.insert(full->second);
    if (try_canonical_type_name(type) && registry_.definition(type)) used.insert(type);
    text.append(full == full_names.end() ? type : full->second).append(line.substr(type.size()));
    text += '\n';
  }
  // The first definition of a name stands, so these yield to the recording's own.
  for (const std::string_view name : used) {
    const std::string nested = concatenated_definition(*registry_.get(name));
    text += nested.starts_with('=') ? nested : formatted("===\nMSG: {}\n{}", name, nested);
  }
  return text;
}

}  // namespace rozen::bag
