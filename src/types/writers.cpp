#include "types/writers.hpp"

#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/kinds.hpp"
#include "types/literal.hpp"
#include "types/names.hpp"

namespace rozen {
namespace {

std::string idl_literal(const Literal& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "TRUE" : "FALSE";
  return literal_text(value);
}

std::string idl_member(const Field& field) {
  std::string type(facts_of(field.kind).idl_name);
  if (field.string_capacity != 0) type += formatted("<{}>", field.string_capacity);
  if (field.nested) {
    const NameParts parts = parts_of(field.nested->name);
    type = formatted("{}::{}::{}", parts.package, parts.category, parts.type);
  }
  switch (field.arity) {
    case Arity::Array: return formatted("{} {}[{}]", type, field.name, field.capacity);
    case Arity::BoundedSequence:
      return formatted("sequence<{}, {}> {}", type, field.capacity, field.name);
    // The space keeps other readers from seeing `>>`.
    case Arity::Sequence: return formatted("sequence<{} > {}", type, field.name);
    case Arity::Single: break;
  }
  return formatted("{} {}", type, field.name);
}

}  // namespace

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

std::string idl_text(const Type& type) {
  const NameParts parts = parts_of(type.name);
  std::string text = formatted("module {} {{\n  module {} {{\n", parts.package, parts.category);
  if (!type.constants.empty()) {
    text += formatted("    module {}_Constants {{\n", parts.type);
    for (const Constant& constant : type.constants) {
      text += formatted("      const {} {} = {};\n", facts_of(constant.kind).idl_name,
                        constant.name, idl_literal(constant.value));
    }
    text += "    };\n";
  }
  text += formatted("    struct {} {{\n", parts.type);
  for (const Field& field : described_fields(type)) {
    if (field.default_value) {
      text += formatted("      @default (value={})\n", field.arity == Arity::Single
                                                           ? idl_literal(field.default_value->at(0))
                                                           : quoted(described_default(field)));
    }
    text += formatted("      {};\n", idl_member(field));
  }
  return text + "    };\n  };\n};\n";
}

}  // namespace rozen
