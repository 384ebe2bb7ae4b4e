#include "endpoint/mismatch_watch.hpp"

#include <algorithm>

#include "graph/mismatch.hpp"
#include "graph/twins.hpp"

namespace rozen::endpoint {
namespace {

// A mirror comes after its original, and in a graph that is being learnt the order is any.
constexpr std::chrono::seconds patience_for_bridge{3};

class MismatchWatch {
 public:
  MismatchWatch(ContextCore& context, const Entity& own, std::function<void(const Entity&)> examine,
                graph::Cache::Listener listener)
      : context_(context), own_(own), examine_(std::move(examine)) {
    listening_ = context.graph->listen(
        own.name, [this, listener = std::move(listener)](const Entity& other, bool present) {
          if (listener) listener(other, present);
          if (present && other.kind == graph::opposite_of(own_.kind)) meet(other);
        });
  }
  MismatchWatch(const MismatchWatch&) = delete;

  ~MismatchWatch() {
    listening_.reset();
    if (!reviewer_) return;
    reviewer_->cancel();
    review(SteadyTime::max());
  }

 private:
  struct Suspect {
    Entity endpoint;
    SteadyTime due;
  };

  void meet(const Entity& other) {
    if (!may_be_bridged(context_, own_, other)) {
      examine_(other);
    } else if (!graph::is_twin(other)) {
      const std::lock_guard lock(mutex_);
      suspects_.push_back({other, deadline_after(patience_for_bridge)});
      if (!reviewer_) start_reviewer();
    }
    // At once, since both may be gone again by the time that it is due.
    if (reviewer_) reviewer_->post();
  }

  void start_reviewer() {
    reviewer_ = context_.background_task();
    reviewer_->start([this] {
      if (const auto next = review(SteadyClock::now())) reviewer_->post_at(*next);
      return 0;
    });
  }

  /// By its mirror, or because its node publishes in both formats, which no bridge carries.
  bool is_reached(const Entity& suspect, const std::vector<Entity>& endpoints) const {
    return std::ranges::any_of(endpoints, [&](const Entity& other) {
      return other.kind == suspect.kind &&
             graph::key_difference(own_, other) == graph::KeyDifference::None &&
             (graph::is_twin_of(other, suspect) ||
              (other.kind == EntityKind::Publisher && other.session == suspect.session &&
               other.node_id == suspect.node_id));
    });
  }

  /// Returns when the next is due.
  std::optional<SteadyTime> review(SteadyTime now) {
    const std::vector<Entity> endpoints = context_.graph->endpoints(own_.name);
    const std::lock_guard lock(mutex_);
    std::erase_if(suspects_,
                  [&](const Suspect& one) { return is_reached(one.endpoint, endpoints); });
    for (; !suspects_.empty(); suspects_.pop_front()) {
      if (suspects_.front().due > now) return suspects_.front().due;
      examine_(suspects_.front().endpoint);
    }
    return std::nullopt;
  }

  ContextCore& context_;
  const Entity& own_;
  const std::function<void(const Entity&)> examine_;
  std::mutex mutex_;
  std::deque<Suspect> suspects_;
  std::shared_ptr<Task> reviewer_;  // From the first suspect on.
  graph::Cache::Listening listening_;
};

}  // namespace

bool may_be_bridged(const ContextCore& context, const Entity& one, const Entity& other) {
  return !context.format.is_ros2dds &&
         graph::key_difference(one, other) == graph::KeyDifference::Distro;
}

graph::Cache::Listening watch_for_mismatches(ContextCore& context, const Entity& own,
                                             std::function<void(const Entity&)> examine,
                                             graph::Cache::Listener listener) {
  return std::make_shared<MismatchWatch>(context, own, std::move(examine), std::move(listener));
}

}  // namespace rozen::endpoint
