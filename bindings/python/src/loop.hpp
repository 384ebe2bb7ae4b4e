#pragma once

#include "endpoint/mailbox.hpp"
#include "values.hpp"

namespace rozen::python {

/// Carries wake-ups from any thread to one asyncio loop, which polls the executor's descriptor.
struct Loop {
  Loop() = default;
  Loop(const Loop&) = delete;
  ~Loop() {
    if (!is_unusable()) mailbox->close();
  }

  /// Safe to call on any thread. `callback` then runs on the loop's.
  std::function<void()> waker(nb::handle callback) const {
    return [mailbox = mailbox, callback = Kept(callback)] {
      mailbox->post([callback] { callback.call(); });
    };
  }

  Executor executor;
  const CallbackGroup group{executor};
  const std::shared_ptr<endpoint::Mailbox> mailbox = endpoint::Mailbox::open(group.core());
};

}  // namespace rozen::python
