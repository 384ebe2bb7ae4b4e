#include "rozen/codec.hpp"

#include "rozen/type.hpp"
#include "support/report.hpp"

namespace rozen {

TypePtr Codec::type() const { return parse_concatenated(name, definition); }

Payload Codec::encode(const void* message) const {
  const cdr::Sizer sizer = measure(message);
  // Nobody could fill it in, and the buffer's old contents would go out in its place.
  if (sizer.placeholders() != 0)
    fail(ErrorCode::BadValue, "this {} holds a placeholder, which only a loan can fill", name);
  auto buffer = std::make_shared_for_overwrite<std::uint8_t[]>(sizer.size());
  cdr::Writer writer(buffer.get());
  write(message, writer);
  const Bytes bytes(buffer.get(), sizer.size());
  return {bytes, std::move(buffer)};
}

}  // namespace rozen
