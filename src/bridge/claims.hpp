#pragma once

#include <map>
#include <set>

#include "bridge/network.hpp"

namespace rozen::bridge {

/// Settles which bridge carries a route, among those that join the same two networks.
///
/// A bridge declares a token for the route, catches up with the routers, and carries it only if it
/// then sees no other's. Of two that claim at once, at least one sees the other.
///
/// The tokens are those of a hidden node and its clients, which any access rules for ROS let pass.
class Claims {
 public:
  enum class Verdict { Ours, Theirs, Open };

  /// Names a route in the same way in every bridge.
  using Subject = std::uint64_t;
  static constexpr Subject every_subject = 0;

  /// Withdrawn by destroying it.
  struct Claim {
    Declared token;
    std::uint64_t round = 0;
    SteadyTime settled{};
    bool is_won = false;
  };

  static Subject subject_of(Side from, std::string_view from_key, std::string_view to_key);
  /// Whether the entity is a bridge's own node, or a claim.
  static bool is_token(const Entity& entity);

  /// Both must have been connected.
  explicit Claims(Networks networks);

  /// For another bridge's token, returns the subject whose verdict may change.
  std::optional<Subject> apply(Side seen_on, const Entity& token, bool present);

  /// After `Theirs`, close the route and then withdraw the claim. After `Open`, ask again.
  Verdict pursue(Subject subject, Side from, std::optional<Claim>& claim);

  bool has_unconfirmed() const { return has_unconfirmed_; }
  /// Catches up with both routers. Tokens that came meanwhile must be applied before `pursue`.
  bool confirm();

  /// Whether the modern side sees the Humble side's graph.
  bool share_graph() const { return share_graph_; }

 private:
  Entity node_on(Side side) const;
  /// Null if none of them is a rival.
  const std::string* oldest_rival(const std::set<std::string>& bridges) const;

  const Networks networks_;
  /// Older bridges have lower ones.
  const std::string id_;
  Both<Declared> presence_;
  Both<std::set<std::string>> bridges_;
  std::map<Subject, std::set<std::string>> claimants_;
  std::uint64_t round_ = 0;
  bool has_unconfirmed_ = false;
  bool share_graph_ = false;
};

}  // namespace rozen::bridge
