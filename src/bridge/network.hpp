#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "bridge/lane.hpp"
#include "bridge/settings.hpp"
#include "transport/relay.hpp"
#include "wire/key_format.hpp"

namespace rozen::bridge {

using Originals = std::map<Gid, Entity>;
using Declared = std::unique_ptr<transport::Declaration>;

inline const wire::KeyFormat& format() { return wire::rmw_zenoh_format(); }

/// Tells what a bridge has sent from what an original has, so that nothing crosses two bridges.
/// Thread-safe.
class Echoes {
 public:
  /// What a bridge sends in place of the GID of a client, or of a publisher that has no mirror yet.
  static Gid stand_in_for(const Gid& original);
  static bool is_stand_in(const Gid& gid);

  void note_mirror(const Gid& publisher, bool present);
  /// For an original whose messages the other side gets without the bridge.
  void mute(const Gid& publisher, bool is_muted);
  bool contains(const Gid& gid) const;

 private:
  mutable std::mutex mutex_;
  std::multiset<Gid> mirrors_;
  std::set<Gid> muted_;
  std::deque<Gid> departed_;  // Their last messages may still be on their way.
};

/// Counts the subscriptions that have appeared, and those whose routes have been seen to. A client
/// that subscribes and then calls expects to hear what its call sets off. Thread-safe.
class Arrivals {
 public:
  void add();
  void settle(std::uint64_t count);
  /// Posts `task` once those so far are settled, and after earlier tasks. If that is not at once,
  /// it returns the count that it waits for.
  std::optional<std::uint64_t> post_after(Lane& lane, Lane::Task task);

 private:
  struct Parked {
    std::uint64_t count;
    Lane* lane;
    Lane::Task task;
  };

  std::mutex mutex_;
  std::uint64_t seen_ = 0;
  std::uint64_t settled_ = 0;
  std::deque<Parked> parked_;
};

/// One of the two that are joined.
struct Network {
  static std::shared_ptr<Network> open(Side side, const Settings& settings,
                                       std::function<void()> on_router_change);
  Network(Side which, const Options& options, std::function<void()> on_router_change);

  void close();

  const Side side;
  const std::uint32_t domain;
  transport::Relay relay;
  /// For small messages, requests and replies.
  Lane prompt;
  Lane bulk;
  Echoes echoes;
  Arrivals subscriptions;
};

using Networks = Both<std::shared_ptr<Network>>;

}  // namespace rozen::bridge
