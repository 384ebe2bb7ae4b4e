#pragma once

#include <condition_variable>
#include <mutex>

#include "tf/explanation.hpp"

namespace rozen::tf {

/// A lookup: one query, or two that meet in a fixed frame.
struct Request {
  /// Both throw `InvalidArgument` for an empty name, or a time that no stamp can hold.
  Request(std::string_view target, std::string_view source, Time time);
  Request(std::string_view target, Time target_time, std::string_view source, Time source_time,
          std::string_view fixed);

  Query to_target;
  std::optional<Query> to_fixed;
};

/// A tree that threads share and wait for.
class BufferCore {
 public:
  explicit BufferCore(const BufferOptions& options) : tree_(options) {}

  void set(const TransformStamped& transform, bool is_static);
  void add(std::span<const TransformStamped> transforms, bool is_static);
  void clear();
  /// Clears, and then passes over what was still on its way from `before`.
  void jump(Time before, const Clock& clock);
  /// Ends all waits, now and later.
  void interrupt();
  /// Also fails all lookups from now on.
  void close();

  TransformStamped lookup(const Request& request, Duration timeout);
  bool can_transform(const Request& request, Duration timeout);
  /// Whether waiting any longer would change nothing.
  bool is_settled(const Request& request);

  std::vector<FrameInfo> frames();
  std::vector<Refusal> refusals();
  void when_changed(std::function<void()> wake);

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Result = std::expected<Answer, std::pair<const Query*, Failure>>;

  struct Jump {
    Time before;
    Clock clock;
  };

  Result attempt(const Request& request);
  bool is_settled(const Result& result) const;
  Result await_result(Lock& lock, const Request& request, Duration timeout);
  bool is_from_before_jump(const TransformStamped& transform);
  /// Returns a line for the log, or nothing.
  std::string note(const TransformStamped& transform, Tree::Outcome outcome);
  /// Gives up the lock.
  void announce_change(Lock& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  Tree tree_;
  RouteFinder finder_{tree_};
  Refusals refusals_;
  /// Likewise, of links that are at fault though their transforms are taken.
  Refusals remarks_;
  std::optional<Jump> jump_;
  std::vector<std::function<void()>> wakers_;
  bool is_interrupted_ = false;
  bool is_closed_ = false;
};

}  // namespace rozen::tf
