#pragma once

#include <map>

#include "mcp/link_pool.hpp"
#include "mcp/revision.hpp"
#include "mcp/server.hpp"
#include "mcp/streams.hpp"

namespace rozen::mcp {

/// Takes the line that answers a request. It is not called for a cancelled one.
using Send = std::function<void(std::string)>;

/// The tool calls under way, each on a thread of its own.
class RunningCalls {
 public:
  RunningCalls(const ServerOptions& options, const Policy& policy, Streams& streams);

  /// `progress_token` is null if the client wants no progress. Throws `ProtocolError`.
  void start(const Tool& tool, Json arguments, const Json& progress_token, const Answer& answer,
             const Send& send);
  void cancel(const Json& id);
  /// Cancels them all, lets them wind up, and closes the links. False if a thread is still busy.
  bool finish(std::span<const Tool> tools);

 private:
  Call::Progress reporter(const Json& token, const Answer& answer);

  const std::size_t most_calls_;
  const Policy& policy_;
  Streams& streams_;
  LinkPool links_;
  Errands errands_;

  std::mutex mutex_;
  /// By the text of the request's id. A cancelled call leaves at once, but counts until it ends.
  std::map<std::string, std::shared_ptr<Call>> awaited_;
  std::size_t running_ = 0;
};

}  // namespace rozen::mcp
