#include "node/graph_watch.hpp"

#include "endpoint/task_handle.hpp"

namespace rozen::node {

using endpoint::Closable;
using endpoint::Task;

std::shared_ptr<Closable> start_name_watch(std::shared_ptr<Task> task, graph::Cache& graph,
                                           const std::string& name,
                                           std::function<void()> callback) {
  auto watch = std::make_shared<endpoint::TaskHandle>(std::move(task));
  watch->trigger = graph.listen(name, [task = watch->task](const Entity&, bool) { task->post(); });
  watch->task->post();
  watch->task->start([callback = std::move(callback)] {
    callback();
    return 0;
  });
  return watch;
}

std::shared_ptr<Closable> start_graph_watch(std::shared_ptr<Task> task, graph::Cache& graph,
                                            graph::Cache::Listener callback) {
  // A coming and a going cancel out, so this is bounded by the graph.
  struct Pending {
    std::mutex mutex;
    std::map<std::tuple<std::string, std::uint64_t, Gid>, std::pair<Entity, bool>> changes;
  };
  const auto pending = std::make_shared<Pending>();
  auto watch = std::make_shared<endpoint::TaskHandle>(std::move(task));
  watch->trigger =
      graph.listen_to_all([pending, task = watch->task](const Entity& entity, bool present) {
        const std::lock_guard lock(pending->mutex);
        const auto [change, is_new] =
            pending->changes.try_emplace({entity.session, entity.id, entity.gid}, entity, present);
        if (!is_new) pending->changes.erase(change);
        task->post();
      });
  watch->task->start([pending, callback = std::move(callback)]() -> std::size_t {
    std::unique_lock lock(pending->mutex);
    if (pending->changes.empty()) return 0;
    const auto [entity, present] =
        std::move(pending->changes.extract(pending->changes.begin()).mapped());
    const std::size_t backlog = pending->changes.size();
    lock.unlock();
    callback(entity, present);
    return backlog;
  });
  return watch;
}

}  // namespace rozen::node
