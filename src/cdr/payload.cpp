#include "rozen/payload.hpp"

#include <algorithm>

namespace rozen {

Payload::Payload(std::span<const Bytes> slices, std::shared_ptr<const void> owner)
    : several_(slices), owner_(std::move(owner)) {
  for (const Bytes slice : slices) size_ += slice.size();
}

Payload::Payload(std::vector<std::uint8_t>&& bytes) {
  auto owner = std::make_shared<const std::vector<std::uint8_t>>(std::move(bytes));
  *this = Payload(Bytes(*owner), owner);
}

void Payload::copy_to(std::uint8_t* destination) const {
  for (const Bytes slice : slices()) destination = std::ranges::copy(slice, destination).out;
}

std::vector<std::uint8_t> Payload::to_vector() const {
  std::vector<std::uint8_t> bytes;
  bytes.reserve(size_);
  for (const Bytes slice : slices()) bytes.insert(bytes.end(), slice.begin(), slice.end());
  return bytes;
}

Payload Payload::owned() const {
  if (owner_) return *this;
  auto copy = std::make_shared_for_overwrite<std::uint8_t[]>(size_);
  copy_to(copy.get());
  const Bytes bytes(copy.get(), size_);
  return {bytes, std::move(copy)};
}

}  // namespace rozen
