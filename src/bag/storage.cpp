#include "bag/storage.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::bag {

void Damage::add(std::string_view file, std::string_view what) {
  constexpr std::size_t most_shown = 4;
  std::string sentence = formatted("{} {}", file, what);
  // Opening and reading may both come upon it.
  if (std::ranges::contains(first_, sentence)) return;
  if (++count_ <= most_shown) first_.push_back(std::move(sentence));
}

std::string Damage::text() const {
  return join(first_, "; ") + (count_ > first_.size() ? "; and there is more" : "");
}

void Source::cut_short(std::uint64_t offset) const {
  damage.add(name, formatted("is cut short at byte {}", offset));
}

void Source::corrupt(std::uint64_t offset, std::string_view why) const {
  damage.add(name, formatted("is corrupt at byte {}: {}", offset, why));
}

}  // namespace rozen::bag
