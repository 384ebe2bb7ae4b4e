#include "rozen/type_description.hpp"

#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/kinds.hpp"
#include "types/linker.hpp"
#include "types/literal.hpp"
#include "types/names.hpp"
#include "types/place.hpp"
#include "types/rules.hpp"

namespace rozen {
namespace {

TypeDescription::Individual describe_alone(const Type& type) {
  TypeDescription::Individual individual{type.name};
  for (const Field& field : described_fields(type)) {
    individual.fields.push_back({field.name,
                                 {type_id_of(field), field.capacity, field.string_capacity,
                                  field.nested ? field.nested->name : ""},
                                 described_default(field)});
  }
  return individual;
}

/// Any other spelling would be hashed as something else.
std::string checked_name(const std::string& name) {
  if (try_canonical_type_name(name) == name) return name;
  fail(ErrorCode::BadDefinition, "a type description names '{}', which is not package/msg/Type",
       printable(name.substr(0, 80)));
}

/// A default is not part of the layout, so one that cannot be read must not cost the type.
void read_default(Field& field, const std::string& text) {
  try {
    const bool is_bare = field.arity == Arity::Single && facts_of(field.kind).holds == Holds::Text;
    field.default_value = is_bare ? std::vector<Literal>{text} : parse_default(field, text);
    MemberRules().check(field);
  } catch (const Error& error) {
    debug("a described default of '{}' is left out: {}", field.name, error.what());
    field.default_value.reset();
  }
}

DeclaredField declared_field(const TypeDescription::Field& described, const std::string& place) {
  const auto& [id, capacity, string_capacity, nested_name] = described.type;
  const int element_id = id % ids_per_arity - (string_capacity != 0 ? bounded_string_id_offset : 0);
  DeclaredField declared{.field = {.name = described.name,
                                   .kind = static_cast<Kind>(element_id),
                                   .arity = static_cast<Arity>(id / ids_per_arity),
                                   .capacity = capacity,
                                   .string_capacity = string_capacity},
                         .place = place};
  Field& field = declared.field;
  if (facts_of(field.kind).kind != field.kind || field.arity > Arity::Sequence ||
      (field.kind == Kind::Nested) == nested_name.empty()) {
    fail(ErrorCode::BadDefinition,
         "{}: '{}' has the type id {}, which is unknown or does not "
         "agree with its bounds and nested type",
         place, printable(described.name.substr(0, 80)), id);
  }
  if (field.kind == Kind::Nested) declared.nested_name = checked_name(nested_name);
  at_place(place, [&] { MemberRules().check(field); });
  if (!described.default_value.empty()) read_default(field, described.default_value);
  return declared;
}

Declaration declaration_of(const TypeDescription::Individual& individual) {
  Declaration declaration{.name = checked_name(individual.type_name)};
  const std::string place = "description of " + declaration.name;
  for (const auto& field : individual.fields) {
    declaration.fields.push_back(declared_field(field, place));
  }
  return declaration;
}

/// About what the same would take in a .msg file.
std::size_t text_size(const TypeDescription::Individual& individual) {
  std::size_t size = individual.type_name.size() + 1;
  for (const auto& field : individual.fields) {
    size += field.name.size() + field.type.nested_type_name.size() + field.default_value.size() + 6;
  }
  return size;
}

}  // namespace

TypeDescription describe(const Type& type) {
  TypeDescription description{describe_alone(type)};
  for (const TypePtr& nested : nested_types(type)) {
    description.referenced_type_descriptions.push_back(describe_alone(*nested));
  }
  return description;
}

TypePtr from_description(const TypeDescription& description, const Limits& limits) {
  const std::string root = checked_name(description.type_description.type_name);
  Linker linker(limits);
  std::size_t size = 0;
  const auto declare = [&](const TypeDescription::Individual& individual) {
    size += text_size(individual);
    if (size > limits.definition_bytes) {
      fail(ErrorCode::LimitExceeded,
           "the description of {} is past the limit of {} bytes (definition_bytes)", root,
           limits.definition_bytes);
    }
    linker.declare({declaration_of(individual)});
  };
  declare(description.type_description);
  for (const auto& referenced : description.referenced_type_descriptions) declare(referenced);
  return linker.link(root);
}

}  // namespace rozen
