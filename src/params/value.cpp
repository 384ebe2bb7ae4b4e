#include <array>

#include "rozen/parameter_text.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen {
namespace {

std::string subject(std::string_view name) {
  return name.empty() ? "the value" : formatted("parameter '{}'", printable(name));
}

bool is_empty_array(const ParameterValue& value) {
  const auto is_empty = [](const auto& held) {
    if constexpr (requires { held.empty(); }) return held.empty();
    return false;
  };
  return value.type() >= ParameterType::ByteArray && std::visit(is_empty, value.variant());
}

}  // namespace

std::string_view name_of(ParameterType type) {
  constexpr std::array<std::string_view, 10> names{
      "not set",    "bool",       "integer",       "double",       "string",
      "byte array", "bool array", "integer array", "double array", "string array"};
  const auto index = static_cast<std::size_t>(type);
  return index < names.size() ? names[index] : "unknown";
}

ParameterValue ParameterValue::adapted_to(ParameterType wanted) const {
  if (!is_empty_array(*this)) return *this;
  switch (wanted) {
    case ParameterType::ByteArray: return std::vector<std::uint8_t>{};
    case ParameterType::BoolArray: return std::vector<bool>{};
    case ParameterType::IntegerArray: return std::vector<std::int64_t>{};
    case ParameterType::DoubleArray: return std::vector<double>{};
    case ParameterType::StringArray: return std::vector<std::string>{};
    default: return *this;
  }
}

void ParameterValue::refuse_type(std::string_view name, ParameterType wanted) const {
  if (type() == ParameterType::NotSet) fail(ErrorCode::BadValue, "{} is not set", subject(name));
  fail(ErrorCode::BadValue, "{} is of type {}, not {}", subject(name), name_of(type()),
       name_of(wanted));
}

void ParameterValue::refuse_narrowing(std::string_view name) const {
  fail(ErrorCode::BadValue, "{} is {}, which does not fit the integer type that it is read as",
       subject(name), to_yaml(*this));
}

}  // namespace rozen
