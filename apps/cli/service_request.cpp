#include "service_request.hpp"

#include <algorithm>

#include "graph/twins.hpp"
#include "output.hpp"
#include "support/files.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {

using inspect::NameKind;

void check_reply_timeout(std::optional<double> timeout) {
  if (timeout == 0.0) fail(ErrorCode::InvalidArgument, "--timeout must be above 0");
}

void Request::declare(Command& command, NameKind name_kind) {
  kind = name_kind;
  command.required(std::string(to_string(kind)), &name, "Its name")
      .argument("type", &type, "May be left out [that of the server]")
      .argument("values", &values, "YAML or JSON; fields that are left out take their default")
      .flag("--stdin", &from_stdin, "Read the values from stdin");
}

void Request::complete(const Limits& limits) {
  check_reply_timeout(timeout);
  const bool is_type = !trim(type).empty() && type.find_first_of(":{") == std::string::npos;
  if (values == not_given && !is_type) std::swap(type, values);
  if (type == not_given) type.clear();
  if (from_stdin) {
    if (values != not_given) fail(ErrorCode::InvalidArgument, "give values or --stdin, not both");
    values = read_up_to("/dev/stdin", limits.message_bytes, ErrorCode::BadValue);
    if (values.size() > limits.message_bytes)
      fail(ErrorCode::LimitExceeded, "stdin is over the message limit of {} bytes",
           limits.message_bytes);
  }
  if (values == not_given) values = "{}";
  // An unset shell variable would otherwise send a command of all zeros.
  if (values.find_first_not_of(" \t\r\n") == std::string::npos)
    fail(ErrorCode::InvalidArgument, "the values are empty: write '{{}}' for the defaults");
}

void Request::await_server(inspect::Inspector& inspector) const {
  // Whoever gives a type, as ros2 demands, may count on its waiting for a server that is starting.
  const double seconds = timeout.value_or(type.empty() ? 0 : 10);
  const std::string full = inspect::Inspector::resolve(name);
  if (!wait_for(inspector, kind, full, Duration::zero()) && seconds > 0) {
    log(LogLevel::Info, formatted("waiting up to {} s for a server of {}", seconds, full));
    wait_for(inspector, kind, full, duration_of(seconds));
  }
  if (inspector.is_interrupted()) fail(ErrorCode::Closed, "interrupted: nothing was sent");
  auto servers = ends_of(inspector, kind, full).offering;
  graph::take_twins(servers);
  if (servers.empty()) fail(ErrorCode::NoServer, "{} has clients, but no server", full);
  const auto is_named = [&](const Entity& server) {
    return inspect::names_type(type, server.type);
  };
  if (!type.empty() && std::ranges::none_of(servers, is_named))
    fail(ErrorCode::TypeMismatch, "{} has the type {}, not {}", full, servers.front().type, type);
  if (servers.size() > 1)
    warn("{} has {} servers: each may act, and the first answer counts", full, servers.size());
}

std::string await_node(inspect::Inspector& inspector, std::string_view name,
                       std::optional<double> timeout) {
  wait_for(inspector, NameKind::Node, name, duration_of(timeout.value_or(1)));
  std::string full = require(inspector, NameKind::Node, name);
  if (std::ranges::count(inspector.nodes(true), full, &Entity::node) > 1)
    warn("several nodes are named {}: each may act, and the first answer counts", full);
  return full;
}

bool try_print_line(std::string_view line) try {
  print_line(line);
  return true;
} catch (const OutputClosed&) {
  return false;
}

}  // namespace rozen::cli
