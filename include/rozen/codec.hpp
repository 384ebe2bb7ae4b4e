#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "rozen/cdr/reader.hpp"
#include "rozen/cdr/writer.hpp"
#include "rozen/message.hpp"
#include "rozen/payload.hpp"

namespace rozen {

struct Type;

/// A generated C++ message type with the type erased, which is how endpoints hold it.
struct Codec {
  std::string_view name;
  std::string_view hash;
  std::string_view definition;
  std::shared_ptr<void> (*create)();
  cdr::Sizer (*measure)(const void* message);
  void (*write)(const void* message, cdr::Writer& writer);
  void (*read)(void* message, cdr::Reader& reader);

  /// The layout, parsed anew from the definition.
  std::shared_ptr<const Type> type() const;
  /// The message as CDR in a buffer of its own. Throws `BadValue` if the message breaks a bound or
  /// holds a `SharedArray::placeholder`.
  Payload encode(const void* message) const;
};

namespace cdr {

template <GeneratedMessage T>
Sizer measure(const T& message) {
  Sizer sizer;
  sizer(message);
  return sizer;
}

/// Throws `BadValue`: whatever the buffer held before would go out in the placeholder's place.
[[noreturn]] void throw_unfilled_placeholder(std::string_view type_name);

}  // namespace cdr

template <GeneratedMessage T>
inline constexpr Codec codec_of{
    Message<T>::name,
    Message<T>::hash,
    Message<T>::definition,
    []() -> std::shared_ptr<void> { return std::make_shared<T>(); },
    [](const void* message) { return cdr::measure(*static_cast<const T*>(message)); },
    [](const void* message, cdr::Writer& writer) { writer(*static_cast<const T*>(message)); },
    [](void* message, cdr::Reader& reader) { reader(*static_cast<T*>(message)); },
};

/// The run-time description of a generated type.
template <GeneratedMessage T>
const std::shared_ptr<const Type>& type_of() {
  static const auto type = codec_of<T>.type();
  return type;
}

/// Replaces `bytes` with the message's CDR, reusing its memory. Throws `BadValue` if the message
/// breaks a bound or holds a placeholder.
template <GeneratedMessage T>
inline void encode(const T& message, std::vector<std::uint8_t>& bytes) {
  const cdr::Sizer sizer = cdr::measure(message);
  if (sizer.placeholders() != 0) cdr::throw_unfilled_placeholder(Message<T>::name);
  if (bytes.size() != sizer.size()) [[unlikely]]
    bytes.resize(sizer.size());
  cdr::Writer writer(bytes.data());
  writer(message);
}

template <GeneratedMessage T>
std::vector<std::uint8_t> encode(const T& message) {
  std::vector<std::uint8_t> bytes;
  encode(message, bytes);
  return bytes;
}

/// Overwrites `message`, reusing its memory. Throws `BadPayload`, leaving it partly written.
template <GeneratedMessage T>
inline void decode(const Payload& payload, T& message) {
  if constexpr (cdr::Plain<T>) {
    // Setting up a reader would take longer than the copy.
    const Bytes first = payload.slices().front();
    if (first.size() >= cdr::header_size + sizeof(T) && cdr::is_little_endian(first)) [[likely]]
      return cdr::copy_fixed<sizeof(T)>(&message, first.data() + cdr::header_size);
  }
  cdr::Reader reader(payload);
  reader(message);
}

template <GeneratedMessage T>
T decode(const Payload& payload) {
  T message;
  decode(payload, message);
  return message;
}

}  // namespace rozen
