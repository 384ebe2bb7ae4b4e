#include <algorithm>
#include <array>
#include <cmath>

#include "rozen/parameter_text.hpp"
#include "support/base64.hpp"
#include "support/report.hpp"
#include "support/unicode.hpp"
#include "text/float_format.hpp"
#include "text/json_string.hpp"
#include "text/yaml_scalar.hpp"

namespace rozen {
namespace {

using text::Syntax;

/// In double quotes, as both JSON and YAML read it.
std::string in_quotes(std::string_view text) {
  std::string json;
  text::Output output(json);
  output.flush(text::write_json_string(output, output.begin(), text));
  std::string result;
  for (const char32_t character : code_points_of(json)) {
    // YAML takes these for line ends, or for no text at all.
    if (std::u32string_view(U"\u2028\u2029\uFEFF\uFFFE\uFFFF").find(character) <
        std::u32string_view::npos) {
      result += formatted("\\u{:04x}", static_cast<std::uint32_t>(character));
    } else {
      append_utf8(result, character);
    }
  }
  return result;
}

std::string key(std::string_view name) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '.' || c == '/';
  };
  const bool bare = std::ranges::all_of(name, is_plain) && !text::has_yaml_meaning(name);
  return bare ? std::string(name) : in_quotes(name);
}

struct Writer {
  Syntax syntax;

  std::string operator()(std::monostate) const { return "null"; }
  std::string operator()(bool truth) const { return truth ? "true" : "false"; }
  std::string operator()(std::uint8_t byte) const { return std::to_string(byte); }
  std::string operator()(std::int64_t integer) const { return std::to_string(integer); }
  std::string operator()(const std::string& text) const { return in_quotes(text); }

  std::string operator()(double number) const {
    // rcl takes so small a number for a string, unless it is exact.
    if (syntax == Syntax::Yaml && std::fpclassify(number) == FP_SUBNORMAL) {
      return formatted("{:a}", number);
    }
    std::array<char, 2 * text::number_room> buffer{};
    return {buffer.data(), text::write_float(buffer.data(), number, syntax)};
  }

  template <class Element>
  std::string operator()(const std::vector<Element>& elements) const {
    if constexpr (std::is_same_v<Element, std::uint8_t>) {
      if (syntax == Syntax::Yaml) return "!!binary " + in_quotes(to_base64(elements));
    }
    std::string result = "[";
    for (const auto& element : elements) {
      if (result.size() > 1) result += syntax == Syntax::Yaml ? ", " : ",";
      result += (*this)(element);
    }
    return result + ']';
  }
};

}  // namespace

std::string to_yaml(const ParameterValue& value) {
  return std::visit(Writer{Syntax::Yaml}, value.variant());
}

std::string to_json(const ParameterValue& value) {
  return std::visit(Writer{Syntax::Json}, value.variant());
}

std::string dump_parameters(std::string_view node, std::span<const Parameter> parameters) {
  // Names keep their dots: nesting could not hold both `a` and `a.b`.
  std::string lines;
  for (const auto& [name, value] : parameters) {
    if (value.type() == ParameterType::NotSet) continue;
    lines += formatted("\n    {}: {}", key(name), to_yaml(value));
  }
  return formatted("{}:\n  ros__parameters:{}\n", key(node), lines.empty() ? " {}" : lines);
}

}  // namespace rozen
