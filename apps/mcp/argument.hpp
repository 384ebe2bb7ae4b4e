#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mcp/json.hpp"

namespace rozen::mcp {

/// One argument of a tool. Its JSON Schema and its validation both come from this:
///
///     Argument("count", Argument::Integer, "How many to read").fallback(1).within(1, 100)
class Argument {
 public:
  /// `Strings` is a list, and takes a lone string as a list of one.
  enum Kind { String, Strings, Integer, Number, Boolean, Object, Any };

  Argument(std::string name, Kind kind, std::string description);

  Argument& required();
  /// Its value when a call leaves it out.
  Argument& fallback(Json value);
  Argument& one_of(std::vector<std::string> choices);
  /// A number outside the range is refused.
  Argument& within(double lowest, double highest);
  /// A number outside the range becomes the nearer bound.
  Argument& clamped(double lowest, double highest);

  /// The `inputSchema` of a tool that has these arguments.
  static Json schema_of(std::span<const Argument> declared);
  /// `given` with its fallbacks filled in and its nulls left out. Throws `InvalidArgument`.
  static Json validate(std::span<const Argument> declared, Json given);

 private:
  struct Range {
    double lowest;
    double highest;
    bool clamps;
  };

  Json schema() const;
  Json accept(Json value) const;
  Json number(double value) const;

  std::string name_;
  Kind kind_;
  std::string description_;
  bool is_required_ = false;
  Json fallback_;
  std::vector<std::string> choices_;
  std::optional<Range> range_;
};

}  // namespace rozen::mcp
