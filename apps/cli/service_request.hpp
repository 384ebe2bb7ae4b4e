#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "inspect/lookup.hpp"

// What the commands that ask something of another node have in common.

namespace rozen::cli {

/// The default of an argument for which empty is not the same as left out. No argument can hold it.
inline constexpr std::string_view not_given{"\0", 1};

/// With no time at all, a request might be carried out but could never be answered.
void check_reply_timeout(std::optional<double> timeout);

/// `NAME [TYPE] [VALUES]`, of a call or a goal.
struct Request {
  void declare(Command& command, inspect::NameKind name_kind);
  /// Tells the type from the values, and reads stdin. Refuses values that are empty.
  void complete(const Limits& limits);
  /// Throws unless a server of the type is there in time.
  void await_server(inspect::Inspector& inspector) const;

  inspect::NameKind kind{};
  std::string name;
  std::string type{not_given};
  std::string values{not_given};
  bool from_stdin = false;
  std::optional<double> timeout;
};

/// The full name of a node that is there, or comes in time.
std::string await_node(inspect::Inspector& inspector, std::string_view name,
                       std::optional<double> timeout = {});

/// False if nobody reads stdout. For where the exit status must still tell what happened.
bool try_print_line(std::string_view line);

void declare_service_call(Command& service);
void declare_service_echo(Command& service);
void declare_send_goal(Command& action);
void declare_cancel_goal(Command& action);

}  // namespace rozen::cli
