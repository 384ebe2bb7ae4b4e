#pragma once

#include <optional>
#include <span>
#include <string>

#include "mcp/tool.hpp"

// What the server says, in the words of each revision of the protocol.

namespace rozen::mcp {

/// From the oldest. Each is named for what it brought.
enum class Revision {
  First,        ///< 2024-11-05
  Annotations,  ///< 2025-03-26, the only one with batches
  Structured,   ///< 2025-06-18: structured results and titles
  OptionalId,   ///< 2025-11-25: an error may lack an id
  Stateless,    ///< 2026-07-28: no handshake and no ping
};

std::optional<Revision> revision_named(const Json& name);
/// From the newest.
Json revision_names();

/// A failure of the request itself, as opposed to one of its tool.
struct ProtocolError : std::runtime_error {
  enum Code {
    Parse = -32700,
    InvalidRequest = -32600,
    UnknownMethod = -32601,
    InvalidParams = -32602,
    UnsupportedVersion = -32022,
  };

  ProtocolError(Code kind, const std::string& message, std::string requested_version = {})
      : std::runtime_error(message), code(kind), requested(std::move(requested_version)) {}

  Code code;
  std::string requested;
};

/// Writes the lines that answer one request, each of at most `most_bytes`.
struct Answer {
  std::string error(const ProtocolError& failure) const;
  std::string empty() const;
  /// For `initialize` and `server/discover`.
  std::string greeting() const;
  /// The page that starts at `first`.
  std::string tool_list(std::span<const Tool> tools, std::size_t first) const;
  std::string tool_result(const Result& result) const;
  std::string tool_error(std::string_view text) const;
  std::string progress(const Json& token, double done, std::optional<double> total,
                       std::string_view message) const;

  /// Null if it could not be read.
  Json id;
  Revision revision;
  std::size_t most_bytes;
};

}  // namespace rozen::mcp
