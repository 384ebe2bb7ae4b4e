#include <utility>

#include "rozen/text.hpp"
#include "text/compiled.hpp"
#include "text/encoder.hpp"

namespace rozen {
namespace {

template <class Append>
void append_all_or_nothing(std::string& out, Append append) {
  const std::size_t size = out.size();
  try {
    append();
  } catch (...) {
    out.resize(size);
    throw;
  }
}

}  // namespace

TextCodec::TextCodec(TypePtr type, const Limits& limits)
    : compiled_(std::make_shared<const Compiled>(std::move(type), limits)) {}

const TypePtr& TextCodec::type() const { return compiled_->plan.type(); }

void TextCodec::append_json(const Payload& payload, std::string& out) const {
  cdr::Reader reader = compiled_->plan.open(payload);
  append_all_or_nothing(out, [&] { compiled_->json.append(reader, out); });
}

void TextCodec::append_yaml(const Payload& payload, std::string& out,
                            const YamlOptions& options) const {
  cdr::Reader reader = compiled_->plan.open(payload);
  append_all_or_nothing(out, [&] { compiled_->yaml.append(reader, out, options); });
}

std::string TextCodec::to_json(const Payload& payload) const {
  std::string out;
  append_json(payload, out);
  return out;
}

std::string TextCodec::to_yaml(const Payload& payload, const YamlOptions& options) const {
  std::string out;
  append_yaml(payload, out, options);
  return out;
}

std::vector<std::uint8_t> TextCodec::encode(std::string_view text) const {
  return text::encode_message(compiled_->plan, text);
}

}  // namespace rozen
