#include "mcp/tool.hpp"

#include "mcp/link_pool.hpp"
#include "support/report.hpp"

namespace rozen::mcp {
namespace {

/// Room for all that is around a result, with the longest id.
constexpr std::size_t envelope_bytes = 1024;
/// A result is sent twice: as it is, and as a string, which escapes can make twice as long.
constexpr std::size_t json_growth = 3;

}  // namespace

Call::Call(LinkPool& links, const Policy& policy, std::size_t reply_bytes, Progress progress)
    : links_(links), policy_(policy), reply_bytes_(reply_bytes), progress_(std::move(progress)) {}

Options Call::options() const {
  return links_.options_for(find<std::string>("connect").value_or(""),
                            find<std::uint32_t>("domain"));
}

Options Call::server_options() const { return links_.options_for("", std::nullopt); }

inspect::Inspector& Call::inspector() {
  if (inspector_) return *inspector_;
  auto link = links_.get(options(), is_cancelled_);
  const std::lock_guard lock(mutex_);
  if (is_cancelled_) fail(ErrorCode::Closed, "the call was cancelled");
  inspector_ = std::make_unique<inspect::Inspector>(std::move(link));
  return *inspector_;
}

void Call::progress(double done, std::optional<double> total, std::string_view message) {
  if (progress_ && !is_cancelled_) progress_(done, total, message);
}

std::size_t Call::most_json_bytes() const { return (reply_bytes_ - envelope_bytes) / json_growth; }

std::size_t Call::most_image_bytes() const {
  return (reply_bytes_ - envelope_bytes - json_growth * 1024) / 4 * 3;
}

Result Call::run(const Tool& tool, Json arguments) {
  arguments_ = Argument::validate(tool.arguments, std::move(arguments));
  // So that the call's node has left the graph when the client hears of the end.
  const auto leave = [](Call* call) {
    std::unique_ptr<inspect::Inspector> inspector;
    const std::lock_guard lock(call->mutex_);
    inspector.swap(call->inspector_);
  };
  const std::unique_ptr<Call, decltype(leave)> leaving(this);
  const auto has_lost_router = [&] { return inspector_ && !inspector_->link().connected(); };
  try {
    Result result = tool.run(*this);
    if (has_lost_router())
      result.value["_warning"] =
          "the router went away during this call, so the result is incomplete";
    return result;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::NoRouter || !has_lost_router()) throw;
    fail(ErrorCode::NoRouter, "the router went away during this call, and so: {}", error.what());
  }
}

void Call::cancel() {
  const std::lock_guard lock(mutex_);
  if (!is_cancelled_.exchange(true) && inspector_) inspector_->interrupt();
}

std::vector<Tool> all_tools() {
  std::vector<Tool> tools = zenoh_tools();
  for (Tool& tool : ros_tools()) tools.push_back(std::move(tool));
  for (Tool& tool : tools) {
    tool.arguments.emplace_back("connect", Argument::String,
                                "Another router than the server's, as tcp/HOST:PORT");
    tool.arguments.emplace_back("domain", Argument::Integer, "Another ROS domain than the server's")
        .within(0, std::numeric_limits<std::uint32_t>::max());
  }
  return tools;
}

}  // namespace rozen::mcp
