#pragma once

#include "mcp/policy.hpp"
#include "rozen/options.hpp"

namespace rozen::mcp {

/// In less, a tool's description or error might not fit.
inline constexpr std::size_t least_reply_bytes = 8192;

struct ServerOptions {
  Options network{};
  PolicyOptions policy{};
  std::size_t request_bytes = std::size_t{16} << 20;
  /// Of a whole line, with its newline.
  std::size_t reply_bytes = std::size_t{256} << 10;
  std::size_t calls = 32;
  std::size_t connections = 8;
};

/// Serves MCP on stdin and stdout until stdin closes, SIGINT or SIGTERM. If a thread is then stuck
/// on the network, this ends the process.
void serve(const ServerOptions& options);

}  // namespace rozen::mcp
