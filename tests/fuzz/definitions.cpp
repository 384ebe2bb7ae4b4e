// .msg, .srv, .action and .idl text, in the form that recordings hold. After a zero, a payload.

#include "messages.hpp"

void rozen::fuzz::try_input(std::string_view input) {
  const std::string_view text = input.substr(0, input.find('\0'));
  const Bytes payload = bytes_of(input.substr(std::min(text.size() + 1, input.size())));
  const bool has_parts = text.contains("---");
  for (const char* name : {"fuzz/msg/T", "fuzz/srv/T", "fuzz/action/T"}) {
    if (const auto type = attempt([&] { return parse_concatenated(name, text); }))
      check_type(*type, payload);
    if (!has_parts) return;
  }
}
