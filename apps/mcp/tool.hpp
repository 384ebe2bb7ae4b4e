#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

#include "inspect/inspector.hpp"
#include "mcp/argument.hpp"
#include "mcp/policy.hpp"

namespace rozen::mcp {

class LinkPool;

struct Image {
  std::string mime_type;
  std::vector<std::uint8_t> bytes;
};

struct Result {
  Result(Json object) : value(std::move(object)) {}  // NOLINT(*-explicit-*)

  /// An object.
  Json value;
  std::vector<Image> images;
};

/// One call of a tool. It has a thread to itself, beside other calls.
class Call {
 public:
  using Progress = std::function<void(double, std::optional<double>, std::string_view)>;

  Call(LinkPool& links, const Policy& policy, std::size_t reply_bytes, Progress progress);

  /// Validated, with the fallbacks filled in. What is absent reads as null.
  const Json& argument(std::string_view name) const { return field(arguments_, name); }
  bool has(std::string_view name) const { return !argument(name).is_null(); }
  template <class Value>
  Value get(std::string_view name) const {
    return argument(name).get<Value>();
  }
  template <class Value>
  std::optional<Value> find(std::string_view name) const {
    return has(name) ? std::optional(get<Value>(name)) : std::nullopt;
  }

  /// The server's options, with the call's `connect` and `domain`. Contacts nothing.
  Options options() const;
  Options server_options() const;
  /// The call's own, on a shared link. The first use connects, and may throw.
  inspect::Inspector& inspector();
  const Policy& policy() const { return policy_; }

  /// Tells a client that asked how far the call is. `done` must grow. Call it as often as you like.
  void progress(double done, std::optional<double> total = {}, std::string_view message = {});
  /// Whether the client cancelled the call, or the server is ending. The inspector is then
  /// interrupted, once, and the result is not sent. The tool has two seconds to wind up.
  bool is_cancelled() const { return is_cancelled_; }

  /// What `to_text(result.value)` must fit, so that the whole reply fits its limit.
  std::size_t most_json_bytes() const;
  /// What the images together must fit, beside 1 KiB of JSON.
  std::size_t most_image_bytes() const;

  // For the server.

  Result run(const struct Tool& tool, Json arguments);
  /// From any thread.
  void cancel();

 private:
  LinkPool& links_;
  const Policy& policy_;
  const std::size_t reply_bytes_;
  const Progress progress_;
  Json arguments_;

  std::mutex mutex_;
  std::atomic<bool> is_cancelled_{false};
  std::unique_ptr<inspect::Inspector> inspector_;
};

struct Annotations {
  bool read_only = true;
  // These two count only for a tool that is not read-only.
  bool destructive = true;
  bool idempotent = false;
  bool open_world = true;
};

struct Tool {
  std::string name;
  std::string title;
  std::string description;
  Annotations annotations{};
  /// The server adds `connect` and `domain`.
  std::vector<Argument> arguments{};
  /// What it throws becomes a tool error, whose text should let an agent correct itself.
  std::function<Result(Call&)> run;
  /// Runs as the server ends, while calls wind up and links are still open. It has two seconds.
  std::function<void()> at_exit{};
};

std::vector<Tool> zenoh_tools();
std::vector<Tool> ros_tools();
/// Both, each with `connect` and `domain`.
std::vector<Tool> all_tools();

}  // namespace rozen::mcp
