#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string_view>

#include "rozen/entity.hpp"
#include "transport/session.hpp"

namespace rozen::transport {

/// A send on a full link blocks, for up to a minute, and cannot be given up. So the thread that
/// wants one makes it only if it is small and the other end has just shown life.
inline bool is_safe_to_send(std::size_t bytes, std::chrono::nanoseconds since_sign_of_life) {
  return bytes <= (std::size_t{32} << 10) && since_sign_of_life < std::chrono::milliseconds(100);
}

/// A request that is open until this is destroyed. One of its calls may be made, once. Neither they
/// nor the destructor wait long for a frozen client.
class Query {
 public:
  virtual ~Query() = default;
  virtual void reply(const Payload& payload, Bytes attachment) = 0;
  virtual void refuse(std::string_view reason) = 0;
  virtual bool is_remote() const { return false; }

  /// For whoever reads the attachment to set: one client's replies do not wait for another's.
  Gid client{};
};

/// Hears how a request fares, on Zenoh's threads.
class ReplyListener {
 public:
  virtual ~ReplyListener() = default;
  virtual void on_reply(Incoming&& reply) = 0;
  virtual void on_refusal(std::string_view reason) = 0;
  /// Last, and always.
  virtual void on_end() = 0;
};

/// Sends requests to the servers of one key in other sessions.
class Caller : public Declaration {
 public:
  /// May block: see `is_safe_to_send`. Thread-safe.
  virtual void call(const Payload& payload, Bytes attachment, Duration timeout,
                    std::shared_ptr<ReplyListener> listener) = 0;
};

}  // namespace rozen::transport
