#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "rozen/literal_of.hpp"
#include "rozen/type.hpp"

namespace rozen::test {

/// A payload, and the numbers and strings in it, in order.
struct Sample {
  std::vector<std::uint8_t> payload{0, 1, 0, 0};
  std::vector<Literal> leaves;
};

/// Draws types and values from a seed. It encodes them itself, as plainly as can be, so that it is
/// a reference for every codec of the library.
class RandomMessages {
 public:
  explicit RandomMessages(std::uint64_t seed) : seed_(seed), random_(seed) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// It has only what a .msg file can state, unless `with_idl_kinds`.
  TypePtr type(bool with_idl_kinds, int depth = 3) {
    Type made{.name = "random_msgs/msg/Seed" + std::to_string(seed_) + "Type" +
                      std::to_string(type_count_++)};
    // Messages of one kind of number take paths of their own.
    const Kind only = below(4) == 0 ? kinds[below(msg_kinds)] : Kind::Nested;
    for (std::size_t count = below(7); made.fields.size() < count;) {
      Field field{.name = "f" + std::to_string(made.fields.size()), .kind = only};
      if (below(8) == 0) field.name.append(below(80), 'x');
      if (only == Kind::Nested && depth > 1 && below(3) == 0) {
        field.nested = type(with_idl_kinds, depth - 1);
      } else if (only == Kind::Nested) {
        field.kind = kinds[below(with_idl_kinds ? kinds.size() : msg_kinds)];
      }
      field.arity = below(2) == 0 ? Arity::Single : static_cast<Arity>(1 + below(3));
      if (field.arity == Arity::Array || field.arity == Arity::BoundedSequence)
        field.capacity = 1 + below(4);
      if (!field.nested && width_of(field.kind) == 0 && below(3) == 0)
        field.string_capacity = 1 + below(20);
      if (width_of(field.kind) != 0 && below(4) == 0) draw_default(field);
      made.fields.push_back(std::move(field));
    }
    return make_type(std::move(made));
  }

  Sample sample(const Type& type) {
    sample_ = {};
    message(type);
    return sample_;
  }

 private:
  static constexpr std::size_t msg_kinds = 14;
  static constexpr std::array kinds{Kind::Bool,   Kind::Byte,    Kind::Int8,    Kind::UInt8,
                                    Kind::Int16,  Kind::UInt16,  Kind::Int32,   Kind::UInt32,
                                    Kind::Int64,  Kind::UInt64,  Kind::Float32, Kind::Float64,
                                    Kind::String, Kind::WString, Kind::Char,    Kind::WChar};

  void draw_default(Field& field) {
    std::vector<Literal> values = sample({.fields = {field}}).leaves;
    for (Literal& value : values) {
      if (auto* real = std::get_if<double>(&value); real != nullptr && !std::isfinite(*real))
        *real = 1;
    }
    field.default_value = std::move(values);
  }

  void put(std::uint64_t bits, std::size_t width) {
    while ((sample_.payload.size() - 4) % width != 0) sample_.payload.push_back(0);
    for (std::size_t i = 0; i < width; ++i)
      sample_.payload.push_back(static_cast<std::uint8_t>(bits >> (8 * i)));
  }

  void message(const Type& type) {
    if (type.fields.empty()) put(0, 1);
    for (const Field& field : type.fields) {
      std::size_t count = field.arity == Arity::Single ? 1 : field.capacity;
      if (field.arity == Arity::BoundedSequence || field.arity == Arity::Sequence) {
        count = below(field.capacity != 0 ? field.capacity + 1 : 4);
        put(count, 4);
      }
      while (count-- > 0) element(field);
    }
  }

  void element(const Field& field) {
    switch (field.kind) {
      case Kind::Nested: return message(*field.nested);
      case Kind::String:
      case Kind::WString: return string(field);
      case Kind::Bool: return integer<bool>();
      case Kind::Int8: return integer<std::int8_t>();
      case Kind::Int16: return integer<std::int16_t>();
      case Kind::Int32: return integer<std::int32_t>();
      case Kind::Int64: return integer<std::int64_t>();
      case Kind::WChar:
      case Kind::UInt16: return integer<std::uint16_t>();
      case Kind::UInt32: return integer<std::uint32_t>();
      case Kind::UInt64: return integer<std::uint64_t>();
      case Kind::Float32: return real<float, std::uint32_t>();
      case Kind::Float64: return real<double, std::uint64_t>();
      default: return integer<std::uint8_t>();
    }
  }

  template <class T>
  void integer() {
    const std::uint64_t bits = random_();
    const std::array choices{std::numeric_limits<T>::min(), std::numeric_limits<T>::max(),
                             static_cast<T>(bits), static_cast<T>(bits >> below(64))};
    const auto value = static_cast<LiteralOf<T>>(+choices[below(choices.size())]);
    put(static_cast<std::uint64_t>(value), sizeof(T));
    sample_.leaves.emplace_back(value);
  }

  template <class T, class Bits>
  void real() {
    using Range = std::numeric_limits<T>;
    const auto any = std::bit_cast<T>(static_cast<Bits>(random_()));
    const std::array choices{any,
                             any,
                             static_cast<T>(below(100'000)) / 100,
                             T{0},
                             Range::max(),
                             Range::denorm_min(),
                             Range::infinity(),
                             Range::quiet_NaN()};
    T value = choices[below(choices.size())];
    if (below(2) == 0) value = -value;
    if (std::isnan(value)) value = Range::quiet_NaN();  // Text has only one.
    put(std::bit_cast<Bits>(value), sizeof(T));
    sample_.leaves.emplace_back(double{value});
  }

  void string(const Field& field) {
    struct Piece {
      std::string narrow;
      std::u16string wide;
    };
#define PIECE(text) \
  Piece { {text, sizeof(text) - 1}, {u##text, sizeof(u##text) / 2 - 1} }
    static const std::array pieces{
        PIECE("a"),      PIECE("base_link"),  PIECE(" "),      PIECE("\n"),     PIECE("\t"),
        PIECE("\0"),     PIECE("\x7F"),       PIECE("\u0085"), PIECE("\u00E9"), PIECE("\u2028"),
        PIECE("\uFEFF"), PIECE("\U0001F916"), PIECE("'"),      PIECE("\""),     PIECE("\\"),
        PIECE(":"),      PIECE("#"),          PIECE("-"),      PIECE("["),      PIECE("1"),
        PIECE("."),      PIECE("null"),       PIECE("no"),     PIECE("~"),      PIECE("\r")};
#undef PIECE
    Piece text;
    for (std::size_t count = below(6); count > 0; --count) {
      const Piece& piece = pieces[below(pieces.size())];
      const std::size_t size = text.narrow.size() + piece.narrow.size();
      if (field.string_capacity != 0 && size > field.string_capacity) break;
      text.narrow += piece.narrow;
      text.wide += piece.wide;
    }
    if (field.kind == Kind::String) {
      put(text.narrow.size() + 1, 4);
      for (const char byte : text.narrow + '\0') put(static_cast<std::uint8_t>(byte), 1);
    } else {
      put(text.wide.size(), 4);
      for (const char16_t unit : text.wide) put(unit, 4);
    }
    sample_.leaves.emplace_back(text.narrow);
  }

  std::uint64_t seed_;
  std::mt19937_64 random_;
  int type_count_ = 0;
  Sample sample_;
};

/// Equality under which a NaN is itself, and zero is not minus zero.
inline bool same_leaves(const std::vector<Literal>& left, const std::vector<Literal>& right) {
  if (left.size() != right.size()) return false;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const auto* const first = std::get_if<double>(&left[i]);
    const auto* const second = std::get_if<double>(&right[i]);
    if (first != nullptr && second != nullptr
            ? std::bit_cast<std::uint64_t>(*first) != std::bit_cast<std::uint64_t>(*second)
            : left[i] != right[i]) {
      return false;
    }
  }
  return true;
}

}  // namespace rozen::test
