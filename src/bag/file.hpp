#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "rozen/payload.hpp"

namespace rozen::bag {

/// Bytes that are not zeroed first.
struct Buffer {
  /// Keeps the memory if it is enough, and the contents never.
  std::span<std::uint8_t> resize(std::size_t wanted);

  std::unique_ptr<std::uint8_t[]> data{};
  std::size_t capacity = 0;
};

/// An open file. What the operating system refuses throws `Transport`, with the path.
class File {
 public:
  static File open(const std::string& path);
  /// Never replaces one.
  static File create(const std::string& path);
  /// It has no name, so nothing is left of it however the process ends.
  static File temporary();

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  const std::string& path() const { return path_; }
  /// When it was opened, and what has been appended since.
  std::uint64_t size() const { return size_; }

  /// Gives less than there is room for only at the end of the file. Thread-safe.
  Bytes read(std::uint64_t offset, std::span<std::uint8_t> room) const;
  void append(Bytes bytes);
  void sync();

 private:
  File(std::string path, int flags);
  [[noreturn]] void throw_errno(const char* what) const;

  std::string path_;
  int descriptor_;
  std::uint64_t size_ = 0;
};

inline Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view text_of(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace rozen::bag
