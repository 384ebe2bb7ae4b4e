#include "objects.hpp"

#include <string>

#include "support/report.hpp"

namespace rozen::c {
namespace {

static_assert(static_cast<int>(ErrorCode::Closed) + 1 == ROZEN_CLOSED);

struct OwnedError : rozen_error {
  OwnedError(rozen_status code, std::string reason)
      : rozen_error{code, nullptr}, text(std::move(reason)) {
    message = text.c_str();
  }

  std::string text;
};

rozen_error out_of_memory{ROZEN_TRANSPORT, "out of memory"};

Prefix* prefix_of(void* object) {
  return object == nullptr || object == &out_of_memory ? nullptr : static_cast<Prefix*>(object) - 1;
}

}  // namespace

void refuse_null(const char* name) {
  fail(ErrorCode::InvalidArgument, "{} must not be NULL", name);
}

rozen_error* current_error() noexcept try {
  try {
    throw;
  } catch (const Error& error) {
    return make<OwnedError>(static_cast<rozen_status>(static_cast<int>(error.code()) + 1),
                            error.what());
  } catch (...) {
    return make<OwnedError>(ROZEN_TRANSPORT, describe_exception());
  }
} catch (const std::bad_alloc&) {
  return &out_of_memory;
}

}  // namespace rozen::c

void rozen_close(void* handle) {
  if (const auto* prefix = rozen::c::prefix_of(handle)) prefix->close(handle);
}

void rozen_free(void* object) {
  if (auto* prefix = rozen::c::prefix_of(object)) {
    prefix->close(object);
    prefix->destroy(object);
    delete[] reinterpret_cast<std::byte*>(prefix);
  }
}
