#include "mcp/link_pool.hpp"

#include <algorithm>

#include "endpoint/context_core.hpp"
#include "endpoint/settings.hpp"
#include "inspect/key_access.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/address.hpp"

namespace rozen::mcp {
namespace {

using namespace std::chrono_literals;
using FutureLink = std::shared_future<LinkPool::LinkPtr>;

constexpr std::size_t most_endpoints = 8;

bool is_ready(const FutureLink& link, Duration wait = {}) {
  return link.wait_for(wait) == std::future_status::ready;
}

/// Null unless it has opened.
inspect::Link* opened(const FutureLink& link) try {
  return is_ready(link) ? link.get().get() : nullptr;
} catch (const std::exception&) {
  return nullptr;
}

bool is_broken(const FutureLink& link) {
  return is_ready(link) && (opened(link) == nullptr || !opened(link)->connected());
}

/// A frozen router still counts as linked, and one that has just come back has yet to send its
/// graph. Either would pass for a quiet network. It answers in order, so one round trip tells.
/// False if the router has just gone, which `connected` learns a moment later.
bool await_router(const inspect::Link& link) {
  const SteadyTime give_up = deadline_after(inspect::router_timeout);
  if (link.shared().session.await_tokens("@rozen/nothing", inspect::router_timeout)) return true;
  if (SteadyClock::now() < give_up || !link.connected()) return false;
  fail(ErrorCode::NoRouter, "the Zenoh router did not answer within {} s",
       inspect::router_timeout.count());
}

}  // namespace

LinkPool::LinkPool(Options options, const Policy& policy, std::size_t most_links)
    : options_(std::move(options)), policy_(policy), most_links_(most_links) {
  options_.domain = endpoint::domain_of(options_);
  for (std::string& endpoint : options_.connect) endpoint = transport::normalize_endpoint(endpoint);
}

Options LinkPool::options_for(std::string_view connect, std::optional<std::uint32_t> domain) const {
  Options options = options_;
  if (domain) options.domain = domain;
  if (trim(connect).empty()) return options;
  if (static_cast<std::size_t>(std::ranges::count(connect, ',')) >= most_endpoints) {
    fail(ErrorCode::LimitExceeded, "'connect' takes at most {} endpoints", most_endpoints);
  }
  options.connect.clear();
  for (const std::string_view endpoint : split(connect, ',')) {
    policy_.check_connect(options.connect.emplace_back(transport::normalize_endpoint(endpoint)));
  }
  return options;
}

LinkPool::LinkPtr LinkPool::get(const Options& options, const std::atomic<bool>& is_cancelled) {
  auto slot = slot_for(options);
  if (const auto* kept = opened(slot->link); kept != nullptr && !await_router(*kept)) {
    slot->has_lost_router = true;
    errands_.run([last_use = std::exchange(slot, slot_for(options))] {});
  }
  while (!is_ready(slot->link, 20ms)) {
    if (is_cancelled) fail(ErrorCode::Closed, "the call was cancelled");
  }
  return {slot, slot->link.get().get()};
}

std::shared_ptr<LinkPool::Slot> LinkPool::slot_for(const Options& options) {
  const std::lock_guard lock(mutex_);
  for (auto slot = slots_.begin(); slot != slots_.end();) {
    const auto current = slot++;
    if ((*current)->has_lost_router || is_broken((*current)->link)) {
      drop(current);
    } else if ((*current)->endpoints == options.connect && (*current)->domain == options.domain) {
      slots_.splice(slots_.end(), slots_, current);
      return slots_.back();
    }
  }

  if (slots_.size() >= most_links_) {
    const auto idle = std::ranges::find_if(
        slots_, [](const auto& slot) { return slot.use_count() == 1 && is_ready(slot->link); });
    if (idle == slots_.end()) {
      fail(ErrorCode::LimitExceeded,
           "all {} connections are in use (--max-connections): try again when a call has ended",
           most_links_);
    }
    drop(idle);
  }
  auto open = std::make_shared<std::packaged_task<LinkPtr()>>(
      [options] { return std::make_shared<inspect::Link>(options); });
  slots_.push_back(
      std::make_shared<Slot>(options.connect, options.domain, open->get_future().share()));
  errands_.run([open] { (*open)(); });
  return slots_.back();
}

void LinkPool::drop(std::list<std::shared_ptr<Slot>>::iterator slot) {
  errands_.run([last_use = std::move(*slot)] {});
  slots_.erase(slot);
}

bool LinkPool::close(Duration timeout) {
  const Errands closing;
  bool is_opening = false;
  const std::lock_guard lock(mutex_);
  for (const auto& slot : slots_) {
    is_opening = is_opening || !is_ready(slot->link);
    if (auto* link = opened(slot->link)) closing.run([slot, link] { link->close(); });
  }
  return closing.wait(timeout) && !is_opening && errands_.wait(100ms);
}

}  // namespace rozen::mcp
