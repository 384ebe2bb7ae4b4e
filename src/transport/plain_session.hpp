#pragma once

#include <future>
#include <vector>

#include "transport/session.hpp"

namespace rozen::transport {

/// A sample or a reply, on any key and from any Zenoh program.
struct KeyedSample {
  enum class Kind { Put, Delete, ErrorReply };

  std::string key{};
  Kind kind = Kind::Put;
  /// Has an owner.
  Payload payload{};
  /// Zenoh's own, which only orders samples; 0 if there is none.
  std::uint64_t timestamp = 0;
};

using KeyedHandler = std::function<void(KeyedSample&&)>;

struct PlainQuery {
  std::string key_expression;
  std::string parameters;
  Duration timeout;
  /// An empty payload in place of none.
  bool has_empty_payload = false;
};

std::string_view zenoh_version();

/// Where a session connects if neither its options nor `ZENOH_CONNECT` say.
std::vector<std::string> configured_endpoints(bool use_environment);

/// Zenoh's own operations, for tools, on the session of a client. Those that give a future do not
/// wait for a frozen router, and neither does destroying the future. Thread-safe.
class PlainSession {
 public:
  /// Throws `NoRouter` unless the session is linked to one.
  explicit PlainSession(const Session& session);

  std::unique_ptr<Declaration> subscribe(std::string_view pattern, KeyedHandler handler) const;
  /// Ready once the query is on its way. Replies are passed on as they come, repeats too.
  std::future<void> get(PlainQuery query, KeyedHandler handler, std::function<void()> on_end) const;
  /// Ready once the value is on its way.
  std::future<void> put(std::string key, std::string value) const;
  /// All the tokens that match, or else `Timeout` or `NoRouter`.
  std::future<std::vector<std::string>> tokens(std::string pattern, Duration timeout) const;

 private:
  std::shared_ptr<Connection> connection_;
};

}  // namespace rozen::transport
