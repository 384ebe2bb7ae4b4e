#include "inspect/summary.hpp"

#include <cmath>

#include "support/report.hpp"
#include "text/float_format.hpp"
#include "text/json_string.hpp"
#include "text/part.hpp"

namespace rozen::inspect {
namespace {

using text::Part;

constexpr std::size_t string_bytes_per_element = 16;

/// Moves a position back to where a character starts.
std::size_t character_start(std::string_view text, std::size_t position) {
  const std::size_t earliest = position - std::min<std::size_t>(position, 3);
  while (position > earliest && position < text.size() && (text[position] & 0xC0) == 0x80)
    --position;
  return position;
}

/// One try at a message, which gives up once it is over its size.
class Attempt {
 public:
  Attempt(std::size_t most_elements, std::size_t most_bytes)
      : most_elements_(most_elements), most_bytes_(most_bytes) {}

  bool fits() const { return json.size() <= most_bytes_; }

  void write(const Part& part, std::size_t offset = 0) {
    if (part.member.arity != Arity::Single) return write_list(part, offset);
    if (part.member.is_string())
      return write_string(std::get<std::string>(std::get<Literal>(part.value->content)), offset);
    if (part.member.nested == nullptr) return write_literal(part.literal());
    json += '{';
    for (const cdr::Member& member : part.member.nested->members) {
      if (json.back() != '{') json += ',';
      quote(member.field->name);
      json += ':';
      if (fits()) write(part.field(member));
    }
    json += '}';
  }

  std::string json;

 private:
  void open_marker(std::size_t length, std::size_t offset) {
    json += formatted(R"({{"_summary":true,"length":{},"offset":{},"head":)", length, offset);
  }

  void write_list(const Part& list, std::size_t offset) {
    const std::size_t length = list.value->size(list.member);
    const std::size_t first = std::min(offset, length);
    const std::size_t count = std::min(length - first, most_elements_);
    if (count != length) open_marker(length, first);
    json += '[';
    for (std::size_t i = first; i != first + count && fits(); ++i) {
      if (i != first) json += ',';
      write(list.element(i));
    }
    json += ']';
    if (count == length || !fits()) return;
    if (list.member.is_number() && list.member.kind != Kind::Bool) write_range(list);
    json += '}';
  }

  void write_range(const Part& list) {
    const text::Value::Packed& packed = list.value->packed();
    cdr::with_number_type(list.member.kind, [&]<class T>(T) {
      T low = std::numeric_limits<T>::max();
      T high = std::numeric_limits<T>::lowest();
      for (std::size_t at = 0; at < packed.size(); at += sizeof(T)) {
        const T number = cdr::load<T>(&packed[at]);
        if (!std::isfinite(static_cast<double>(number))) continue;
        low = std::min(low, number);
        high = std::max(high, number);
      }
      if (low > high) return;
      for (const auto& [key, number] :
           {std::pair(R"(,"min":)", low), std::pair(R"(,"max":)", high)}) {
        json += key;
        write_number(number);
      }
    });
  }

  void write_string(std::string_view text, std::size_t offset) {
    const std::size_t first = character_start(text, std::min(offset, text.size()));
    const std::size_t end = character_start(
        text, std::min(text.size(), first + string_bytes_per_element * most_elements_));
    if (first == 0 && end == text.size()) return quote(text);
    open_marker(text.size(), first);
    quote(text.substr(first, std::max(first, end) - first));
    json += '}';
  }

  void write_literal(const Literal& value) {
    std::visit(
        [&]<class T>(const T& held) {
          if constexpr (std::is_arithmetic_v<T>) write_number(held);
        },
        value);
  }

  template <class T>
  void write_number(T number) {
    std::array<char, 2 * text::number_room> digits;
    if constexpr (std::is_floating_point_v<T>) {
      json.append(digits.data(), text::write_float(digits.data(), number, text::Syntax::Json));
    } else {
      json.append(digits.data(), text::write_number(digits.data(), number));
    }
  }

  void quote(std::string_view text) {
    text::Output output(json);
    output.flush(text::write_json_string(output, output.begin(), text));
  }

  const std::size_t most_elements_;
  const std::size_t most_bytes_;
};

}  // namespace

struct Summariser::Compiled : cdr::Plan {
  using Plan::Plan;
};

Summariser::Summariser(TypePtr type, const Limits& limits)
    : compiled_(std::make_shared<const Compiled>(std::move(type), limits)) {}

std::string Summariser::to_json(const Payload& payload, const SummaryOptions& options) const {
  cdr::Reader reader = compiled_->open(payload);
  text::Value root = text::read_value(text::as_member(compiled_->root()), reader);
  const Part part = text::find_part(compiled_->root(), root, options.path);
  for (std::size_t most = std::min(options.most_elements, options.most_bytes);; most /= 2) {
    Attempt attempt(most, options.most_bytes);
    attempt.write(part, options.offset);
    if (attempt.fits()) return std::move(attempt.json);
    // The type's fields alone are too many.
    if (most == 0) return formatted(R"({{"_summary":true,"bytes":{}}})", payload.size());
  }
}

}  // namespace rozen::inspect
