#include "bridge/translator.hpp"

#include <algorithm>
#include <map>

#include "cdr/plan.hpp"
#include "rozen/type_difference.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::bridge {
namespace {

/// Some writers pad a payload to a multiple of four.
constexpr std::size_t most_padding = 3;

bool is_convertible(const Field& from, const Field& to) try {
  const auto holder = [](const Field& field) {
    return make_type({.name = "rozen/msg/Field", .fields = {field}});
  };
  const Converter converter(holder(from), holder(to));
  return true;
} catch (const Error&) {
  return false;
}

/// Makes a layout without the fields that another has no place for.
class Trimmer {
 public:
  TypePtr trim(const TypePtr& from, const Type& to) {
    if (from->hash == to.hash) return from;
    TypePtr& known = trimmed_[{from.get(), &to}];
    if (known) return known;
    Type kept{.name = from->name};
    for (Field field : from->fields) {
      const auto other = std::ranges::find(to.fields, field.name, &Field::name);
      if (other == to.fields.end()) continue;
      if (field.nested && other->nested && field.nested->name == other->nested->name)
        field.nested = trim(field.nested, *other->nested);
      if (is_convertible(field, *other)) kept.fields.push_back(std::move(field));
    }
    return known = make_type(std::move(kept));
  }

 private:
  std::map<std::pair<const Type*, const Type*>, TypePtr> trimmed_;
};

std::vector<Difference> changes(const Type& before, const Type& after, Difference::Change change) {
  auto found = differences(before, after);
  std::erase_if(found, [&](const Difference& each) { return each.change != change; });
  return found;
}

std::string_view owner_of(std::string_view path) { return path.substr(0, path.rfind('.') + 1); }

/// By name alone, a field that was renamed would arrive as zero.
bool may_be_renamed(const Difference& dropped, const Difference& added) {
  return owner_of(dropped.path) == owner_of(added.path) &&
         (dropped.before == added.after ||
          (dropped.before.starts_with("float") && added.after.starts_with("float")));
}

}  // namespace

Translator::Translator(const TypePtr& from, const TypePtr& to, const Rules& rules,
                       const Limits& limits)
    : check_(rules.check), plan_(std::make_shared<cdr::Plan>(from, limits)) {
  if (from->hash == to->hash) return;
  const TypePtr kept = Trimmer().trim(from, *to);
  const auto dropped = changes(*from, *kept, Difference::Change::Removed);
  const auto added = changes(*kept, *to, Difference::Change::Added);
  for (const Difference& field : dropped) dropped_.push_back(field.path);
  for (const Difference& field : added) added_.push_back(field.path);

  if (rules.allow_loss) {
    steps_ = {Converter(from, kept, limits), Converter(kept, to, limits)};
    return;
  }
  steps_ = {Converter(from, to, limits)};
  for (const Difference& old : dropped) {
    const auto other = std::ranges::find_if(added, std::bind_front(may_be_renamed, old));
    if (other == added.end()) continue;
    fail(ErrorCode::TypeMismatch,
         "cannot convert {}: field '{}' may have been renamed '{}', which would always be at its "
         "default",
         from->name, old.path, other->path);
  }
  if (rules.keep_values && !dropped.empty()) {
    steps_ = {Converter(from, kept, limits), Converter(kept, to, limits)};
    guard_ = {Converter(kept, from, limits), Converter(from, from, limits)};
  }
}

void Translator::apply(Payload& payload) const {
  if (check_ != Check::None) check_size(payload);
  for (const Converter& step : steps_) {
    Payload converted = step.convert(payload);
    // With defaults in place of what was dropped, it must be the same message.
    if (guard_ && &step == steps_.data() &&
        guard_->restore.convert(converted) != guard_->normalise.convert(payload)) {
      fail(ErrorCode::BadValue, "it sets a field that the other side lacks ({})",
           join(dropped_, " or "));
    }
    payload = std::move(converted);
  }
}

void Translator::check_size(const Payload& payload) const {
  cdr::Reader reader = plan_->open(payload);
  const auto& members = plan_->root().members;
  if (members.empty()) reader.no_fields();
  for (const cdr::Member& member : members) member.skip(reader);
  if (check_ == Check::Exact && reader.remaining() > most_padding) {
    fail(ErrorCode::BadPayload, "it has {} bytes more than a {} takes", reader.remaining(),
         plan_->type()->name);
  }
}

}  // namespace rozen::bridge
