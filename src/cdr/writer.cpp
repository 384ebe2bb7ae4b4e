#include "rozen/cdr/writer.hpp"

#include "support/report.hpp"

namespace rozen::cdr {

void Writer::bulk(Bytes elements) {
  if (elements.data() == nullptr) {
    placeholder_ = {cursor_, elements.size()};
  } else if (gathered_ == nullptr) {
    std::memcpy(cursor_, elements.data(), elements.size());
  } else {
    finish();
    gathered_->push_back(elements);
    slice_begin_ = cursor_;
    origin_ -= elements.size();
    return;
  }
  cursor_ += elements.size();
}

void throw_over_bound(const char* field, std::size_t size, std::size_t bound) {
  fail(ErrorCode::BadValue, "field '{}' has a length of {}, over its bound of {}", field, size,
       bound);
}

}  // namespace rozen::cdr
