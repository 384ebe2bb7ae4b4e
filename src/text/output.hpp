#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace rozen::text {

/// Collects text in a small buffer on its way to a string, which cannot be written without first
/// being zeroed. The cursor is passed around by value, so that it stays in a register.
class Output {
 public:
  /// How many bytes may be written after a call of `make_room`.
  static constexpr std::size_t room = 4096;

  explicit Output(std::string& destination) : destination_(destination) {}

  char* begin() { return buffer_.data(); }

  [[nodiscard]] char* make_room(char* cursor) {
    if (cursor > buffer_.data() + buffer_.size() - room) [[unlikely]]
      return flush(cursor);
    return cursor;
  }

  char* flush(char* cursor) {
    destination_.append(buffer_.data(), static_cast<std::size_t>(cursor - buffer_.data()));
    return buffer_.data();
  }

  /// Spares the string from growing step by step under a long array.
  void expect(std::size_t size) {
    if (size < buffer_.size()) return;
    const std::size_t needed = destination_.size() + size + 2 * buffer_.size();
    if (needed > destination_.capacity()) destination_.reserve(needed);
  }

 private:
  std::string& destination_;
  std::array<char, 3 * room> buffer_;
};

}  // namespace rozen::text
