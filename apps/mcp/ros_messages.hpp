#pragma once

#include <deque>
#include <mutex>

#include "inspect/summary.hpp"
#include "mcp/json.hpp"

namespace rozen::mcp {

/// Shows messages within a bound, and keeps the last few that were summarised, so that the rest of
/// the very same message can be read. Thread-safe.
class MessageShelf {
 public:
  static constexpr std::size_t usual_elements = 32;

  /// Adds the message, or with `paths` those parts of it, to `into` under `key`; and its
  /// `message_id` if anything was summarised.
  void show(Json& into, const char* key, const TypePtr& type, const Payload& message,
            inspect::SummaryOptions options, const std::vector<std::string>& paths = {});

  /// Throws `NotFound` if the message is no longer kept.
  Json part(std::uint64_t id, const inspect::SummaryOptions& options) const;

 private:
  struct Kept {
    std::uint64_t id;
    inspect::Summariser summariser;
    Payload message;
  };

  std::uint64_t keep(const inspect::Summariser& summariser, const Payload& message);

  mutable std::mutex mutex_;
  std::deque<Kept> kept_;
  std::size_t bytes_ = 0;
  std::uint64_t last_id_ = 0;
};

}  // namespace rozen::mcp
