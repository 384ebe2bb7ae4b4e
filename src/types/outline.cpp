#include "types/outline.hpp"

#include "support/strings.hpp"
#include "support/unicode.hpp"
#include "types/msg_parser.hpp"
#include "types/names.hpp"
#include "types/writers.hpp"

namespace rozen {
namespace {

std::string text_of(const Registry& registry, const TypePtr& type) {
  auto file = registry.definition(type->name);
  if (file && file->encoding != "idl") return std::move(file->text);
  std::vector<std::string> parts;
  for (const TypePtr& part : parts_in_file(type)) parts.push_back(msg_text(*part));
  return join(parts, "---\n");
}

/// A nested field has no default, so its line is two words.
bool declares(std::string_view code, const Field& field) {
  const std::size_t blank = code.find_first_of(" \t");
  return blank != std::string_view::npos && trim(code.substr(blank)) == field.name;
}

void append(std::string& out, const Registry& registry, const TypePtr& type, Comments comments,
            std::size_t depth) {
  const bool with_comments =
      comments == Comments::All || (comments == Comments::Outermost && depth == 0);
  const std::string text = valid_utf8(text_of(registry, type));
  const std::vector<TypePtr> parts = parts_in_file(type);
  std::size_t part = 0;
  auto lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (const std::string_view line : lines) {
    const std::string_view code = trim(line.substr(0, start_of_comment(line)));
    const std::string_view shown =
        with_comments ? line.substr(0, line.find_last_not_of(" \t") + 1) : code;
    if (!shown.empty()) out.append(depth, '\t').append(shown);
    if (!shown.empty() || with_comments) out += '\n';
    if (is_separator(line)) ++part;
    for (const Field& field : parts.at(part)->fields) {
      if (field.nested && declares(code, field))
        append(out, registry, field.nested, comments, depth + 1);
    }
  }
}

}  // namespace

std::vector<TypePtr> parts_in_file(const TypePtr& type) {
  const std::size_t count = part_suffixes(parts_of(type->name).category).size();
  if (count == 1 || interface_of(type->name) != type->name) return {type};
  std::vector<TypePtr> parts;
  for (const Field& field : type->fields) {
    if (parts.size() < count && field.nested) parts.push_back(field.nested);
  }
  return parts.size() == count ? parts : std::vector{type};
}

std::string outline(const Registry& registry, const TypePtr& type, Comments comments) {
  std::string out;
  append(out, registry, type, comments, 0);
  return out;
}

}  // namespace rozen
