#include "inspect/python_text.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::inspect {
namespace {

struct Writer {
  std::string operator()(std::monostate) const { return "None"; }
  std::string operator()(bool truth) const { return truth ? "True" : "False"; }
  std::string operator()(std::integral auto number) const { return std::to_string(number); }

  std::string operator()(double number) const {
    const std::string text = formatted("{}", number);
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
  }

  std::string operator()(const std::string& text) const {
    const auto has = [&](char wanted) { return text.find(wanted) != std::string::npos; };
    const char quote = has('\'') && !has('"') ? '"' : '\'';
    std::string inner;
    for (const char character : text) {
      const std::size_t control = std::string_view("\n\r\t").find(character);
      const bool is_control = control != std::string_view::npos;
      if (is_control || character == quote || character == '\\') inner += '\\';
      inner += is_control ? "nrt"[control] : character;
    }
    return quote + printable(inner) + quote;
  }

  template <class Element>
  std::string operator()(const std::vector<Element>& elements) const {
    std::string list = "[";
    for (const auto& element : elements)
      list.append(list.size() > 1 ? ", " : "").append((*this)(element));
    return list + ']';
  }
};

void append(std::string& out, const DynamicMessage& message, const Type& type,
            const std::string& prefix) {
  std::string name = type.name;
  std::ranges::replace(name, '/', '.');
  out += printable(name) + '(';
  for (const Field& field : type.fields) {
    const auto append_element = [&](const std::string& path) {
      if (field.nested) return append(out, message, *field.nested, path + '.');
      out += std::visit(Writer(), message.get(path));
    };
    out += formatted("{}{}=", &field == type.fields.data() ? "" : ", ", printable(field.name));
    const std::string path = prefix + field.name;
    if (field.arity == Arity::Single) {
      append_element(path);
      continue;
    }
    out += '[';
    for (std::size_t i = 0, size = message.size(path); i < size; ++i) {
      if (i != 0) out += ", ";
      append_element(formatted("{}[{}]", path, i));
    }
    out += ']';
  }
  out += ')';
}

}  // namespace

std::string to_python(const DynamicMessage& message) {
  std::string text;
  append(text, message, *message.type(), "");
  return text;
}

std::string to_python(const ParameterValue& value) {
  if (value.type() == ParameterType::String) return printable(value.as<std::string>());
  return std::visit(Writer(), value.variant());
}

}  // namespace rozen::inspect
