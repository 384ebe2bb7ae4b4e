#pragma once

// What must hold for any type and any payload.

#include <string>

#include "rozen/convert.hpp"
#include "rozen/dynamic_message.hpp"
#include "rozen/text.hpp"
#include "rozen/type_description.hpp"
#include "target.hpp"

namespace rozen::fuzz {

/// A short text can stand for a message as large as the limit.
inline constexpr Limits limits{.message_bytes = 1 << 14};

/// Each kind of field, in each arity.
inline const TextCodec& everything() {
  static const TextCodec codec(parse_concatenated("fuzz/msg/All",
                                                  "bool flag\n"
                                                  "byte[] bytes\n"
                                                  "int8 tiny -1\n"
                                                  "uint64[<=2] large\n"
                                                  "string<=8 name 'x'\n"
                                                  "float32[2] pair\n"
                                                  "wstring[] wide\n"
                                                  "Part[] parts\n"
                                                  "Nothing[] nothings\n"
                                                  "bool[] flags\n"
                                                  "Plain[<=3] plains\n"
                                                  "===\nMSG: fuzz/Part\n"
                                                  "int16 small\n"
                                                  "string[] names\n"
                                                  "float64[] numbers\n"
                                                  "int64 signed\n"
                                                  "===\nMSG: fuzz/Plain\n"
                                                  "uint32 a\n"
                                                  "float32 b\n"
                                                  "===\nMSG: fuzz/Nothing\n"),
                               limits);
  return codec;
}

/// A writer refuses a string that is over its bound, which a reader passes as ROS does.
template <class Write>
std::optional<std::vector<std::uint8_t>> unless_too_large(const Write& write) try {
  return write();
} catch (const Error& error) {
  const bool is_long_string = std::string_view(error.what()).contains("the string has");
  if (error.code() != ErrorCode::LimitExceeded && !is_long_string) throw;
  return std::nullopt;
}

/// Every reader takes the payload or none does, however it is sliced, and text reads back.
inline void check_payload(const TextCodec& codec, Bytes bytes) {
  const auto json = attempt([&] { return codec.to_json(bytes); });
  const auto yaml = attempt([&] { return codec.to_yaml(bytes); });
  const auto whole = attempt([&] { return DynamicMessage(codec.type(), bytes, limits).to_json(); });
  require(json.has_value() == yaml.has_value(), "JSON and YAML take the same payloads");
  require(json == whole, "a dynamic message has the same JSON", json.value_or(""),
          whole.value_or(""));

  std::vector<Bytes> slices;
  for (Bytes rest = bytes; !rest.empty(); rest = rest.subspan(slices.back().size()))
    slices.push_back(rest.first(std::min<std::size_t>(rest.size(), 1 + rest.front() % 11)));
  const auto sliced = attempt([&] { return codec.to_json(std::span<const Bytes>(slices)); });
  require(json == sliced, "slices change nothing", json.value_or(""), sliced.value_or(""));

  const Converter converter(codec.type(), codec.type(), limits);
  if (!json) return void(attempt([&] { return converter.convert(bytes); }));
  const auto reads_back = [&](const char* rule, const auto& write) {
    if (const auto payload = unless_too_large(write))
      require_equal(*json, codec.to_json(*payload), rule);
  };
  reads_back("conversion to the same layout changes nothing",
             [&] { return converter.convert(bytes); });
  reads_back("JSON reads back", [&] { return codec.encode(*json); });
  reads_back("YAML reads back", [&] { return codec.encode(*yaml); });
}

/// The type reads back from both forms in which it travels, and its defaults make a message.
inline void check_type(const TypePtr& type, Bytes payload) {
  const std::string definition = concatenated_definition(*type);
  const auto again = attempt([&] { return parse_concatenated(type->name, definition); });
  require(again && (*again)->hash == type->hash, "a definition reads back", definition);
  require_equal(definition, concatenated_definition(**again), "so do its defaults and constants");
  require_equal(type->hash, from_description(describe(*type))->hash, "a description reads back");

  const TextCodec codec(type, limits);
  if (const auto defaults = unless_too_large([&] { return codec.encode("{}"); })) {
    codec.to_json(*defaults);
    check_payload(codec, *defaults);
  }
  check_payload(codec, payload);
}

}  // namespace rozen::fuzz
