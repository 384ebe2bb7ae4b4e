#include "tf/buffer_core.hpp"

#include <ranges>

#include "support/interruption.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"
#include "tf/rules.hpp"

namespace rozen::tf {
namespace {

using namespace std::chrono_literals;

Query checked(std::string_view target, std::string_view source, Time time) {
  const Query query{plain_name(target), plain_name(source), time};
  if (query.target.empty() || query.source.empty()) {
    fail(ErrorCode::InvalidArgument, "cannot transform from {} to {}: a frame needs a name",
         quoted_name(source), quoted_name(target));
  }
  constexpr Duration reach = 1s * (std::int64_t{1} << 31);
  if (time < Time(-reach) || time >= Time(reach)) {
    fail(ErrorCode::InvalidArgument, "no stamp can hold the time {} ns",
         time.time_since_epoch().count());
  }
  return query;
}

[[noreturn]] void throw_closed() {
  fail(ErrorCode::Closed, "this tf listener is closed, or its node or context is");
}

}  // namespace

Request::Request(std::string_view target, std::string_view source, Time time)
    : to_target(checked(target, source, time)) {}

Request::Request(std::string_view target, Time target_time, std::string_view source,
                 Time source_time, std::string_view fixed)
    : to_target(checked(target, fixed, target_time)),
      to_fixed(checked(fixed, source, source_time)) {}

void BufferCore::set(const TransformStamped& transform, bool is_static) {
  Lock lock(mutex_);
  const Tree::Outcome outcome = tree_.insert(transform, is_static, false);
  if (outcome.refusal) refuse(*outcome.refusal, transform, outcome.remark);
  announce_change(lock);
}

void BufferCore::add(std::span<const TransformStamped> transforms, bool is_static) {
  std::vector<std::string> warnings;
  Lock lock(mutex_);
  for (const TransformStamped& transform : transforms) {
    Tree::Outcome outcome =
        !is_static && is_from_before_jump(transform)
            ? Tree::Outcome{ErrorCode::BadValue, "it is from before the jump in time"}
            : tree_.insert(transform, is_static, true);
    if (outcome.remark.empty()) continue;
    std::string line = note(transform, std::move(outcome));
    if (!line.empty() && tree_.options().warn_of_faults) warnings.push_back(std::move(line));
  }
  announce_change(lock);
  for (const std::string& line : warnings) log(LogLevel::Warn, line);
}

std::string BufferCore::note(const TransformStamped& transform, Tree::Outcome outcome) {
  constexpr std::size_t most_noted = 256;
  Refusals& notes = outcome.refusal ? refusals_ : remarks_;
  std::string frame(plain_name(transform.child_frame_id).substr(0, longest_name));
  // The rest are counted together.
  if (notes.size() >= most_noted && !notes.contains(frame)) frame.clear();
  Refusal& entry = notes[frame];
  entry = {std::move(frame), entry.count + 1, std::move(outcome.remark)};
  if (!passed_milestone(entry.count - 1, entry.count)) return "";
  return formatted(
      "{} the transform {} ({} so far): {}", outcome.refusal ? "refused" : "a fault in",
      link_name(transform.header.frame_id, transform.child_frame_id), entry.count, entry.reason);
}

bool BufferCore::is_from_before_jump(const TransformStamped& transform) {
  if (!jump_) return false;
  const Time now = jump_->clock.now();
  const Time before = jump_->before;
  if (now >= before) {
    jump_.reset();
    return false;
  }
  // A link's transforms come in order, so one from after the jump ends its old ones.
  const Frame* const frame = tree_.find(plain_name(transform.child_frame_id));
  if (frame != nullptr && !frame->track.empty()) return false;
  // Localisers date their transforms a little ahead.
  const Time stamp = from_stamp(transform.header.stamp);
  return stamp > now + (before - now) / 2 && stamp <= before + 2s;
}

void BufferCore::clear() {
  Lock lock(mutex_);
  tree_.clear();
  announce_change(lock);
}

void BufferCore::jump(Time before, const Clock& clock) {
  Lock lock(mutex_);
  tree_.clear();
  jump_ = {before, clock};
  announce_change(lock);
}

void BufferCore::interrupt() {
  Lock lock(mutex_);
  is_interrupted_ = true;
  announce_change(lock);
}

void BufferCore::close() {
  Lock lock(mutex_);
  is_closed_ = true;
  announce_change(lock);
}

void BufferCore::announce_change(Lock& lock) {
  const auto wakers = std::exchange(wakers_, {});
  lock.unlock();
  changed_.notify_all();
  for (const auto& wake : wakers) wake();
}

void BufferCore::when_changed(std::function<void()> wake) {
  Lock lock(mutex_);
  wakers_.push_back(std::move(wake));
  if (is_closed_) announce_change(lock);
}

BufferCore::Result BufferCore::attempt(const Request& request) {
  if (is_closed_) throw_closed();
  auto outer = finder_.answer(request.to_target);
  if (!outer) return std::unexpected(std::pair(&request.to_target, outer.error()));
  if (!request.to_fixed) return *outer;
  const auto inner = finder_.answer(*request.to_fixed);
  if (!inner) return std::unexpected(std::pair(&*request.to_fixed, inner.error()));
  return Answer{outer->time, apply(outer->transform, inner->transform)};
}

bool BufferCore::is_settled(const Result& result) const {
  if (result) return true;
  const Failure& failure = result.error().second;
  return failure.cause == Cause::TooOld &&
         failure.time < tree_.find(failure.frame)->track.newest().stamp - tree_.options().history;
}

bool BufferCore::is_settled(const Request& request) {
  const Lock lock(mutex_);
  return is_settled(attempt(request));
}

BufferCore::Result BufferCore::await_result(Lock& lock, const Request& request, Duration timeout) {
  Result result = attempt(request);
  if (timeout <= 0s || is_settled(result)) return result;
  await(changed_, lock, deadline_after(timeout),
        [&] { return is_settled(result = attempt(request)) || is_interrupted_; });
  if (!result && is_interrupted_) throw_closed();
  return result;
}

TransformStamped BufferCore::lookup(const Request& request, Duration timeout) {
  Lock lock(mutex_);
  const Result result = await_result(lock, request, timeout);
  if (!result) throw explain(*result.error().first, result.error().second, tree_, refusals_);
  lock.unlock();
  return {{to_stamp<builtin_interfaces::msg::Time>(result->time),
           std::string(request.to_target.target)},
          std::string(request.to_fixed ? request.to_fixed->source : request.to_target.source),
          result->transform};
}

bool BufferCore::can_transform(const Request& request, Duration timeout) {
  Lock lock(mutex_);
  return await_result(lock, request, timeout).has_value();
}

std::vector<FrameInfo> BufferCore::frames() {
  std::vector<FrameInfo> all;
  Lock lock(mutex_);
  for (const auto& [name, frame] : tree_.frames()) {
    const Track& track = frame.track;
    all.push_back(track.empty()
                      ? FrameInfo{name}
                      : FrameInfo{name, std::string(track.newest().parent->name), frame.is_static,
                                  track.oldest().stamp, track.newest().stamp});
  }
  lock.unlock();
  std::ranges::sort(all, {}, &FrameInfo::name);
  return all;
}

std::vector<Refusal> BufferCore::refusals() {
  const Lock lock(mutex_);
  return {std::from_range, refusals_ | std::views::values};
}

}  // namespace rozen::tf
