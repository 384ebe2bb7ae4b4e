#include <nlohmann/json.hpp>

#include "text/number_format.hpp"
#include "text/parsers.hpp"

namespace rozen::text {
namespace {

using Form = Document::Form;

/// nlohmann's event interface.
struct Events {
  Document& document;

  bool null() { return scalar(Form::Bare, "null"); }
  bool boolean(bool value) { return number(value); }
  // Only a number with a minus sign comes here, and a float keeps that of zero.
  bool number_integer(std::int64_t value) {
    return value == 0 ? scalar(Form::Bare, "-0") : number(value);
  }
  bool number_unsigned(std::uint64_t value) { return number(value); }
  bool number_float(double /*value*/, std::string text) {
    // The lexer has put the locale's decimal point in place of JSON's.
    const std::size_t point = text.find_first_not_of("0123456789+-eE");
    if (point != std::string::npos) text[point] = '.';
    return scalar(Form::Bare, text);
  }
  bool string(const std::string& text) { return scalar(Form::Quoted, text); }
  bool key(const std::string& text) { return string(text); }
  bool start_object(std::size_t /*size*/) { return open(Form::Map); }
  bool start_array(std::size_t /*size*/) { return open(Form::List); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                          const std::exception& /*error*/) {
    return false;
  }

  template <class T>
  bool number(T value) {
    std::array<char, number_room> text;
    return scalar(Form::Bare, {text.data(), write_number(text.data(), value)});
  }
  bool scalar(Form form, std::string_view text) {
    document.add_scalar(form, text);
    return true;
  }
  bool open(Form form) {
    document.open(form);
    return true;
  }
  bool close() {
    document.close();
    return true;
  }
};

}  // namespace

std::optional<Document> parse_json(std::string_view text, const Limits& limits) {
  // nlohmann takes a NUL for the end, and would drop what follows it.
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  Document document(limits);
  Events events{document};
  if (!nlohmann::json::sax_parse(text.begin(), text.end(), &events)) return std::nullopt;
  return document;
}

}  // namespace rozen::text
