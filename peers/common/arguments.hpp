#pragma once

#include <cstdio>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace peers {

/// A program's arguments, each of the form `name=value`.
class Arguments {
 public:
  Arguments(int argc, char** argv) : words_(argv + 1, argv + argc) {}

  std::optional<std::string> find(const std::string& name) const {
    const std::string prefix = name + '=';
    for (const std::string& word : words_) {
      if (word.rfind(prefix, 0) == 0) return word.substr(prefix.size());
    }
    return std::nullopt;
  }

  std::string text(const std::string& name) const {
    if (auto value = find(name)) return *value;
    throw std::invalid_argument("the argument " + name + "=... is missing");
  }

  int integer(const std::string& name) const { return std::stoi(text(name)); }
  double real(const std::string& name) const { return std::stod(text(name)); }

  [[noreturn]] void refuse(const std::string& name) const {
    throw std::invalid_argument("unknown " + name + " " + text(name));
  }

 private:
  std::vector<std::string> words_;
};

/// Runs `program(arguments)` and returns the exit status.
template <class Program>
int run_program(int argc, char** argv, Program program) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    program(Arguments(argc, argv));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
  }
}

}  // namespace peers
