#include "access/example_key.hpp"

#include <algorithm>
#include <ranges>

#include "support/strings.hpp"
#include "transport/key_expression.hpp"
#include "wire/key_format.hpp"

namespace rozen::access {
namespace {

constexpr std::string_view any_type = "any::dds_::Any_";

bool is_wildcard(std::string_view chunk) { return chunk == "*" || chunk == "**"; }

/// With `filler` for each `$*`, or for the whole if it is a wildcard.
std::string filled(std::string chunk, std::string_view filler) {
  if (is_wildcard(chunk)) return std::string(filler);
  for (std::size_t at = 0; (at = chunk.find("$*", at)) != std::string::npos;)
    chunk.replace(at, 2, filler);
  return chunk;
}

/// Takes the last two chunks for the type and the hash.
std::optional<std::string> instance_of(std::vector<std::string> chunks, std::uint32_t domain) {
  if (chunks.size() < 4) return std::nullopt;
  std::string& type = chunks[chunks.size() - 2];
  type = filled(type, type.contains("::dds_::") ? "any_" : any_type);
  chunks.front() = filled(chunks.front(), std::to_string(domain));
  for (std::string& chunk : chunks) chunk = filled(chunk, "any");
  std::string key = join(chunks, "/");
  const auto parsed = wire::rmw_zenoh_format().parse_data_key(key);
  const bool is_data_key = parsed && parsed->domain && !parsed->name.empty() &&
                           parsed->hash == chunks.back() && type.contains("::dds_::");
  return is_data_key ? std::optional(key) : std::nullopt;
}

}  // namespace

std::string data_part(std::string_view expression) {
  std::vector<std::string> chunks;
  for (const std::string_view chunk : split(expression, '/')) {
    if (chunk.starts_with('@') || chunk == "_buf_cpu" || chunk == "_buf") break;
    chunks.emplace_back(chunk);
  }
  return join(chunks, "/");
}

std::optional<std::string> example_key(std::string_view expression, std::uint32_t domain) {
  const auto chunks = split(expression, '/') | std::ranges::to<std::vector<std::string>>();
  const auto open = std::ranges::find(chunks | std::views::reverse, "**").base();
  // The last `**` stands for as few chunks as it can.
  for (std::size_t count = 0; count <= 4; ++count) {
    auto spread = chunks;
    if (open != chunks.begin()) {
      const auto place = spread.erase(spread.begin() + (open - chunks.begin() - 1));
      spread.insert(place, count, "*");
    }
    if (auto key = instance_of(spread, domain); key && transport::includes(expression, *key))
      return key;
  }
  return std::nullopt;
}

}  // namespace rozen::access
