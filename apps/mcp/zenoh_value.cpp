#include "mcp/zenoh_value.hpp"

#include "support/strings.hpp"
#include "support/unicode.hpp"

namespace rozen::mcp {
namespace {

constexpr std::size_t most_hex_bytes = 48;
constexpr std::size_t most_reason_bytes = 600;
// Of a value that cannot be given whole, a little says as much as a lot.
constexpr std::size_t head_elements = 32;
constexpr std::size_t head_bytes = 512;
// Clients refuse a whole reply that nests too deeply.
constexpr std::size_t most_nesting = 127;

Json with_bytes(Json object, const Payload& payload) {
  std::vector<std::uint8_t> head;
  for (const Bytes slice : payload.slices()) {
    const Bytes part = slice.first(std::min(slice.size(), most_hex_bytes - head.size()));
    head.insert(head.end(), part.begin(), part.end());
  }
  object["_bytes"] = payload.size();
  object["_hex"] = to_hex(head) + (payload.size() > head.size() ? "…" : "");
  return object;
}

Json undecoded(const std::string& type, const Payload& payload, std::string_view reason) {
  Json value = with_bytes({{"_ros_type", short_type(type)}, {"_undecoded", true}}, payload);
  const std::string_view head = head_of(reason, most_reason_bytes);
  value["_reason"] = std::string(head) + (head.size() < reason.size() ? "…" : "");
  return value;
}

std::optional<std::string> text_of(const Payload& payload) {
  std::string text(payload.size(), '\0');
  payload.copy_to(reinterpret_cast<std::uint8_t*>(text.data()));
  if (valid_utf8(text) != text) return std::nullopt;
  return text;
}

Json summary_of(std::string_view text) {
  return {{"_summary", true},
          {"length", text.size()},
          {"offset", 0},
          {"head", head_of(text, head_bytes)}};
}

Json json_or_string(const std::string& text) try {
  // The parser would drop a byte order mark.
  return text.starts_with("\xEF\xBB\xBF") ? Json(text) : parse_json(text, most_nesting);
} catch (const Error&) {
  return text;
}

}  // namespace

std::string short_type(const std::string& type) {
  return type.substr(0, type.find('/')) + type.substr(type.rfind('/'));
}

Json ros_value(const std::string& type, const inspect::KeyTypes::Layout* layout,
               const Payload& payload, std::size_t most_bytes) try {
  if (layout == nullptr) return undecoded(type, payload, "its node did not describe it in time");
  if (!layout->summariser) return undecoded(type, payload, layout->doubt);
  inspect::SummaryOptions options{.most_bytes = most_bytes};
  if (payload.size() > most_bytes) options.most_elements = head_elements;
  return parse_json(layout->summariser->to_json(payload, options));
} catch (const Error& error) {
  return undecoded(type, payload, error.what());
}

Json plain_value(const Payload& payload, std::size_t most_bytes) {
  const auto text = text_of(payload);
  if (!text) return with_bytes({{"_binary", true}}, payload);
  if (text->size() > most_bytes) return summary_of(*text);
  Json value = json_or_string(*text);
  return to_text(value).size() <= most_bytes ? std::move(value) : summary_of(*text);
}

Json error_value(const Payload& payload, std::size_t most_bytes) {
  const std::string text = text_of(payload).value_or("<binary error>");
  return text.size() <= most_bytes ? Json(text) : summary_of(text);
}

}  // namespace rozen::mcp
