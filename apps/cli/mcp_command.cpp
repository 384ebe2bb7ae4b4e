#include <memory>

#include "commands.hpp"
#include "mcp/server.hpp"
#include "support/report.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  mcp::PolicyOptions policy;
  std::optional<std::size_t> request_bytes;
  std::optional<std::size_t> reply_bytes;
  std::optional<std::size_t> calls;
  std::optional<std::size_t> connections;
};

void set_limit(std::size_t& limit, std::string_view flag, std::optional<std::size_t> given,
               std::size_t least) {
  limit = given.value_or(limit);
  if (limit < least) fail(ErrorCode::InvalidArgument, "{} must be at least {}", flag, least);
}

Exit serve(const Arguments& given, const Common& common) {
  mcp::ServerOptions options{.network = common.options, .policy = given.policy};
  set_limit(options.request_bytes, "--max-request-bytes", given.request_bytes, 1);
  set_limit(options.reply_bytes, "--max-reply-bytes", given.reply_bytes, mcp::least_reply_bytes);
  set_limit(options.calls, "--max-calls", given.calls, 1);
  set_limit(options.connections, "--max-connections", given.connections, 1);
  mcp::serve(options);
  return Exit::Done;
}

}  // namespace

void declare_mcp(Command& root) {
  auto given = std::make_shared<Arguments>();
  const mcp::ServerOptions standard;
  root.verb("mcp", "Serve the network to an AI agent, by MCP on stdin and stdout")
      .argument("--allow-write", &given->policy.allow_write,
                "Let tools act on the ROS names that match a pattern; repeatable")
      .argument("--limit", &given->policy.limits,
                "Bound a numeric field of what is written; repeatable")
      .argument("--allow-connect", &given->policy.allow_connect,
                "Let calls name only these endpoints; repeatable")
      .argument("--allow-read", &given->policy.allow_read,
                "Let tools read the recordings in a folder; repeatable")
      .flag("--read-only", &given->policy.read_only, "Forbid every write")
      .argument("--max-request-bytes", &given->request_bytes,
                formatted("Of one request [{}]", standard.request_bytes))
      .argument("--max-reply-bytes", &given->reply_bytes,
                formatted("Of one reply [{}]", standard.reply_bytes))
      .argument("--max-calls", &given->calls, formatted("Running at once [{}]", standard.calls))
      .argument("--max-connections", &given->connections,
                formatted("Open at once [{}]", standard.connections))
      .example("rozen mcp --connect robot.local --allow-write /cmd_vel")
      .runs([given](const Common& common) { return serve(*given, common); });
}

}  // namespace rozen::cli
