#pragma once

#include <cstdint>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace rozen::test {

/// The records of a file in tests/vectors.
inline std::vector<nlohmann::ordered_json> records_of(const std::string& name) {
  std::ifstream file(ROZEN_VECTORS "/" + name);
  std::vector<nlohmann::ordered_json> records;
  for (std::string line; std::getline(file, line);)
    records.push_back(nlohmann::ordered_json::parse(line));
  return records;
}

inline std::vector<std::uint8_t> from_hex(const std::string& hex) {
  std::vector<std::uint8_t> bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

}  // namespace rozen::test
