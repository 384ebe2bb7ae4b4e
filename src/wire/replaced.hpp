#pragma once

#include <string>
#include <string_view>

namespace rozen::wire {

inline std::string replaced(std::string_view original, std::string_view from, std::string_view to) {
  std::string text(original);
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace rozen::wire
