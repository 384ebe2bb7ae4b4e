#include "params/rules.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "rozen/parameter_text.hpp"
#include "support/report.hpp"

namespace rozen::params {
namespace {

using Fault = std::optional<std::string>;

bool contains(const IntegerRange& range, std::int64_t value) {
  if (value < range.from || value > range.to) return false;
  const auto offset = static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(range.from);
  return range.step == 0 || value == range.to || offset % range.step == 0;
}

bool contains(const DoubleRange& range, double value) {
  // ROS allows for about this much rounding.
  constexpr double slack = 200 * std::numeric_limits<double>::epsilon();
  const auto is_near = [&](double mark, double scale) {
    return value == mark || (std::isfinite(scale) && std::abs(value - mark) <= slack * scale);
  };
  if (is_near(range.from, std::abs(range.from)) || is_near(range.to, std::abs(range.to))) {
    return true;
  }
  if (std::isnan(value) || value < range.from || value > range.to) return false;
  if (range.step == 0) return true;
  const double steps = std::round((value - range.from) / range.step);
  return is_near(range.from + steps * range.step, std::max(std::abs(range.from), std::abs(value)));
}

template <class Number, class Step>
Fault range_fault(const ParameterValue& value,
                  const std::optional<ParameterRange<Number, Step>>& range) {
  if (!range) return std::nullopt;
  std::span<const Number> numbers;
  if (const auto* one = std::get_if<Number>(&value.variant())) numbers = {one, 1};
  if (const auto* many = std::get_if<std::vector<Number>>(&value.variant())) numbers = *many;
  for (const Number number : numbers) {
    if (contains(*range, number)) continue;
    return formatted("{} is not in the range from {} to {}{}", to_yaml(number),
                     to_yaml(range->from), to_yaml(range->to),
                     range->step == 0 ? "" : formatted(" in steps of {}", range->step));
  }
  return std::nullopt;
}

}  // namespace

Fault fault_of(const ParameterDescriptor& descriptor) {
  using enum ParameterType;
  const auto may_be = [&](ParameterType one, ParameterType many) {
    return descriptor.dynamic_typing || descriptor.type == one || descriptor.type == many;
  };
  if (!descriptor.dynamic_typing && descriptor.type == NotSet) {
    return "it needs a default, a type or dynamic typing";
  }
  const auto& integers = descriptor.integer_range;
  const auto& doubles = descriptor.double_range;
  if ((integers && !may_be(Integer, IntegerArray)) || (doubles && !may_be(Double, DoubleArray))) {
    return formatted("its range is not for its type, {}", name_of(descriptor.type));
  }
  if ((integers && integers->from > integers->to) || (doubles && !(doubles->from <= doubles->to))) {
    return "its range is empty";
  }
  if (doubles && doubles->step != 0 && !std::isfinite(doubles->from + doubles->step)) {
    return "a range with steps needs a finite start and step";
  }
  return std::nullopt;
}

Fault fault_of(const ParameterValue& value, const ParameterDescriptor& descriptor) {
  if (!descriptor.dynamic_typing && value.type() != descriptor.type) {
    if (value.type() == ParameterType::NotSet) return "it has a fixed type, and needs a value";
    const bool lacks_point =
        (descriptor.type == ParameterType::Double && value.type() == ParameterType::Integer) ||
        (descriptor.type == ParameterType::DoubleArray &&
         value.type() == ParameterType::IntegerArray);
    return formatted("its type is {}, not {}{}", name_of(descriptor.type), name_of(value.type()),
                     lacks_point ? "; write whole numbers with a point, as in 1.0" : "");
  }
  if (Fault fault = range_fault(value, descriptor.integer_range)) return fault;
  return range_fault(value, descriptor.double_range);
}

bool is_listed(std::string_view name, const std::vector<std::string>& prefixes,
               std::uint64_t depth) {
  const auto is_shallow = [&](std::string_view rest) {
    return depth == 0 || std::cmp_less(std::ranges::count(rest, '.'), depth);
  };
  if (prefixes.empty()) return is_shallow(name);
  return std::ranges::any_of(prefixes, [&](const std::string& prefix) {
    return name == prefix ||
           (name.starts_with(prefix + '.') && is_shallow(name.substr(prefix.size() + 1)));
  });
}

bool is_slip_for(std::string_view typed, std::string_view name) {
  if (name.size() < 4) return false;
  while (!typed.empty() && name.starts_with(typed.front())) {
    typed.remove_prefix(1);
    name.remove_prefix(1);
  }
  while (!typed.empty() && name.ends_with(typed.back())) {
    typed.remove_suffix(1);
    name.remove_suffix(1);
  }
  return (typed.size() <= 1 && name.size() <= 1) ||
         (typed.size() == 2 && name.size() == 2 && typed[0] == name[1] && typed[1] == name[0]);
}

}  // namespace rozen::params
