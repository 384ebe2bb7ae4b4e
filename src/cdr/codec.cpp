#include "rozen/codec.hpp"

#include "rozen/type.hpp"
#include "support/report.hpp"

namespace rozen {

void cdr::throw_unfilled_placeholder(std::string_view type_name) {
  fail(ErrorCode::BadValue, "this {} holds a placeholder, which only a loan can fill", type_name);
}

TypePtr Codec::type() const { return parse_concatenated(name, definition); }

Payload Codec::encode(const void* message) const {
  const cdr::Sizer sizer = measure(message);
  if (sizer.placeholders() != 0) cdr::throw_unfilled_placeholder(name);
  auto buffer = std::make_shared_for_overwrite<std::uint8_t[]>(sizer.size());
  cdr::Writer writer(buffer.get());
  write(message, writer);
  const Bytes bytes(buffer.get(), sizer.size());
  return {bytes, std::move(buffer)};
}

}  // namespace rozen
