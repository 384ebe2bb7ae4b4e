#include "endpoint/context_core.hpp"

#include "endpoint/settings.hpp"
#include "support/report.hpp"
#include "wire/dds_bridge.hpp"

namespace rozen::endpoint {
namespace {

constexpr std::size_t most_remembered_warnings = 4096;
constexpr std::chrono::seconds bridge_graph_timeout{2};

class Announcement final : public transport::Declaration {
 public:
  Announcement(transport::Session& session, std::shared_ptr<graph::Cache> graph, std::string token,
               const std::optional<std::string>& for_bridges)
      : graph_(std::move(graph)),
        token_(std::move(token)),
        declared_(session.declare_token(token_)),
        declared_to_bridges_(for_bridges ? session.declare_token(*for_bridges) : nullptr) {
    graph_->apply(token_, true);
  }
  ~Announcement() override { graph_->apply(token_, false); }

 private:
  std::shared_ptr<graph::Cache> graph_;
  std::string token_;
  std::unique_ptr<transport::Declaration> declared_;
  std::unique_ptr<transport::Declaration> declared_to_bridges_;
};

void run_in_background(const std::shared_ptr<Scheduler>& scheduler) {
  for (;;) {
    try {
      scheduler->run(SteadyTime::max());
      return;
    } catch (const std::exception& error) {
      log(LogLevel::Error, error.what());
      // The task that threw gets another turn.
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }
}

}  // namespace

ContextCore::ContextCore(const Options& options)
    : domain(domain_of(options)),
      distro(distro_of(options)),
      limits(options.limits),
      arguments(options.arguments),
      format(key_format_of(options) == KeyFormat::Ros2dds ? wire::ros2dds_format()
                                                          : wire::rmw_zenoh_format()),
      registry(registry_options_of(options)),
      executor(options.threads),
      graph(std::make_shared<graph::Cache>(format)),
      session(options, [cache = graph] { cache->wake(); }) {
  if (options.low_latency) executor.scheduler()->admit_guests();
  // Our own entities enter the graph directly. Zenoh's echo of them may come after they have left.
  const auto apply = [cache = graph, own = session.id()](std::string_view token, bool alive) {
    cache->apply(token, alive, own);
  };
  token_watches_.push_back(session.watch_tokens(format.token_pattern(domain), apply));
  if (!format.is_ros2dds) return;
  token_watches_.push_back(session.watch_tokens(wire::dds_bridge_tokens, apply));
  // Only the graph keeps a first message from a robot that expects another type.
  if (session.connected()) session.await_tokens("@rozen/nothing", bridge_graph_timeout);
}

ContextCore::~ContextCore() { close(); }

void ContextCore::close() noexcept {
  graph->close();
  nodes.close_all();
  executor.scheduler()->shut_down();
  background_.core()->scheduler->shut_down();
  session.close();
}

void ContextCore::identify(Entity& entity) {
  entity.domain = domain;
  entity.session = session.id();
  entity.id = next_id_++;
  if (entity.kind == EntityKind::Node) entity.node_id = entity.id;
  entity.gid = format.gid_of(format.format_token(entity));
}

std::unique_ptr<transport::Declaration> ContextCore::announce(const Entity& entity) {
  return std::make_unique<Announcement>(
      session, graph, format.format_token(entity),
      format.is_ros2dds ? wire::dds_bridge_token(entity) : std::nullopt);
}

bool ContextCore::await_graph(Duration timeout) {
  return session.await_tokens(format.token_pattern(domain), timeout);
}

void ContextCore::note_in_use(const TypePtr& layout) {
  {
    const std::lock_guard lock(mutex_);
    if (!types_in_use_.emplace(layout->hash, layout).second) return;
    for (const TypePtr& nested : nested_types(*layout)) types_in_use_.emplace(nested->hash, nested);
  }
  registry.add(layout);
}

TypePtr ContextCore::type_in_use(const std::string& hash) {
  const std::lock_guard lock(mutex_);
  const auto found = types_in_use_.find(hash);
  return found == types_in_use_.end() ? nullptr : found->second;
}

const CallbackGroup& ContextCore::background() {
  // Each task is cancelled, and so waited for, by its owner. After that the thread holds nothing.
  std::call_once(background_started_,
                 [&] { std::thread(run_in_background, background_.core()->scheduler).detach(); });
  return background_;
}

void ContextCore::warn_once(const std::string& subject, std::string_view text) {
  {
    const std::lock_guard lock(mutex_);
    if (warned_.size() == most_remembered_warnings) warned_.clear();
    if (!warned_.insert(subject).second) return;
  }
  log(LogLevel::Warn, text);
}

}  // namespace rozen::endpoint
