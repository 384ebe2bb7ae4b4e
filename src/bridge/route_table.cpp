#include "bridge/route_table.hpp"

#include <algorithm>
#include <ranges>

#include "bridge/topic_route.hpp"
#include "support/report.hpp"
#include "wire/action_names.hpp"

namespace rozen::bridge {
namespace {

constexpr std::size_t most_reported = 4096;

bool is_provider(const Entity& endpoint) {
  return endpoint.kind == EntityKind::Publisher || endpoint.kind == EntityKind::Service;
}

bool is_goal(const RouteTable::Key& key) {
  return key.is_service && key.name.ends_with(wire::send_goal.suffix);
}

/// A tool that follows every distro publishes each message in both formats itself.
bool publishes_both_ways(const Entity& endpoint, const Originals& opposite) {
  return endpoint.kind == EntityKind::Publisher &&
         std::ranges::any_of(opposite | std::views::values, [&](const Entity& other) {
           return other.kind == endpoint.kind && other.node_id == endpoint.node_id &&
                  other.session == endpoint.session;
         });
}

void set_presence(Originals& originals, const Entity& entity, bool present) {
  if (present) {
    originals.emplace(entity.gid, entity);
  } else {
    originals.erase(entity.gid);
  }
}

void describe(const Translation& translation, bool is_service, RouteStatus& status) {
  constexpr std::array names{"same", "converted", "assumed", "unchecked"};
  status.layout = names.at(static_cast<std::size_t>(translation.basis));
  const auto list = [&](const Translator& part, const std::string& prefix) {
    for (const std::string& path : part.dropped()) status.dropped_fields.push_back(prefix + path);
    for (const std::string& path : part.added()) status.added_fields.push_back(prefix + path);
  };
  list(translation.request, "request.");
  list(translation.outward, is_service ? "response." : "");
}

}  // namespace

RouteTable::RouteTable(const Settings& settings, Networks networks, Layouts& layouts,
                       Claims& claims, std::function<void(const Key&)> on_change)
    : settings_(settings),
      networks_(std::move(networks)),
      layouts_(layouts),
      claims_(claims),
      on_change_(std::move(on_change)) {}

void RouteTable::apply(Side side, const Entity& entity, bool present) {
  if (entity.kind == EntityKind::Node) {
    set_presence(nodes_[side], entity, present);
    nodes_changed_ = true;
    return;
  }
  // Both kinds may be on one network.
  if ((entity.hash == no_type_hash) != (side == Side::Humble)) return;
  const std::string prefix = side == Side::Modern ? settings_.prefix : "";
  if (!entity.name.starts_with(prefix + "/")) return;
  const Key key{entity.name.substr(prefix.size()), entity.type,
                entity.kind == EntityKind::Service || entity.kind == EntityKind::Client};
  Entry& entry = entries_[key];
  set_presence(entry.originals[side], entity, present);
  if (!present) networks_[side]->echoes.mute(entity.gid, false);
  if (side == Side::Modern && present) entry.last_hash = entity.hash;
  touch(key);
}

void RouteTable::touch_claim(Claims::Subject subject) {
  if (subject == Claims::every_subject) {
    touched_.insert_range(entries_ | std::views::keys);
  } else if (const auto found = by_subject_.find(subject); found != by_subject_.end()) {
    touch(found->second);
  }
}

void RouteTable::touch_unsettled() { touched_.merge(unsettled_); }

bool RouteTable::update() {
  const bool share_graph = claims_.share_graph();
  if (mirrors_ && mirrors_->share_graph() != share_graph) suspend();
  if (!mirrors_)
    mirrors_.emplace(networks_, settings_.prefix, layouts_.modern_registry(), share_graph);

  touched_.merge(claiming_);
  claiming_.clear();
  // Whether goals may pass depends on the action's other parts, so they come last.
  for (const bool goals : {false, true}) {
    for (auto key = touched_.begin(); key != touched_.end();) {
      if (is_goal(*key) != goals) {
        ++key;
        continue;
      }
      if (const auto entry = entries_.find(*key); entry != entries_.end()) {
        update(*key, entry->second);
        if (entry->second.originals.humble.empty() && entry->second.originals.modern.empty())
          entries_.erase(entry);
      }
      if (!goals) touch_goal_of(*key);
      key = touched_.erase(key);
    }
  }
  if (std::exchange(nodes_changed_, false)) update_nodes();
  return !unsettled_.empty();
}

void RouteTable::suspend() {
  if (!mirrors_) return;
  for (auto& [key, entry] : entries_) {
    for (Slot& slot : entry.slots | std::views::values) {
      close(slot);
      slot.status.state = State::Waiting;
      slot.status.reason = "a router is missing";
    }
    publish_statuses(key, entry);
    touch(key);
  }
  node_mirrors_ = {};
  nodes_changed_ = true;
  mirrors_.reset();
}

// A node is mirrored with its endpoints. These are the ones that have none, or none that pass.
void RouteTable::update_nodes() {
  if (mirrors_->share_graph() || !settings_.allow.empty()) return;
  for (const Side side : sides) {
    // With a prefix, the modern side is that of a whole fleet.
    if (side == Side::Modern && !settings_.prefix.empty()) continue;
    auto& mirrors = node_mirrors_[side];
    std::erase_if(mirrors, [&](const auto& entry) { return !nodes_[side].contains(entry.first); });
    for (const auto& [gid, node] : nodes_[side]) {
      if (!mirrors.contains(gid)) mirrors[gid] = mirrors_->node(node, side);
    }
  }
}

std::set<std::string> RouteTable::hashes_of(const Key& key, Entry& entry) {
  if (entry.originals.humble.empty() && layouts_.is_too_new(key.type)) return {};
  std::set<std::string> hashes;
  for (const Entity& endpoint : entry.originals.modern | std::views::values)
    hashes.insert(endpoint.hash);
  if (hashes.empty())
    hashes.insert(entry.last_hash.empty() ? layouts_.expected_hash(key.type) : entry.last_hash);
  return hashes;
}

void RouteTable::update(const Key& key, Entry& entry) {
  std::map<Way, Ends> wanted;
  for (const std::string& hash : hashes_of(key, entry)) {
    for (const Side side : sides) {
      for (const auto& [gid, endpoint] : entry.originals[side]) {
        if (side == Side::Modern && endpoint.hash != hash) continue;
        const bool is_muted = mirrors_->share_graph() && settings_.prefix.empty() &&
                              publishes_both_ways(endpoint, entry.originals[opposite(side)]);
        networks_[side]->echoes.mute(gid, is_muted);
        if (is_muted) continue;
        Ends& ends = wanted[{is_provider(endpoint) ? side : opposite(side), hash}];
        (is_provider(endpoint) ? ends.providers : ends.consumers).emplace(gid, endpoint);
      }
    }
  }
  std::erase_if(entry.slots, [&](const auto& slot) {
    if (wanted.contains(slot.first)) return false;
    by_subject_.erase(slot.second.subject);
    return true;
  });
  for (const auto& [way, ends] : wanted) {
    Slot& slot = entry.slots[way];
    try {
      update(key, way, ends, slot);
    } catch (const Error& error) {
      close(slot);
      slot.status.state = State::Refused;
      slot.status.reason = error.what();
    }
    if (reported_.size() == most_reported) reported_.clear();
    if (slot.status.state == State::Refused && reported_.insert(slot.status.reason).second)
      warn("not carrying {}: {}", key.name, slot.status.reason);
  }
  publish_statuses(key, entry);
}

void RouteTable::update(const Key& key, const Way& way, const Ends& ends, Slot& slot) {
  RouteStatus& status = slot.status;
  status = {.from = way.first,
            .is_service = key.is_service,
            .name = {key.name, settings_.prefix + key.name},
            .type = key.type,
            .hash = way.second,
            .providers = ends.providers.size(),
            .consumers = ends.consumers.size(),
            .counters = slot.counters};
  const auto course = plan(key, way, ends, slot);
  if (!course) return close(slot);

  slot.subject = Claims::subject_of(way.first, course->from.key, course->to.key);
  by_subject_.try_emplace(slot.subject, key);
  switch (claims_.pursue(slot.subject, way.first, slot.claim)) {
    case Claims::Verdict::Ours: break;
    case Claims::Verdict::Open: return static_cast<void>(claiming_.insert(key));
    case Claims::Verdict::Theirs:
      status.state = State::Standby;
      close(slot);
      if (!ends.providers.empty()) lingerers_.release(*course);
      return;
  }

  if (slot.translation != course->translation) slot.route.reset();
  slot.translation = course->translation;
  if (!slot.route) {
    debug("bridging {} to {}", course->from.key, course->to.key);
    slot.route = key.is_service
                     ? open_service_route(*course, *mirrors_, lingerers_)
                     : open_topic_route(*course, *mirrors_, settings_.limits_of(key.name),
                                        std::bind_front(on_change_, key));
  }
  slot.route->follow(ends.providers, ends.consumers);
  status.state = ends.providers.empty() || ends.consumers.empty() ? State::Idle : State::Carrying;
}

std::optional<Course> RouteTable::plan(const Key& key, const Way& way, const Ends& ends,
                                       Slot& slot) {
  const auto& [from, hash] = way;
  RouteStatus& status = slot.status;
  if (!settings_.allows(key.name)) {
    status.state = State::Denied;
    return std::nullopt;
  }
  if (!is_full_name(status.name.humble) || !is_full_name(status.name.modern))
    fail(ErrorCode::InvalidArgument, "'{}' is not a valid ROS name", status.name.modern);

  const Originals& modern = from == Side::Modern ? ends.providers : ends.consumers;
  const auto answer =
      layouts_.translation(key.type, hash, key.is_service, from, modern, *networks_.modern);
  if (answer.may_change) unsettled_.insert(key);
  if (!answer.refusal.empty()) throw Error(ErrorCode::TypeMismatch, answer.refusal);
  if (!answer.translation) {
    status.reason = "for a modern node to tell the type's layout";
    return std::nullopt;
  }
  if (is_goal(key) && !ends.providers.empty() && !has_whole_action(key, from, status))
    return std::nullopt;
  describe(*answer.translation, key.is_service, status);

  const auto end_on = [&](Side side) {
    const Entity model{.domain = networks_[side]->domain,
                       .name = status.name[side],
                       .type = key.type,
                       .hash = side == Side::Humble ? std::string(no_type_hash) : hash};
    return End{networks_[side], model, format().data_key(model)};
  };
  return Course{end_on(from), end_on(opposite(from)), answer.translation, slot.counters};
}

// No goal may start that could not be canceled, or whose end would not be heard of.
bool RouteTable::has_whole_action(const Key& goal, Side from, RouteStatus& status) const {
  const std::string action = wire::send_goal.action_of(goal.name);
  for (const wire::ActionPart& part : {wire::cancel_goal, wire::get_result, wire::feedback}) {
    const std::string name = part.name_in(action);
    bool is_carried = part.suffix == wire::feedback.suffix;
    for (auto entry = entries_.lower_bound({name, ""});
         entry != entries_.end() && entry->first.name == name; ++entry) {
      for (const Slot& slot : entry->second.slots | std::views::values) {
        const RouteStatus& other = slot.status;
        if (other.from != from || other.providers == 0) continue;
        if (other.state == State::Refused) throw Error(ErrorCode::TypeMismatch, other.reason);
        is_carried |= other.state != State::Waiting;
      }
    }
    if (is_carried) continue;
    status.reason = "for " + name;
    return false;
  }
  return true;
}

void RouteTable::touch_goal_of(const Key& part) {
  const std::size_t at = part.name.rfind("/_action/");
  if (at == std::string::npos) return;
  const std::string name = wire::send_goal.name_in(part.name.substr(0, at));
  for (auto entry = entries_.lower_bound({name, ""});
       entry != entries_.end() && entry->first.name == name; ++entry) {
    if (is_goal(entry->first)) touch(entry->first);
  }
}

void RouteTable::close(Slot& slot) {
  slot.route.reset();
  slot.claim.reset();
}

void RouteTable::publish_statuses(const Key& key, const Entry& entry) {
  auto statuses = entry.slots | std::views::values | std::views::transform(&Slot::status) |
                  std::ranges::to<std::vector>();
  const std::lock_guard lock(statuses_mutex_);
  if (statuses.empty()) {
    statuses_.erase(key);
  } else {
    statuses_[key] = std::move(statuses);
  }
}

std::vector<RouteStatus> RouteTable::statuses() const {
  const std::lock_guard lock(statuses_mutex_);
  return statuses_ | std::views::values | std::views::join | std::ranges::to<std::vector>();
}

}  // namespace rozen::bridge
