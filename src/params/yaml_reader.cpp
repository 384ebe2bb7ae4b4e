#include "params/yaml_reader.hpp"

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <new>
#include <optional>

#include "cdr/value_rules.hpp"
#include "support/base64.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "text/yaml_scalar.hpp"

namespace rozen::params {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// What a function like `strtod` makes of the whole of `text`.
template <class Convert>
auto whole_number(const std::string& text, Convert convert) {
  char* end = nullptr;
  errno = 0;
  const auto number = convert(text.c_str(), &end);
  return errno == 0 && end == text.c_str() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<std::int64_t> parse_int(const std::string& text) {
  // Only some C libraries read `0b1` as a number, and not for rcl.
  if (text.find_first_of("bB") < text.find_first_of("xX")) return std::nullopt;
  return whole_number(text,
                      [](const char* from, char** end) { return std::strtoll(from, end, 0); });
}

std::optional<double> parse_double(std::string text) {
  // The program's locale may have a decimal comma.
  static const locale_t neutral = newlocale(LC_ALL_MASK, "C", nullptr);
  const bool is_word = text.find_first_of("0123456789") == std::string::npos;
  if (const std::size_t dot = text.find('.');
      is_word && dot != std::string::npos && text::has_yaml_meaning(text)) {
    text.erase(dot, 1);  // `.inf` and `.nan`
  }
  return whole_number(text,
                      [](const char* from, char** end) { return strtod_l(from, end, neutral); });
}

ParameterValue typed(std::string text) {
  if (text == "y" || text == "Y") return true;
  if (text == "n" || text == "N") return false;
  if (const auto truth = text::parse_yaml_bool(text)) return *truth;
  if (const auto integer = parse_int(text)) return *integer;
  if (const auto number = parse_double(text)) return *number;
  return text;
}

std::string_view view(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

}  // namespace

YamlReader::YamlReader(std::string_view text, std::string_view origin)
    : text_(text.empty() ? "" : text), origin_(origin) {
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text_.data()),
                               text_.size());
}

YamlReader::~YamlReader() {
  yaml_event_delete(&event_);
  yaml_parser_delete(&parser_);
}

yaml_event_type_t YamlReader::next() {
  do {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) refuse_syntax();
  } while (type() == YAML_STREAM_START_EVENT || type() == YAML_DOCUMENT_START_EVENT ||
           type() == YAML_DOCUMENT_END_EVENT);
  if (type() == YAML_ALIAS_EVENT) refuse("ROS takes no aliases: write the value out");
  return type();
}

std::string_view YamlReader::scalar() const {
  return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
}

bool YamlReader::is_blank() const {
  return type() == YAML_SCALAR_EVENT && scalar().empty() &&
         event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

ParameterValue YamlReader::typed_scalar() const {
  if (type() != YAML_SCALAR_EVENT) {
    refuse("a parameter holds a bool, number or string, or a flat list of them");
  }
  const std::string_view tag = view(event_.data.scalar.tag);
  if (tag == "tag:yaml.org,2002:binary") {
    if (auto bytes = from_base64(scalar())) return std::move(*bytes);
    refuse(cdr::excerpt(scalar()) + " is not base64");
  }
  const yaml_scalar_style_t style = event_.data.scalar.style;
  const bool quoted =
      style == YAML_SINGLE_QUOTED_SCALAR_STYLE || style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
  if (!quoted && scalar().empty()) refuse("a value is missing; an empty string is written ''");
  return quoted || tag == YAML_STR_TAG ? scalar() : typed(std::string(scalar()));
}

template <class Element>
auto YamlReader::list_of() {
  constexpr bool of_bytes = std::is_same_v<Element, Bytes>;
  std::conditional_t<of_bytes, Bytes, std::vector<Element>> elements;
  do {
    const ParameterValue value = typed_scalar();
    const auto* element = std::get_if<Element>(&value.variant());
    if (element == nullptr) {
      refuse(formatted("a list has one type, but {} is of type {} and the first element of type {}",
                       cdr::excerpt(scalar()), name_of(value.type()),
                       name_of(ParameterValue(Element{}).type())));
    }
    if constexpr (of_bytes) {
      // `ros2 param dump` writes each byte as an element.
      elements.insert(elements.end(), element->begin(), element->end());
    } else {
      elements.push_back(*element);
    }
  } while (next() != YAML_SEQUENCE_END_EVENT);
  return elements;
}

ParameterValue YamlReader::value() {
  if (type() != YAML_SEQUENCE_START_EVENT) return typed_scalar();
  if (next() == YAML_SEQUENCE_END_EVENT) return std::vector<std::string>{};
  switch (typed_scalar().type()) {
    case ParameterType::Bool: return list_of<bool>();
    case ParameterType::Integer: return list_of<std::int64_t>();
    case ParameterType::Double: return list_of<double>();
    case ParameterType::ByteArray: return list_of<Bytes>();
    default: return list_of<std::string>();
  }
}

std::string YamlReader::place(std::size_t line) const {
  return origin_.empty() ? "invalid value" : formatted("{}:{}", printable(origin_), line + 1);
}

std::size_t YamlReader::line_at(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::count(text_.substr(0, offset), '\n'));
}

std::string YamlReader::hint() const {
  const std::size_t at = text_.find(":\u00A0");
  if (at == std::string_view::npos) return "";
  return formatted(" (line {} has a no-break space after ':')", line_at(at) + 1);
}

void YamlReader::refuse(std::string_view reason, ErrorCode code) const {
  fail(code, "{}: {}{}", place(), reason, hint());
}

void YamlReader::refuse_syntax() const {
  if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  if (parser_.error == YAML_READER_ERROR) {
    fail(ErrorCode::BadValue, "{}: {}: save it as plain UTF-8",
         place(line_at(parser_.problem_offset)), parser_.problem);
  }
  const std::string context =
      parser_.context == nullptr
          ? ""
          : formatted(" {} from line {}", parser_.context, parser_.context_mark.line + 1);
  const bool at_tab = parser_.buffer.pointer != nullptr && *parser_.buffer.pointer == '\t';
  fail(ErrorCode::BadValue, "{}: not valid YAML: {}{}{}", place(parser_.problem_mark.line),
       parser_.problem, context, at_tab ? "; indent with spaces, not tabs" : hint());
}

}  // namespace rozen::params
