// An MCAP file, or the text of a recording's metadata or QoS.

#include <sys/mman.h>
#include <unistd.h>

#include "bag/metadata.hpp"
#include "bag/qos_profiles.hpp"
#include "rozen/bag.hpp"
#include "target.hpp"

namespace rozen::fuzz {
namespace {

constexpr Limits limits{.message_bytes = 1 << 20};

std::string file_holding(std::string_view bytes) {
  static const int file = memfd_create("recording", 0);
  require(
      ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
      "the input can be written");
  return "/proc/self/fd/" + std::to_string(file);
}

bool read_all(const BagReader& reader, const BagFilter& filter) {
  for (const BagMessage& message : reader.messages(filter)) {
    require(message.time >= filter.start && message.time <= filter.end, "a filter holds");
    message.payload.to_vector();
  }
  return true;
}

}  // namespace

void try_input(std::string_view input) {
  if (const auto metadata = attempt([&] { return bag::parse_metadata(input, limits); }))
    bag::parse_metadata(bag::format_metadata(*metadata, true), limits);
  attempt([&] { return bag::parse_profiles(input, limits); });

  const auto reader = attempt(
      [&] { return BagReader(file_holding(input), {.use_environment = false, .limits = limits}); });
  if (!reader) return;
  attempt([&] { return read_all(*reader, {}); });
  attempt([&] { return read_all(*reader, {{"/a"}, Time(Duration(15)), Time(Duration(35))}); });
}

}  // namespace rozen::fuzz
