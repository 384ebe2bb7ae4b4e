#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rozen/options.hpp"

namespace CLI {
class App;
}

namespace rozen::cli {

enum class Exit { Done = 0, Failed = 1, WrongUsage = 2 };

/// The options that every command has.
struct Common {
  Options options;
  bool json = false;
  bool use_sim_time = false;
};

/// Declares one command's arguments. It stands in for CLI11, whose header is slow to compile.
/// What an argument is read into must last until the action has run.
class Command {
 public:
  using Action = std::function<Exit(const Common&)>;
  using Target = std::variant<std::string*, std::optional<std::string>*, std::vector<std::string>*,
                              std::optional<std::size_t>*, std::optional<double>*>;

  struct Declarations;

  /// With a null `app`, what is declared is passed over.
  Command(CLI::App* app, Declarations& all) : app_(app), all_(&all) {}

  Command verb(const std::string& name, const std::string& description);

  /// A name with dashes, such as `-r,--rate`, is an option; one without is positional. The shell
  /// completes `node`, `topic`, `service`, `action`, `type`, `parameter` and `transition` with live
  /// names.
  Command& argument(const std::string& name, Target target, const std::string& help);
  Command& required(const std::string& name, Target target, const std::string& help);
  Command& choice(const std::string& name, std::string* target,
                  const std::vector<std::string>& values, const std::string& help);
  Command& flag(const std::string& name, bool* target, const std::string& help);
  Command& example(const std::string& text);
  void runs(Action action);

 private:
  CLI::App* app_;
  Declarations* all_;
};

/// It may be called twice.
using Declare = std::function<void(Command&)>;

/// Parses the command line, runs the chosen action and reports its failure.
Exit run(int argc, const char* const* argv, const Declare& declare);

}  // namespace rozen::cli
