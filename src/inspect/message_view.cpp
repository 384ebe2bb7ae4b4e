#include "inspect/message_view.hpp"

#include <map>

#include "inspect/cell.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"
#include "text/part.hpp"
#include "types/kinds.hpp"

// A part is re-encoded as a message of a type made for it, so that `TextCodec` writes it.

namespace rozen::inspect {
namespace {

using text::Part;

/// What `ros2` prints for a list or string that is left out.
std::string description_of(const Part& part) {
  const cdr::Member& member = part.member;
  if (member.arity == Arity::Single)
    return formatted("<string length: <{}>>",
                     code_points_of(std::get<std::string>(part.literal())).size());
  const std::string_view element =
      member.nested != nullptr ? member.nested->type->name : facts_of(member.kind).idl_name;
  if (member.arity == Arity::Array)
    return formatted("<array type: {}[{}]>", element, member.capacity);
  return formatted("<sequence type: {}{}, length: {}>", element,
                   member.capacity != 0 ? formatted("[{}]", member.capacity) : "",
                   part.value->size(member));
}

bool is_message(const Part& part) {
  return part.member.arity == Arity::Single && part.member.nested != nullptr;
}

}  // namespace

class MessageView::Parts {
 public:
  Parts(const TypePtr& type, const ViewOptions& options, const Limits& limits)
      : plan_(type, limits), options_(options), paths_(options.fields) {
    if (paths_.empty()) paths_.emplace_back();
  }

  /// Calls `visit(path, part)` for each.
  template <class Visit>
  void for_each(const Payload& payload, Visit visit) {
    cdr::Reader reader = plan_.open(payload);
    text::Value root = text::read_value(text::as_member(plan_.root()), reader);
    for (const std::string& path : paths_) visit(path, text::find_part(plan_.root(), root, path));
  }

  std::string to_yaml(const std::string& path, const Part& part) {
    if (is_message(part))
      return codec_for(path, part).to_yaml(encoded(part), {options_.truncate_length});
    if (is_left_out(part.member)) return printable(description_of(part)) + "\n";
    return (part.member.arity == Arity::Single ? bare_text(part.literal()) : to_json(path, part)) +
           "\n";
  }

  std::string to_json(const std::string& path, const Part& part) {
    std::string json = codec_for(path, part).to_json(encoded(part));
    if (is_message(part)) return json;
    const std::size_t start = json.find(':') + 1;
    return json.substr(start, json.size() - start - 1);
  }

  void add_cells(const Part& part, std::vector<std::string>& cells) const {
    const std::size_t longest = options_.truncate_length;
    if (is_left_out(part.member)) {
      cells.push_back(csv_cell(description_of(part), 0));
    } else if (part.member.arity != Arity::Single) {
      const std::size_t size = part.value->size(part.member);
      const std::size_t shown = longest == 0 ? size : std::min(size, longest);
      for (std::size_t i = 0; i < shown; ++i) add_cells(part.element(i), cells);
      if (shown != size) cells.emplace_back("...");
    } else if (is_message(part)) {
      for (const cdr::Member& member : part.member.nested->members)
        add_cells(part.field(member), cells);
    } else {
      cells.push_back(csv_cell(part.literal(), longest));
    }
  }

 private:
  bool is_left_out(const cdr::Member& member) const {
    return member.arity != Arity::Single ? !options_.arrays
                                         : member.is_string() && !options_.strings;
  }

  Field field_for(std::string name, const cdr::Member& member) {
    if (is_left_out(member)) return {std::move(name), Kind::String};
    return {std::move(name),
            member.is_string() && !options_.strings ? Kind::String : member.kind,
            member.arity,
            member.arity == Arity::Single ? 0 : member.capacity,
            0,
            member.nested != nullptr ? type_for(*member.nested) : nullptr};
  }

  TypePtr type_for(const cdr::Record& record) {
    if (const auto found = types_.find(&record); found != types_.end()) return found->second;
    Type type{.name = record.type->name};
    for (const cdr::Member& member : record.members)
      type.fields.push_back(field_for(member.field->name, member));
    return types_[&record] = make_type(std::move(type), plan_.limits());
  }

  const TextCodec& codec_for(const std::string& path, const Part& part) {
    if (const auto found = codecs_.find(path); found != codecs_.end()) return found->second;
    const TypePtr type =
        is_message(part)
            ? type_for(*part.member.nested)
            : make_type({"rozen/msg/Part", {field_for("value", part.member)}}, plan_.limits());
    return codecs_.try_emplace(path, type, plan_.limits()).first->second;
  }

  Payload encoded(const Part& part) const {
    cdr::Builder out(plan_.limits());
    write(part, out);
    return std::move(out).finish();
  }

  void write(const Part& part, cdr::Builder& out) const {
    const cdr::Member& member = part.member;
    if (is_left_out(member)) return out.string(description_of(part));
    if (part.packed_index) return out.literal(member, part.literal());
    if (member.is_number() || (options_.arrays && options_.strings))
      return text::write_value(member, *part.value, out);
    if (member.arity != Arity::Single) {
      const std::size_t size = part.value->size(member);
      out.count(member, size);
      for (std::size_t i = 0; i < size; ++i) write(part.element(i), out);
    } else if (member.nested == nullptr) {
      out.literal(member, part.literal());
    } else {
      if (member.nested->members.empty()) out.no_fields();
      for (const cdr::Member& inner : member.nested->members) write(part.field(inner), out);
    }
  }

  const cdr::Plan plan_;
  const ViewOptions& options_;
  std::vector<std::string> paths_;
  std::map<const cdr::Record*, TypePtr> types_;
  std::map<std::string, TextCodec> codecs_;  // By path.
};

MessageView::MessageView(TextCodec codec, ViewOptions options, const Limits& limits)
    : codec_(std::move(codec)),
      options_(std::move(options)),
      is_whole_(options_.fields.empty() && options_.arrays && options_.strings),
      parts_(std::make_unique<Parts>(codec_.type(), options_, limits)) {}

MessageView::~MessageView() = default;

std::string MessageView::to_yaml(const Payload& payload) {
  if (is_whole_) return codec_.to_yaml(payload, {options_.truncate_length}) + "---\n";
  std::string yaml;
  parts_->for_each(payload, [&](const std::string& path, const Part& part) {
    yaml += parts_->to_yaml(path, part) + "---\n";
  });
  return yaml;
}

std::string MessageView::to_json(const Payload& payload) {
  if (is_whole_) return codec_.to_json(payload);
  const bool has_keys = options_.fields.size() > 1;
  std::vector<std::string> values;
  parts_->for_each(payload, [&](const std::string& path, const Part& part) {
    // A path that leads somewhere needs no escapes.
    values.push_back((has_keys ? '"' + path + "\":" : "") + parts_->to_json(path, part));
  });
  return has_keys ? '{' + join(values, ",") + '}' : values.front();
}

std::string MessageView::to_csv(const Payload& payload) {
  std::vector<std::string> cells;
  parts_->for_each(payload,
                   [&](const std::string&, const Part& part) { parts_->add_cells(part, cells); });
  return join(cells, ",");
}

}  // namespace rozen::inspect
