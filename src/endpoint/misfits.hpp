#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "endpoint/context_core.hpp"
#include "rozen/topic.hpp"

namespace rozen::endpoint {

/// Where keys have no type, the opposite ends that share an endpoint's key but not its type. Their
/// bytes would often decode, to wrong values. Zenoh's threads share it. Thread-safe.
class Misfits {
 public:
  /// Null in a format whose keys keep such ends apart. Not for a client.
  static std::shared_ptr<const Misfits> watch(const ContextCore& context, const Entity& own);

  /// A bridge hands on whatever comes, so it must be sent nothing.
  bool any_behind_bridge() const { return behind_bridges_ != 0; }
  /// Whether a message or request may be from one of them.
  bool may_have_sent(const MessageInfo& info) const;

 private:
  void note(const Entity& misfit, bool present);

  std::atomic<int> behind_bridges_{0};
  std::atomic<bool> any_known_by_gid_{false};
  mutable std::mutex mutex_;
  std::set<Gid> gids_;
  graph::Cache::Listening listening_;
};

}  // namespace rozen::endpoint
