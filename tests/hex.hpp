#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rozen::test {

inline std::vector<std::uint8_t> from_hex(std::string text) {
  std::erase(text, ' ');
  std::vector<std::uint8_t> bytes;
  for (std::size_t i = 0; i < text.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(text.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

}  // namespace rozen::test
