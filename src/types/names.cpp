#include "types/names.hpp"

#include <algorithm>

#include "rozen/type.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen {
namespace {

constexpr std::size_t longest_name = 255;  // What a type description can carry.

bool is_letter(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

std::string unmangled(std::string_view name) {
  std::string text(name);
  constexpr std::string_view dds = "::dds_::";
  if (const auto at = text.find(dds); at != std::string::npos && text.ends_with('_')) {
    text.pop_back();
    text.replace(at, dds.size(), "::");
  }
  for (std::size_t at = 0; (at = text.find("::", at)) != std::string::npos;) {
    text.replace(at, 2, "/");
  }
  return text;
}

}  // namespace

NameParts parts_of(std::string_view name) {
  const std::size_t first = name.find('/');
  const std::size_t last = name.rfind('/');
  return {name.substr(0, first), name.substr(first + 1, last - first - 1), name.substr(last + 1)};
}

bool is_identifier_character(char character) {
  return is_letter(character) || (character >= '0' && character <= '9') || character == '_';
}

bool is_identifier(std::string_view text) {
  return !text.empty() && is_letter(text[0]) && std::ranges::all_of(text, is_identifier_character);
}

std::optional<std::string> try_canonical_type_name(std::string_view name) {
  if (name.size() > 2 * longest_name) return std::nullopt;
  std::string text = unmangled(name);
  if (std::ranges::count(text, '/') == 1) text.insert(text.find('/'), "/msg");
  const auto parts = split(text, '/');
  if (parts.size() != 3 || text.size() > longest_name) return std::nullopt;
  if (!std::ranges::all_of(parts, is_identifier)) return std::nullopt;
  return text;
}

std::string canonical_type_name(std::string_view name) {
  if (auto canonical = try_canonical_type_name(name)) return std::move(*canonical);
  fail(ErrorCode::InvalidArgument,
       "'{}' is not a type name: write it as package/msg/Type, such as std_msgs/msg/String",
       printable(name.substr(0, longest_name)));
}

std::string_view interface_of(std::string_view name) {
  const NameParts parts = parts_of(name);
  if (parts.category != "srv" && parts.category != "action") return name;
  return name.substr(0, name.find('_', name.size() - parts.type.size()));
}

}  // namespace rozen
