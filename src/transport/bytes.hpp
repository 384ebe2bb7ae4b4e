#pragma once

#include <atomic>

#include "transport/session.hpp"
#include "transport/zenoh.hpp"

// Payloads into and out of Zenoh, with no copy where one would cost.

namespace rozen::transport {

/// Lends bytes to Zenoh for one call. Its destructor waits until Zenoh has let go of them, which it
/// has by the end of a put.
class Lender {
 public:
  Lender() = default;
  Lender(const Lender&) = delete;
  ~Lender();

  Owned<z_owned_bytes_t> lend(const Payload& payload);

 private:
  Owned<z_owned_bytes_t> lend_slice(Bytes slice);

  std::atomic<int> outstanding_{0};
};

void deliver(const z_loaned_sample_t* sample, const SampleHandler& handler);

}  // namespace rozen::transport
