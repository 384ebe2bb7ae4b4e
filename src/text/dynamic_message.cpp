#include "rozen/dynamic_message.hpp"

#include <utility>

#include "support/report.hpp"
#include "text/compiled.hpp"
#include "text/encoder.hpp"
#include "text/part.hpp"

namespace rozen {
namespace {

using text::Part;
using text::Value;

Value value_of(const cdr::Member& member, const std::vector<std::uint8_t>& bytes) {
  const Payload payload(bytes);
  cdr::Reader reader(payload);
  return text::read_value(member, reader);
}

/// An element of `member` that nobody has set.
Value blank_element(const cdr::Member& member, const Limits& limits) {
  cdr::Builder out(limits);
  out.blank_elements(member, 1);
  return value_of(member.one_element(), std::move(out).finish());
}

void visit_part(const Part& part, std::string& path, const DynamicMessage::Visitor& visit) {
  const cdr::Member& member = part.member;
  const std::size_t size = path.size();
  if (member.arity != Arity::Single) {
    for (std::size_t i = 0; i < part.value->size(member); ++i) {
      visit_part(part.element(i), path.append("[").append(std::to_string(i)).append("]"), visit);
      path.resize(size);
    }
  } else if (member.nested != nullptr) {
    for (const cdr::Member& each : member.nested->members) {
      visit_part(part.field(each), path.append(size == 0 ? "" : ".").append(each.field->name),
                 visit);
      path.resize(size);
    }
  } else {
    visit(path, *member.field, part.literal());
  }
}

}  // namespace

DynamicMessage::DynamicMessage(TypePtr type, const Limits& limits)
    : codec_(std::move(type), limits),
      root_(std::make_unique<Value>(blank_element(text::as_member(plan().root()), limits))) {}

DynamicMessage::DynamicMessage(TypePtr type, const Payload& payload, const Limits& limits)
    : codec_(std::move(type), limits), root_(std::make_unique<Value>()) {
  decode(payload);
}

DynamicMessage DynamicMessage::from_text(TypePtr type, std::string_view text,
                                         const Limits& limits) {
  DynamicMessage message(std::move(type), limits);
  message.set_text("", text);
  return message;
}

DynamicMessage::DynamicMessage(const DynamicMessage& other)
    : codec_(other.codec_), root_(std::make_unique<Value>(*other.root_)) {}
DynamicMessage::DynamicMessage(DynamicMessage&& other) noexcept = default;
DynamicMessage::~DynamicMessage() = default;

DynamicMessage& DynamicMessage::operator=(DynamicMessage other) noexcept {
  codec_ = std::move(other.codec_);
  root_ = std::move(other.root_);
  return *this;
}

const cdr::Plan& DynamicMessage::plan() const { return codec_.compiled_->plan; }

Part DynamicMessage::find(std::string_view path) const {
  return text::find_part(plan().root(), *root_, path);
}

void DynamicMessage::decode(const Payload& payload) {
  cdr::Reader reader = plan().open(payload);
  *root_ = text::read_value(text::as_member(plan().root()), reader);
}

std::vector<std::uint8_t> DynamicMessage::encode() const {
  cdr::Builder out(plan().limits());
  text::write_value(text::as_member(plan().root()), *root_, out);
  return std::move(out).finish();
}

std::string DynamicMessage::to_json() const { return codec_.to_json(encode()); }

std::string DynamicMessage::to_yaml(const YamlOptions& options) const {
  return codec_.to_yaml(encode(), options);
}

const Field& DynamicMessage::field(std::string_view path) const {
  if (path.empty()) fail(ErrorCode::BadValue, "the empty path names the message, not a field");
  return *find(path).member.field;
}

Literal DynamicMessage::get(std::string_view path) const {
  return find(path).expect_literal().literal();
}

Literal DynamicMessage::get_as(std::string_view path, Kind kind) const {
  return cdr::fitted(Field{.kind = kind}, get(path), cdr::Place{.name = path});
}

void DynamicMessage::set(std::string_view path, Literal value) {
  const Part part = find(path).expect_literal();
  part.assign({cdr::fitted(*part.member.field, std::move(value), part.place)});
}

void DynamicMessage::set_text(std::string_view path, std::string_view text) {
  const Part part = find(path);
  part.assign(
      value_of(part.member, text::encode_member(part.member, text, part.place, plan().limits())));
}

std::size_t DynamicMessage::size(std::string_view path) const {
  const Part part = find(path).expect_list();
  return part.value->size(part.member);
}

void DynamicMessage::resize(std::string_view path, std::size_t size) {
  const Part part = find(path).expect_list();
  const cdr::Member& member = part.member;
  cdr::check_count(member, size, part.place);
  if (cdr::total_size(size, member.min_size) > plan().limits().message_bytes)
    cdr::throw_message_too_large(plan().limits());
  if (member.is_number()) return part.value->packed().resize(size * member.width);
  part.value->children().resize(size, blank_element(member, plan().limits()));
}

Bytes DynamicMessage::packed(std::string_view path, Kind kind) const {
  const Part part = find(path).expect_list();
  const auto stored_as = []<class T>(T) { return kind_of<T>; };
  if (!part.member.is_number() || cdr::with_number_type(part.member.kind, stored_as) != kind) {
    part.place.refuse(formatted("it is {}, not a list of {}", type_text(*part.member.field),
                                type_text(Field{.kind = kind})));
  }
  return part.value->packed();
}

void DynamicMessage::for_each(const Visitor& visit, std::string_view path) const {
  std::string current(path);
  visit_part(find(path), current, visit);
}

bool DynamicMessage::operator==(const DynamicMessage& other) const {
  return type()->hash == other.type()->hash && encode() == other.encode();
}

}  // namespace rozen
