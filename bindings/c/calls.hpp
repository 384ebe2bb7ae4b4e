#pragma once

#include "handles.hpp"

// What services and actions share.

namespace rozen::c {

struct Answer {
  int code = 0;
  Payload payload{};
};

/// `ClientOptions` or `ActionClientOptions`.
template <class Options>
Options with_timeouts(const rozen_client_options& chosen) {
  Options options;
  if (chosen.timeout != 0) options.timeout = duration_of(chosen.timeout);
  if (chosen.discovery_timeout != 0)
    options.discovery_timeout = duration_of(chosen.discovery_timeout);
  return options;
}

/// Calls back with a payload for as long as the call lasts.
template <class Callback, class... More>
auto lend(Callback* callback, const User& user, const Payload& payload, More... more) {
  Slices slices;
  const rozen_payload lent = slices.hold(payload);
  return callback(user.get(), &lent, more...);
}

}  // namespace rozen::c

struct rozen_future {
  rozen::Future<rozen::c::Answer> future;
};
