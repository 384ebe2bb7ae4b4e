#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "rozen/literal_of.hpp"
#include "rozen/text.hpp"

namespace rozen {

namespace cdr {
class Plan;
}
namespace text {
struct Part;
struct Value;
}  // namespace text

/// A message whose type is known only at run time. A path such as `poses[3].pose.position.x` names
/// a part of it, and the empty path the whole.
///
/// A wrong path, or a value that does not fit, throws `BadValue` and changes nothing. Copies are
/// independent and share the compiled type, so copying or reusing one is cheaper than making one.
class DynamicMessage {
 public:
  /// Every field has its default.
  explicit DynamicMessage(TypePtr type, const Limits& limits = {});
  /// Throws `BadPayload`.
  DynamicMessage(TypePtr type, const Payload& payload, const Limits& limits = {});
  /// From YAML or JSON, as `TextCodec::encode` takes it.
  static DynamicMessage from_text(TypePtr type, std::string_view text, const Limits& limits = {});

  DynamicMessage(const DynamicMessage& other);
  DynamicMessage(DynamicMessage&& other) noexcept;
  DynamicMessage& operator=(DynamicMessage other) noexcept;
  ~DynamicMessage();

  const TypePtr& type() const { return codec_.type(); }

  /// Replaces the whole message. Throws `BadPayload`, leaving it as it was.
  void decode(const Payload& payload);
  std::vector<std::uint8_t> encode() const;
  std::string to_json() const;
  std::string to_yaml(const YamlOptions& options = {}) const;

  /// The definition of the last field that the path names.
  const Field& field(std::string_view path) const;

  /// One number or string.
  Literal get(std::string_view path) const;
  /// The same as a `std::string` or a number, under the rules for setting a field of type `T`.
  template <class T>
  T get(std::string_view path) const {
    return static_cast<T>(std::get<LiteralOf<T>>(get_as(path, kind_of<T>)));
  }

  void set(std::string_view path, Literal value);
  template <class T>
    requires std::is_arithmetic_v<T> || std::is_convertible_v<const T&, std::string_view>
  void set(std::string_view path, const T& value) {
    set(path, Literal(static_cast<LiteralOf<T>>(value)));
  }
  /// Replaces any part, a list or a nested message too, with what YAML or JSON describes.
  void set_text(std::string_view path, std::string_view text);

  /// How many elements an array or sequence has.
  std::size_t size(std::string_view path) const;
  /// New elements are zero, empty, or messages with their defaults.
  void resize(std::string_view path, std::size_t size);

  /// An array or sequence of numbers, in place. `T` is exactly its type, `std::uint8_t` for `byte`
  /// and `char`. Valid until that list, or something around it, is resized or replaced.
  template <class T>
  std::span<const T> numbers(std::string_view path) const {
    const Bytes bytes = packed(path, kind_of<T>);
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <class T>
  std::span<T> numbers(std::string_view path) {
    const auto elements = static_cast<const DynamicMessage&>(*this).numbers<T>(path);
    return {const_cast<T*>(elements.data()), elements.size()};
  }

  using Visitor = std::function<void(std::string_view path, const Field&, const Literal&)>;
  /// Visits each number and string under `path`, in order. `visit` must not change this message.
  void for_each(const Visitor& visit, std::string_view path = {}) const;

  /// The same layout and the same bytes, so a NaN equals itself.
  bool operator==(const DynamicMessage& other) const;

 private:
  const cdr::Plan& plan() const;
  text::Part find(std::string_view path) const;
  Literal get_as(std::string_view path, Kind kind) const;
  Bytes packed(std::string_view path, Kind kind) const;

  TextCodec codec_;
  std::unique_ptr<text::Value> root_;
};

}  // namespace rozen
