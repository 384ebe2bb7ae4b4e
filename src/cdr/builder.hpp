#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cdr/numbers.hpp"
#include "cdr/plan.hpp"

namespace rozen::cdr {

/// Writes a payload whose size is not known beforehand, with zeroed padding. Throws `LimitExceeded`
/// before it grows past the limit. It checks no bound or range: see `value_rules.hpp`.
class Builder {
 public:
  explicit Builder(const Limits& limits, std::size_t expected_size = 256);

  /// Appends `size` zero bytes for numbers that are `width` wide. Valid until the next call.
  std::uint8_t* extend(std::size_t size, std::size_t width) {
    // An empty sequence adds no alignment.
    const std::size_t begin = header_size + (size == 0 ? position_ : align(position_, width));
    if (begin + size > bytes_.size()) [[unlikely]]
      grow(begin + size);
    position_ = begin + size - header_size;
    return bytes_.data() + begin;
  }

  template <class T>
  void number(T value) {
    store(extend(sizeof(T), sizeof(T)), value);
  }

  /// Starts a member of `size` elements.
  void count(const Member& member, std::size_t size) {
    if (member.is_sequence()) length(size);
  }
  void string(std::string_view text);
  void string(std::u16string_view text);
  void no_fields() { extend(1, 1); }

  /// One element of a member that is no message. `value` is in the form that `Literal` describes.
  void literal(const Member& member, const Literal& value);
  /// Elements that are zero, empty, or messages with their defaults.
  void blank_elements(const Member& member, std::size_t size);
  void default_of(const Member& member);
  void default_of(const Record& record);

  std::vector<std::uint8_t> finish() &&;

 private:
  void length(std::size_t size);
  void grow(std::size_t size);

  const Limits& limits_;
  std::vector<std::uint8_t> bytes_;  // Zero beyond the position.
  std::size_t position_ = 0;         // From the end of the header.
};

}  // namespace rozen::cdr
