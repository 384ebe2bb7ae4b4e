#include "codegen/cpp_syntax.hpp"

#include <cmath>
#include <limits>

#include "codegen/structs.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"
#include "types/literal.hpp"

namespace rozen::codegen::cpp {
namespace {

constexpr std::string_view reserved_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue contract_assert decltype default delete do double dynamic_cast else enum"
    " explicit export extern false float for friend goto if inline int long mutable namespace new"
    " noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename typeof union"
    " unsigned using virtual void volatile wchar_t while xor xor_eq"
    " errno linux unix i386 stdin stdout stderr math_errhandling h_addr h_errno s6_addr sa_handler"
    " sa_sigaction si_addr si_pid si_status si_uid si_value st_atime st_ctime st_mtime ";

constexpr std::string_view common_macros =
    " NULL EOF WEOF NAN INFINITY BUFSIZ DOMAIN OVERFLOW UNDERFLOW HUGE EXIT_SUCCESS EXIT_FAILURE"
    " SEEK_SET SEEK_CUR SEEK_END PATH_MAX NAME_MAX PAGE_SIZE LITTLE_ENDIAN BIG_ENDIAN BYTE_ORDER"
    " CHAR_MIN CHAR_MAX INT_MIN INT_MAX UINT_MAX INT8_MIN INT8_MAX UINT8_MAX INT16_MIN INT16_MAX"
    " UINT16_MAX INT32_MIN INT32_MAX UINT32_MAX INT64_MIN INT64_MAX UINT64_MAX SIZE_MAX FLT_MAX"
    " DBL_MAX M_PI EINVAL EBUSY EIO ETIMEDOUT SIGINT SIGKILL SIGTERM ECHO LOG_DEBUG LOG_INFO"
    " LOG_WARNING DEBUG NDEBUG ERROR NO_ERROR DELETE IGNORE STRICT TRUE FALSE IN OUT OPTIONAL ";

/// `character` inside a string literal. Octal escapes end by themselves, as hex ones do not.
std::string escaped_character(char32_t character, char32_t previous) {
  const auto code = static_cast<std::uint32_t>(character);
  if (character == '\n') return "\\n";
  const bool trigraph = character == '?' && previous == '?';
  if (character == '"' || character == '\\' || trigraph) return {'\\', static_cast<char>(code)};
  if (code >= ' ' && code <= '~') return {static_cast<char>(code)};
  return code <= 0xFF ? formatted("\\{:03o}", code) : formatted("\\U{:08X}", code);
}

template <class Unsigned, class Text>
std::string quoted_characters(const Text& text) {
  std::string out = "\"";
  char32_t previous = 0;
  for (const auto character : text) {
    out += escaped_character(static_cast<Unsigned>(character), previous);
    previous = static_cast<Unsigned>(character);
  }
  return out + '"';
}

std::string float_literal(Kind kind, double value) {
  if (!std::isfinite(value)) {
    return formatted("{}::std::numeric_limits<{}>::{}()", value < 0 ? "-" : "",
                     primitive_type(kind), std::isnan(value) ? "quiet_NaN" : "infinity");
  }
  if (kind == Kind::Float64) return literal_text(value);
  // The shortest digits of the float itself, which cannot underflow as the double's might.
  return literal_text(parse_literal(kind, formatted("{}", static_cast<float>(value)))) + "F";
}

}  // namespace

bool is_reserved(std::string_view name) { return is_among(reserved_words, name); }

bool is_common_macro(std::string_view name) { return is_among(common_macros, name); }

std::string escaped(std::string_view name) {
  return std::string(name) + (is_reserved(name) || is_common_macro(name) ? "_" : "");
}

Scope::Scope(const Type& type, std::set<std::string> taken) : taken_(std::move(taken)) {
  for (const Field& field : type.fields) declared_.insert(field.name);
  for (const Constant& constant : type.constants) declared_.insert(constant.name);
}

std::string Scope::name_for(const std::string& name) {
  return !is_reserved(name) && taken_.insert(name).second ? name : renamed(name);
}

std::string Scope::renamed(const std::string& name) {
  // Two underscores in a row are reserved.
  std::string unique = name + '_';
  for (int number = 2; declared_.contains(unique) || !taken_.insert(unique).second; ++number) {
    unique = formatted("{}_{}", name, number);
  }
  return unique;
}

std::string_view primitive_type(Kind kind) {
  switch (kind) {
    case Kind::Bool: return "bool";
    case Kind::Int8: return "::std::int8_t";
    case Kind::Byte:
    case Kind::Char:
    case Kind::UInt8: return "::std::uint8_t";
    case Kind::Int16: return "::std::int16_t";
    case Kind::UInt16: return "::std::uint16_t";
    case Kind::Int32: return "::std::int32_t";
    case Kind::UInt32: return "::std::uint32_t";
    case Kind::Int64: return "::std::int64_t";
    case Kind::UInt64: return "::std::uint64_t";
    case Kind::Float32: return "float";
    case Kind::Float64: return "double";
    case Kind::WChar: return "char16_t";
    case Kind::String: return "::std::string";
    case Kind::WString: return "::std::u16string";
    case Kind::Nested: break;
  }
  return "";
}

std::string string_literal(std::string_view text) { return quoted_characters<unsigned char>(text); }

std::string literal(Kind kind, const Literal& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return kind == Kind::WString ? "u" + quoted_characters<char32_t>(code_points_of(*text))
                                 : string_literal(*text);
  }
  if (const auto* number = std::get_if<double>(&value)) return float_literal(kind, *number);
  // No literal has this value, since the minus sign is an operator.
  if (value == Literal(std::numeric_limits<std::int64_t>::min())) return "-9223372036854775807 - 1";
  return literal_text(value) + (kind == Kind::UInt64 ? "U" : "");
}

std::vector<std::string> comment_lines(std::string_view comment) {
  std::vector<std::string> lines = codegen::comment_lines(comment);
  for (std::string& line : lines) {
    line.insert(0, "///");
    // Either would pull the next line into the comment.
    if (line.ends_with('\\') || line.ends_with("?\?/")) line += " .";
  }
  return lines;
}

}  // namespace rozen::codegen::cpp
