#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "endpoint/children.hpp"
#include "endpoint/scheduler.hpp"
#include "endpoint/shared_by_key.hpp"
#include "graph/cache.hpp"
#include "rozen/executor.hpp"
#include "rozen/registry.hpp"
#include "transport/session.hpp"

namespace rozen::endpoint {

class LocalService;
class LocalTopic;

/// What the nodes and endpoints of one context share. Thread-safe.
class ContextCore final : public Closable, public std::enable_shared_from_this<ContextCore> {
 public:
  explicit ContextCore(const Options& options);
  ~ContextCore() override;

  void close() noexcept override;

  /// Fills in where the entity lives, and gives it an id.
  void identify(Entity& entity);

  /// Puts an entity in the graph, here and on the network, until the result is destroyed.
  std::unique_ptr<transport::Declaration> announce(const Entity& entity);

  /// In a client, waits until the graph holds all that the router knew. False on timeout.
  bool await_graph(Duration timeout);

  /// Keeps a layout, and those that it nests, for the registry and for `type_in_use`.
  void note_in_use(const TypePtr& layout);
  /// Null unless an endpoint of this context has used it.
  TypePtr type_in_use(const std::string& hash);

  /// The context's own thread, for work that must not wait for an executor. It may not call user
  /// code.
  const CallbackGroup& background();
  std::shared_ptr<Task> background_task() { return std::make_shared<Task>(background().core()); }

  /// Logs a warning unless one with the same `subject` was logged before.
  void warn_once(const std::string& subject, std::string_view text);

  const std::uint32_t domain;
  const Distro distro;
  const Limits limits;
  const RosArguments arguments;
  const wire::KeyFormat& format;
  Registry registry;
  Executor executor;
  Children nodes;
  SharedByKey<LocalTopic> local_topics;
  SharedByKey<LocalService> local_services;
  const std::shared_ptr<graph::Cache> graph;
  transport::Session session;

 private:
  std::vector<std::unique_ptr<transport::Declaration>> token_watches_;
  std::atomic<std::uint64_t> next_id_{0};

  std::mutex mutex_;
  std::map<std::string, TypePtr> types_in_use_;
  std::set<std::string> warned_;
  const CallbackGroup background_{Executor()};
  std::once_flag background_started_;
};

}  // namespace rozen::endpoint
