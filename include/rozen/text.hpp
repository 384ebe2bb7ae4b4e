#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/limits.hpp"
#include "rozen/payload.hpp"
#include "rozen/type.hpp"

namespace rozen {

struct YamlOptions {
  /// Arrays and strings longer than this are cut and marked `...`, as `ros2 topic echo` does at
  /// 128. With 0 nothing is cut.
  std::size_t truncate_length = 0;
};

/// Turns payloads of a type known only at run time into JSON or YAML, and back. The type is
/// compiled once, here. Thread-safe; copies share the compiled form.
class TextCodec {
 public:
  explicit TextCodec(TypePtr type, const Limits& limits = {});

  const TypePtr& type() const;

  /// Appends one JSON object, with no newline. Throws `BadPayload`, leaving `out` as it was.
  void append_json(const Payload& payload, std::string& out) const;
  /// Appends the lines that `ros2 topic echo` prints, without the closing `---`. Throws likewise.
  void append_yaml(const Payload& payload, std::string& out, const YamlOptions& options = {}) const;

  std::string to_json(const Payload& payload) const;
  std::string to_yaml(const Payload& payload, const YamlOptions& options = {}) const;

  /// Encodes YAML or JSON. Fields that are left out take their default, and `now` and `auto` the
  /// time of this call. Throws `BadValue`, naming the field.
  std::vector<std::uint8_t> encode(std::string_view text) const;

 private:
  friend class DynamicMessage;
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace rozen
