#include "types/idl_parser.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"
#include "types/idl_lexer.hpp"
#include "types/kinds.hpp"
#include "types/literal.hpp"
#include "types/names.hpp"
#include "types/place.hpp"
#include "types/rules.hpp"

namespace rozen {
namespace {

using Sort = IdlToken::Sort;

/// What `@verbatim` and `@default` say. Other annotations change nothing on the wire.
struct Annotations {
  std::string comment;
  std::optional<IdlToken> default_value;
};

Literal literal_of(Kind kind, const IdlToken& token) {
  const Holds holds = facts_of(kind).holds;
  if (holds == Holds::Text) {
    if (token.sort == Sort::String) return token.text;
    fail(ErrorCode::BadDefinition, "{} needs double quotes", printable(token.text));
  }
  std::string number = token.text;
  if (const auto characters = code_points_of(number);
      token.sort == Sort::Character && characters.size() == 1) {
    return parse_literal(kind, std::to_string(std::uint32_t{characters[0]}));
  }
  const std::size_t start = number.starts_with('-') ? 1 : 0;
  const bool all_digits = number.find_first_not_of("0123456789", start) == std::string::npos;
  if (holds == Holds::Float) {
    if (number.ends_with('d') || number.ends_with('D')) number.pop_back();
  } else if (number.ends_with(".0")) {
    number.resize(number.size() - 2);
  } else if (all_digits && number.size() > start + 1 && number[start] == '0') {
    if (holds != Holds::Bool) number.insert(start + 1, "o");
  }
  return parse_literal(kind, number);
}

std::vector<Literal> default_of(const Field& field, const IdlToken& token) {
  if (field.arity != Arity::Single) return parse_default(field, token.text);
  return {literal_of(field.kind, token)};
}

class IdlParser {
 public:
  explicit IdlParser(const SourceText& source) : lexer_(source) {}

  /// Every struct, by its full name.
  std::map<std::string, Declaration> parse() {
    while (lexer_.peek().sort != Sort::End || !modules_.empty()) definition();
    for (auto& [name, declaration] : structs_) {
      MemberRules rules;
      for (const DeclaredField& declared : declaration.fields) {
        at_place(declared.place, [&] { rules.check(declared.field); });
      }
      for (const PlacedConstant& placed : constants_[name + "_Constants"]) {
        at_place(placed.place, [&] { rules.check(placed.constant); });
        declaration.constants.push_back(placed.constant);
      }
    }
    return std::move(structs_);
  }

 private:
  struct PlacedConstant {
    Constant constant;
    std::string place;
  };

  void definition() {
    const Annotations annotations = read_annotations();
    if (lexer_.accept("module")) return open_module();
    if (!modules_.empty() && lexer_.accept("}")) {
      modules_.pop_back();
    } else if (lexer_.accept("struct")) {
      read_struct(annotations);
    } else if (lexer_.accept("const")) {
      read_constant(annotations);
    } else if (lexer_.accept("typedef")) {
      read_typedef();
    } else if (lexer_.accept("enum")) {
      enums_.insert(lexer_.expect_word("the enum's name"));
      skip_past("}");
    } else {
      lexer_.expected("a module, struct, const or typedef");
    }
    lexer_.expect(";");
  }

  void open_module() {
    if (modules_.size() == 3) lexer_.expected("no module within package::msg::Type_Constants");
    modules_.push_back(lexer_.expect_word("the module's name"));
    lexer_.expect("{");
  }

  void skip_past(std::string_view symbol) {
    while (!lexer_.accept(symbol)) {
      if (lexer_.peek().sort == Sort::End) lexer_.expect(symbol);
      lexer_.take();
    }
  }

  Annotations read_annotations() {
    Annotations annotations;
    while (lexer_.accept("@")) {
      const std::string name = lexer_.expect_word("an annotation");
      if (!lexer_.accept("(")) continue;
      if (name == "default") {
        if (lexer_.accept("value")) lexer_.expect("=");
        annotations.default_value = read_value();
        lexer_.expect(")");
      } else if (name == "verbatim") {
        read_verbatim(annotations.comment);
      } else {
        skip_past(")");
      }
    }
    return annotations;
  }

  void read_verbatim(std::string& comment) {
    std::map<std::string, std::string> arguments;
    do {
      const std::string key = lexer_.expect_word("language or text");
      lexer_.expect("=");
      arguments[key] = read_value().text;
    } while (lexer_.accept(","));
    lexer_.expect(")");
    if (arguments["language"] != "comment") return;
    for (const std::string_view line : split(arguments["text"], '\n')) {
      comment += (comment.empty() ? "" : "\n") + valid_utf8(trim(line));
    }
  }

  /// One literal: ROS works out no expressions.
  IdlToken read_value() {
    const bool bracketed = lexer_.accept("(");
    const bool negative = lexer_.accept("-");
    if (!negative) lexer_.accept("+");
    if (lexer_.peek().sort == Sort::Symbol || lexer_.peek().sort == Sort::End) {
      lexer_.expected("a value");
    }
    IdlToken value = lexer_.take();
    while (value.sort == Sort::String && lexer_.peek().sort == Sort::String) {
      value.text += lexer_.take().text;
    }
    if (negative) value.text.insert(0, "-");
    if (bracketed) lexer_.expect(")");
    return value;
  }

  std::uint64_t read_size(std::string_view closing) {
    const auto size = parse_integer<std::uint64_t>(lexer_.peek().text);
    if (lexer_.peek().sort != Sort::Number || !size || *size == 0) {
      lexer_.expected("a size, as a whole number above 0");
    }
    lexer_.take();
    lexer_.expect(closing);
    return *size;
  }

  std::optional<Kind> read_primitive() {
    const bool is_unsigned = lexer_.accept("unsigned");
    if (lexer_.accept("short")) return is_unsigned ? Kind::UInt16 : Kind::Int16;
    if (lexer_.accept("long")) {
      if (lexer_.peek().text == "double") lexer_.expected("no long double, which is not portable");
      if (lexer_.accept("long")) return is_unsigned ? Kind::UInt64 : Kind::Int64;
      return is_unsigned ? Kind::UInt32 : Kind::Int32;
    }
    if (is_unsigned) lexer_.expected("short or long");
    for (const KindFacts& facts : primitive_kinds()) {
      if (lexer_.accept(facts.idl_name)) return facts.kind;
    }
    return std::nullopt;
  }

  DeclaredField read_element_type() {
    DeclaredField type{.place = lexer_.place()};
    if (const auto kind = read_primitive()) {
      type.field.kind = *kind;
      if (facts_of(*kind).holds == Holds::Text && lexer_.accept("<")) {
        type.field.string_capacity = read_size(">");
      }
      return type;
    }
    std::string name = lexer_.peek().text;
    if (name.starts_with("::")) name.erase(0, 2);
    if (name == "sequence") refuse_two_dimensions();
    if (enums_.contains(name)) lexer_.expected("a type that is no enum, since ROS has none");
    const auto alias = typedefs_.find(name);
    const auto nested = try_canonical_type_name(name);
    if (lexer_.peek().sort != Sort::Word || (alias == typedefs_.end() && !nested)) {
      lexer_.expected("a primitive type, a typedef or package::msg::Type");
    }
    lexer_.take();
    if (alias != typedefs_.end())
      return {alias->second.field, alias->second.nested_name, type.place};
    return {{.kind = Kind::Nested}, *nested, type.place};
  }

  DeclaredField read_type() {
    if (!lexer_.accept("sequence")) return read_element_type();
    lexer_.expect("<");
    DeclaredField type = read_element_type();
    if (type.field.arity != Arity::Single) refuse_two_dimensions();
    const bool bounded = lexer_.accept(",");
    type.field.arity = bounded ? Arity::BoundedSequence : Arity::Sequence;
    if (bounded) {
      type.field.capacity = read_size(">");
    } else {
      lexer_.expect(">");
    }
    return type;
  }

  [[noreturn]] void refuse_two_dimensions() const {
    fail(ErrorCode::BadDefinition,
         "{}: ROS has no arrays of arrays: put the inner one in a message", lexer_.place());
  }

  /// A type and its names, such as `long a, b[3]`.
  std::vector<DeclaredField> read_declarators() {
    const DeclaredField type = read_type();
    std::vector<DeclaredField> declared;
    do {
      Field& field = declared.emplace_back(type).field;
      field.name = lexer_.expect_word("a name");
      while (lexer_.accept("[")) {
        if (field.arity != Arity::Single) refuse_two_dimensions();
        field.arity = Arity::Array;
        field.capacity = read_size("]");
      }
    } while (lexer_.accept(","));
    return declared;
  }

  void read_typedef() {
    for (const DeclaredField& alias : read_declarators()) typedefs_[alias.field.name] = alias;
  }

  void read_constant(const Annotations& annotations) {
    const DeclaredField type = read_element_type();
    const std::string name = lexer_.expect_word("the constant's name");
    lexer_.expect("=");
    const IdlToken token = read_value();
    Literal value = at_place(formatted("{}: the constant '{}'", type.place, name),
                             [&] { return literal_of(type.field.kind, token); });
    constants_[join(modules_, "/")].push_back(
        {{name, type.field.kind, std::move(value), annotations.comment}, type.place});
  }

  void read_members(Declaration& declaration) {
    const Annotations annotations = read_annotations();
    for (DeclaredField& declared : read_declarators()) {
      Field& field = declared.field;
      field.comment = annotations.comment;
      if (annotations.default_value) {
        field.default_value =
            at_place(formatted("{}: the default of '{}'", declared.place, field.name),
                     [&] { return default_of(field, *annotations.default_value); });
      }
      declaration.fields.push_back(std::move(declared));
    }
    lexer_.expect(";");
  }

  void read_struct(const Annotations& annotations) {
    const std::string place = lexer_.place();
    const std::string name = join(modules_, "/") + "/" + lexer_.expect_word("the struct's name");
    if (lexer_.peek().text == ";") return;  // Only declared ahead.
    lexer_.expect("{");
    Declaration declaration{.name = name, .comment = annotations.comment};
    while (!lexer_.accept("}")) read_members(declaration);
    if (!structs_.emplace(name, std::move(declaration)).second) {
      fail(ErrorCode::BadDefinition, "{}: {} is declared twice", place, name);
    }
  }

  IdlLexer lexer_;
  std::vector<std::string> modules_;
  std::map<std::string, DeclaredField> typedefs_;
  std::set<std::string> enums_;
  std::map<std::string, std::vector<PlacedConstant>> constants_;
  std::map<std::string, Declaration> structs_;
};

}  // namespace

Declarations parse_idl(std::string_view name, const SourceText& source) {
  auto structs = IdlParser(source).parse();
  // A message, or one type of a service that a concatenated definition spells out.
  if (auto whole = structs.extract(std::string(name))) return {std::move(whole.mapped())};
  Declarations declarations;
  for (const std::string_view suffix : part_suffixes(parts_of(name).category)) {
    auto part = structs.extract(formatted("{}{}", name, suffix));
    if (!part) {
      fail(ErrorCode::BadDefinition, "{}:{}: expected a struct {}{}, and found {}", source.origin,
           source.first_line, name, suffix, structs.empty() ? "none" : structs.begin()->first);
    }
    declarations.push_back(std::move(part.mapped()));
  }
  derive_types(name, source.origin, declarations);
  return declarations;
}

}  // namespace rozen
