#pragma once

#include <array>
#include <vector>

#include "transport/query.hpp"
#include "transport/session.hpp"

namespace rozen::transport {

/// What Zenoh tells of a sample beside its bytes. A subscriber with history orders samples by it,
/// and knows by it those that it has had.
struct Provenance {
  using Opaque = std::array<std::uint8_t, 24>;

  std::optional<Opaque> time;
  std::optional<Opaque> source;
  std::uint32_t number = 0;  ///< Set with `source`.
  bool reliable = true;
  bool blocks = false;
};

/// A sample of a history, on its way back to whoever asked.
struct HistoryEntry {
  Payload payload;
  Payload attachment;
  Provenance provenance;
};

class RelaySender : public Declaration {
 public:
  /// Waits for a full link. An empty attachment is left out.
  virtual void put(const Payload& payload, Bytes attachment, const Provenance& provenance,
                   Lane lane) = 0;
};

/// A request for a publisher's history, which is open until this is destroyed.
class HistoryQuery {
 public:
  virtual ~HistoryQuery() = default;
  virtual std::string parameters() const = 0;
  /// Waits for a full link.
  virtual void answer(std::span<const HistoryEntry> entries) = 0;
};

/// A client session that passes on other sessions' traffic as theirs. It never hears its own.
/// Nothing may be declared before it has been connected once. Thread-safe.
class Relay {
 public:
  /// A payload of up to this size is only lent to a `Handler`, which spares an allocation.
  static constexpr std::size_t largest_lent = 192;

  using Handler = std::function<void(Incoming&&, const Provenance&)>;
  using HistoryHandler = std::function<void(std::unique_ptr<HistoryQuery>)>;

  /// What the keys of a topic's publishers with history begin with: those of their tokens,
  /// heartbeats and queryables. Then comes the publisher's session id.
  static std::string history_prefix(std::string_view key);

  /// `on_router_change` runs on any thread.
  Relay(const Options& options, std::function<void()> on_router_change);
  Relay(const Relay&) = delete;
  ~Relay();

  void close();
  bool connected() const;
  /// For sends that may block. `close` gives them a moment to finish.
  const Errands& errands() const;

  std::unique_ptr<Declaration> declare_token(std::string_view key);
  std::unique_ptr<Declaration> watch_tokens(std::string_view pattern, TokenHandler handler);
  /// Waits until the router has our tokens, and our watches have had those that it got earlier.
  /// `pattern` should match few tokens.
  bool catch_up(std::string_view pattern, Duration timeout);

  std::unique_ptr<Declaration> subscribe(std::string_view key, Handler handler);
  std::unique_ptr<RelaySender> declare_sender(std::string_view key);

  std::unique_ptr<Declaration> serve(std::string_view key, QueryHandler handler);
  /// Replies go out on `data_key`.
  std::unique_ptr<Declaration> serve_history(std::string_view key, std::string_view data_key,
                                             HistoryHandler handler);

  // These two wait for a full link.
  void call(std::string_view key, const Payload& payload, Bytes attachment, Duration timeout,
            const std::shared_ptr<ReplyListener>& listener);
  void ask_history(std::string_view key, const std::string& parameters,
                   std::function<void(std::vector<HistoryEntry>)> on_end);

 private:
  const std::shared_ptr<Connection> connection_;
};

}  // namespace rozen::transport
