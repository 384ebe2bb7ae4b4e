#include "bag/metadata.hpp"

#include "bag/qos_profiles.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"

namespace rozen::bag {
namespace {

constexpr std::string_view root_key = "rosbag2_bagfile_information";

std::string in_quotes(std::string_view text) {
  std::string out = "\"";
  for (const char32_t character : code_points_of(text)) {
    const auto number = static_cast<std::uint32_t>(character);
    if (character == '"' || character == '\\') out += '\\';
    out += character == '\n'                ? "\\n"
           : number >= ' ' && number <= '~' ? std::string(1, static_cast<char>(number))
                                            : formatted("\\U{:08x}", number);
  }
  return out + '"';
}

std::string format_span(const Block& span, std::uint64_t count, std::string_view indent) {
  return formatted(
      "{0}starting_time:\n{0}  nanoseconds_since_epoch: {1}\n"
      "{0}duration:\n{0}  nanoseconds: {2}\n{0}message_count: {3}\n",
      indent, count == 0 ? 0 : span.start, count == 0 ? 0 : span.end - span.start, count);
}

}  // namespace

Metadata parse_metadata(std::string_view text, const Limits& limits) {
  const text::Document document = text::parse_document(text, limits);
  const Yaml top(document);
  const Yaml root = top[root_key].is_map() ? top[root_key] : top;
  const auto version = parse_integer<int>(root["version"].scalar());
  if (!version) fail(ErrorCode::BadValue, "it states no version of rosbag2's format");

  Metadata metadata{*version, std::string(root["ros_distro"].scalar())};
  for (const Yaml& path : root["relative_file_paths"].elements()) {
    // Before version 4 a path starts with the folder's name.
    const std::string_view name = path.scalar();
    metadata.files.push_back({std::string(name.substr(name.rfind('/') + 1))});
  }
  for (const Yaml& entry : root["topics_with_message_count"].elements()) {
    const Yaml topic = entry["topic_metadata"];
    metadata.topics.push_back({.name = std::string(topic["name"].scalar()),
                               .type = std::string(topic["type"].scalar()),
                               .hash = std::string(topic["type_description_hash"].scalar()),
                               .offered = read_profiles(topic["offered_qos_profiles"], limits)});
  }
  for (const auto& [key, value] : root["custom_data"].entries())
    metadata.custom_data.emplace(key, value.scalar());
  return metadata;
}

std::string format_metadata(const Metadata& metadata, bool is_whole_file) {
  Block span;
  std::uint64_t count = 0;
  std::string paths;
  std::string files;
  for (const Metadata::Part& file : metadata.files) {
    if (file.count != 0) {
      span.add(0, file.span.start);
      span.add(0, file.span.end);
    }
    count += file.count;
    paths += formatted("    - {}\n", in_quotes(file.name));
    files += formatted("    - path: {}\n{}", in_quotes(file.name),
                       format_span(file.span, file.count, "      "));
  }
  std::string topics;
  for (const BagTopic& topic : metadata.topics) {
    topics += formatted(
        "    - topic_metadata:\n        name: {}\n        type: {}\n"
        "        serialization_format: {}\n        offered_qos_profiles: {}\n"
        "        type_description_hash: {}\n      message_count: {}\n",
        in_quotes(topic.name), in_quotes(topic.type), in_quotes(topic.encoding),
        in_quotes(format_profiles(topic.offered)), in_quotes(topic.hash), topic.count);
  }
  std::string custom;
  for (const auto& [key, value] : metadata.custom_data)
    custom += formatted("    {}: {}\n", in_quotes(key), in_quotes(value));

  const auto section = [](std::string_view key, const std::string& lines, std::string_view none) {
    return lines.empty() ? formatted("  {}: {}\n", key, none) : formatted("  {}:\n{}", key, lines);
  };
  return formatted(
      "{}  version: {}\n  storage_identifier: mcap\n{}{}"
      "  compression_format: \"\"\n  compression_mode: \"\"\n{}{}{}  ros_distro: {}\n",
      is_whole_file ? formatted("{}:\n", root_key) : "", metadata.version,
      format_span(span, count, "  "), section("topics_with_message_count", topics, "[]"),
      section("relative_file_paths", paths, "[]"), section("files", files, "[]"),
      section("custom_data", custom, "{}"), in_quotes(metadata.distro));
}

}  // namespace rozen::bag
