#include "endpoint/topic_watch.hpp"

#include "endpoint/task_handle.hpp"

namespace rozen::endpoint {

std::shared_ptr<Closable> start_topic_watch(std::shared_ptr<Task> task, graph::Cache& graph,
                                            const std::string& name,
                                            std::function<void()> callback) {
  auto watch = std::make_shared<TaskHandle>(std::move(task));
  watch->trigger = graph.listen(name, [task = watch->task](const Entity&, bool) { task->post(); });
  watch->task->post();
  watch->task->start([callback = std::move(callback)] {
    callback();
    return 0;
  });

  return watch;
}

}  // namespace rozen::endpoint
