#include "cdr/plan.hpp"

#include <algorithm>
#include <utility>

#include "support/report.hpp"

namespace rozen::cdr {
namespace {

constexpr std::size_t count_size = sizeof(std::uint32_t);

Member make_member(const Field& field, const Record* nested) {
  Member member{.field = &field,
                .nested = nested,
                .kind = field.kind,
                .arity = field.arity,
                .capacity = field.capacity,
                .width = nested != nullptr ? nested->width : width_of(field.kind),
                .min_size = nested != nullptr ? field.nested->min_size : width_of(field.kind)};
  if (field.arity == Arity::Single) member.capacity = 1;
  if (field.arity == Arity::Sequence) member.capacity = 0;
  if (member.is_string()) member.min_size = count_size;
  return member;
}

std::size_t common_width(const std::vector<Member>& members) {
  if (members.empty()) return 0;
  const std::size_t width = members.front().width;
  // A bool is not copied as it is: only 0 and 1 may be written.
  const bool plain = std::ranges::all_of(members, [&](const Member& member) {
    return member.width == width && !member.is_sequence() && member.kind != Kind::Bool;
  });
  return plain ? width : 0;
}

}  // namespace

void Member::skip_elements(Reader& reader, std::size_t count) const {
  if (count == 0) return;
  if (width != 0) return reader.skip(count * min_size, width);
  for (std::size_t i = 0; i < count; ++i) {
    if (nested == nullptr) {
      const std::size_t unit = kind == Kind::WString ? wide_unit_size : 1;
      reader.skip(reader.read_count(unit) * unit, 1);
    } else if (nested->members.empty()) {
      reader.no_fields();
    } else {
      for (const Member& member : nested->members) member.skip(reader);
    }
  }
}

const Member* Record::find(std::string_view name) const {
  const auto found = std::ranges::find_if(
      members, [&](const Member& member) { return member.field->name == name; });
  return found == members.end() ? nullptr : &*found;
}

Plan::Plan(TypePtr type, const Limits& limits) : type_(std::move(type)), limits_(limits) {
  if (!type_) fail(ErrorCode::InvalidArgument, "the message type is null");
  if (type_->depth > limits.type_nesting) {
    fail(ErrorCode::LimitExceeded, "{} nests types more than {} deep, the limit `type_nesting`",
         type_->name, limits.type_nesting);
  }
  Compiled compiled;
  root_ = &compile(*type_, compiled);
}

const Record& Plan::compile(const Type& type, Compiled& compiled) {
  const Record*& known = compiled[&type];
  if (known != nullptr) return *known;

  std::vector<Member> members;
  members.reserve(type.fields.size());
  for (const Field& field : type.fields)
    members.push_back(
        make_member(field, field.nested ? &compile(*field.nested, compiled) : nullptr));
  const std::size_t width = common_width(members);
  records_.push_back({&type, std::move(members), records_.size(), width});
  known = &records_.back();
  return *known;
}

void Plan::throw_bad_size(std::size_t size) const {
  if (size > limits_.message_bytes) throw_message_too_large(limits_);
  fail(ErrorCode::BadPayload, "the payload has {} bytes, but a {} takes at least {}", size,
       type_->name, header_size + type_->min_size);
}

void throw_message_too_large(const Limits& limits) {
  fail(ErrorCode::LimitExceeded, "the message is larger than {} bytes, the limit `message_bytes`",
       limits.message_bytes);
}

}  // namespace rozen::cdr
