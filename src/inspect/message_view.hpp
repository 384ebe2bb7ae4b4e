#pragma once

#include <memory>
#include <string>
#include <vector>

#include "rozen/text.hpp"

namespace rozen::inspect {

struct ViewOptions {
  /// Paths such as `poses[3].pose`; none means the whole message.
  std::vector<std::string> fields{};
  /// With false, a short description stands for each.
  bool arrays = true;
  bool strings = true;
  /// As in `YamlOptions`. It applies to YAML and CSV.
  std::size_t truncate_length = 0;
};

/// Writes the chosen parts of messages of one type. Each function throws `BadPayload`, or
/// `BadValue` for a path that leads nowhere.
class MessageView {
 public:
  MessageView(TextCodec codec, ViewOptions options, const Limits& limits);
  MessageView(const MessageView&) = delete;
  ~MessageView();

  /// Each part, closed by `---`. One that is a single number or string is written bare.
  std::string to_yaml(const Payload& payload);
  /// The part; or, of several, an object with their paths as its keys.
  std::string to_json(const Payload& payload);
  /// One row, with a cell for each number and string.
  std::string to_csv(const Payload& payload);

 private:
  class Parts;

  const TextCodec codec_;
  const ViewOptions options_;
  const bool is_whole_;
  const std::unique_ptr<Parts> parts_;
};

}  // namespace rozen::inspect
