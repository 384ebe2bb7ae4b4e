#include "completion.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <set>

#include "output.hpp"
#include "rozen/log.hpp"
#include "support/strings.hpp"

namespace rozen::cli {
namespace {

constexpr int offer_files = 3;

/// Splits as a shell would, but expands nothing. The last word may be empty.
std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words(1);
  char quote = 0;
  bool has_begun = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char letter = line[i];
    if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\n')) {
      if (std::exchange(has_begun, false)) words.emplace_back();
      continue;
    }
    has_begun = true;
    if (letter == '\\' && quote != '\'' && i + 1 < line.size()) {
      words.back() += line[++i];
    } else if (quote == 0 ? letter == '\'' || letter == '"' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  return words;
}

/// Bash puts a name on the line as it is, so one that a shell would read anything into is left out.
bool is_inert(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return letter < 0x80 &&
           (std::isalnum(letter) != 0 ||
            std::string_view("_/.-").find(static_cast<char>(letter)) != std::string_view::npos);
  });
}

/// Where the words before the cursor have led.
class Position {
 public:
  explicit Position(const Syntax& root) : root_(root), command_(&root) {}

  void take(const std::string& word) {
    if (pending_ != nullptr) return take_value(word);
    if (const auto name = take_option(word)) {
      if (name->size() < word.size() && pending_ != nullptr)
        take_value(word.substr(name->size() + 1));
    } else if (const auto verb = std::ranges::find(command().verbs, word, &Syntax::name);
               verb != command().verbs.end()) {
      command_ = &*verb;
      if (request.group.empty()) request.group = word;
    } else if (const Syntax::Argument* positional = slot()) {
      request.given.emplace_back(positional->names.front(), word);
    }
  }

  /// If `word` is an option, returns it without any `=value`. A negative number is none.
  std::optional<std::string> take_option(const std::string& word) {
    std::string name = word.substr(0, word.find('='));
    for (const Syntax::Argument& option : command().options) {
      if (std::ranges::count(option.names, name) == 0) continue;
      if (!option.value.empty()) pending_ = &option;
      return name;
    }
    return word.starts_with("--") ? std::optional(word) : std::nullopt;
  }

  const Syntax& command() const { return *command_; }
  bool awaits_value() const { return pending_ != nullptr; }

  /// The argument that the next word is the value of; null if there is none.
  const Syntax::Argument* slot() const {
    const auto& all = command().positionals;
    if (pending_ != nullptr) return pending_;
    if (request.given.size() < all.size()) return &all[request.given.size()];
    return !all.empty() && all.back().repeats ? &all.back() : nullptr;
  }

  NameRequest request{};
  std::vector<std::string> common_words;

 private:
  void take_value(const std::string& word) {
    const auto& common = root_.options;
    if (std::ranges::any_of(common,
                            [&](const auto& option) { return option.names == pending_->names; }))
      common_words.insert(common_words.end(), {pending_->names.front(), word});
    pending_ = nullptr;
  }

  const Syntax& root_;
  const Syntax* command_;
  const Syntax::Argument* pending_ = nullptr;
};

/// `--node` and `nodes` both want a `node`.
std::string kind_of(const Syntax::Argument& argument) {
  std::string name = argument.names.front();
  name.erase(0, name.find_first_not_of('-'));
  if (name.ends_with('s')) name.pop_back();
  return name;
}

int print_candidates(const Syntax& root, std::string_view line,
                     const std::function<Options(std::vector<std::string>)>& parse) {
  const std::vector<std::string> words = words_of(line);
  Position position(root);
  for (std::size_t i = 1; i + 1 < words.size(); ++i) position.take(words[i]);
  std::string start = words.back();
  if (const std::size_t sign = start.find('=');
      start.starts_with("--") && sign != std::string::npos) {
    position.take_option(start);
    if (!position.awaits_value()) return 0;
    start.erase(0, sign + 1);
  }
  std::set<std::string> offered;
  const auto offer = [&](const std::string& name) {
    if (name.starts_with(start) && is_inert(name) && offered.insert(name).second) print_line(name);
  };

  const Syntax::Argument* slot = position.slot();
  if (!position.awaits_value() && start.starts_with('-')) {
    for (const Syntax::Argument& option : position.command().options) offer(option.names.front());
  } else if (slot == nullptr) {
    for (const Syntax& verb : position.command().verbs) offer(verb.name);
  } else if (const std::size_t brace = slot->value.find('{'); brace != std::string::npos) {
    const std::string choices = slot->value.substr(brace + 1, slot->value.find('}') - brace - 1);
    for (const std::string_view choice : split(choices, ',')) offer(std::string(choice));
  } else if (position.request.kind = kind_of(*slot); has_live_names(position.request.kind)) {
    find_live_names(position.request, parse(position.common_words), [&](const std::string& name) {
      if (name.starts_with('-')) return;
      // Commands take a name without its first slash too.
      const bool is_relative = name.starts_with('/') && !start.empty() && !start.starts_with('/');
      offer(is_relative ? name.substr(1) : name);
    });
  } else if (slot->value == "TEXT" || slot->value == "DIR") {
    return offer_files;
  }
  return 0;
}

}  // namespace

void complete(const Syntax& root, std::string_view line,
              const std::function<Options(std::vector<std::string>)>& parse) {
  set_log_sink([](LogLevel, std::string_view, std::string_view) {});
  std::signal(SIGALRM, [](int) { std::_Exit(0); });
  alarm(1);
  // A refused connection then fails at once.
  const std::string own = environment("ZENOH_CONFIG_OVERRIDE");
  const std::string settings = "connect/retry={period_init_ms: 0}" + (own.empty() ? "" : ";" + own);
  setenv("ZENOH_CONFIG_OVERRIDE", settings.c_str(), 1);
  try {
    std::_Exit(print_candidates(root, line, parse));
  } catch (const std::exception&) {
    // The command itself will say what is wrong.
    std::_Exit(0);
  }
}

}  // namespace rozen::cli
