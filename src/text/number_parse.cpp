#include "text/number_parse.hpp"

#include <algorithm>
#include <charconv>
#include <string>

namespace rozen::text {
namespace {

constexpr std::size_t npos = std::string_view::npos;

class Number {
 public:
  Number(std::string_view text, Kind kind, const cdr::Place& place)
      : text_(text), body_(text), kind_(kind), place_(place), negative_(text.starts_with('-')) {
    if (negative_ || text.starts_with('+')) body_.remove_prefix(1);
    if (body_.find('_') != npos && !body_.starts_with('_')) {
      std::erase(joined_.assign(body_), '_');
      body_ = joined_;
    }
  }

  std::optional<Literal> parse(bool quoted) const {
    if (body_.starts_with("0x")) return integer(body_.substr(2), 16);
    if (body_.starts_with("0o")) return integer(body_.substr(2), 8);
    if (body_.starts_with("0b")) return integer(body_.substr(2), 2);
    // YAML 1.1, and so `ros2 topic pub`, reads 010 as eight, but '010' as ten.
    if (!quoted && body_.starts_with('0') && body_.find_first_not_of("01234567") == npos)
      return integer(body_, 8);
    if (is_float()) return real();
    if (auto whole = integer(body_, 10)) return whole;
    if (!real()) return std::nullopt;
    return whole_from_decimal();
  }

 private:
  bool is_float() const { return kind_ == Kind::Float32 || kind_ == Kind::Float64; }
  [[noreturn]] void out_of_range() const {
    cdr::refuse_out_of_range(kind_, cdr::excerpt(text_), place_);
  }

  template <class T, class... Format>
  std::optional<T> read(std::string_view digits, Format... format) const {
    T value{};
    const auto result =
        std::from_chars(digits.data(), digits.data() + digits.size(), value, format...);
    if (result.ptr != digits.data() + digits.size() || result.ec == std::errc::invalid_argument)
      return std::nullopt;
    if (result.ec == std::errc::result_out_of_range) out_of_range();
    return value;
  }

  std::optional<Literal> integer(std::string_view digits, int base) const {
    const auto magnitude = read<std::uint64_t>(digits, base);
    if (!magnitude) return std::nullopt;
    if (!negative_) return *magnitude;
    if (is_float()) return -static_cast<double>(*magnitude);
    if (*magnitude > std::uint64_t{1} << 63) out_of_range();
    return static_cast<std::int64_t>(0 - *magnitude);
  }

  std::optional<Literal> real() const {
    if (body_.starts_with('-')) return std::nullopt;
    // `from_chars` knows inf, infinity and nan in any case; YAML puts a point before them.
    const bool named = body_.size() == 4 && body_[0] == '.' && body_.find_first_of("iInN") == 1;
    const auto magnitude = read<double>(body_.substr(named ? 1 : 0));
    if (!magnitude) return std::nullopt;
    return negative_ ? -*magnitude : *magnitude;
  }

  /// Such as `5.0` or `1e3`, worked out on the digits because a double would round long ones.
  std::optional<Literal> whole_from_decimal() const {
    if (body_.find_first_of("nN") != npos) out_of_range();  // Infinite, or not a number.
    const std::size_t letter = std::min(body_.find_first_of("eE"), body_.size());
    std::string digits(body_.substr(0, letter));
    const std::size_t point = std::min(digits.find('.'), digits.size());
    digits.erase(point, 1);
    const std::size_t last = digits.find_last_not_of('0');
    if (last == npos) return std::uint64_t{0};

    std::string_view exponent = letter < body_.size() ? body_.substr(letter + 1) : "0";
    if (exponent.starts_with('+')) exponent.remove_prefix(1);
    // A double holds the number, so this is within a few hundred of the digits' count.
    const std::int64_t size =
        static_cast<std::int64_t>(point) + read<std::int64_t>(exponent).value();
    if (size <= static_cast<std::int64_t>(last))
      cdr::refuse_fraction(kind_, cdr::excerpt(text_), place_);
    digits.resize(static_cast<std::size_t>(size), '0');
    return integer(digits, 10);
  }

  std::string_view text_;
  std::string_view body_;  // Without sign and underscores.
  std::string joined_;
  Kind kind_;
  const cdr::Place& place_;
  bool negative_;
};

}  // namespace

std::optional<Literal> parse_number(std::string_view text, bool quoted, Kind kind,
                                    const cdr::Place& place) {
  return Number(text, kind, place).parse(quoted);
}

}  // namespace rozen::text
