#include "bridge/network.hpp"

#include <algorithm>
#include <limits>

#include "endpoint/settings.hpp"
#include "graph/twins.hpp"

namespace rozen::bridge {
namespace {

using graph::stand_in_mark;

constexpr std::size_t most_departed = 4096;

}  // namespace

Gid Echoes::stand_in_for(const Gid& original) {
  Gid gid = original;
  for (std::size_t i = 0; i < stand_in_mark.size(); ++i) {
    gid[i + stand_in_mark.size()] ^= gid[i];
    gid[i] = stand_in_mark[i];
  }
  return gid;
}

bool Echoes::is_stand_in(const Gid& gid) { return graph::is_stand_in(gid); }

void Echoes::note_mirror(const Gid& publisher, bool present) {
  const std::lock_guard lock(mutex_);
  if (present) {
    mirrors_.insert(publisher);
    return;
  }
  departed_.push_back(publisher);
  if (departed_.size() <= most_departed) return;
  mirrors_.extract(departed_.front());
  departed_.pop_front();
}

void Echoes::mute(const Gid& publisher, bool is_muted) {
  const std::lock_guard lock(mutex_);
  if (is_muted) {
    muted_.insert(publisher);
  } else {
    muted_.erase(publisher);
  }
}

bool Echoes::contains(const Gid& gid) const {
  const std::lock_guard lock(mutex_);
  return is_stand_in(gid) || mirrors_.contains(gid) || muted_.contains(gid);
}

void Arrivals::add() {
  const std::lock_guard lock(mutex_);
  ++seen_;
}

void Arrivals::settle(std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  settled_ = std::max(settled_, count);
  for (; !parked_.empty() && parked_.front().count <= settled_; parked_.pop_front())
    parked_.front().lane->post(std::move(parked_.front().task));
}

std::optional<std::uint64_t> Arrivals::post_after(Lane& lane, Lane::Task task) {
  const std::lock_guard lock(mutex_);
  if (settled_ < seen_) return parked_.emplace_back(seen_, &lane, std::move(task)).count;
  lane.post(std::move(task));
  return std::nullopt;
}

std::shared_ptr<Network> Network::open(Side side, const Settings& settings,
                                       std::function<void()> on_router_change) {
  // As a client it has one link, on which tokens, data and replies keep their order.
  const Options options{.connect = {settings.side[side].endpoint},
                        .domain = settings.side[side].domain,
                        .mode = Mode::Client,
                        .limits = settings.limits};
  auto network = std::make_shared<Network>(side, options, std::move(on_router_change));
  for (Lane* lane : {&network->prompt, &network->bulk})
    network->relay.errands().run([network, lane] { lane->run(); });
  return network;
}

Network::Network(Side which, const Options& options, std::function<void()> on_router_change)
    : side(which),
      domain(endpoint::domain_of(options)),
      relay(options, std::move(on_router_change)) {}

void Network::close() {
  prompt.stop();
  bulk.stop();
  subscriptions.settle(std::numeric_limits<std::uint64_t>::max());
  relay.close();
}

}  // namespace rozen::bridge
