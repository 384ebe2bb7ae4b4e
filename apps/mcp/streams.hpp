#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace rozen::mcp {

/// A line of input, gathered piece by piece. Once it is past a limit, only its outline is kept.
class Line {
 public:
  Line(std::size_t most_bytes, std::size_t most_nesting)
      : most_bytes_(most_bytes), most_nesting_(most_nesting) {}

  void append(std::string_view piece);

  const std::string& text() const { return text_; }
  /// Which limit it passed; empty if none.
  const std::string& refusal() const { return refusal_; }
  /// Its outermost JSON value, with 0 for what that nests: enough to find a request's id.
  const std::string& outline() const { return outline_; }

 private:
  void scan(char character);
  void refuse(std::string reason);

  std::size_t most_bytes_;
  std::size_t most_nesting_;
  std::string text_;
  std::string refusal_;
  std::string outline_;
  std::size_t depth_ = 0;
  bool is_in_string_ = false;
  bool is_escaped_ = false;
};

/// Takes over stdin and stdout. What a library prints goes to stderr from then on.
class Streams {
 public:
  Streams();
  Streams(const Streams&) = delete;
  ~Streams();

  /// Fills `line`. False at the end of the input, or once stopped. For one thread.
  bool read(Line& line);
  /// Thread-safe. Stops if the client has gone.
  void write(std::string line);
  /// From any thread.
  void stop();

 private:
  bool fill();
  bool await_room();

  int output_;
  std::array<int, 2> wake_{};
  std::atomic<bool> is_stopped_{false};

  std::array<char, 65536> buffer_{};
  std::string_view unread_;

  std::mutex write_mutex_;
  bool is_output_lost_ = false;
};

}  // namespace rozen::mcp
