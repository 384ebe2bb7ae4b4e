#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace rozen {

/// The numbers are those of `rcl_interfaces/msg/ParameterType`.
enum class ParameterType : std::uint8_t {
  NotSet,
  Bool,
  Integer,
  Double,
  String,
  ByteArray,
  BoolArray,
  IntegerArray,
  DoubleArray,
  StringArray,
};

/// Such as `double` or `string array`.
std::string_view name_of(ParameterType type);

class ParameterValue {
 public:
  /// In the order of `ParameterType`.
  using Variant =
      std::variant<std::monostate, bool, std::int64_t, double, std::string,
                   std::vector<std::uint8_t>, std::vector<bool>, std::vector<std::int64_t>,
                   std::vector<double>, std::vector<std::string>>;

  ParameterValue() = default;
  /// From whatever fits one of the types without loss: `5`, `0.5f`, `"text"`, a vector.
  template <class T>
    requires(!std::same_as<T, ParameterValue> && std::constructible_from<Variant, T>)
  ParameterValue(T value) : value_(std::move(value)) {}
  ParameterValue(std::string_view text) : value_(std::string(text)) {}

  ParameterType type() const { return static_cast<ParameterType>(value_.index()); }
  const Variant& variant() const { return value_; }

  /// `T` is one of the variant's types, or any integer or floating-point type. Throws `BadValue`,
  /// which mentions `name`, if the value is of another type or does not fit.
  template <class T>
  T as(std::string_view name = {}) const {
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      const auto number = held<std::int64_t>(name);
      if (!std::in_range<T>(number)) refuse_narrowing(name);
      return static_cast<T>(number);
    } else if constexpr (std::floating_point<T>) {
      return static_cast<T>(held<double>(name));
    } else {
      return held<T>(name);
    }
  }

  /// Text cannot tell of what `[]` is an array. Gives an empty array the type `wanted`, if that is
  /// an array too, and leaves any other value as it is.
  ParameterValue adapted_to(ParameterType wanted) const;

  bool operator==(const ParameterValue&) const = default;

 private:
  template <class T>
  const T& held(std::string_view name) const {
    if (const T* value = std::get_if<T>(&value_)) return *value;
    refuse_type(name, ParameterValue(T{}).type());
  }
  [[noreturn]] void refuse_type(std::string_view name, ParameterType wanted) const;
  [[noreturn]] void refuse_narrowing(std::string_view name) const;

  Variant value_;
};

struct Parameter {
  std::string name;
  ParameterValue value;

  bool operator==(const Parameter&) const = default;
};

/// A value that replaces a parameter's default.
struct ParameterOverride {
  /// A node's full name, in which `*` stands for one part and `**` for any number.
  std::string node;
  std::string name;
  ParameterValue value;
  /// Where it was given, for messages: `robot.yaml:12`.
  std::string origin{};
};

}  // namespace rozen
