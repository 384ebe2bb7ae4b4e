#pragma once

#include <memory>

#include "mcp/ros_messages.hpp"
#include "mcp/tool.hpp"

// The ROS tools by group, and what they share.

namespace rozen::mcp {

using Tools = std::vector<Tool>;
using Shelf = std::shared_ptr<MessageShelf>;

void add_graph_tools(Tools& tools);
void add_topic_tools(Tools& tools, const Shelf& shelf);
void add_node_tools(Tools& tools, const Shelf& shelf);
void add_frame_tools(Tools& tools);
void add_recording_tools(Tools& tools, const Shelf& shelf);
void add_write_tools(Tools& tools, const Shelf& shelf);
void add_goal_tools(Tools& tools, const Shelf& shelf);

inline constexpr Annotations acts{.read_only = false};
inline constexpr std::chrono::seconds discovery_timeout{2};

/// An argument in seconds, of at most `most`.
Argument seconds(std::string name, std::string description, double fallback, double most = 300);
Duration duration_of(const Call& call, std::string_view name);
/// A message argument, given as an object or as YAML text.
std::string value_text(const Call& call, std::string_view name);

/// Spins the call's inspector, and reports the time as progress. False on timeout or cancel.
bool spin_with_progress(Call& call, const std::function<bool()>& done, Duration timeout);

/// Throws `Refused` unless the call may act on that name, where it would. Contacts nothing.
void check_write(const Call& call, const std::string& name);
/// Call it just before the act. It throws if the call was cancelled, and else logs.
void note_write(const Call& call, std::string_view what, const std::string& name,
                std::string_view value);

/// Takes entries from `offset` on, until the reply is full, and then says where to go on.
class Page {
 public:
  explicit Page(const Call& call);
  static Argument offset_argument();

  /// Whether the entry, which takes about `bytes`, is on this page.
  bool admits(std::size_t bytes);
  Json finish(Json result) const;

 private:
  std::size_t offset_;
  std::size_t room_;
  std::size_t seen_ = 0;
  std::optional<std::size_t> next_;
};

}  // namespace rozen::mcp
