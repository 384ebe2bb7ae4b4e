#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "errors.hpp"
#include "hex.hpp"
#include "rozen/payload.hpp"
#include "rozen/registry.hpp"

namespace rozen::test {

using Buffer = std::vector<std::uint8_t>;

inline TypePtr standard(std::string_view name) {
  static const Registry registry({.use_environment = false});
  return registry.get(name);
}

/// The type `demo/Top`, which may nest those in `others`, given as name and fields.
inline TypePtr defined(std::string fields,
                       const std::vector<std::pair<std::string, std::string>>& others = {}) {
  for (const auto& [name, text] : others)
    fields.append("\n").append(80, '=').append("\nMSG: demo/").append(name + "\n").append(text);
  return parse_concatenated("demo/msg/Top", fields);
}

/// A type in which `leaf` occurs 2^`levels` times.
inline TypePtr doubled(const TypePtr& leaf, int levels, Arity arity) {
  TypePtr type = leaf;
  for (int level = 0; level < levels; ++level) {
    const auto half = [&](const char* name) {
      return Field{.name = name, .kind = Kind::Nested, .arity = arity, .nested = type};
    };
    type = make_type({.name = "demo/msg/Level" + std::to_string(level),
                      .fields = {half("left"), half("right")}});
  }
  return type;
}

/// `bytes` cut at each of `cuts`, every slice in an allocation of its own, so that a sanitizer
/// sees a read past the end of any.
inline Payload sliced(const Buffer& bytes, std::vector<std::size_t> cuts) {
  auto owner = std::make_shared<std::pair<std::vector<Buffer>, std::vector<Bytes>>>();
  cuts.push_back(bytes.size());
  std::size_t begin = 0;
  for (const std::size_t cut : cuts) {
    owner->first.emplace_back(bytes.data() + begin, bytes.data() + cut);
    begin = cut;
  }
  owner->second.assign(owner->first.begin(), owner->first.end());
  return {std::span<const Bytes>(owner->second), owner};
}

/// Rewrites a payload as a big-endian machine would have sent it. It shares no code with the
/// reader.
class ByteSwapper {
 public:
  static Buffer swapped(const Type& type, Buffer bytes) {
    ByteSwapper(bytes).message(type);
    bytes.at(1) = 0;
    return bytes;
  }

 private:
  explicit ByteSwapper(Buffer& bytes) : bytes_(bytes) {}

  std::size_t number(std::size_t width) {
    while ((at_ - 4) % width != 0) ++at_;
    std::size_t value = 0;
    for (std::size_t i = 0; i < width; ++i) value |= std::size_t{bytes_.at(at_ + i)} << (8 * i);
    for (std::size_t i = width; i-- > 0;)
      bytes_.at(at_++) = static_cast<std::uint8_t>(value >> (8 * i));
    return value;
  }

  void message(const Type& type) {
    if (type.fields.empty()) number(1);
    for (const Field& field : type.fields) {
      std::size_t count = field.arity == Arity::Single  ? 1
                          : field.arity == Arity::Array ? field.capacity
                                                        : number(4);
      while (count-- > 0) element(field);
    }
  }

  void element(const Field& field) {
    if (field.nested) {
      message(*field.nested);
    } else if (const std::size_t width = width_of(field.kind)) {
      number(width);
    } else {
      for (std::size_t units = number(4); units > 0; --units)
        number(field.kind == Kind::WString ? 4 : 1);
    }
  }

  Buffer& bytes_;
  std::size_t at_ = 4;
};

}  // namespace rozen::test
