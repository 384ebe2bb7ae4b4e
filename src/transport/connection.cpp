#include "transport/connection.hpp"

#include <algorithm>
#include <future>
#include <random>
#include <set>
#include <thread>

#include "rozen/qos.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/address.hpp"
#include "transport/admin_space.hpp"
#include "transport/link_mender.hpp"
#include "transport/link_obstacle.hpp"

namespace rozen::transport {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t first_timeout_ms = 1500;
// Long, because Zenoh before 1.9 leaks 5 kB with each session, and tries again within this anyway.
constexpr std::int64_t background_timeout_ms = 60000;
constexpr auto close_timeout = 2000ms;
constexpr auto retry_period = 100ms;

/// Chosen here, because tokens and GIDs need it before the session opens.
std::string random_session_id() {
  std::random_device random;
  return formatted("{:x}{:08x}{:08x}{:08x}", std::max(random(), 1U), random(), random(), random());
}

std::int64_t router_checks(const Options& options) {
  const std::string text =
      options.use_environment ? environment("ZENOH_ROUTER_CHECK_ATTEMPTS") : "";
  const auto checks = text.empty() ? 1 : parse_integer<std::int64_t>(text);
  if (!checks)
    fail(ErrorCode::InvalidArgument, "ZENOH_ROUTER_CHECK_ATTEMPTS={} is not a number", text);
  return *checks;
}

std::vector<std::string> requested_endpoints(const Options& options) {
  if (!options.connect.empty() || !options.use_environment) return options.connect;
  std::vector<std::string> endpoints;
  const std::string list = environment("ZENOH_CONNECT");
  for (const std::string_view endpoint : split(list, ',')) {
    if (!trim(endpoint).empty()) endpoints.emplace_back(endpoint);
  }
  return endpoints;
}

}  // namespace

void close_session(SharedSession session) {
  if (!session) return;
  // Zenoh's own timeout does not end a close that waits behind a blocked put.
  std::packaged_task close([session = std::move(session)] {
    z_close_options_t options;
    z_close_options_default(&options);
    options.internal_timeout_ms = close_timeout.count();
    return z_close(session->loan_mut(), &options) == Z_OK;
  });
  auto closed = close.get_future();
  std::thread closer(std::move(close));
  const bool ended = closed.wait_for(close_timeout) == std::future_status::ready;
  ended ? closer.join() : closer.detach();
  if (!ended || !closed.get()) {
    warn(
        "closed without a goodbye: another process is not responding, and may miss the last "
        "messages");
  }
}

Connection::WhenOpen::WhenOpen(std::shared_ptr<Connection> connection, Action action)
    : connection_(std::move(connection)) {
  std::unique_lock lock(connection_->mutex_);
  if (*connection_->closed_) fail(ErrorCode::Closed, "the context is closed");
  if (!connection_->is_open_) {
    waiting_ = connection_->waiting_.insert(connection_->waiting_.end(), std::move(action));
    return;
  }
  lock.unlock();
  action(connection_->session());
}

Connection::WhenOpen::~WhenOpen() {
  if (!waiting_) return;
  const std::lock_guard lock(connection_->mutex_);
  connection_->waiting_.erase(*waiting_);
}

Connection::Connection(const Options& options, std::function<void()> on_router_change)
    : on_router_change_(std::move(on_router_change)),
      require_router_(options.require_router),
      router_checks_(router_checks(options)),
      config_(Role::Session, options.use_environment),
      id_(config_.string("id").value_or(random_session_id())),
      mode_(options.mode) {
  config_.set("id", formatted("\"{}\"", id_));
  if (const auto requested = requested_endpoints(options); !requested.empty()) {
    config_.set_endpoints("connect/endpoints", requested);
  }
  if (options.limits.message_bytes > Limits{}.message_bytes) {
    // With room for Zenoh's own header.
    config_.set("transport/link/rx/max_message_size",
                std::to_string(options.limits.message_bytes + 4096));
  }

  const std::string configured = config_.string("mode").value_or("peer");
  endpoints_ = config_.strings("connect/endpoints", configured.c_str());
  if (endpoints_.empty() || (mode_ == Mode::Auto && config_.fixes_mode())) {
    mode_ = configured == "client" ? Mode::Client : Mode::Peer;
  } else {
    config_.set("mode", "\"peer\"");
    if (mode_ == Mode::Auto && !std::ranges::all_of(endpoints_, is_loopback)) mode_ = Mode::Client;
  }
  if (configure_shared_memory(config_, options.shared_memory, options.use_environment)) {
    pool_ = std::make_unique<SharedMemoryPool>(config_);
  }
}

void Connection::start() {
  if (!try_open(Patience::First) && !require_router_) {
    std::thread([self = shared_from_this()] { self->keep_trying(); }).detach();
  }
  // With nothing to connect to, the user has chosen scouting or direct links over a router.
  if (connected() || (is_open_ && endpoints_.empty())) return;
  if (require_router_) fail(ErrorCode::NoRouter, "{}", no_router_message());
  if (router_checks_ < 0) return;

  warn("{}. This node joins as soon as one does", no_router_message());
  *router_is_missed_ = true;
  const SteadyTime give_up = deadline_after(
      router_checks_ == 0
          ? forever
          : std::chrono::seconds(std::min<std::int64_t>(router_checks_ - 1, 1'000'000)));
  while (!connected() && SteadyClock::now() < give_up) std::this_thread::sleep_for(retry_period);
}

std::string Connection::no_router_message() const {
  // A router that turns a certificate down is there, and the remedy is another.
  if (const auto secured = std::ranges::find_if(endpoints_, is_encrypted);
      secured != endpoints_.end()) {
    if (const std::string reason = link_obstacle(config_, *secured); !reason.empty())
      return formatted("no Zenoh router answers at {}: {}", *secured, reason);
  } else if (!endpoints_.empty() && config_.string("transport/link/tls/root_ca_certificate")) {
    return formatted("no Zenoh router answers at {} without TLS. For TLS, write tls/HOST:PORT",
                     join(endpoints_, ", "));
  }
  return formatted(
      "no Zenoh router answers at {}: start one with `rozen router`, or name another with "
      "--connect or ZENOH_CONNECT",
      endpoints_.empty() ? "any scouted address" : join(endpoints_, ", "));
}

SharedSession Connection::open_client(Config config, Patience patience) const {
  config.set("mode", "\"client\"");
  // After its 10 s, Zenoh ends a query for tokens as if the router had told them all.
  config.set("routing/interests/timeout", "600000");
  if (config.integer("connect/timeout_ms", "client").value_or(0) <= 0) {
    config.set(
        "connect/timeout_ms",
        std::to_string(patience == Patience::First ? first_timeout_ms : background_timeout_ms));
  }
  auto session = config.open();
  if (!session) debug("{}", last_error());
  return session;
}

bool Connection::try_open(Patience patience) {
  if (mode_ == Mode::Auto) {
    Config probe_config(config_);
    probe_config.set("id", formatted("\"{}\"", random_session_id()));
    probe_config.set("transport/shared_memory/enabled", "false");
    // A refused connection then fails at once.
    if (patience == Patience::First) probe_config.set("connect/retry", "{period_init_ms: 0}");
    auto probe = open_client(probe_config, patience);
    if (!probe) return false;
    mode_ = router_shares_loopback(probe->loan()) ? Mode::Peer : Mode::Client;
    close_session(probe);
  }
  auto session = mode_ == Mode::Client ? open_client(config_, patience) : config_.open();
  if (!session && mode_ == Mode::Client) return false;
  if (!session && pool_) {
    warn("using the network in place of shared memory: {}", last_error());
    pool_->disable();
    config_.set("transport/shared_memory/enabled", "false");
    session = config_.open();
  }
  if (!session) fail(ErrorCode::Transport, "cannot open a Zenoh session: {}", last_error());
  debug("session {} is a {}, with shared memory {}", id_, mode_ == Mode::Client ? "client" : "peer",
        pool_ ? "on" : "off");
  adopt(std::move(session));
  return true;
}

void Connection::keep_trying() try {
  while (!*closed_ && !try_open(Patience::Background)) {
    std::this_thread::sleep_for(retry_period);
  }
} catch (const Error& error) {
  log(LogLevel::Error, error.what());
}

void Connection::adopt(SharedSession session) {
  const std::lock_guard lock(mutex_);
  if (*closed_) return close_session(session);
  session_ = std::move(session);
  watch_routers();
  if (mode_ == Mode::Peer) mender_ = LinkMender::start(session_, config_, errands);
  for (const Action& action : waiting_) action(session_->loan());
  is_open_ = true;
}

void Connection::watch_routers() {
  struct Routers {
    std::mutex mutex;
    std::set<std::string, std::less<>> ids;
  };
  auto update = [routers = std::make_shared<Routers>(), closed = closed_,
                 is_peer = mode_ == Mode::Peer, missed = router_is_missed_,
                 has_router = has_router_, on_change = on_router_change_,
                 where = join(endpoints_, ", ")](std::string_view id, LinkChange change) {
    const std::lock_guard lock(routers->mutex);
    if (change == LinkChange::RouterJoined) {
      routers->ids.emplace(id);
      if (missed->exchange(false)) log(LogLevel::Info, formatted("joined the router at {}", where));
    } else if (change == LinkChange::Left && routers->ids.erase(std::string(id)) != 0 &&
               routers->ids.empty() && !*closed) {
      *missed = true;
      warn("lost the router at {}: {} until it is back", where,
           is_peer ? "only direct links work" : "nothing passes");
    }
    if (has_router->exchange(!routers->ids.empty()) == routers->ids.empty()) on_change();
  };

  watch_links(session_->loan(), update);
  for (const std::string& id : linked_routers(session_->loan()))
    update(id, LinkChange::RouterJoined);
}

bool Connection::connected() const {
  return is_open_ && !*closed_ && !linked_routers(session_->loan()).empty();
}

void Connection::close() {
  {
    const std::lock_guard lock(mutex_);
    if (closed_->exchange(true)) return;
  }
  if (mender_) mender_->stop();
  errands.wait(close_timeout);
  if (pool_) pool_->await_receivers();
  close_session(session_);
}

}  // namespace rozen::transport
