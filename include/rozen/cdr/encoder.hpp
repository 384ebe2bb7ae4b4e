#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "rozen/cdr/layout.hpp"

namespace rozen::cdr {

/// How each C++ type becomes CDR, for an `Output` that counts the bytes or writes them.
///
/// A write of bytes might change any memory, as far as a compiler knows. So the position lives in
/// an encoder whose address is never taken, goes to the output by value, and stays in registers.
template <class Output>
class Encoder {
  using Position = typename Output::Position;

 public:
  template <class T>
  [[gnu::flatten]] static Position encode(Output& output, Position position, const T& value) {
    Encoder encoder(output, position);
    encoder.put(value);
    return encoder.position_;
  }

  // What follows is called for each field of a generated message.

  template <class T>
  void operator()(const T& value) {
    if constexpr (is_in_line<T>) {
      put(value);
    } else {
      position_ = encode_apart(output_, position_, value);
    }
  }

  template <class T>
  void operator()(const T& value, const Bounds& bounds) {
    if constexpr (Output::inspects) check(value, bounds);
    (*this)(value);
  }

  void no_fields() { put(std::uint8_t{0}); }

 private:
  Encoder(Output& output, Position position) : output_(output), position_(position) {}

  template <class T>
  [[gnu::noinline, gnu::flatten]] static Position encode_apart(Output& output, Position position,
                                                               const T& value) {
    return encode(output, position, value);
  }

  template <Plain T>
  void put(const T& value) {
    position_ = Output::template fixed<plain_width<T>, sizeof(T)>(position_, &value);
  }

  void put(bool value) { put(static_cast<std::uint8_t>(value)); }

  void put(const std::string& text) {
    const std::size_t size = text.size() + 1;
    count(size);
    position_ = Output::characters(position_, text.c_str(), size);
  }

  void put(const std::u16string& text) {
    count(text.size());
    for (const char16_t unit : text) put(std::uint32_t{unit});
  }

  template <GeneratedMessage T>
    requires(!Plain<T>)
  void put(const T& message) {
    Message<T>::fields(message, *this);
  }

  template <class T, std::size_t N>
    requires(!Plain<T>)
  void put(const std::array<T, N>& elements) {
    for (const T& element : elements) put(element);
  }

  template <class T>
  void put(const std::vector<T>& elements) {
    sequence(elements);
  }

  template <class T>
  void put(const SharedArray<T>& elements) {
    sequence(elements);
    if constexpr (Output::inspects) output_.inspect(elements);
  }

  void count(std::size_t size) { put(static_cast<std::uint32_t>(size)); }

  template <class Elements>
  void sequence(const Elements& elements) {
    using T = typename Elements::value_type;
    const std::size_t size = elements.size();
    count(size);
    if constexpr (Plain<T>) {
      if (size == 0) return;
      position_ =
          output_.template array<plain_width<T>>(position_, elements.data(), size * sizeof(T));
    } else {
      for (const T& element : elements) put(element);
    }
  }

  template <class T>
  static void check(const T& value, const Bounds& bounds) {
    constexpr bool is_string = requires { value.c_str(); };
    const std::size_t bound = is_string ? bounds.characters : bounds.elements;
    if (bound != 0 && value.size() > bound) throw_over_bound(bounds.field, value.size(), bound);
    if constexpr (requires { value[0].c_str(); }) {
      for (const auto& text : value) check(text, bounds);
    }
  }

  Output& output_;
  Position position_;
};

}  // namespace rozen::cdr
