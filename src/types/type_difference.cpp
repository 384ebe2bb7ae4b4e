#include "rozen/type_difference.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace rozen {
namespace {

using Change = Difference::Change;
using FieldsByName = std::map<std::string_view, const Field*>;

FieldsByName by_name(const Type& type) {
  FieldsByName fields;
  for (const Field& field : type.fields) fields.emplace(field.name, &field);
  return fields;
}

/// The most old fields that kept their order, so that one field's move is reported as one.
std::set<const Field*> unmoved(const FieldsByName& old_fields, const Type& after) {
  std::vector<const Field*> ends;  // Of the best ascending run of each length.
  std::map<const Field*, const Field*> previous;
  for (const Field& field : after.fields) {
    const auto old = old_fields.find(field.name);
    if (old == old_fields.end()) continue;
    const auto slot = std::ranges::lower_bound(ends, old->second);
    previous[old->second] = slot == ends.begin() ? nullptr : *(slot - 1);
    (slot == ends.end() ? ends.emplace_back() : *slot) = old->second;
  }
  std::set<const Field*> run;
  for (const Field* field = ends.empty() ? nullptr : ends.back(); field; field = previous[field]) {
    run.insert(field);
  }
  return run;
}

class Comparison {
 public:
  void compare(const Type& before, const Type& after, const std::string& prefix) {
    const FieldsByName old_fields = by_name(before);
    const FieldsByName new_fields = by_name(after);
    for (const Field& field : before.fields) {
      if (!new_fields.contains(field.name)) {
        found.push_back({Change::Removed, prefix + field.name, type_text(field)});
      }
    }
    const auto in_order = unmoved(old_fields, after);
    for (const Field& field : after.fields) {
      if (const auto old = old_fields.find(field.name); old != old_fields.end()) {
        compare(*old->second, field, prefix + field.name, !in_order.contains(old->second));
      } else {
        found.push_back({Change::Added, prefix + field.name, "", type_text(field)});
      }
    }
  }

  std::vector<Difference> found;

 private:
  void compare(const Field& before, const Field& after, const std::string& path, bool moved) {
    const auto report = [&](Change change) {
      found.push_back({change, path, type_text(before), type_text(after)});
    };
    if (moved) report(Change::Moved);
    if (type_text(before) != type_text(after) || before.kind != after.kind) report(Change::Retyped);
    if (!before.nested || !after.nested || before.nested->hash == after.nested->hash) return;
    // Listing a pair at each of its uses could take exponential time.
    const auto [pair, is_new] = differs_.try_emplace({before.nested.get(), after.nested.get()});
    if (is_new) {
      const std::size_t count = found.size();
      compare(*before.nested, *after.nested, path + (after.arity == Arity::Single ? "." : "[]."));
      pair->second = found.size() != count;
    } else if (pair->second) {
      report(Change::Repeated);
    }
  }

  std::map<std::pair<const Type*, const Type*>, bool> differs_;
};

}  // namespace

std::string_view to_string(Change change) {
  constexpr std::array names{"added", "removed", "retyped", "moved", "repeated"};
  return names.at(static_cast<std::size_t>(change));
}

std::vector<Difference> differences(const Type& before, const Type& after) {
  Comparison comparison;
  comparison.compare(before, after, "");
  return std::move(comparison.found);
}

}  // namespace rozen
