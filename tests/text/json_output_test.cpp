#include <bit>
#include <charconv>
#include <cmath>
#include <random>

#include "text/single_value.hpp"

namespace rozen::test {
namespace {

std::string json_of(double value) {
  static const TextCodec codec(defined("float64 x"));
  return json_of_x(codec, payload_of_number(value));
}

std::string json_of(std::string_view text) {
  static const TextCodec codec(defined("string x"));
  return json_of_x(codec, payload_of_string(text));
}

TEST(JsonOutput, FloatsAreWrittenAsPythonDoes) {
  for (const char* text :
       {"0.0", "-0.0", "1.0", "-1.5", "100.0", "0.1", "0.0001", "0.00012345678901234567", "1e-05",
        "1.5e-05", "1000000000000000.0", "9007199254740992.0", "1e+16", "1.2345678901234568e+17",
        "1e+23", "1e+100", "5e-324", "2.2250738585072014e-308", "-1.7976931348623157e+308"}) {
    EXPECT_EQ(json_of(std::strtod(text, nullptr)), text);
  }
  EXPECT_EQ(json_of(-std::nan("")), R"("NaN")");
  EXPECT_EQ(json_of(-HUGE_VAL), R"("-Infinity")");
  EXPECT_EQ(TextCodec(defined("float32 x")).to_json(payload_of_number(0.1F)),
            R"({"x":0.10000000149011612})");
}

/// Python's `repr`, by way of the standard library's digits.
std::string reference_text(double value) {
  const bool fixed = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  std::string text(40, ' ');
  const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
  text.resize(std::to_chars(text.data(), text.data() + 40, value, format).ptr - text.data());
  return fixed && text.find('.') == std::string::npos ? text + ".0" : text;
}

TEST(JsonOutput, FloatsHaveTheShortestDigitsThatAreNearest) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a test must repeat.
  for (int exponent = -1074; exponent < 1024; ++exponent) {
    const double power = std::ldexp(1, exponent);
    for (const double value : {power, std::nextafter(power, 0), std::nextafter(power, HUGE_VAL)})
      ASSERT_EQ(json_of(value), reference_text(value));
  }
  for (int i = 0; i < 50'000; ++i) {
    const std::uint64_t bits = random();
    const auto whole = static_cast<double>(bits >> (random() % 64));
    for (const double value : {std::bit_cast<double>(bits), whole, -whole / std::pow(10, i % 24),
                               double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))}}) {
      if (!std::isfinite(value)) continue;
      ASSERT_EQ(json_of(value), reference_text(value));
    }
  }
}

TEST(JsonOutput, IntegersAreExactAroundEveryPowerOfTen) {
  const TextCodec unsigned_codec(defined("uint64 x"));
  const TextCodec signed_codec(defined("int64 x"));
  std::uint64_t power = 1;
  for (int digits = 0; digits < 20; ++digits, power *= 10) {
    for (const std::uint64_t value : {power - 1, power, power + 1, ~power}) {
      const Buffer payload = payload_of_number(value);
      EXPECT_EQ(json_of_x(unsigned_codec, payload), std::to_string(value));
      EXPECT_EQ(json_of_x(signed_codec, payload), std::to_string(static_cast<std::int64_t>(value)));
    }
  }
}

TEST(JsonOutput, ControlCharactersCannotSteerATerminal) {
  EXPECT_EQ(json_of(std::string_view("\0\x1B[2J\x7F\u009B\u00A0", 10)),
            "\"\\u0000\\u001b[2J\\u007f\\u009b\u00A0\"");
  EXPECT_EQ(json_of("\"\\/\b\f\n\r\t"), R"("\"\\/\b\f\n\r\t")");
}

TEST(JsonOutput, EveryByteIsLookedAtWhereverItIs) {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string alone = json_of(std::string(1, static_cast<char>(byte)));
    const bool plain = byte >= ' ' && byte < 0x7F && byte != '"' && byte != '\\';
    ASSERT_EQ(alone.size() == 3, plain) << byte;
    for (std::size_t size = 1; size < 20; ++size) {
      for (std::size_t at = 0; at < size; ++at) {
        std::string text(size, 'a');
        std::string expected = text;
        text[at] = static_cast<char>(byte);
        ASSERT_EQ(json_of(text), '"' + expected.replace(at, 1, alone, 1, alone.size() - 2) + '"');
      }
    }
  }
}

TEST(JsonOutput, InvalidTextBecomesReplacementCharacters) {
  EXPECT_EQ(json_of("a\xFFz\xE2\x82"), "\"a\uFFFDz\uFFFD\"");
  EXPECT_EQ(json_of("\xC0\xAF"), "\"\uFFFD\uFFFD\"");
  EXPECT_EQ(json_of("\xED\xA0\x80"), "\"\uFFFD\uFFFD\uFFFD\"");
  EXPECT_EQ(json_of("\xF4\x90\x80\x80"), "\"\uFFFD\uFFFD\uFFFD\uFFFD\"");
  EXPECT_EQ(
      json_of_x(TextCodec(defined("wstring x")), from_hex("00010000 02000000 3ed80000 61000000")),
      "\"\uFFFDa\"");
}

TEST(JsonOutput, LongValuesCrossTheBufferIntact) {
  for (const auto& [piece, written] :
       {std::pair{"a", "a"}, {"\x01", "\\u0001"}, {"\u20AC", "\u20AC"}}) {
    std::string text;
    std::string expected;
    for (int i = 0; i < 20'000; ++i) {
      text += piece;
      expected += written;
    }
    EXPECT_EQ(json_of(text), '"' + expected + '"');
  }
  for (const auto& [type, element] : {std::pair{"uint8", "255"},
                                      {"int8", "-128"},
                                      {"bool", "false"},
                                      {"int64", "-9223372036854775808"},
                                      {"string", "\"\""},
                                      {"float64", "-2.2250738585072014e-308"},
                                      {"Empty", "{}"}}) {
    const TextCodec codec(defined(type + std::string("[] x"), {{"Empty", ""}}));
    std::string json = R"({"x":[)";
    for (int i = 0; i < 20'000; ++i) json.append(element).append(",");
    json.replace(json.size() - 1, 1, "]}");
    EXPECT_EQ(codec.to_json(sliced(codec.encode(json), {5001})), json) << type;
  }
}

TEST(JsonOutput, AFailureAfterMuchOutputLeavesTheStringAsItWas) {
  Buffer payload = payload_of_string(std::string(50'000, 'a'));
  std::string out = "kept";
  EXPECT_TRUE(fails(ErrorCode::BadPayload, {"ends after"},
                    [&] { TextCodec(defined("string x\nint8 y")).append_json(payload, out); }));
  EXPECT_EQ(out, "kept");
}

}  // namespace
}  // namespace rozen::test
