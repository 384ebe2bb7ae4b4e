#pragma once

#include <map>
#include <set>

#include "bridge/claims.hpp"
#include "bridge/service_route.hpp"

namespace rozen::bridge {

/// Decides from both graphs which routes there are. It belongs to one thread, but for `statuses`.
class RouteTable {
 public:
  /// What originals with one name and type have in common.
  struct Key {
    std::string name;  ///< On the Humble side.
    std::string type;
    bool is_service = false;
    friend auto operator<=>(const Key&, const Key&) = default;
  };

  /// `on_change` asks, from any thread, for a call of `touch`.
  RouteTable(const Settings& settings, Networks networks, Layouts& layouts, Claims& claims,
             std::function<void(const Key&)> on_change);

  void apply(Side side, const Entity& entity, bool present);

  // These have the next `update` look again.
  void touch(const Key& key) { touched_.insert(key); }
  void touch_claim(Claims::Subject subject);
  void touch_unsettled();

  /// Opens and closes routes. Returns whether the layouts of some may still be learnt.
  bool update();
  /// Closes all routes until the next `update`, and gives up their claims.
  void suspend();
  /// Whether some route waits for its claim.
  bool is_claiming() const { return !claiming_.empty(); }
  /// See `Lingerers`.
  bool sweep() { return lingerers_.sweep(); }

  /// Thread-safe.
  std::vector<RouteStatus> statuses() const;

 private:
  /// The side of a route's providers, and the hash on the modern side.
  using Way = std::pair<Side, std::string>;

  struct Slot {
    std::shared_ptr<Counters> counters = std::make_shared<Counters>();
    Claims::Subject subject = Claims::every_subject;
    std::optional<Claims::Claim> claim;
    std::shared_ptr<const Translation> translation;
    std::unique_ptr<Route> route;  // It closes before its claim goes.
    RouteStatus status;
  };

  struct Entry {
    Both<Originals> originals;
    /// The newest that modern endpoints have had. A publisher's last messages may trail its token.
    std::string last_hash;
    std::map<Way, Slot> slots;
  };

  struct Ends {
    Originals providers, consumers;
  };

  void update_nodes();
  void update(const Key& key, Entry& entry);
  std::set<std::string> hashes_of(const Key& key, Entry& entry);
  void update(const Key& key, const Way& way, const Ends& ends, Slot& slot);
  /// Sets the state and reason of a route that is not to be open, and else returns its course.
  std::optional<Course> plan(const Key& key, const Way& way, const Ends& ends, Slot& slot);
  bool has_whole_action(const Key& goal, Side from, RouteStatus& status) const;
  void touch_goal_of(const Key& part);
  static void close(Slot& slot);
  void publish_statuses(const Key& key, const Entry& entry);

  const Settings& settings_;
  const Networks networks_;
  Layouts& layouts_;
  Claims& claims_;
  const std::function<void(const Key&)> on_change_;
  Lingerers lingerers_;
  std::optional<Mirrors> mirrors_;

  Both<Originals> nodes_;
  Both<std::map<Gid, Mirrors::Node>> node_mirrors_;
  bool nodes_changed_ = false;
  std::map<Key, Entry> entries_;
  std::map<Claims::Subject, Key> by_subject_;
  std::set<Key> touched_;
  std::set<Key> claiming_;
  std::set<Key> unsettled_;  // Their types' layouts may still be learnt.
  std::set<std::string> reported_;

  mutable std::mutex statuses_mutex_;
  std::map<Key, std::vector<RouteStatus>> statuses_;
};

}  // namespace rozen::bridge
