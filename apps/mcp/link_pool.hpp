#pragma once

#include <future>
#include <list>
#include <mutex>

#include "inspect/inspector.hpp"
#include "mcp/policy.hpp"
#include "support/errands.hpp"

namespace rozen::mcp {

/// The connections that calls share: one for each router and domain. Thread-safe.
class LinkPool {
 public:
  using LinkPtr = std::shared_ptr<inspect::Link>;

  LinkPool(Options options, const Policy& policy, std::size_t most_links);

  /// `connect` is empty, or endpoints between commas. Throws if the policy forbids one.
  Options options_for(std::string_view connect, std::optional<std::uint32_t> domain) const;
  /// A link whose router is there. Throws why there is none, or `Closed` once `is_cancelled`.
  LinkPtr get(const Options& options, const std::atomic<bool>& is_cancelled);
  /// Closes all links, under those who still use them too. False if that takes too long.
  bool close(Duration timeout);

 private:
  struct Slot {
    std::vector<std::string> endpoints;
    std::optional<std::uint32_t> domain;
    std::shared_future<LinkPtr> link;
    std::atomic<bool> has_lost_router{false};
  };

  std::shared_ptr<Slot> slot_for(const Options& options);
  void drop(std::list<std::shared_ptr<Slot>>::iterator slot);

  Options options_;
  const Policy& policy_;
  const std::size_t most_links_;
  /// Opening and closing may block for seconds.
  Errands errands_;

  std::mutex mutex_;
  /// From the least recently used. A call holds a slot for as long as it uses the link.
  std::list<std::shared_ptr<Slot>> slots_;
};

}  // namespace rozen::mcp
