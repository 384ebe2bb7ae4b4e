#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "cdr/plan.hpp"

namespace rozen::text {

/// Streams payloads of one plan as JSON. The plan must outlive it.
class JsonWriter {
 public:
  explicit JsonWriter(const cdr::Plan& plan);

  void append(cdr::Reader& reader, std::string& out) const;

 private:
  enum class Action : std::uint8_t { Nothing, SkipFiller, Single, List };

  /// Writes the keys and punctuation that precede a value, and then the value.
  struct Step {
    std::array<char, 32> text;
    std::uint8_t text_size;
    Action action;
    Kind kind;
    const cdr::Member* member;
  };
  using Program = std::vector<Step>;
  class Compiler;
  class Run;

  std::vector<Program> programs_;  // One for each of the plan's records.
};

}  // namespace rozen::text
