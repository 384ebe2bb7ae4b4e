#include "rozen/cdr/writer.hpp"

#include "support/report.hpp"

namespace rozen::cdr {

std::size_t Writer::bulk(std::uint8_t* destination, Bytes elements) {
  if (elements.data() == nullptr) {
    placeholder_ = {destination, elements.size()};
    return 0;
  }
  if (gathered_ == nullptr) {
    std::memcpy(destination, elements.data(), elements.size());
    return 0;
  }
  end_slice(destination);
  gathered_->push_back(elements);
  return elements.size();
}

void throw_over_bound(const char* field, std::size_t size, std::size_t bound) {
  fail(ErrorCode::BadValue, "field '{}' has a length of {}, over its bound of {}", field, size,
       bound);
}

}  // namespace rozen::cdr
