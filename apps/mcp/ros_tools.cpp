#include "mcp/ros_tools.hpp"

#include <algorithm>

#include "support/clock.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::mcp {

std::vector<Tool> ros_tools() {
  Tools tools;
  const auto shelf = std::make_shared<MessageShelf>();
  add_graph_tools(tools);
  add_topic_tools(tools, shelf);
  add_node_tools(tools, shelf);
  add_frame_tools(tools);
  add_recording_tools(tools, shelf);
  add_write_tools(tools, shelf);
  add_goal_tools(tools, shelf);
  return tools;
}

Argument seconds(std::string name, std::string description, double fallback, double most) {
  return Argument(std::move(name), Argument::Number, std::move(description))
      .fallback(fallback)
      .within(0, most);
}

Duration duration_of(const Call& call, std::string_view name) {
  return std::chrono::duration_cast<Duration>(
      std::chrono::duration<double>(call.get<double>(name)));
}

std::string value_text(const Call& call, std::string_view name) {
  const Json& value = call.argument(name);
  if (!value.is_string()) return to_text(value);
  // It would stand for a command of all zeros.
  if (trim(call.get<std::string>(name)).empty())
    fail(ErrorCode::InvalidArgument, "'{}' is empty: give {{}} for a message of defaults", name);
  return call.get<std::string>(name);
}

bool spin_with_progress(Call& call, const std::function<bool()>& done, Duration timeout) {
  const Timer reports = call.inspector().node().timer(
      std::chrono::milliseconds(250), [&, start = SteadyClock::now()] {
        call.progress(to_seconds(SteadyClock::now() - start), to_seconds(timeout));
      });
  return call.inspector().spin_until(done, timeout);
}

void check_write(const Call& call, const std::string& name) {
  call.policy().check_write(name);
  // Leave to move one robot, perhaps a simulated one, is not leave to move any that a call can
  // name.
  const auto is_listed = [&](const std::string& endpoint) { return call.policy().lists(endpoint); };
  const Options wanted = call.options();
  const Options own = call.server_options();
  if (wanted.domain != own.domain ||
      (wanted.connect != own.connect && !std::ranges::all_of(wanted.connect, is_listed))) {
    fail(
        ErrorCode::Refused,
        "nothing was sent: --allow-write holds only in the server's own domain, on its own router "
        "or one that --allow-connect names. Leave out 'connect' and 'domain' for the server's own");
  }
}

void note_write(const Call& call, std::string_view what, const std::string& name,
                std::string_view value) {
  if (call.is_cancelled()) fail(ErrorCode::Closed, "the call was cancelled");
  const std::string_view head = head_of(value, 1000);
  log_write(
      formatted("{} {}{} {}{}", what, name,
                call.has("connect") ? " at " + join(call.options().connect, ",") : "", head,
                head.size() < value.size() ? formatted("… ({} bytes in all)", value.size()) : ""));
}

Page::Page(const Call& call)
    : offset_(call.find<std::size_t>("offset").value_or(0)),
      room_(call.most_json_bytes() / 10 * 9) {}

Argument Page::offset_argument() {
  return Argument("offset", Argument::Integer, "The next_offset of a reply that was full")
      .within(0, 1e15);
}

bool Page::admits(std::size_t bytes) {
  const std::size_t index = seen_++;
  if (index < offset_ || next_) return false;
  constexpr std::size_t punctuation = 8;
  if (bytes + punctuation > room_ && index != offset_) next_ = index;
  room_ -= std::min(room_, bytes + punctuation);
  return !next_;
}

Json Page::finish(Json result) const {
  if (next_) {
    result["left_out"] = seen_ - *next_;
    result["next_offset"] = *next_;
  }
  return result;
}

}  // namespace rozen::mcp
