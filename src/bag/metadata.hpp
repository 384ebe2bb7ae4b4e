#pragma once

#include <map>
#include <string>
#include <vector>

#include "bag/storage.hpp"
#include "rozen/bag.hpp"

namespace rozen::bag {

inline constexpr std::string_view metadata_file = "metadata.yaml";
/// The last that spells QoS in the way that every distro reads.
inline constexpr int written_version = 8;

/// A folder's `metadata.yaml`.
struct Metadata {
  struct Part {
    std::string name;
    // These two are only written.
    Block span{};
    std::uint64_t count = 0;
  };

  int version = written_version;
  std::string distro{};
  std::vector<Part> files{};
  std::vector<BagTopic> topics{};
  std::map<std::string, std::string> custom_data{};
};

/// With or without the key that the file has at its root. Throws `BadValue`.
Metadata parse_metadata(std::string_view text, const Limits& limits);

/// Without that key, as an MCAP file holds it, if `is_whole_file` is false.
std::string format_metadata(const Metadata& metadata, bool is_whole_file);

}  // namespace rozen::bag
