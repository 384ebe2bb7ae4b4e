#include "endpoint/topic_watch.hpp"

namespace rozen::endpoint {
namespace {

struct TopicWatch final : Closable {
  void close() noexcept override { task->cancel(); }
  std::shared_ptr<Task> task;
  graph::Cache::Listening listening;
};

}  // namespace

std::shared_ptr<Closable> start_topic_watch(std::shared_ptr<Task> task, graph::Cache& graph,
                                            const std::string& name,
                                            std::function<void()> callback) {
  auto watch = std::make_shared<TopicWatch>();
  watch->listening = graph.listen(name, [task](const Entity&, bool) { task->post(); });
  task->post();
  task->start([callback = std::move(callback)] {
    callback();
    return 0;
  });
  watch->task = std::move(task);
  return watch;
}

}  // namespace rozen::endpoint
