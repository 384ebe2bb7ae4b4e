#pragma once

#include <cstring>
#include <string>
#include <string_view>

#include "cdr/fixtures.hpp"
#include "rozen/text.hpp"

// Payloads of a message with one field.

namespace rozen::test {

template <class T>
Buffer payload_of_number(T value) {
  Buffer bytes{0, 1, 0, 0};
  bytes.resize(4 + sizeof(T));
  std::memcpy(&bytes[4], &value, sizeof(T));
  return bytes;
}

inline Buffer payload_of_string(std::string_view text) {
  Buffer bytes = payload_of_number(static_cast<std::uint32_t>(text.size() + 1));
  bytes.insert(bytes.end(), text.begin(), text.end());
  bytes.push_back(0);
  return bytes;
}

/// The JSON of the field `x`.
inline std::string json_of_x(const TextCodec& codec, const Payload& payload) {
  const std::string json = codec.to_json(payload);
  return json.substr(5, json.size() - 6);
}

}  // namespace rozen::test
