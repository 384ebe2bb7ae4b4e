#include "rozen/type.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "support/report.hpp"
#include "types/hash.hpp"
#include "types/kinds.hpp"
#include "types/place.hpp"
#include "types/rules.hpp"

namespace rozen {
namespace {

void collect_nested(const Type& type, std::map<std::string_view, TypePtr>& found) {
  for (const Field& field : type.fields) {
    if (!field.nested) continue;
    const auto [entry, is_new] = found.emplace(field.nested->name, field.nested);
    if (is_new) collect_nested(*field.nested, found);
    // A hash names each nested type once, so it could not tell the two apart.
    if (entry->second->hash != field.nested->hash) {
      fail(ErrorCode::BadDefinition, "it nests two layouts of {}", field.nested->name);
    }
  }
}

void check_members(const Type& type) {
  MemberRules rules;
  for (const Constant& constant : type.constants) rules.check(constant);
  for (const Field& field : type.fields) {
    rules.check(field);
    if ((field.kind == Kind::Nested) != (field.nested != nullptr)) {
      fail(ErrorCode::BadDefinition, "'{}' needs either a primitive kind or a nested type",
           field.name);
    }
  }
}

std::size_t min_size_of(const Type& type, std::size_t limit) {
  constexpr std::size_t count_size = 4;
  std::size_t total = 0;
  for (const Field& field : described_fields(type)) {
    std::size_t element = field.nested ? field.nested->min_size : width_of(field.kind);
    if (element == 0 || field.arity == Arity::BoundedSequence || field.arity == Arity::Sequence) {
      element = count_size;
    }
    const std::uint64_t count = field.arity == Arity::Array ? field.capacity : 1;
    if (count > (limit - total) / element) {
      fail(ErrorCode::LimitExceeded,
           "'{}' makes every message larger than the limit of {} bytes (message_bytes)", field.name,
           limit);
    }
    total += count * element;
  }
  return total;
}

bool has_only_the_filler(const Type& type) {
  return type.fields.size() == 1 && type.fields[0].name == filler_field().name &&
         type_id_of(type.fields[0]) == type_id_of(filler_field());
}

}  // namespace

TypePtr make_type(Type type, const Limits& limits) {
  type.name = canonical_type_name(type.name);
  at_place(type.name, [&] {
    check_members(type);
    if (has_only_the_filler(type)) type.fields.clear();
    type.depth = 1;
    for (const Field& field : type.fields) {
      if (field.nested) type.depth = std::max(type.depth, field.nested->depth + 1);
    }
    if (type.depth > limits.type_nesting) {
      fail(ErrorCode::LimitExceeded, "types nest deeper than the limit of {} (type_nesting)",
           limits.type_nesting);
    }
    type.min_size = min_size_of(type, limits.message_bytes);
    type.hash = hash_of(type);
  });
  return std::make_shared<const Type>(std::move(type));
}

std::vector<TypePtr> nested_types(const Type& type) {
  std::map<std::string_view, TypePtr> found;
  collect_nested(type, found);
  if (found.contains(type.name)) fail(ErrorCode::BadDefinition, "it nests a type of its own name");
  std::vector<TypePtr> types;
  types.reserve(found.size());
  for (auto& [name, nested] : found) types.push_back(std::move(nested));
  return types;
}

}  // namespace rozen
