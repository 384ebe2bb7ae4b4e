#pragma once

#include "transport/zenoh.hpp"

// Zenoh's declarations, on an open session.

namespace rozen::transport {

template <class Callback>
Owned<z_owned_subscriber_t> declare_subscriber(const z_loaned_session_t* session, const Key& key,
                                               Callback callback) {
  Owned<z_owned_subscriber_t> subscriber;
  check(z_declare_subscriber(session, subscriber.out(), key.loan(),
                             sample_closure(std::move(callback)).move(), nullptr),
        "subscribe to", key.text());
  return subscriber;
}

/// Calls back with each token, present ones too, and whether it is alive. A query for the present
/// ones would be cut short in a peer.
template <class Callback>
Owned<z_owned_subscriber_t> declare_token_watch(const z_loaned_session_t* session,
                                                const Key& pattern, Callback callback) {
  auto closure = sample_closure([callback = std::move(callback)](const z_loaned_sample_t* sample) {
    callback(view(z_sample_keyexpr(sample)), z_sample_kind(sample) == Z_SAMPLE_KIND_PUT);
  });
  z_liveliness_subscriber_options_t options{.history = true};
  Owned<z_owned_subscriber_t> subscriber;
  check(z_liveliness_declare_subscriber(session, subscriber.out(), pattern.loan(), closure.move(),
                                        &options),
        "watch", pattern.text());
  return subscriber;
}

inline Owned<z_owned_liveliness_token_t> declare_token(const z_loaned_session_t* session,
                                                       const Key& key) {
  Owned<z_owned_liveliness_token_t> token;
  check(z_liveliness_declare_token(session, token.out(), key.loan(), nullptr), "announce",
        key.text());
  return token;
}

}  // namespace rozen::transport
