#pragma once

#include <atomic>

#include "transport/session.hpp"
#include "transport/zenoh.hpp"

namespace rozen::transport {

/// Replies with history have a lane of their own, so that a frozen reader blocks no `publish`. It
/// is above the default, in which Zenoh ends a query: the end must not overtake the replies.
inline constexpr z_priority_t history_priority = Z_PRIORITY_DATA_HIGH;

/// Zenoh's lowest priority is never used. It sends its own "close" there, so with that lane full a
/// router cannot cut off a frozen client, and hangs.
constexpr z_priority_t priority_of(Lane lane) {
  return lane == Lane::Default ? Z_PRIORITY_DATA : Z_PRIORITY_DATA_LOW;
}

/// A Zenoh publisher in the lane that its options ask for.
class Outlet {
 public:
  Outlet(std::string_view key, const SenderOptions& options) : key_(key), options_(options) {}

  /// `has_lossless` is the session's: it turns true with its first lossless outlet, and stays so.
  void declare(const z_loaned_session_t* session, std::shared_ptr<std::atomic<bool>> has_lossless);

  const Key& key() const { return key_; }
  const z_loaned_publisher_t* publisher() const { return publisher_.loan(); }
  /// The lane that a put takes now.
  Lane lane() const;
  /// Done with the bytes when it returns.
  void put(const Payload& payload, Bytes attachment, const z_timestamp_t* time = nullptr,
           const z_source_info_t* source = nullptr);
  bool has_subscribers() const;

 private:
  const Key key_;
  const SenderOptions options_;
  std::shared_ptr<std::atomic<bool>> has_lossless_;
  Owned<z_owned_publisher_t> publisher_;
  Owned<z_owned_publisher_t> fallback_;  // Of a bulk outlet, in the default lane.
};

}  // namespace rozen::transport
