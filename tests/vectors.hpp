#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "hex.hpp"

namespace rozen::test {

/// The records of a file in tests/vectors.
inline std::vector<nlohmann::ordered_json> records_of(const std::string& name) {
  std::ifstream file(ROZEN_VECTORS "/" + name);
  std::vector<nlohmann::ordered_json> records;
  for (std::string line; std::getline(file, line);)
    records.push_back(nlohmann::ordered_json::parse(line));
  return records;
}

}  // namespace rozen::test
