#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "rozen/options.hpp"
#include "rozen/qos.hpp"
#include "support/errands.hpp"
#include "transport/buffer.hpp"

namespace rozen::transport {

class Caller;
class Connection;
class Query;

/// Something that is declared on a session until it is destroyed. A handler may still be running
/// then, or be about to, so it must own what it uses.
class Declaration {
 public:
  virtual ~Declaration() = default;
};

struct Incoming {
  /// Has an owner.
  Payload payload;
  /// Valid during the call. Nothing if the sender attached none.
  std::optional<Bytes> attachment;
  /// Whether the sender waits when the link is full, so that holding it up loses nothing.
  bool sender_blocks = false;
};

// Handlers run on Zenoh's threads, perhaps on two at once.
using SampleHandler = std::function<void(Incoming&&)>;
using TokenHandler = std::function<void(std::string_view token, bool alive)>;
using QueryHandler = std::function<void(Incoming&&, std::unique_ptr<Query>)>;
using RouteHandler = std::function<void(bool exists)>;

/// Bulk and lossless traffic yield to the default lane, and do not hold it up.
enum class Lane { Default, Bulk, Lossless };

struct SenderOptions {
  bool reliable = true;
  /// In `Lane::Lossless`, `put` waits for a full link in place of dropping.
  Lane lane = Lane::Default;
  /// How many messages to keep for late subscribers, and for how long.
  std::size_t history = 0;
  Duration lifespan = forever;
  /// Also reach this session's own subscribers, from within `put`.
  bool reach_self = false;
};

class Sender : public Declaration {
 public:
  /// Thread-safe. Done with borrowed bytes when it returns.
  virtual void put(const Payload& payload, Bytes attachment) = 0;
  /// Whether a put would now be routed to another session.
  virtual bool has_subscribers() const = 0;
  /// The same at no cost, but it may learn of a change a moment late.
  virtual bool had_subscribers() = 0;
};

/// A Zenoh session. While no router has answered it may not be open yet: declarations are then made
/// when it opens, in their order. Thread-safe.
class Session {
 public:
  /// `on_router_change` runs on any thread, after `connected` has changed.
  Session(const Options& options, std::function<void()> on_router_change);
  Session(const Session&) = delete;
  ~Session();

  /// Sends what is queued, within a bound, and ends all declarations.
  void close();

  const std::string& id() const;
  bool connected() const;
  Mode mode() const;

  std::unique_ptr<Sender> declare_sender(std::string_view key, const SenderOptions& options);
  std::unique_ptr<Declaration> subscribe(std::string_view key, SampleHandler handler);
  /// Gives each publisher's newest `depth` messages first, then its live ones, once and in order.
  /// With `recover`, asks a publisher again for what did not arrive.
  std::unique_ptr<Declaration> subscribe_with_history(std::string_view key, std::size_t depth,
                                                      bool recover, SampleHandler handler);

  /// Takes other sessions' requests for exactly that key.
  std::unique_ptr<Declaration> serve(std::string_view key, QueryHandler handler);
  /// It may be used once `on_route` has said that a server can be reached. With `any_queryable`, a
  /// server need not claim to be complete for the key, which a DDS bridge does not.
  std::unique_ptr<Caller> declare_caller(std::string_view key, RouteHandler on_route,
                                         bool any_queryable = false);
  /// For sends that may block. `close` gives them a moment to finish.
  const Errands& errands() const;

  std::unique_ptr<Declaration> declare_token(std::string_view key);
  /// Reports the present tokens too, and any of them perhaps twice.
  std::unique_ptr<Declaration> watch_tokens(std::string_view pattern, TokenHandler handler);
  /// In a client, waits until the router has sent the present tokens to an earlier `watch_tokens`.
  bool await_tokens(std::string_view pattern, Duration timeout);

  /// Shared memory for a payload, if that is on and the size suits it.
  std::optional<Buffer> allocate_shared(std::size_t size);
  /// Says that a subscriber has gone, whose shared memory may be taken back.
  void subscriber_left();

 private:
  friend class PlainSession;

  std::shared_ptr<Connection> connection_;
};

}  // namespace rozen::transport
