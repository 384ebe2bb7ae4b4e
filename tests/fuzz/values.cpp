// A message as YAML or JSON. After a zero, a path in it, and after another, a value for that.

#include "messages.hpp"
#include "support/strings.hpp"

void rozen::fuzz::try_input(std::string_view input) {
  const TextCodec& codec = everything();
  const auto parts = split(input, '\0');
  const auto payload = attempt([&] { return codec.encode(parts[0]); });
  if (!payload) return;
  const std::string json = codec.to_json(*payload);
  require_equal(json, codec.to_json(codec.encode(json)), "what was written reads back");
  check_payload(codec, *payload);
  if (parts.size() < 3) return;

  DynamicMessage message(codec.type(), *payload, limits);
  attempt([&] { return message.get(parts[1]); });
  const auto changed = attempt([&] {
    message.set_text(parts[1], parts[2]);
    return true;
  });
  if (!changed) return require_equal(json, message.to_json(), "a refused value changes nothing");
  if (const auto encoded = attempt([&] { return message.encode(); }))
    require_equal(message.to_json(), codec.to_json(*encoded), "a changed message encodes");
}
