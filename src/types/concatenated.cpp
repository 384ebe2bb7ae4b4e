// The form in which a recording holds a type: its definition, and after a line of `=` and a heading
// such as `MSG: pkg/Type`, that of each dependency. In IDL the type itself has a heading too.

#include "types/concatenated.hpp"

#include <algorithm>

#include "rozen/type.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/idl_parser.hpp"
#include "types/linker.hpp"
#include "types/msg_parser.hpp"
#include "types/names.hpp"
#include "types/place.hpp"
#include "types/source_text.hpp"
#include "types/writers.hpp"

namespace rozen {
namespace {

struct Section {
  std::string name;
  bool is_idl = false;
  std::size_t first_line = 1;
  std::string text{};
};

bool is_rule(std::string_view line) {
  return line.starts_with("===") && trim(line).find_first_not_of('=') == std::string_view::npos;
}

Section section_headed(std::string_view heading) {
  const std::size_t colon = heading.find(':');
  const std::string_view tag = heading.substr(0, colon);
  std::string name(trim(heading.substr(colon + 1)));
  if (colon == std::string_view::npos ||
      (tag != "MSG" && tag != "IDL" && tag != "SRV" && tag != "ACTION")) {
    fail(ErrorCode::BadDefinition, "expected a heading such as 'MSG: pkg/Type', and found '{}'",
         printable(heading.substr(0, 80)));
  }
  if ((tag == "SRV" || tag == "ACTION") && std::ranges::count(name, '/') == 1) {
    name.insert(name.find('/'), tag == "SRV" ? "/srv" : "/action");
  }
  const auto canonical = try_canonical_type_name(name);
  if (!canonical) fail(ErrorCode::BadDefinition, "'{}' is no type", printable(name.substr(0, 80)));
  return {*canonical, tag == "IDL"};
}

std::vector<Section> sections_of(const std::string& root, std::string_view text,
                                 std::string_view origin) {
  std::vector<Section> sections{{root}};
  std::size_t number = 0;
  bool heading_follows = false;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (is_rule(line)) {
      heading_follows = true;
    } else if (!heading_follows) {
      sections.back().text.append(line).push_back('\n');
    } else if (!trim(line).empty()) {
      sections.push_back(
          at_place(formatted("{}:{}", origin, number), [&] { return section_headed(trim(line)); }));
      sections.back().first_line = number + 1;
      heading_follows = false;
    }
  }
  // A blank start is an empty message only if nothing follows it.
  if (sections.size() > 1 && trim(sections[0].text).empty()) sections.erase(sections.begin());
  return sections;
}

Declarations parse_section(const Section& section, std::string_view origin) {
  const SourceText source{section.text, origin, section.first_line};
  if (section.is_idl) return parse_idl(section.name, source);
  // The definition of a service's events is the service's whole file.
  if (std::ranges::any_of(split(section.text, '\n'), is_separator)) {
    return parse_interface(interface_of(section.name), source);
  }
  return {parse_message(section.name, source)};
}

bool needs_idl(const Type& type) {
  const auto only_in_idl = [](const auto& member) {
    return member.kind == Kind::Char || member.kind == Kind::WChar;
  };
  return std::ranges::any_of(type.fields, only_in_idl) ||
         std::ranges::any_of(type.constants, only_in_idl);
}

}  // namespace

TypePtr parse_concatenated(std::string_view name, std::string_view text, const Limits& limits) {
  const std::string root = canonical_type_name(name);
  const std::string origin = "definition of " + root;
  Linker linker(limits);
  for (const Section& section : sections_of(root, normalised_text(text, origin, limits), origin)) {
    linker.declare(parse_section(section, origin));
  }
  if (TypePtr type = linker.link(root)) return type;
  fail(ErrorCode::BadDefinition, "the {} declares only other types", origin);
}

std::string concatenated_idl(const Type& type) {
  const auto section = [](const Type& one) {
    return formatted("{:=<80}\nIDL: {}\n{}", "", one.name, idl_text(one));
  };
  std::string text = section(type);
  for (const TypePtr& nested : nested_types(type)) text += section(*nested);
  return text;
}

std::string concatenated_definition(const Type& type) {
  const std::vector<TypePtr> dependencies = nested_types(type);
  if (needs_idl(type) ||
      std::ranges::any_of(dependencies, [](const TypePtr& nested) { return needs_idl(*nested); })) {
    return concatenated_idl(type);
  }
  std::string text = msg_text(type);
  for (const TypePtr& nested : dependencies) {
    text += formatted("{:=<80}\nMSG: {}\n{}", "",
                      type_text({.kind = Kind::Nested, .nested = nested}), msg_text(*nested));
  }
  return text;
}

}  // namespace rozen
