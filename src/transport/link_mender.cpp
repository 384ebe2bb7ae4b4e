#include "transport/link_mender.hpp"

#include <algorithm>
#include <ranges>

#include "support/report.hpp"
#include "transport/connection.hpp"
#include "transport/router_session.hpp"

namespace rozen::transport {
namespace {

// By then a peer that has ended has left its router too, and many that end together cost one query.
constexpr std::chrono::seconds pause{1};
constexpr int most_introductions = 10;

struct Whereabouts {
  std::map<std::string, std::string> locators;
  /// Those that are awake but name no address, as with a closed admin space.
  std::set<std::string> hidden;
};

/// Where those peers listen that answer. It takes a client, as a router relays for no peer.
Whereabouts locate(const Config& config, const std::set<std::string>& ids) {
  Config settings = config.isolated();
  settings.set("mode", R"("client")");
  settings.set("connect/timeout_ms", "1500");
  settings.set_endpoints("connect/endpoints", config.strings("connect/endpoints", "peer"));
  Whereabouts found;
  const SharedSession client = settings.open();
  if (!client) return found;
  for (const std::string& id : ids) {
    const auto asked = std::chrono::steady_clock::now();
    const auto report = fetch_report(client->loan(), id, "peer");
    if (report && !report->locators.empty()) {
      found.locators[id] = report->locators.front();
    } else if (std::chrono::steady_clock::now() - asked < pause) {
      found.hidden.insert(id);
    }
  }
  close_session(client);
  return found;
}

Config introducer_of(const Config& config, const std::vector<std::string>& locators) {
  Config settings = config.isolated();
  settings.set("mode", R"("router")");
  settings.set("scouting/gossip", R"({enabled: true, target: ["peer"], autoconnect: []})");
  settings.set("routing/router/peers_failover_brokering", "false");
  settings.set("adminspace/enabled", "false");
  settings.set_endpoints("connect/endpoints", locators);
  return settings;
}

}  // namespace

std::shared_ptr<LinkMender> LinkMender::start(const SharedSession& session, const Config& config,
                                              const Errands& errands) {
  auto mender = std::make_shared<LinkMender>(session, config, errands);
  watch_links(session->loan(),
              [weak = std::weak_ptr(mender)](std::string_view id, LinkChange change) {
                if (const auto self = weak.lock()) self->note(id, change);
              });
  return mender;
}

LinkMender::LinkMender(SharedSession session, const Config& config, Errands errands)
    : session_(std::move(session)), config_(config), errands_(std::move(errands)) {}

void LinkMender::stop() {
  const std::lock_guard lock(mutex_);
  is_stopped_ = true;
  changed_.notify_all();
}

void LinkMender::note(std::string_view id, LinkChange change) {
  const std::lock_guard lock(mutex_);
  if (is_stopped_ || change == LinkChange::Leaving) return;
  if (change == LinkChange::Left) {
    missing_.try_emplace(std::string(id));
    if (!std::exchange(is_working_, true))
      errands_.run([self = shared_from_this()] { self->work(); });
  } else if (const auto back = missing_.extract(std::string(id))) {
    if (back.mapped().is_reported)
      log(LogLevel::Info, formatted("the direct link to the peer {} is back", id));
    changed_.notify_all();
  }
}

void LinkMender::work() {
  for (Ids missing; !(missing = await_missing()).empty();) {
    try {
      if (const Ids present = keep_present(missing); !present.empty()) introduce(present);
    } catch (const Error& error) {
      debug("cannot mend a direct link now: {}", error.what());
    }
  }
}

LinkMender::Ids LinkMender::await_missing() {
  std::unique_lock lock(mutex_);
  if (!missing_.empty()) changed_.wait_for(lock, pause, [&] { return is_stopped_; });
  is_working_ = !is_stopped_ && !missing_.empty();
  return is_working_ ? std::ranges::to<Ids>(std::views::keys(missing_)) : Ids();
}

LinkMender::Ids LinkMender::keep_present(const Ids& missing) {
  Ids listed;
  for (const std::string& router : linked_routers(session_->loan())) {
    const auto page = fetch_report(session_->loan(), router, "router");
    if (!page) continue;
    for (const auto& [id, neighbour] : page->neighbours) {
      if (neighbour.role == "peer") listed.insert(id);
    }
  }
  Ids present;
  const std::lock_guard lock(mutex_);
  for (const std::string& id : missing) {
    const auto absence = missing_.find(id);
    if (absence == missing_.end() || is_stopped_) continue;
    if (!listed.contains(id)) {
      missing_.erase(absence);
    } else if (absence->second.introductions >= most_introductions) {
      warn("cannot mend the direct link to the peer {}: restart one of the two", id);
      missing_.erase(absence);
    } else {
      // At the first it may be only slow to end.
      if (std::exchange(absence->second.was_listed, true)) report(id);
      present.insert(id);
    }
  }
  return present;
}

void LinkMender::report(const std::string& id) {
  const auto absence = missing_.find(id);
  if (absence == missing_.end() || std::exchange(absence->second.is_reported, true)) return;
  warn(
      "lost the direct link to the peer {}, which is still running: nothing passes between the "
      "two until it is mended",
      id);
}

void LinkMender::introduce(const Ids& peers) {
  Ids everyone = peers;
  const std::string own = to_string(z_info_zid(session_->loan()));
  everyone.insert(own);
  const auto [locators, hidden] = locate(config_, everyone);
  {
    // These count as attempts, or it would dial the router each second for as long as they run.
    const std::lock_guard lock(mutex_);
    for (auto& [id, absence] : missing_)
      absence.introductions += hidden.contains(id) || hidden.contains(own) ? 1 : 0;
  }
  // A frozen peer does not answer, and is asked again.
  if (!locators.contains(own) || locators.size() < 2) return;

  {
    const std::lock_guard lock(mutex_);
    for (const auto& [id, locator] : locators) report(id);
  }
  const RouterSession introducer(
      introducer_of(config_, std::ranges::to<std::vector>(std::views::values(locators))));
  std::unique_lock lock(mutex_);
  const auto is_missing = [&](const auto& entry) { return missing_.contains(entry.first); };
  changed_.wait_for(lock, 2 * pause,
                    [&] { return is_stopped_ || std::ranges::none_of(locators, is_missing); });
  for (auto& [id, absence] : missing_) absence.introductions += locators.contains(id) ? 1 : 0;
}

}  // namespace rozen::transport
