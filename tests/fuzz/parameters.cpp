// A parameter file, or one value.

#include "rozen/parameter_text.hpp"
#include "target.hpp"

namespace rozen::fuzz {
namespace {

std::string dump_of(std::span<const ParameterOverride> overrides) {
  std::vector<Parameter> parameters;
  for (const ParameterOverride& one : overrides_for("/ns/node", overrides))
    parameters.push_back({one.name, one.value});
  return dump_parameters("/ns/node", parameters);
}

}  // namespace

void try_input(std::string_view input) {
  if (const auto value = attempt([&] { return parse_parameter_value(input); })) {
    const std::string yaml = to_yaml(*value);
    const auto again = attempt([&] { return parse_parameter_value(yaml); });
    require(again && again->type() == value->type() && to_json(*again) == to_json(*value),
            "a value reads back", input, yaml);
  }
  if (const auto overrides = attempt([&] { return parse_parameter_file(input, "input"); })) {
    const std::string dump = dump_of(*overrides);
    const auto again = attempt([&] { return parse_parameter_file(dump, "dump"); });
    require(again.has_value(), "a dump can be read", dump);
    require_equal(dump, dump_of(*again), "a dump reads back");
  }
}

}  // namespace rozen::fuzz
