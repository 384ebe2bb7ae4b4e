#include "bridge/bridge.hpp"

#include <future>

#include "bridge/route_table.hpp"
#include "graph/cache.hpp"
#include "graph/twins.hpp"
#include "support/report.hpp"

namespace rozen::bridge {
namespace {

using namespace std::chrono_literals;

constexpr Duration claim_period = 20ms;
constexpr Duration upkeep_period = 500ms;

/// Brings events from any thread to the one that decides.
class Mailbox {
 public:
  using Event = std::function<void()>;

  void post(Event event) {
    const std::lock_guard lock(mutex_);
    events_.push_back(std::move(event));
    arrived_.notify_one();
  }

  std::vector<Event> take(Duration timeout) {
    std::unique_lock lock(mutex_);
    arrived_.wait_until(lock, deadline_after(timeout), [&] { return !events_.empty(); });
    return std::exchange(events_, {});
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<Event> events_;
};

}  // namespace

/// Events are posted by handlers that may outlive it, but run only on its thread.
class Bridge::Control {
 public:
  explicit Control(Settings settings)
      : settings_(std::move(settings)),
        layouts_(settings_, poster([this] { table_->touch_unsettled(); })) {
    try {
      for (const Side side : sides)
        networks_[side] = Network::open(side, settings_, poster([this] { is_in_step_ = false; }));
    } catch (...) {
      close_networks();
      throw;
    }
    running_ = std::async(std::launch::async, &Control::run, this);
  }

  ~Control() {
    mailbox_->post([this] { is_stopping_ = true; });
    running_.wait_for(1s);
    // This withdraws everything at once, and frees the thread if a full link holds it.
    close_networks();
    running_.wait();
  }

  bool is_ready() const { return is_ready_; }

  Status status() const {
    return {{networks_.humble->relay.connected(), networks_.modern->relay.connected()},
            has_table_ ? table_->statuses() : std::vector<RouteStatus>()};
  }

 private:
  struct Watches {
    std::shared_ptr<graph::Cache> graph;
    graph::Cache::Listening listening;
    Declared tokens;
  };

  std::function<void()> poster(const Mailbox::Event& event) const {
    return [mailbox = mailbox_, event] { mailbox->post(event); };
  }

  void close_networks() {
    for (const Side side : sides) {
      if (networks_[side]) networks_[side]->close();
    }
  }

  void run() {
    for (Duration pause{};;) {
      for (const Mailbox::Event& event : mailbox_->take(pause)) event();
      if (is_stopping_) return;
      try {
        pause = step();
      } catch (const std::exception& error) {
        log(LogLevel::Error, error.what());
        pause = upkeep_period;
      }
    }
  }

  /// Returns how long it may wait for an event.
  Duration step() {
    const bool is_connected =
        networks_.humble->relay.connected() && networks_.modern->relay.connected();
    if (is_connected && !table_) start();
    if (!table_) return claim_period;
    table_->sweep();
    if (!is_connected || !is_in_step_) {
      // A rival may have taken over meanwhile, and what waits in the queues is stale.
      table_->suspend();
      is_in_step_ = is_connected && claims_->confirm();
      return is_in_step_ ? Duration() : upkeep_period;
    }

    if (SteadyClock::now() >= next_upkeep_) {
      table_->touch_unsettled();
      next_upkeep_ = deadline_after(upkeep_period);
    }
    const bool is_unsettled = table_->update();
    for (const Side side : sides) networks_[side]->subscriptions.settle(subscriptions_[side]);
    if (claims_->has_unconfirmed()) return claims_->confirm() ? Duration() : claim_period;
    if (table_->is_claiming()) return claim_period;
    is_ready_ = true;
    return is_unsettled || table_->sweep() ? upkeep_period : forever;
  }

  void start() {
    claims_.emplace(networks_);
    table_.emplace(settings_, networks_, layouts_, *claims_,
                   [this, mailbox = mailbox_](const RouteTable::Key& key) {
                     mailbox->post([this, key] { table_->touch(key); });
                   });
    has_table_ = true;
    for (const Side side : sides) watch(networks_[side], watches_[side]);
  }

  void watch(const std::shared_ptr<Network>& network, Watches& watches) {
    const Side side = network->side;
    watches.graph = std::make_shared<graph::Cache>(format());
    watches.listening = watches.graph->listen_to_all(
        [this, side, mailbox = mailbox_, network](const Entity& entity, bool present) {
          if (Claims::is_token(entity)) {
            return mailbox->post([=, this] {
              if (const auto subject = claims_->apply(side, entity, present))
                table_->touch_claim(*subject);
            });
          }
          // Some of this is done at once, since messages and calls follow on this thread.
          if (graph::is_mirror(entity)) {
            if (entity.kind == EntityKind::Publisher)
              network->echoes.note_mirror(entity.gid, present);
            return;
          }
          const bool subscribes = present && entity.kind == EntityKind::Subscription;
          if (subscribes) network->subscriptions.add();
          mailbox->post([=, this] {
            table_->apply(side, entity, present);
            if (subscribes) ++subscriptions_[side];
          });
        });
    watches.tokens =
        network->relay.watch_tokens(format().token_pattern(network->domain),
                                    [graph = watches.graph](std::string_view token, bool alive) {
                                      graph->apply(token, alive);
                                    });
  }

  const std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  const Settings settings_;
  Layouts layouts_;
  Networks networks_;
  std::optional<Claims> claims_;
  std::optional<RouteTable> table_;
  Both<Watches> watches_;
  Both<std::uint64_t> subscriptions_;  // That the table has been told of.
  SteadyTime next_upkeep_{};
  bool is_in_step_ = false;  // With both routers, since either last came or went.
  bool is_stopping_ = false;
  std::atomic<bool> has_table_{false};
  std::atomic<bool> is_ready_{false};
  std::future<void> running_;
};

Bridge::Bridge(Settings settings) : control_(std::make_unique<Control>(std::move(settings))) {}
Bridge::~Bridge() = default;

bool Bridge::is_ready() const { return control_->is_ready(); }
Status Bridge::status() const { return control_->status(); }

}  // namespace rozen::bridge
