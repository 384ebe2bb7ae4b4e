#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "cdr/builder.hpp"
#include "cdr/numbers.hpp"
#include "cdr/plan.hpp"
#include "rozen/convert.hpp"
#include "support/report.hpp"

namespace rozen {
namespace {

using cdr::Member;
using cdr::Record;

template <class From, class To>
constexpr bool is_lossless() {
  using Source = std::numeric_limits<From>;
  using Target = std::numeric_limits<To>;
  if (std::is_same_v<From, bool> || std::is_same_v<To, bool>) return std::is_same_v<From, To>;
  return Target::digits >= Source::digits && (Target::is_signed || !Source::is_signed) &&
         (Source::is_integer || !Target::is_integer);
}

using NumberCopier = void (*)(cdr::Reader&, cdr::Builder&, std::size_t count);

template <class From, class To>
void copy_numbers(cdr::Reader& reader, cdr::Builder& out, std::size_t count) {
  std::uint8_t* const numbers = out.extend(count * sizeof(To), sizeof(To));
  for (std::size_t i = 0; i < count; ++i)
    cdr::store(numbers + i * sizeof(To), static_cast<To>(reader.read<From>()));
}

/// Null if some value of `from` is not one of `to`.
NumberCopier find_copier(Kind from, Kind to) {
  return cdr::with_number_type(from, [&]<class From>(From) {
    return cdr::with_number_type(to, []<class To>(To) -> NumberCopier {
      if constexpr (is_lossless<From, To>()) return copy_numbers<From, To>;
      return nullptr;
    });
  });
}

struct Mapping;

/// How one field of the new layout is made.
struct Step {
  const Member* to;
  const Member* from = nullptr;  ///< Null if the field is added.
  bool verbatim = false;         ///< Its elements are numbers that are copied in one piece.
  NumberCopier copier = nullptr;
  const Mapping* nested = nullptr;
};

/// How one message type becomes another.
struct Mapping {
  const Record* from;
  std::vector<Step> steps{};
  bool in_order = true;   ///< The old fields are needed in the order in which they arrive.
  bool unchanged = true;  ///< Nothing in it is added, dropped, moved or widened.
  bool drops = false;     ///< A field is dropped, in it or further down.

  const Step* step_from(const Member& member) const {
    const auto found = std::ranges::find(steps, &member, &Step::from);
    return found == steps.end() ? nullptr : &*found;
  }
};

std::string path_into(const std::string& prefix, const Member& member) {
  return prefix + member.field->name + (member.arity == Arity::Single ? "." : "[].");
}

/// A type with another name and other fields means something else.
bool is_counterpart(const Record& from, const Record& to) {
  const auto is_kept = [&](const Member& member) { return to.find(member.field->name) != nullptr; };
  return from.type->name == to.type->name ||
         (from.members.size() == to.members.size() && std::ranges::all_of(from.members, is_kept));
}

/// Converts one payload.
class Run {
 public:
  explicit Run(cdr::Builder& out) : out_(out) {}

  void message(const Mapping& mapping, cdr::Reader& reader) {
    const std::vector<Member>& old = mapping.from->members;
    if (old.empty()) reader.no_fields();
    if (mapping.steps.empty()) out_.no_fields();
    if (!mapping.in_order) return reordered(mapping, reader);
    const Member* next = old.data();
    for (const Step& step : mapping.steps) {
      if (step.from != nullptr) {
        for (; next != step.from; ++next) next->skip(reader);
        ++next;
      }
      field(step, reader);
    }
    for (; next != old.data() + old.size(); ++next) next->skip(reader);
  }

 private:
  void reordered(const Mapping& mapping, cdr::Reader& reader) {
    const std::size_t first = starts_.size();
    for (const Member& member : mapping.from->members) {
      starts_.push_back(reader);
      member.skip(reader);
    }
    for (const Step& step : mapping.steps) {
      cdr::Reader at = starts_[first + (step.from ? mapping.from->index_of(*step.from) : 0)];
      field(step, at);
    }
    while (starts_.size() > first) starts_.pop_back();
  }

  void field(const Step& step, cdr::Reader& reader) {
    if (step.from == nullptr) return out_.default_of(*step.to);
    const Member& from = *step.from;
    const std::size_t count = from.read_count(reader);
    out_.count(from, count);
    if (count == 0) return;
    if (step.verbatim) {
      const std::size_t size = count * from.min_size;
      return reader.read(out_.extend(size, from.width), size, from.width);
    }
    if (step.copier != nullptr) return step.copier(reader, out_, count);
    for (std::size_t i = 0; i < count; ++i) {
      if (step.nested != nullptr) {
        message(*step.nested, reader);
      } else if (from.kind == Kind::String) {
        out_.string(reader.read_string(text_));
      } else {
        reader(units_);
        out_.string(units_);
      }
    }
  }

  cdr::Builder& out_;
  std::vector<cdr::Reader> starts_;  // Of each old field, in the open messages that are reordered.
  std::string text_;
  std::u16string units_;
};

}  // namespace

struct Converter::Compiled {
  Compiled(const TypePtr& from_type, const TypePtr& to_type, const Limits& limits)
      : from(from_type, limits), to(to_type, limits), root(&map(from.root(), to.root(), "")) {
    list_dropped(*root, "");
  }

  const Mapping& map(const Record& old, const Record& target, const std::string& prefix) {
    const auto [entry, is_new] = mappings.try_emplace({old.index, target.index}, Mapping{&old});
    Mapping& mapping = entry->second;
    if (!is_new) return mapping;

    const Member* previous = nullptr;
    std::size_t kept = 0;
    for (const Member& member : target.members) {
      Step& step = mapping.steps.emplace_back(Step{&member, old.find(member.field->name)});
      if (step.from == nullptr) continue;
      ++kept;
      if (previous != nullptr && step.from < previous) mapping.in_order = false;
      previous = step.from;
      const bool unchanged = complete(step, prefix);
      step.verbatim = unchanged && member.width != 0 && member.kind != Kind::Bool;
      mapping.unchanged &= unchanged;
      mapping.drops |= step.nested != nullptr && step.nested->drops;
    }
    mapping.drops |= kept != old.members.size();
    mapping.unchanged &= mapping.in_order && !mapping.drops && kept == target.members.size();
    return mapping;
  }

  /// Works out how the elements of a kept field convert, and tells whether they stay as they are.
  bool complete(Step& step, const std::string& prefix) {
    const Member& old = *step.from;
    const Member& target = *step.to;
    if (old.arity == target.arity && old.capacity == target.capacity &&
        old.field->string_capacity == target.field->string_capacity) {
      if (old.is_string() && old.kind == target.kind) return true;
      if (old.nested && target.nested && is_counterpart(*old.nested, *target.nested)) {
        step.nested = &map(*old.nested, *target.nested, path_into(prefix, target));
        return step.nested->unchanged;
      }
      if (old.is_number() && target.is_number()) step.copier = find_copier(old.kind, target.kind);
      // A lossless change that keeps the width is only one of name, as from `byte` to `uint8`.
      if (step.copier != nullptr) return old.width == target.width;
    }
    fail(ErrorCode::TypeMismatch, "cannot convert {}: field '{}{}' changes from {} to {}",
         from.type()->name, prefix, old.field->name, type_text(*old.field),
         type_text(*target.field));
  }

  void list_dropped(const Mapping& mapping, const std::string& prefix) {
    if (!mapping.drops) return;
    for (const Member& member : mapping.from->members) {
      if (dropped.size() == most_dropped) return;
      const Step* step = mapping.step_from(member);
      if (step == nullptr) {
        dropped.push_back(prefix + member.field->name);
      } else if (step->nested != nullptr) {
        list_dropped(*step->nested, path_into(prefix, member));
      }
    }
  }

  cdr::Plan from;
  cdr::Plan to;
  std::map<std::pair<std::size_t, std::size_t>, Mapping> mappings;  // By the records' indices.
  const Mapping* root;
  std::vector<std::string> dropped;
};

Converter::Converter(const TypePtr& from, const TypePtr& to, const Limits& limits)
    : compiled_(std::make_shared<const Compiled>(from, to, limits)) {}

std::vector<std::uint8_t> Converter::convert(const Payload& payload) const {
  constexpr std::size_t room_for_added_fields = 128;
  cdr::Reader reader = compiled_->from.open(payload);
  cdr::Builder out(compiled_->to.limits(), payload.size() + room_for_added_fields);
  convert(reader, out);
  return std::move(out).finish();
}

void Converter::convert(cdr::Reader& reader, cdr::Builder& out) const {
  // This bounds every fixed array.
  if (const Type& type = *compiled_->from.type(); reader.remaining() < type.min_size) {
    fail(ErrorCode::BadPayload, "{} bytes are too few for a {}", reader.remaining(), type.name);
  }
  Run(out).message(*compiled_->root, reader);
}

const std::vector<std::string>& Converter::dropped() const { return compiled_->dropped; }

}  // namespace rozen
