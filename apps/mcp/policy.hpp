#pragma once

#include <string>
#include <vector>

#include "rozen/options.hpp"
#include "rozen/parameter_value.hpp"
#include "rozen/payload.hpp"
#include "rozen/type.hpp"

namespace rozen::mcp {

struct PolicyOptions {
  /// Names, in which `*` stands for any text within a part and `**` for any at all.
  std::vector<std::string> allow_write{};
  /// `PATTERN:FIELD=MIN..MAX`, or `=MAX` for as much either way.
  std::vector<std::string> limits{};
  std::vector<std::string> allow_connect{};
  /// Folders whose recordings may be read.
  std::vector<std::string> allow_read{};
  bool read_only = false;
};

/// What the user who started the server lets its calls do. Each check throws `Refused`, with the
/// flag that decides. Thread-safe.
class Policy {
 public:
  /// Throws `InvalidArgument` for a flag that is malformed, or could have no effect.
  explicit Policy(PolicyOptions options);

  bool is_read_only() const { return options_.read_only; }
  /// For an endpoint that a call names, in Zenoh's full form.
  void check_connect(const std::string& endpoint) const;
  /// Whether the user named that endpoint in `--allow-connect`.
  bool lists(const std::string& endpoint) const;

  /// For a recording that a call names. Returns its path, with links resolved.
  std::string check_read(const std::string& path) const;

  /// For a topic, service or action, by its full name.
  void check_write(const std::string& name) const;
  void check_limits(const std::string& name, const TypePtr& type, const Payload& message) const;
  /// `service` is the node's `set_parameters`, and `declared` the names that the node has.
  void check_limits(const std::string& service, const std::vector<Parameter>& parameters,
                    const std::vector<std::string>& declared) const;

 private:
  struct Limit {
    explicit Limit(std::string flag);

    bool covers(std::string_view path) const;
    void check(std::string_view path, const Literal& value) const;
    [[noreturn]] void refuse_unknown_field(std::string_view owner) const;

    std::string text;
    std::string pattern;
    std::string field;
    // Wide enough for every 64-bit integer.
    long double lowest = 0;
    long double highest = 0;
  };

  PolicyOptions options_;
  std::vector<Limit> limits_;
};

/// To stderr, whatever `ROZEN_LOG` says.
void log_write(std::string_view what);

}  // namespace rozen::mcp
