#pragma once

#include <array>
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

/// No format reads past this much of an attachment.
using AttachmentCopy = std::array<std::uint8_t, 128>;

/// Either may be null. The result's attachment lies in `copy`.
Incoming take_in(const z_loaned_bytes_t* payload, const z_loaned_bytes_t* attachment,
                 AttachmentCopy& copy);

void deliver(const z_loaned_sample_t* sample, const SampleHandler& handler);

}  // namespace rozen::transport
