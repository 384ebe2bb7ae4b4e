#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/options.hpp"

namespace rozen::cli {

/// A command, as it was declared.
struct Syntax {
  struct Argument {
    std::vector<std::string> names{};
    /// As the help shows it, such as `N` or `{a,b}`. Empty for a flag.
    std::string value{};
    bool repeats = false;
  };

  std::string name;
  std::vector<Argument> options{};  ///< Its own, then those of the commands above it.
  std::vector<Argument> positionals{};
  std::vector<Syntax> verbs{};
};

/// The shell's scripts run `rozen __complete LINE`, with the line up to the cursor.
inline constexpr std::string_view completion_request = "__complete";

/// Prints what the last word of `line` could be, one a line, and ends the process within a second.
/// The status is 3 if the shell should offer files. `parse` reads the options of every command.
[[noreturn]] void complete(const Syntax& root, std::string_view line,
                           const std::function<Options(std::vector<std::string>)>& parse);

/// What a name is wanted for.
struct NameRequest {
  std::string kind;   ///< Such as `topic`.
  std::string group;  ///< The first verb.
  /// The positional arguments before it, by their names.
  std::vector<std::pair<std::string, std::string>> given;
};

bool has_live_names(std::string_view kind);

/// Passes each name to `offer`: first those that need no router. Throws if there is none.
void find_live_names(const NameRequest& request, const Options& options,
                     const std::function<void(const std::string&)>& offer);

}  // namespace rozen::cli
