#include "endpoint/bridged_history.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "wire/action_names.hpp"
#include "wire/dds_bridge.hpp"
#include "wire/qos.hpp"

namespace rozen::endpoint {
namespace {

// For the question to reach the bridge, its new reader to be discovered, and the answer to return.
constexpr std::chrono::milliseconds settling_time{300};

class Settler {
 public:
  Settler(std::shared_ptr<Task> task, std::size_t depth, transport::SampleHandler handler)
      : task_(std::move(task)), depth_(depth), handler_(std::move(handler)) {}
  Settler(const Settler&) = delete;
  ~Settler() { task_->cancel(); }

  void take(transport::Incoming&& incoming) {
    // A bridge attaches nothing.
    if (!incoming.attachment) {
      const std::lock_guard lock(mutex_);
      if (!has_settled_) {
        // Each message may come twice.
        if (held_.size() / 2 >= depth_) held_.pop_front();
        return held_.push_back(std::move(incoming.payload));
      }
    }
    handler_(std::move(incoming));
  }

  void release() {
    const std::lock_guard lock(mutex_);
    has_settled_ = true;
    std::set<std::vector<std::uint8_t>> seen;
    std::deque<Payload> newest;
    for (; !held_.empty() && newest.size() < depth_; held_.pop_back()) {
      if (seen.insert(held_.back().to_vector()).second) newest.push_front(std::move(held_.back()));
    }
    held_.clear();
    for (Payload& payload : newest) handler_({.payload = std::move(payload), .attachment = {}});
  }

 private:
  const std::shared_ptr<Task> task_;
  const std::size_t depth_;
  const transport::SampleHandler handler_;
  std::mutex mutex_;
  std::deque<Payload> held_;
  bool has_settled_ = false;
};

bool needs_settling(const ContextCore& context, const Entity& subscription) {
  // An old status names no goal that a client follows, and a new one should not wait.
  if (!context.format.is_ros2dds || subscription.qos.history == History::KeepAll ||
      subscription.name.ends_with(wire::goal_status.suffix))
    return false;
  return std::ranges::any_of(context.graph->endpoints(subscription.name), [](const Entity& other) {
    return other.kind == EntityKind::Publisher && wire::is_behind_dds_bridge(other) &&
           wire::is_latched(other.qos);
  });
}

}  // namespace

transport::SampleHandler settle_bridged_history(ContextCore& context, const Entity& subscription,
                                                transport::SampleHandler handler) {
  if (!needs_settling(context, subscription)) return handler;
  const auto task = context.background_task();
  const auto settler = std::make_shared<Settler>(task, subscription.qos.depth, std::move(handler));
  task->start([weak = std::weak_ptr(settler)] {
    if (const auto alive = weak.lock()) alive->release();
    return 0;
  });
  task->post_at(deadline_after(settling_time));
  return [settler](transport::Incoming&& incoming) { settler->take(std::move(incoming)); };
}

}  // namespace rozen::endpoint
