#include "rozen/cdr/reader.hpp"

#include <algorithm>

#include "support/report.hpp"

namespace rozen::cdr {

void Reader::read_unusual_header() {
  if (payload_.size() < header_size) {
    fail(ErrorCode::BadPayload, "the payload has {} bytes, too few for a CDR header",
         payload_.size());
  }
  std::array<std::uint8_t, 2> kind{};
  std::size_t filled = 0;
  for (const Bytes slice : payload_.slices()) {
    for (std::size_t i = 0; i < slice.size() && filled < kind.size(); ++i)
      kind[filled++] = slice[i];
  }
  if (kind[0] != 0 || kind[1] > 1) {
    fail(ErrorCode::BadPayload, "the payload starts with {:02x} {:02x}, which is not plain CDR",
         kind[0], kind[1]);
  }
  big_endian_ = kind[1] == 0;
}

Bytes Reader::next_piece(std::size_t most) {
  const auto slices = payload_.slices();
  const std::size_t offset = header_size + position_;
  while (offset >= slice_offset_ + slices[slice_].size()) slice_offset_ += slices[slice_++].size();
  const Bytes slice = slices[slice_];
  origin_ = reinterpret_cast<std::uintptr_t>(slice.data()) - slice_offset_ + header_size;
  if (!big_endian_) limit_ = slice_offset_ + slice.size() - header_size;

  const Bytes rest = slice.subspan(offset - slice_offset_);
  const Bytes piece = rest.first(std::min(most, rest.size()));
  position_ += piece.size();
  return piece;
}

void Reader::read_slowly(void* destination, std::size_t size, std::size_t width) {
  const std::size_t begin = align(position_, width);
  if (begin > size_ || size > size_ - begin) {
    fail(ErrorCode::BadPayload, "the payload ends after {} bytes, where at least {} are needed",
         header_size + size_, header_size + begin + size);
  }
  position_ = begin;
  auto* const out = static_cast<std::uint8_t*>(destination);
  for (std::size_t done = 0; done < size;) {
    const Bytes piece = next_piece(size - done);
    if (out != nullptr) std::memcpy(out + done, piece.data(), piece.size());
    done += piece.size();
  }
  if (big_endian_ && width > 1 && out != nullptr) {
    for (std::size_t at = 0; at < size; at += width) std::reverse(out + at, out + at + width);
  }
}

const char* Reader::read_characters(std::size_t size, std::string& scratch) {
  if (size > remaining()) throw_bad_count(size, 0);
  scratch.resize(size);
  read_slowly(scratch.data(), size, 1);
  return scratch.data();
}

void Reader::get(std::u16string& text) {
  text.resize(read_count(wide_unit_size));
  for (char16_t& unit : text) {
    const auto wide = read<std::uint32_t>();
    if (wide > 0xFFFF) {
      fail(ErrorCode::BadPayload, "a wstring holds {:#x}, which is not a UTF-16 code unit", wide);
    }
    unit = static_cast<char16_t>(wide);
  }
}

void Reader::replace_text(std::string& text, std::string_view source) {
  if (source.size() > text.capacity()) {
    text = std::string(source);
  } else {
    text.assign(source);
  }
}

void Reader::replace_bytes(std::vector<std::uint8_t>& elements, std::size_t count) {
  elements.clear();
  elements.reserve(count);
  while (elements.size() < count) {
    const Bytes piece = next_piece(count - elements.size());
    elements.insert(elements.end(), piece.begin(), piece.end());
  }
}

const void* Reader::share(std::size_t size, std::size_t width, std::shared_ptr<const void>& owner) {
  // The array may start a slice, which the reader enters only when it needs a byte of it.
  skip(0, width);
  if (position_ >= limit_ && remaining() != 0) next_piece(0);
  const bool aligned = (origin_ + position_) % width == 0;
  if (payload_.owner() && aligned) {
    if (const std::uint8_t* elements = take_in_place(size, width)) {
      owner = payload_.owner();
      return elements;
    }
  }
  auto copy = std::make_shared_for_overwrite<std::uint64_t[]>(align(size, 8) / 8);
  read(copy.get(), size, width);
  owner = std::move(copy);
  return owner.get();
}

void Reader::throw_bad_count(std::size_t count, std::size_t bound) const {
  // The count itself has just been read.
  const std::size_t offset = header_size + position_ - sizeof(std::uint32_t);
  if (bound != 0 && count > bound) {
    fail(ErrorCode::BadPayload, "the count at byte {} is {}, over the field's bound of {}", offset,
         count, bound);
  }
  fail(ErrorCode::BadPayload, "the count at byte {} is {}, but only {} bytes remain", offset, count,
       remaining());
}

}  // namespace rozen::cdr
