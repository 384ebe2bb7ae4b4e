#include "rozen/type.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/kinds.hpp"
#include "types/linker.hpp"
#include "types/literal.hpp"

namespace rozen {
namespace {

const std::string rule(80, '=');

std::string msg_text(const Type& type) {
  std::string text;
  for (const Constant& constant : type.constants) {
    text += formatted("{} {}={}\n", facts_of(constant.kind).msg_name, constant.name,
                      literal_text(constant.value));
  }
  for (const Field& field : type.fields) {
    text += formatted("{} {}", type_text(field), field.name);
    if (field.default_value) {
      std::vector<std::string> elements;
      for (const Literal& element : *field.default_value) elements.push_back(literal_text(element));
      text += field.arity == Arity::Single ? " " + elements[0] : " [" + join(elements, ", ") + "]";
    }
    text += '\n';
  }
  return text;
}

}  // namespace

TypePtr parse_concatenated(std::string_view name, std::string_view text, const Limits& limits) {
  const std::string root = canonical_type_name(name);
  Linker linker(limits);
  for (std::string section = root;;) {
    const std::size_t end = text.find(rule);
    linker.declare({parse_message(section, {text.substr(0, end), section})});
    if (end == std::string_view::npos) return linker.link(root);
    text.remove_prefix(text.find("MSG: ", end) + 5);
    section = canonical_type_name(text.substr(0, text.find('\n')));
    text.remove_prefix(text.find('\n'));
  }
}

std::string concatenated_definition(const Type& type) {
  std::string text = msg_text(type);
  for (const TypePtr& nested : nested_types(type)) {
    text += formatted("{}\nMSG: {}\n{}", rule, type_text({.kind = Kind::Nested, .nested = nested}),
                      msg_text(*nested));
  }
  return text;
}

}  // namespace rozen
