#include "transport/key_expression.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "transport/zenoh.hpp"

namespace rozen::transport {
namespace {

constexpr std::size_t longest_expression = 4096;
constexpr std::ptrdiff_t most_stars = 16;

bool relate(decltype(z_keyexpr_includes) relation, std::string_view first,
            std::string_view second) {
  z_view_keyexpr_t one;
  z_view_keyexpr_t other;
  return z_view_keyexpr_from_substr(&one, first.data(), first.size()) == Z_OK &&
         z_view_keyexpr_from_substr(&other, second.data(), second.size()) == Z_OK &&
         relation(z_loan(one), z_loan(other));
}

}  // namespace

void check_key_expression(std::string_view text) {
  if (text.size() > longest_expression || std::ranges::count(text, '*') > most_stars) {
    fail(ErrorCode::LimitExceeded, "a key expression may have at most {} bytes and {} stars",
         longest_expression, most_stars);
  }
  const Key valid(text);
}

bool intersect(std::string_view first, std::string_view second) {
  return relate(z_keyexpr_intersects, first, second);
}

bool includes(std::string_view wide, std::string_view narrow) {
  return relate(z_keyexpr_includes, wide, narrow);
}

}  // namespace rozen::transport
