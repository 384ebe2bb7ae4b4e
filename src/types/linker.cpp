#include "types/linker.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/names.hpp"
#include "types/standard.hpp"

namespace rozen {

void Linker::declare(Declarations declarations) {
  for (Declaration& declaration : declarations) {
    const std::string name = declaration.name;
    entries_.emplace(name, Entry{std::move(declaration)});
  }
}

TypePtr Linker::link(std::string_view name) {
  Chain chain;
  return link(name, chain);
}

TypePtr Linker::link(std::string_view name, Chain& chain) {
  const std::string_view interface = interface_of(name);
  if (loader_ && !entries_.contains(interface)) declare(loader_(interface));
  const auto found = entries_.find(name);
  if (found == entries_.end()) return nullptr;
  auto& [declaration, linked] = found->second;
  if (linked) return linked;

  Type type{
      .name = declaration.name, .constants = declaration.constants, .comment = declaration.comment};
  chain.push_back(declaration.name);
  for (const DeclaredField& declared : declaration.fields) {
    type.fields.push_back(declared.field);
    if (declared.field.kind == Kind::Nested)
      type.fields.back().nested = link_nested(declared, chain);
  }
  chain.pop_back();
  linked = make_type(std::move(type), limits_);
  if (!loader_) count_hashed_fields(*linked);
  return linked;
}

// Each hash covers all that a type nests, so a small definition from the network could ask for
// quadratic work. Real ones stay far under this.
void Linker::count_hashed_fields(const Type& type) {
  for (const TypePtr& nested : nested_types(type)) hashed_fields_ += nested->fields.size() + 1;
  if (hashed_fields_ > std::max(limits_.definition_bytes, Limits{}.definition_bytes)) {
    fail(ErrorCode::LimitExceeded,
         "{}: the definition nests too many fields for the limit of {} (definition_bytes)",
         type.name, limits_.definition_bytes);
  }
}

TypePtr Linker::link_nested(const DeclaredField& declared, Chain& chain) {
  const std::string& name = declared.nested_name;
  if (const auto start = std::ranges::find(chain, name); start != chain.end()) {
    fail(ErrorCode::BadDefinition, "{}: a type cannot nest itself, and this is a cycle: {} -> {}",
         declared.place, join(std::vector<std::string>(start, chain.end()), " -> "), name);
  }
  if (chain.size() >= limits_.type_nesting) {
    fail(ErrorCode::LimitExceeded, "{}: {} nests types deeper than the limit of {} (type_nesting)",
         declared.place, chain.front(), limits_.type_nesting);
  }
  if (TypePtr nested = link(name, chain)) return nested;
  // Humble has no service events, and recordings leave out what every service has.
  if (TypePtr nested = declared.implicit ? standard_type(name, Distro::Jazzy) : nullptr) {
    return nested;
  }
  fail(ErrorCode::BadDefinition, "{}: '{}' of {} needs {}, which has no definition{}",
       declared.place, declared.field.name, chain.back(), name,
       name.ends_with("/Header") ? "; the standard one is written std_msgs/Header" : "");
}

}  // namespace rozen
