#include "inspect/parameter_edit.hpp"

#include <algorithm>
#include <map>

#include "params/rules.hpp"
#include "rozen/codec.hpp"
#include "rozen/dynamic_message.hpp"
#include "rozen/parameter_text.hpp"
#include "rozen/rcl_interfaces/msg/parameter_value.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::inspect {
namespace {

using Integers = std::vector<std::int64_t>;

bool fits_double(std::int64_t number) {
  constexpr std::int64_t exact = std::int64_t{1} << 53;
  return number >= -exact && number <= exact;
}

using ValueMessage = rcl_interfaces::msg::ParameterValue;

ValueMessage typed_list(std::string_view field, std::string_view text) {
  DynamicMessage message(type_of<ValueMessage>());
  message.set_text(field, text);
  return decode<ValueMessage>(message.encode());
}

ParameterValue fitted(const ParameterValue& value, const ParameterDescriptor& descriptor) {
  using enum ParameterType;
  const ParameterType wanted = descriptor.dynamic_typing ? NotSet : descriptor.type;
  if (const auto* one = std::get_if<std::int64_t>(&value.variant());
      one != nullptr && wanted == Double && fits_double(*one))
    return static_cast<double>(*one);
  if (const auto* many = std::get_if<Integers>(&value.variant())) {
    if (wanted == DoubleArray && std::ranges::all_of(*many, fits_double))
      return std::vector<double>(many->begin(), many->end());
    const auto is_byte = [](std::int64_t number) { return std::in_range<std::uint8_t>(number); };
    if (wanted == ByteArray && std::ranges::all_of(*many, is_byte))
      return std::vector<std::uint8_t>(many->begin(), many->end());
  }
  return value.adapted_to(descriptor.type);
}

struct Present {
  ParameterDescriptor descriptor;
  ParameterValue value;
};

/// Those of `names` that the node would take: all, if it allows undeclared ones.
std::map<std::string, Present> look_up(const ParameterClient& client,
                                       std::vector<std::string> names,
                                       const std::vector<std::string>& declared) {
  std::vector<ParameterDescriptor> descriptors;
  try {
    descriptors = client.describe(names);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::InvalidArgument) throw;
    std::erase_if(names, [&](const auto& name) { return std::ranges::count(declared, name) == 0; });
    descriptors = client.describe(names);
  }
  const std::vector<ParameterValue> values = client.get_each(names);
  std::map<std::string, Present> present;
  for (std::size_t i = 0; i < names.size(); ++i) present[names[i]] = {descriptors[i], values[i]};
  return present;
}

/// A node does not say which of several it refused, but their descriptors may tell.
std::optional<std::string> fault_of(const ParameterValue& value, const Present& present) {
  if (present.descriptor.read_only) return "it is read-only";
  if (present.descriptor.type == ParameterType::NotSet) return std::nullopt;
  return params::fault_of(value, present.descriptor);
}

[[noreturn]] void refuse(std::vector<std::string> faults) {
  constexpr std::size_t most_shown = 10;
  if (const std::size_t count = faults.size(); count > most_shown) {
    faults.resize(most_shown);
    faults.push_back(formatted("and {} more", count - most_shown));
  }
  fail(ErrorCode::Refused, "{}. Nothing was set", join(faults, "; "));
}

}  // namespace

ParameterValue parameter_from_text(std::string_view text, const ParameterDescriptor& descriptor) {
  const bool is_marked = text.starts_with('\'') || text.starts_with('"') || text.starts_with("!!");
  if (descriptor.type == ParameterType::String && !descriptor.dynamic_typing && !is_marked)
    return text;
  // In `[0, 0.5]` and `[x, y]`, ROS's rules see two types.
  const bool is_typed_list = !descriptor.dynamic_typing && text.starts_with('[');
  if (is_typed_list && descriptor.type == ParameterType::DoubleArray)
    return typed_list("double_array_value", text).double_array_value;
  if (is_typed_list && descriptor.type == ParameterType::StringArray)
    return typed_list("string_array_value", text).string_array_value;
  return fitted(parse_parameter_value(text), descriptor);
}

std::vector<LoadedParameter> load_parameters(const ParameterClient& client,
                                             std::vector<ParameterOverride> wanted, bool partial) {
  const std::vector<std::string> declared = client.list().names;
  std::vector<std::string> names(wanted.size());
  std::ranges::transform(wanted, names.begin(), &ParameterOverride::name);
  const auto present = look_up(client, std::move(names), declared);

  std::vector<LoadedParameter> loaded;
  std::vector<Parameter> changes;
  std::vector<std::string> faults;
  for (auto& [pattern, name, value, origin] : wanted) {
    std::optional<std::string> fault;
    bool is_changed = true;
    if (const auto found = present.find(name); found != present.end()) {
      value = fitted(value, found->second.descriptor);
      // As text, in which a NaN equals itself. A dump has the read-only ones too.
      is_changed = value.type() != found->second.value.type() ||
                   to_yaml(value) != to_yaml(found->second.value);
      if (is_changed) fault = fault_of(value, found->second);
    } else if (pattern.find('*') != std::string::npos) {
      warn("{}: passed over {}, which this node has not declared", origin, name);
      continue;
    } else {
      fault = "it is not declared";
      if (!declared.empty() && faults.size() < 10)
        *fault += formatted(" (the nearest is {})", nearest(name, declared));
    }
    if (fault) faults.push_back(formatted("{}: {}: {}", origin, name, *fault));
    if (is_changed) changes.push_back({name, std::move(value)});
    loaded.push_back({.name = name, .origin = origin, .is_changed = is_changed});
  }
  if (changes.empty()) return loaded;

  if (partial) {
    const std::vector<SetResult> results = client.set_each(changes);
    auto result = results.begin();
    for (LoadedParameter& one : loaded) {
      if (!one.is_changed) continue;
      one.result = *result++;
      one.is_changed = one.result.successful;
    }
    return loaded;
  }
  try {
    client.set_atomically(changes);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::BadValue) throw;
    if (!faults.empty()) refuse(std::move(faults));
    for (const LoadedParameter& one : loaded) {
      if (one.is_changed) faults.push_back(formatted("{}: {}", one.origin, one.name));
    }
    faults.front().insert(0, formatted("{}. The changes were: ", error.what()));
    refuse(std::move(faults));
  }
  return loaded;
}

}  // namespace rozen::inspect
