#include "types/msg_parser.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"
#include "types/kinds.hpp"
#include "types/literal.hpp"
#include "types/names.hpp"
#include "types/place.hpp"
#include "types/rules.hpp"

namespace rozen {
namespace {

constexpr auto npos = std::string_view::npos;
using Lines = std::span<const std::string_view>;

void append_comment(std::string& comment, std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of('#'), line.size()));
  if (line.starts_with(' ')) line.remove_prefix(1);
  if (!comment.empty()) comment += '\n';
  comment += valid_utf8(line);
}

std::uint64_t parse_size(std::string_view digits, std::string_view type) {
  const auto size = parse_integer<std::uint64_t>(digits);
  if (!size || *size == 0) {
    fail(ErrorCode::BadDefinition, "the size in '{}' must be a whole number above 0",
         printable(type));
  }
  return *size;
}

std::optional<Kind> primitive_named(std::string_view name) {
  if (name == "char") return Kind::UInt8;
  for (const KindFacts& facts : primitive_kinds()) {
    if (facts.msg_name == name && facts.kind != Kind::WChar) return facts.kind;
  }
  return std::nullopt;
}

std::string nested_name_of(std::string_view written, std::string_view package) {
  if (written == "time" || written == "duration") {
    fail(ErrorCode::BadDefinition, "'{}' is ROS 1's: write builtin_interfaces/{}", written,
         written == "time" ? "Time" : "Duration");
  }
  const bool qualified = written.find('/') != npos;
  const auto name =
      try_canonical_type_name(qualified ? written : formatted("{}/{}", package, written));
  if (name && (qualified || written[0] <= 'Z')) return *name;
  std::vector<std::string> primitives;
  for (const KindFacts& facts : primitive_kinds()) {
    if (primitive_named(facts.msg_name)) primitives.emplace_back(facts.msg_name);
  }
  fail(ErrorCode::BadDefinition, "'{}' is neither a primitive type, such as {}, nor a message",
       printable(written.substr(0, 80)), nearest(written, primitives));
}

DeclaredField parse_type(std::string_view text, std::string_view package) {
  DeclaredField declared;
  Field& field = declared.field;
  std::string_view element = text;
  if (const std::size_t bracket = text.rfind('['); bracket != npos && text.ends_with(']')) {
    element = text.substr(0, bracket);
    const std::string_view size = text.substr(bracket + 1, text.size() - bracket - 2);
    const bool bounded = size.starts_with("<=");
    field.arity = size.empty() ? Arity::Sequence : bounded ? Arity::BoundedSequence : Arity::Array;
    if (!size.empty()) field.capacity = parse_size(size.substr(bounded ? 2 : 0), text);
  }
  if (const std::size_t bound = element.find("<="); bound != npos) {
    field.string_capacity = parse_size(element.substr(bound + 2), text);
    element = element.substr(0, bound);
  }
  field.kind = primitive_named(element).value_or(Kind::Nested);
  if (field.kind == Kind::Nested) declared.nested_name = nested_name_of(element, package);
  return declared;
}

/// Splits off the text before the first of `ends`.
std::string_view take_word(std::string_view& text, std::string_view ends) {
  const std::string_view word = text.substr(0, text.find_first_of(ends));
  text = trim(text.substr(word.size()));
  return word;
}

class MessageParser {
 public:
  explicit MessageParser(std::string name) { declaration_.name = std::move(name); }

  /// Comments go where ROS puts them: those that start the file to the type, indented ones to the
  /// member above, and all others to the next member.
  void read(std::string_view line, const std::string& place) {
    at_top_ = at_top_ && line.starts_with('#');
    const std::size_t hash = start_of_comment(line);
    const std::string_view code = trim(line.substr(0, hash));
    if (hash != npos) {
      const bool continues = code.empty() && hash != 0 && last_comment_ != nullptr;
      std::string& owner = continues ? *last_comment_ : at_top_ ? declaration_.comment : pending_;
      append_comment(owner, trim(line.substr(hash)));
    }
    if (!code.empty()) at_place(place, [&] { read_member(code, place); });
  }

  Declaration finish() { return std::move(declaration_); }

 private:
  void read_member(std::string_view code, const std::string& place) {
    std::string_view rest = code;
    const std::string_view type = take_word(rest, " \t");
    const std::string name(take_word(rest, " \t="));
    if (name.empty()) {
      fail(ErrorCode::BadDefinition, "expected a type and a name, and found '{}'",
           printable(code.substr(0, 80)));
    }
    DeclaredField declared = parse_type(type, parts_of(declaration_.name).package);
    declared.field.name = name;
    declared.field.comment = std::exchange(pending_, {});
    declared.place = place;
    if (rest.starts_with('=')) {
      add_constant(declared.field, trim(rest.substr(1)));
    } else {
      add_field(std::move(declared), rest);
    }
  }

  void add_constant(const Field& typed, std::string_view text) {
    if (typed.kind == Kind::Nested || typed.arity != Arity::Single) {
      fail(ErrorCode::BadDefinition, "the constant '{}' must be one primitive value",
           printable(typed.name));
    }
    Literal value = at_place(formatted("the constant '{}'", printable(typed.name)),
                             [&] { return parse_literal(typed.kind, text); });
    declaration_.constants.push_back({typed.name, typed.kind, std::move(value), typed.comment});
    rules_.check(declaration_.constants.back());
    last_comment_ = &declaration_.constants.back().comment;
  }

  void add_field(DeclaredField declared, std::string_view default_text) {
    Field& field = declared.field;
    if (!default_text.empty()) {
      field.default_value = at_place(formatted("the default of '{}'", printable(field.name)),
                                     [&] { return parse_default(field, default_text); });
    }
    rules_.check(field);
    last_comment_ = &declaration_.fields.emplace_back(std::move(declared)).field.comment;
  }

  Declaration declaration_;
  MemberRules rules_;
  std::string pending_;
  std::string* last_comment_ = nullptr;
  bool at_top_ = true;
};

Declaration parse_lines(std::string name, Lines lines, std::string_view origin,
                        std::size_t number) {
  MessageParser parser(std::move(name));
  for (const std::string_view line : lines) parser.read(line, formatted("{}:{}", origin, number++));
  return parser.finish();
}

}  // namespace

std::size_t start_of_comment(std::string_view line) {
  for (std::size_t i = 0; (i = line.find_first_of("#\"'", i)) != npos;) {
    if (line[i] == '#') return i;
    const bool opens = i > 0 && std::string_view(" \t=[,").find(line[i - 1]) != npos;
    const std::size_t length = opens ? end_of_quoted(line.substr(i)) : 1;
    if (length == npos) return line.find('#', i);
    i += length;
  }
  return npos;
}

bool is_separator(std::string_view line) { return trim(line.substr(0, line.find('#'))) == "---"; }

Declaration parse_message(std::string_view name, const SourceText& source) {
  return parse_lines(std::string(name), split(source.text, '\n'), source.origin, source.first_line);
}

Declarations parse_interface(std::string_view name, const SourceText& source) {
  const std::string_view category = parts_of(name).category;
  const auto suffixes = part_suffixes(category);
  const auto lines = split(source.text, '\n');
  const auto separators = static_cast<std::size_t>(std::ranges::count_if(lines, is_separator));
  if (suffixes.size() > 1 && separators != suffixes.size() - 1) {
    fail(ErrorCode::BadDefinition, "{}:{}: a .{} file has {} parts between '---' lines, not {}",
         source.origin, source.first_line, category, suffixes.size(), separators + 1);
  }
  Declarations declarations;
  auto begin = lines.begin();
  for (const std::string_view suffix : suffixes) {
    const bool last = suffix == suffixes.back();
    const auto end = last ? lines.end() : std::find_if(begin, lines.end(), is_separator);
    declarations.push_back(parse_lines(formatted("{}{}", name, suffix), {begin, end}, source.origin,
                                       source.first_line + (begin - lines.begin())));
    if (!last) begin = end + 1;
  }
  derive_types(name, source.origin, declarations);
  return declarations;
}

}  // namespace rozen
