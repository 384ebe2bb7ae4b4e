#include "mcp/running_calls.hpp"

#include "support/clock.hpp"
#include "support/report.hpp"

namespace rozen::mcp {
namespace {

using namespace std::chrono_literals;

constexpr auto progress_period = 100ms;
constexpr auto wind_up_time = 2s;
constexpr auto closing_time = 1s;

std::string outcome_of(Call& call, const Tool& tool, Json arguments, const Answer& answer) {
  std::string line;
  try {
    line = answer.tool_result(call.run(tool, std::move(arguments)));
  } catch (const std::exception& error) {
    line = answer.tool_error(error.what());
  }
  return call.is_cancelled() ? answer.tool_error("the server ended during this call") : line;
}

}  // namespace

RunningCalls::RunningCalls(const ServerOptions& options, const Policy& policy, Streams& streams)
    : most_calls_(options.calls),
      policy_(policy),
      streams_(streams),
      links_(options.network, policy, options.connections) {}

Call::Progress RunningCalls::reporter(const Json& token, const Answer& answer) {
  if (token.is_null()) return {};
  return [this, token, answer, last = -HUGE_VAL, next_time = SteadyTime::min()](
             double done, std::optional<double> total, std::string_view message) mutable {
    if (!std::isfinite(done) || done <= last || SteadyClock::now() < next_time) return;
    last = done;
    next_time = deadline_after(progress_period);
    streams_.write(answer.progress(token, done, total, message));
  };
}

void RunningCalls::start(const Tool& tool, Json arguments, const Json& progress_token,
                         const Answer& answer, const Send& send) {
  const std::string id = to_text(answer.id);
  auto call =
      std::make_shared<Call>(links_, policy_, answer.most_bytes, reporter(progress_token, answer));
  std::unique_lock lock(mutex_);
  if (awaited_.contains(id)) {
    throw ProtocolError(ProtocolError::InvalidRequest, "a call with this id is still running");
  }
  if (running_ >= most_calls_) {
    lock.unlock();
    return send(answer.tool_error(formatted(
        "{} calls are running already (--max-calls): try again when one has ended", most_calls_)));
  }
  errands_.run([this, &tool, call, id, answer, send, arguments = std::move(arguments)]() mutable {
    std::string line = outcome_of(*call, tool, std::move(arguments), answer);
    std::unique_lock ending(mutex_);
    const auto found = awaited_.find(id);
    const bool is_awaited = found != awaited_.end() && found->second == call;
    if (is_awaited) awaited_.erase(found);
    --running_;
    ending.unlock();
    if (is_awaited) send(std::move(line));
  });
  awaited_.emplace(id, call);
  ++running_;
}

void RunningCalls::cancel(const Json& id) {
  const std::lock_guard lock(mutex_);
  if (const auto entry = awaited_.extract(to_text(id))) entry.mapped()->cancel();
}

bool RunningCalls::finish(std::span<const Tool> tools) {
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [id, call] : awaited_) call->cancel();
  }
  for (const Tool& tool : tools) {
    if (tool.at_exit) errands_.run(tool.at_exit);
  }
  const bool have_ended = errands_.wait(wind_up_time);
  return links_.close(closing_time) && have_ended;
}

}  // namespace rozen::mcp
