#include "mcp/argument.hpp"

#include <cmath>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::mcp {
namespace {

struct KindInfo {
  const char* schema_type;
  const char* in_words;
  bool (*fits)(const Json&);
};

/// JSON Schema counts 3.0 as an integer.
bool is_whole(const Json& value) {
  return value.is_number() && std::trunc(value.get<double>()) == value.get<double>();
}

bool is_strings(const Json& value) {
  return value.is_array() &&
         std::all_of(value.begin(), value.end(), [](const Json& item) { return item.is_string(); });
}

// In the order of `Argument::Kind`.
constexpr std::array<KindInfo, 7> kinds{{
    {"string", "a string", [](const Json& value) { return value.is_string(); }},
    {"array", "a list of strings", is_strings},
    {"integer", "a whole number", is_whole},
    {"number", "a number", [](const Json& value) { return value.is_number(); }},
    {"boolean", "true or false", [](const Json& value) { return value.is_boolean(); }},
    {"object", "an object", [](const Json& value) { return value.is_object(); }},
    {nullptr, "", [](const Json&) { return true; }},
}};

/// Up to here a double holds every whole number.
constexpr double most_whole = 0x1p53;
/// Each may cost a pass over a large message.
constexpr std::size_t most_strings = 256;

}  // namespace

Argument::Argument(std::string name, Kind kind, std::string description)
    : name_(std::move(name)), kind_(kind), description_(std::move(description)) {}

Argument& Argument::required() {
  is_required_ = true;
  return *this;
}

Argument& Argument::fallback(Json value) {
  fallback_ = std::move(value);
  return *this;
}

Argument& Argument::one_of(std::vector<std::string> choices) {
  choices_ = std::move(choices);
  return *this;
}

Argument& Argument::within(double lowest, double highest) {
  range_ = {.lowest = lowest, .highest = highest, .clamps = false};
  return *this;
}

Argument& Argument::clamped(double lowest, double highest) {
  range_ = {.lowest = lowest, .highest = highest, .clamps = true};
  return *this;
}

Json Argument::number(double value) const {
  if (kind_ != Integer) return value;
  return static_cast<std::int64_t>(std::clamp(value, -most_whole, most_whole));
}

Json Argument::schema() const {
  Json schema = Json::object();
  if (kind_ != Any) schema["type"] = kinds[kind_].schema_type;
  if (kind_ == Strings) {
    schema["items"]["type"] = "string";
    schema["maxItems"] = most_strings;
  }
  schema["description"] = description_;
  if (!fallback_.is_null()) schema["default"] = fallback_;
  if (!choices_.empty()) schema["enum"] = choices_;
  if (range_ && !range_->clamps) {
    schema["minimum"] = number(range_->lowest);
    schema["maximum"] = number(range_->highest);
  }
  return schema;
}

Json Argument::accept(Json value) const {
  const auto refuse = [&](std::string_view wanted) {
    fail(ErrorCode::InvalidArgument, "the argument '{}' must be {}, not {}", name_, wanted,
         excerpt(value));
  };
  if (kind_ == Strings && value.is_string()) return Json::array_t{std::move(value)};
  if (!kinds[kind_].fits(value)) refuse(kinds[kind_].in_words);
  if (kind_ == Strings && value.size() > most_strings)
    refuse(formatted("a list of at most {} strings", most_strings));
  if (!choices_.empty() && std::ranges::count(choices_, value.get<std::string>()) == 0) {
    refuse("one of " + join(choices_, ", "));
  }
  if (kind_ != Integer && kind_ != Number) return value;

  const auto given = value.get<double>();
  const double allowed = range_ ? std::clamp(given, range_->lowest, range_->highest) : given;
  if (range_ && !range_->clamps && allowed != given) {
    refuse(formatted("from {} to {}", range_->lowest, range_->highest));
  }
  return number(allowed);
}

Json Argument::schema_of(std::span<const Argument> declared) {
  Json schema;
  schema["type"] = "object";
  schema["properties"] = Json::object();
  for (const Argument& argument : declared) {
    schema["properties"][argument.name_] = argument.schema();
    if (argument.is_required_) schema["required"].push_back(argument.name_);
  }
  schema["additionalProperties"] = false;
  return schema;
}

Json Argument::validate(std::span<const Argument> declared, Json given) {
  std::vector<std::string> names;
  for (const Argument& argument : declared) names.push_back(argument.name_);
  for (const auto& [name, value] : given.items()) {
    if (std::ranges::count(names, name) != 0) continue;
    fail(ErrorCode::InvalidArgument,
         "unknown argument {}; did you mean '{}'? The arguments are: {}", excerpt(name),
         nearest(name, names), join(names, ", "));
  }

  Json valid = Json::object();
  valid.get_ref<Json::object_t&>().reserve(declared.size());
  for (const Argument& argument : declared) {
    const std::string& name = argument.name_;
    if (!field(given, name).is_null()) {
      valid[name] = argument.accept(std::move(given[name]));
    } else if (argument.is_required_) {
      fail(ErrorCode::InvalidArgument, "the argument '{}' is missing: {}", name,
           argument.description_);
    } else if (!argument.fallback_.is_null()) {
      valid[name] = argument.fallback_;
    }
  }
  return valid;
}

}  // namespace rozen::mcp
