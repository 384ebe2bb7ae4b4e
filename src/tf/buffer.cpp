#include "support/report.hpp"
#include "tf/buffer_core.hpp"

namespace rozen::tf {

Buffer::Buffer(const BufferOptions& options) : contents_(std::make_shared<BufferCore>(options)) {}

BufferCore& Buffer::contents() const {
  if (!contents_) fail(ErrorCode::Closed, "this tf buffer was moved from");
  return *contents_;
}

void Buffer::set(const TransformStamped& transform, bool is_static) {
  contents().set(transform, is_static);
}

void Buffer::add(std::span<const TransformStamped> transforms, bool is_static) {
  contents().add(transforms, is_static);
}

void Buffer::clear() { contents().clear(); }

TransformStamped Buffer::lookup(std::string_view target, std::string_view source, Time time,
                                Duration timeout) const {
  return contents().lookup({target, source, time}, timeout);
}

TransformStamped Buffer::lookup(std::string_view target, Time target_time, std::string_view source,
                                Time source_time, std::string_view fixed, Duration timeout) const {
  return contents().lookup({target, target_time, source, source_time, fixed}, timeout);
}

bool Buffer::can_transform(std::string_view target, std::string_view source, Time time,
                           Duration timeout) const {
  return contents().can_transform({target, source, time}, timeout);
}

bool Buffer::can_transform(std::string_view target, Time target_time, std::string_view source,
                           Time source_time, std::string_view fixed, Duration timeout) const {
  return contents().can_transform({target, target_time, source, source_time, fixed}, timeout);
}

std::vector<FrameInfo> Buffer::frames() const { return contents().frames(); }
std::vector<Refusal> Buffer::refusals() const { return contents().refusals(); }

void Buffer::when_changed(std::function<void()> wake) const {
  contents().when_changed(std::move(wake));
}

}  // namespace rozen::tf
