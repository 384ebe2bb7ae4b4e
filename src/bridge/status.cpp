#include "bridge/status.hpp"

#include <array>

#include "support/milestone.hpp"
#include "support/report.hpp"

namespace rozen::bridge {

void Counters::drop(std::string_view name, std::size_t count) {
  if (const std::uint64_t total = dropped += count; passed_milestone(total - count, total))
    warn("{} comes faster than the link takes it: {} dropped so far", name, total);
}

void Counters::refuse(std::string_view name, std::string_view reason) {
  if (const std::uint64_t total = ++refused; passed_milestone(total - 1, total))
    warn("refused a message on {} ({} so far): {}", name, total, reason);
}

std::string_view to_string(State state) {
  constexpr std::array names{"carrying", "idle", "waiting", "standby", "refused", "denied"};
  return names.at(static_cast<std::size_t>(state));
}

}  // namespace rozen::bridge
