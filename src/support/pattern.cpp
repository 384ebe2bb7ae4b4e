#include "support/pattern.hpp"

#include <vector>

namespace rozen {

bool matches_pattern(std::string_view pattern, std::string_view name) {
  // Which starts of the name the pattern so far can stand for.
  std::vector<bool> reached(name.size() + 1);
  reached[0] = true;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '*') {
      const bool crosses_parts = pattern.substr(at).starts_with("**");
      for (std::size_t i = 0; i < name.size(); ++i)
        reached[i + 1] = reached[i + 1] || (reached[i] && (crosses_parts || name[i] != '/'));
    } else {
      for (std::size_t i = name.size(); i != 0; --i)
        reached[i] = reached[i - 1] && name[i - 1] == pattern[at];
      reached[0] = false;
    }
  }
  return reached.back();
}

}  // namespace rozen
