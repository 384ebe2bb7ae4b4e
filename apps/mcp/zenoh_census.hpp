#pragma once

#include <map>
#include <mutex>

#include "mcp/tool.hpp"
#include "wire/key_format.hpp"

namespace rozen::mcp {

/// Counts samples by key, in bounded memory. Thread-safe.
class Census {
 public:
  void count(const std::string& key);
  /// Lists a topic even if nothing comes on it.
  void add_topic(const wire::DataKey& topic);

  /// Adds `distinct_keys` and `keys`, and what was left out. Idle topics are the first to go.
  void write(Json& result, const Call& call);

 private:
  struct Row {
    std::string type;
    std::uint64_t samples = 0;
  };

  std::mutex mutex_;
  std::map<std::string, Row> rows_;
  std::size_t held_bytes_ = 0;
  std::uint64_t uncounted_ = 0;
};

}  // namespace rozen::mcp
