#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bag/yaml.hpp"
#include "rozen/qos.hpp"

// QoS as rosbag2 spells it in YAML: with numbers up to version 8, and with words from 9.

namespace rozen::bag {

/// A list, or a string that holds one. What is unknown to it or to us is ROS's default, and an
/// unknown depth is 0. Throws `BadValue` only for text that is no YAML.
std::vector<Qos> read_profiles(const Yaml& profiles, const Limits& limits);
std::vector<Qos> parse_profiles(std::string_view text, const Limits& limits);

/// With numbers, which every distro reads.
std::string format_profiles(const std::vector<Qos>& profiles);

/// The file of `--qos-profile-overrides-path`: some policies for each of some topics.
class QosOverrides {
 public:
  QosOverrides() = default;
  /// Throws `BadValue`, also for a policy or a value that it does not know.
  QosOverrides(const std::string& path, const Limits& limits);

  Qos applied_to(std::string_view topic, const Qos& qos) const;

 private:
  std::shared_ptr<const text::Document> document_;
};

}  // namespace rozen::bag
