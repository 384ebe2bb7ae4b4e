#pragma once

#include <string>
#include <vector>

#include "cdr/plan.hpp"
#include "rozen/text.hpp"

namespace rozen::text {

/// Streams payloads of one plan as `ros2 topic echo` prints them. The plan must outlive it.
class YamlWriter {
 public:
  explicit YamlWriter(const cdr::Plan& plan);

  void append(cdr::Reader& reader, std::string& out, const YamlOptions& options) const;

 private:
  class Run;

  const cdr::Record& root_;
  std::vector<std::vector<std::string>> keys_;  // By record and member, quoted where need be.
};

}  // namespace rozen::text
