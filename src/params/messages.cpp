#include "params/messages.hpp"

#include "support/report.hpp"

namespace rozen::params {
namespace {

template <class Element, class Array>
std::vector<Element> vector_of(const Array& array) {
  return {array.begin(), array.end()};
}

}  // namespace

msg::ParameterValue to_message(const ParameterValue& value) {
  using enum ParameterType;
  msg::ParameterValue out;
  out.type = static_cast<std::uint8_t>(value.type());
  switch (value.type()) {
    case NotSet: break;
    case Bool: out.bool_value = value.as<bool>(); break;
    case Integer: out.integer_value = value.as<std::int64_t>(); break;
    case Double: out.double_value = value.as<double>(); break;
    case String: out.string_value = value.as<std::string>(); break;
    case ByteArray: out.byte_array_value = value.as<std::vector<std::uint8_t>>(); break;
    case BoolArray: out.bool_array_value = value.as<std::vector<bool>>(); break;
    case IntegerArray: out.integer_array_value = value.as<std::vector<std::int64_t>>(); break;
    case DoubleArray: out.double_array_value = value.as<std::vector<double>>(); break;
    case StringArray: out.string_array_value = value.as<std::vector<std::string>>(); break;
  }
  return out;
}

msg::Parameter to_message(const Parameter& parameter) {
  return {parameter.name, to_message(parameter.value)};
}

msg::ParameterDescriptor to_message(const std::string& name,
                                    const ParameterDescriptor& descriptor) {
  msg::ParameterDescriptor out{.name = name,
                               .type = static_cast<std::uint8_t>(descriptor.type),
                               .description = descriptor.description,
                               .additional_constraints = descriptor.constraints,
                               .read_only = descriptor.read_only,
                               .dynamic_typing = descriptor.dynamic_typing};
  if (const auto& range = descriptor.double_range) {
    out.floating_point_range.push_back({range->from, range->to, range->step});
  }
  if (const auto& range = descriptor.integer_range) {
    out.integer_range.push_back({range->from, range->to, range->step});
  }
  return out;
}

msg::ParameterEvent to_message(const ParameterEvent& event) {
  return {.new_parameters = to_messages(event.declared),
          .changed_parameters = to_messages(event.changed),
          .deleted_parameters = to_messages(event.undeclared)};
}

ParameterType from_message(std::uint8_t type) {
  if (type > static_cast<std::uint8_t>(ParameterType::StringArray)) {
    fail(ErrorCode::BadValue, "there is no parameter type {}", type);
  }
  return static_cast<ParameterType>(type);
}

ParameterValue from_message(const msg::ParameterValue& value) {
  using enum ParameterType;
  switch (from_message(value.type)) {
    case NotSet: break;
    case Bool: return value.bool_value;
    case Integer: return value.integer_value;
    case Double: return value.double_value;
    case String: return value.string_value;
    case ByteArray: return vector_of<std::uint8_t>(value.byte_array_value);
    case BoolArray: return vector_of<bool>(value.bool_array_value);
    case IntegerArray: return vector_of<std::int64_t>(value.integer_array_value);
    case DoubleArray: return vector_of<double>(value.double_array_value);
    case StringArray: return value.string_array_value;
  }
  return {};
}

Parameter from_message(const msg::Parameter& parameter) {
  return {parameter.name, from_message(parameter.value)};
}

ParameterDescriptor from_message(const msg::ParameterDescriptor& descriptor) {
  ParameterDescriptor out{.description = descriptor.description,
                          .constraints = descriptor.additional_constraints,
                          .read_only = descriptor.read_only,
                          .dynamic_typing = descriptor.dynamic_typing,
                          .type = from_message(descriptor.type)};
  for (const auto& range : descriptor.floating_point_range) {
    out.double_range = {range.from_value, range.to_value, range.step};
  }
  for (const auto& range : descriptor.integer_range) {
    out.integer_range = {range.from_value, range.to_value, range.step};
  }
  return out;
}

ParameterEvent from_message(const msg::ParameterEvent& event) {
  return {from_messages(event.new_parameters), from_messages(event.changed_parameters),
          from_messages(event.deleted_parameters)};
}

}  // namespace rozen::params
