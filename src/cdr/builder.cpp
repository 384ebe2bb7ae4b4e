#include "cdr/builder.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "support/report.hpp"
#include "support/unicode.hpp"

namespace rozen::cdr {

Builder::Builder(const Limits& limits, std::size_t expected_size) : limits_(limits) {
  bytes_.resize(std::max(header_size, std::min(expected_size, limits.message_bytes)));
  std::ranges::copy(little_endian_header, bytes_.begin());
}

void Builder::grow(std::size_t size) {
  if (size > limits_.message_bytes || size >= impossible_size) throw_message_too_large(limits_);
  bytes_.resize(std::clamp(2 * bytes_.size(), size, limits_.message_bytes));
}

void Builder::length(std::size_t size) {
  if (size > std::numeric_limits<std::uint32_t>::max())
    fail(ErrorCode::BadValue, "a length of {} does not fit the 32 bits that CDR has for it", size);
  number(static_cast<std::uint32_t>(size));
}

void Builder::string(std::string_view text) {
  length(text.size() + 1);
  copy_short(extend(text.size() + 1, 1), text.data(), text.size());
}

void Builder::string(std::u16string_view text) {
  length(text.size());
  for (const char16_t unit : text) number(std::uint32_t{unit});
}

void Builder::literal(const Member& member, const Literal& value) {
  if (member.kind == Kind::String) return string(std::get<std::string>(value));
  if (member.kind == Kind::WString) return string(to_utf16(std::get<std::string>(value)));
  store_literal(extend(member.width, member.width), member.kind, value);
}

void Builder::blank_elements(const Member& member, std::size_t size) {
  const std::size_t least = total_size(size, member.min_size);
  // A few lines can define a type of any size, so refuse it before filling memory with it.
  if (position_ + least > limits_.message_bytes) throw_message_too_large(limits_);
  if (member.is_number()) {
    extend(least, member.width);
    return;
  }
  for (std::size_t i = 0; i < size; ++i) {
    if (member.nested != nullptr) {
      default_of(*member.nested);
    } else {
      literal(member, std::string());
    }
  }
}

void Builder::default_of(const Member& member) {
  if (const auto& values = member.field->default_value) {
    count(member, values->size());
    for (const Literal& value : *values) literal(member, value);
  } else if (member.is_sequence()) {
    length(0);
  } else {
    blank_elements(member, member.capacity);
  }
}

void Builder::default_of(const Record& record) {
  if (record.members.empty()) no_fields();
  for (const Member& member : record.members) default_of(member);
}

std::vector<std::uint8_t> Builder::finish() && {
  bytes_.resize(header_size + position_);
  return std::move(bytes_);
}

}  // namespace rozen::cdr
