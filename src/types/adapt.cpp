#include "types/adapt.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "support/report.hpp"
#include "types/standard.hpp"

namespace rozen {
namespace {

bool is_standard(const Type& type) {
  return std::ranges::any_of(all_distros, [&](Distro distro) {
    const TypePtr standard = standard_type(type.name, distro);
    return standard && standard->hash == type.hash;
  });
}

struct Adapter {
  TypePtr adapt(const TypePtr& type) {
    if (const auto known = adapted.find(type->name); known != adapted.end()) return known->second;
    return adapted[type->name] = is_standard(*type) ? replace(type) : adapt_fields(type);
  }

  TypePtr replace(const TypePtr& type) try {
    return registry.get(type->name);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::UnknownType) throw;
    return adapt_fields(type);
  }

  TypePtr adapt_fields(const TypePtr& type) {
    Type copy = *type;
    bool changed = false;
    for (Field& field : copy.fields) {
      if (!field.nested) continue;
      const TypePtr before = std::exchange(field.nested, adapt(field.nested));
      changed = changed || before->hash != field.nested->hash;
    }
    return changed ? make_type(std::move(copy)) : type;
  }

  const Registry& registry;
  std::map<std::string, TypePtr> adapted{};
};

}  // namespace

TypePtr adapt_standard_types(const TypePtr& type, const Registry& registry) {
  return Adapter{registry}.adapt(type);
}

void check_fit_for_humble(const Type& type) {
  const auto check_fields = [](const Type& owner) {
    for (const Field& field : owner.fields) check_fit_for_humble(field, owner.name);
  };
  check_fields(type);
  for (const TypePtr& nested : nested_types(type)) check_fields(*nested);
}

void check_fit_for_humble(const Field& field, std::string_view place) {
  if (field.kind != Kind::WChar) return;
  fail(ErrorCode::BadDefinition,
       "{}: '{}' is a wchar, which rozen cannot exchange with Humble: it takes four bytes "
       "there, and two on later distros",
       place, field.name);
}

}  // namespace rozen
