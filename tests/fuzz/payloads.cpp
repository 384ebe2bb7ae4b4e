// CDR, through each reader that goes by a plan.

#include "messages.hpp"

void rozen::fuzz::try_input(std::string_view input) {
  check_payload(everything(), bytes_of(input));

  static const TextCodec other(parse_concatenated("fuzz/msg/All",
                                                  "Part[] parts\n"
                                                  "float64[2] pair\n"
                                                  "int32 tiny\n"
                                                  "string added 'new'\n"
                                                  "===\nMSG: fuzz/Part\n"
                                                  "int64 signed\n"
                                                  "int64 small\n"));
  static const Converter converter(everything().type(), other.type(), limits);
  if (const auto converted = attempt([&] { return converter.convert(bytes_of(input)); }))
    other.to_json(*converted);
}
