#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace rozen {

using Bytes = std::span<const std::uint8_t>;

/// The CDR bytes of one message, header included, in one slice or several. Copies share the bytes.
/// Without an owner a payload only borrows them.
class Payload {
 public:
  Payload() = default;
  Payload(Bytes bytes, std::shared_ptr<const void> owner = {})
      : only_(bytes), size_(bytes.size()), owner_(std::move(owner)) {}
  /// The list of slices is not copied: `owner` keeps it alive too.
  Payload(std::span<const Bytes> slices, std::shared_ptr<const void> owner = {});
  Payload(const std::vector<std::uint8_t>& bytes) : Payload(Bytes(bytes)) {}
  Payload(std::vector<std::uint8_t>&& bytes);

  std::size_t size() const { return size_; }
  std::span<const Bytes> slices() const {
    return several_.empty() ? std::span(&only_, 1) : several_;
  }
  const std::shared_ptr<const void>& owner() const { return owner_; }

  /// `destination` has room for `size()` bytes.
  void copy_to(std::uint8_t* destination) const;
  std::vector<std::uint8_t> to_vector() const;
  /// This payload if it has an owner, else a copy that does.
  Payload owned() const;

 private:
  Bytes only_;
  std::span<const Bytes> several_;
  std::size_t size_ = 0;
  std::shared_ptr<const void> owner_;
};

}  // namespace rozen
