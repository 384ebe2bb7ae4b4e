#include "bridge/claims.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "graph/twins.hpp"
#include "rozen/registry.hpp"
#include "support/report.hpp"

namespace rozen::bridge {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view node_prefix = "_rozen_bridge_";
constexpr Duration router_timeout = 2s;
// Catching up says nothing of a rival at another router of the network.
constexpr Duration token_travel_time = 250ms;

std::string new_id() {
  return formatted("{:x}{:08x}", std::chrono::system_clock::now().time_since_epoch().count(),
                   std::random_device()());
}

/// That of a bridge's node on that side.
std::uint64_t node_id_of(Side side) { return static_cast<std::uint64_t>(side); }

}  // namespace

Claims::Subject Claims::subject_of(Side from, std::string_view from_key, std::string_view to_key) {
  const Gid hash = format().gid_of(formatted("{} {} {}", to_string(from), from_key, to_key));
  Subject subject = 0;
  std::memcpy(&subject, hash.data(), sizeof subject);
  // It is an entity's id: not a node's, and not negative to a reader that takes it for signed.
  return subject >> 1 | 2;
}

bool Claims::is_token(const Entity& entity) {
  return graph::is_mirror(entity) && entity.node_name.starts_with(node_prefix);
}

Claims::Claims(Networks networks) : networks_(std::move(networks)), id_(new_id()) {
  for (const Side side : sides)
    presence_[side] = networks_[side]->relay.declare_token(format().format_token(node_on(side)));
}

Entity Claims::node_on(Side side) const {
  return {
      .domain = networks_[side]->domain,
      .session = id_,
      .node_id = node_id_of(side),
      .id = node_id_of(side),
      .enclave = std::string(graph::mirror_enclave),
      .node_name = formatted("{}{}_{}", node_prefix, id_.substr(id_.size() - 8), to_string(side))};
}

std::optional<Claims::Subject> Claims::apply(Side seen_on, const Entity& token, bool present) {
  const bool is_node = token.kind == EntityKind::Node;
  if (token.node_id != node_id_of(seen_on)) {
    if (token.session == id_ && is_node && seen_on == Side::Modern) share_graph_ = present;
    return std::nullopt;
  }
  if (token.session == id_) return std::nullopt;
  auto& holders = is_node ? bridges_[seen_on] : claimants_[token.id];
  if (present) {
    holders.insert(token.session);
  } else if (holders.erase(token.session); holders.empty() && !is_node) {
    claimants_.erase(token.id);
  }
  return is_node ? every_subject : token.id;
}

const std::string* Claims::oldest_rival(const std::set<std::string>& bridges) const {
  // One that is on only one of our networks joins it to another robot.
  const auto found = std::ranges::find_if(bridges, [&](const std::string& bridge) {
    return bridges_.humble.contains(bridge) && bridges_.modern.contains(bridge);
  });
  return found == bridges.end() ? nullptr : &*found;
}

Claims::Verdict Claims::pursue(Subject subject, Side from, std::optional<Claim>& claim) {
  const auto claimants = claimants_.find(subject);
  const std::string* rival =
      claimants == claimants_.end() ? nullptr : oldest_rival(claimants->second);
  // Of two claims the younger bridge's yields, also if it has won: they may have been cut apart.
  if (rival != nullptr && (!claim || *rival < id_)) return Verdict::Theirs;
  if (!claim) {
    Entity token = node_on(from);
    token.kind = EntityKind::Client;
    token.id = subject;
    token.name = "/_rozen_bridge/claim";
    token.type = "std_srvs/srv/Empty";
    token.hash = no_type_hash;
    const bool has_rivals = oldest_rival(bridges_.humble) != nullptr;
    claim = {networks_[from]->relay.declare_token(format().format_token(token)), round_,
             deadline_after(has_rivals ? token_travel_time : Duration())};
    has_unconfirmed_ = true;
  }
  claim->is_won |=
      rival == nullptr && claim->round != round_ && SteadyClock::now() >= claim->settled;
  return claim->is_won ? Verdict::Ours : Verdict::Open;
}

bool Claims::confirm() {
  // Whichever side shows a rival's claim, the other side is then asked for its presence.
  for (const Side side : {Side::Humble, Side::Modern, Side::Humble}) {
    if (!networks_[side]->relay.catch_up(format().format_token(node_on(side)), router_timeout))
      return false;
  }
  ++round_;
  has_unconfirmed_ = false;
  return true;
}

}  // namespace rozen::bridge
