#include "text/encoder.hpp"

#include <chrono>
#include <optional>
#include <utility>

#include "cdr/builder.hpp"
#include "support/base64.hpp"
#include "support/report.hpp"
#include "support/unicode.hpp"
#include "text/document.hpp"
#include "text/number_parse.hpp"
#include "text/yaml_scalar.hpp"

namespace rozen::text {
namespace {

using cdr::Member;
using cdr::Place;
using cdr::Record;
using Form = Document::Form;
using Node = Document::Node;

constexpr std::string_view time_type = "builtin_interfaces/msg/Time";
constexpr std::string_view header_type = "std_msgs/msg/Header";

std::string decode_base64(std::string_view text, const Place& place) {
  const auto bytes = from_base64(text);
  if (!bytes) place.refuse(cdr::excerpt(text) + " is not base64");
  return {bytes->begin(), bytes->end()};
}

/// Walks a type and a document together, and writes the payload.
class Encoder {
 public:
  Encoder(std::string_view text, const Limits& limits)
      : document_(parse_document(text, limits)), out_(limits) {}

  Node root() const { return document_.root(); }
  std::vector<std::uint8_t> finish() && { return std::move(out_).finish(); }

  void message(const Record& record, const Node& node, const Place& place) {
    if (node.form != Form::Map) return message_from_word(record, node, place);
    // The slots of all open messages share one vector, which spares an allocation for each.
    const std::size_t first = slots_.size();
    slots_.resize(first + record.members.size());
    fill_slots(record, node, first, place);
    if (record.members.empty()) out_.no_fields();
    for (const Member& member : record.members) {
      if (const Node* given = slots_[first + record.index_of(member)].value) {
        value(member, *given, place.field(member.field->name));
      } else {
        out_.default_of(member);
      }
    }
    slots_.resize(first);
  }

  void value(const Member& member, const Node& node, const Place& place) {
    if (member.arity == Arity::Single) return element(member, node, place);
    if (node.form == Form::Base64 && holds_bytes(member)) {
      const std::string bytes = decode_base64(document_.text(node), place);
      start_list(member, bytes.size(), place);
      bytes.copy(reinterpret_cast<char*>(out_.extend(bytes.size(), 1)), bytes.size());
      return;
    }
    if (node.form != Form::List) {
      place.refuse(
          formatted("expected a list for {}, got {}", type_text(*member.field), shown(node)));
    }
    start_list(member, node.size, place);
    std::size_t index = 0;
    for (const Node& child : document_.children(node))
      element(member, child, place.element(index++));
  }

 private:
  /// What was given for a field, and by which map: the message's own, or one that it merges.
  struct Slot {
    const Node* value = nullptr;
    std::size_t map = 0;
  };

  static bool holds_bytes(const Member& member) {
    return member.kind == Kind::UInt8 || member.kind == Kind::Byte || member.kind == Kind::Char;
  }

  bool is_word(const Node& node, std::string_view word) const {
    return node.is_scalar() && document_.text(node) == word;
  }
  bool is_null(const Node& node) const {
    return node.form == Form::Bare && is_yaml_null(document_.text(node));
  }

  std::string shown(const Node& node) const {
    if (!node.is_scalar()) return node.form == Form::Map ? "a map" : "a list";
    if (is_null(node)) return node.size == 0 ? "nothing" : "null";
    if (is_word(node, "...")) return "'...', which marks where `topic echo` cut the message";
    return cdr::excerpt(document_.text(node));
  }

  void start_list(const Member& member, std::size_t count, const Place& place) {
    cdr::check_count(member, count, place);
    out_.count(member, count);
  }

  void fill_slots(const Record& record, const Node& map, std::size_t first, const Place& place) {
    if (map.form != Form::Map) place.refuse("`<<` merges maps, but got " + shown(map));
    const std::size_t this_map = ++maps_;
    const auto entries = document_.children(map);
    const Node* merged = nullptr;
    for (std::size_t i = 0; i < entries.size(); i += 2) {
      const Node& key = entries[i];
      if (!key.is_scalar()) place.refuse("expected a field's name, got " + shown(key));
      if (key.form == Form::Bare && is_word(key, "<<")) {
        if (std::exchange(merged, &entries[i + 1]) != nullptr) place.refuse("`<<` is given twice");
        continue;
      }
      const std::string_view name = document_.text(key);
      // Fields mostly come in order, which spares the search.
      const bool in_order =
          i / 2 < record.members.size() && record.type->fields[i / 2].name == name;
      Slot& slot =
          slots_[first + (in_order ? i / 2 : record.index_of(member_named(record, name, place)))];
      if (std::exchange(slot.map, this_map) == this_map)
        place.field(name).refuse("it is given twice");
      if (slot.value == nullptr) slot.value = &entries[i + 1];
    }
    if (merged == nullptr) return;
    if (merged->form != Form::List) return fill_slots(record, *merged, first, place);
    for (const Node& each : document_.children(*merged)) fill_slots(record, each, first, place);
  }

  void message_from_word(const Record& record, const Node& node, const Place& place) {
    const std::string& type = record.type->name;
    if (is_null(node)) return out_.default_of(record);
    if ((type == time_type && is_word(node, "now")) ||
        (type == header_type && is_word(node, "auto")))
      return stamped_now(record, place);
    const std::string example =
        record.members.empty() ? "{}" : formatted("{{{}: ...}}", record.type->fields.front().name);
    place.refuse(
        formatted("expected the fields of {}, as in {}, got {}", type, example, shown(node)));
  }

  /// A time or a header, with every stamp in one message the same.
  void stamped_now(const Record& record, const Place& place) {
    if (!now_) now_ = std::chrono::system_clock::now().time_since_epoch();
    const std::int64_t seconds = *now_ / std::chrono::seconds(1);
    const std::int64_t nanoseconds = (*now_ % std::chrono::seconds(1)).count();
    if (record.members.empty()) out_.no_fields();
    for (const Member& member : record.members) {
      const std::string& name = member.field->name;
      const bool single = member.arity == Arity::Single;
      if (single && member.nested != nullptr && member.nested->type->name == time_type) {
        stamped_now(*member.nested, place.field(name));
      } else if (single && member.is_number() && (name == "sec" || name == "nanosec")) {
        literal(member, name == "sec" ? seconds : nanoseconds, place.field(name));
      } else {
        out_.default_of(member);
      }
    }
  }

  void element(const Member& member, const Node& node, const Place& place) {
    if (member.nested != nullptr) return message(*member.nested, node, place);
    std::optional<Literal> parsed = node.is_scalar() ? scalar(member, node, place) : std::nullopt;
    if (!parsed) cdr::refuse_sort(member.kind, shown(node), place);
    literal(member, std::move(*parsed), place);
  }

  void literal(const Member& member, Literal given, const Place& place) {
    out_.literal(member, cdr::fitted(*member.field, std::move(given), place));
  }

  std::optional<Literal> scalar(const Member& member, const Node& node, const Place& place) const {
    const std::string_view text = document_.text(node);
    if (node.form == Form::Base64) {
      std::string bytes = decode_base64(text, place);
      if (member.kind == Kind::String) return bytes;
      if (!holds_bytes(member) || bytes.size() != 1) return std::nullopt;
      return std::uint64_t{static_cast<std::uint8_t>(bytes.front())};
    }
    if (member.is_string()) {
      if (!text.empty() && is_null(node)) return std::nullopt;
      return std::string(text);
    }
    if (member.kind == Kind::Bool) {
      if (const auto truth = parse_yaml_bool(text)) return *truth;
    }
    if (const auto code = character(member, node)) return std::uint64_t{*code};
    return parse_number(text, node.form == Form::Quoted, member.kind, place);
  }

  /// `ros2 topic echo` prints these kinds as strings of one character, and quotes a digit.
  std::optional<char32_t> character(const Member& member, const Node& node) const {
    if (member.kind != Kind::Byte && member.kind != Kind::Char && member.kind != Kind::WChar)
      return std::nullopt;
    std::string_view text = document_.text(node);
    if (text.empty() || (node.form == Form::Bare && has_yaml_meaning(text))) return std::nullopt;
    const char32_t code = take_code_point(text);
    return text.empty() ? std::optional(code) : std::nullopt;
  }

  Document document_;
  cdr::Builder out_;
  std::vector<Slot> slots_;
  std::size_t maps_ = 0;
  std::optional<std::chrono::nanoseconds> now_;
};

}  // namespace

std::vector<std::uint8_t> encode_message(const cdr::Plan& plan, std::string_view text) {
  Encoder encoder(text, plan.limits());
  encoder.message(plan.root(), encoder.root(), Place{});
  return std::move(encoder).finish();
}

std::vector<std::uint8_t> encode_member(const Member& member, std::string_view text,
                                        const Place& place, const Limits& limits) {
  Encoder encoder(text, limits);
  encoder.value(member, encoder.root(), place);
  return std::move(encoder).finish();
}

}  // namespace rozen::text
