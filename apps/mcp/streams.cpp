#include "mcp/streams.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

#include "support/report.hpp"

namespace rozen::mcp {
namespace {

constexpr std::size_t most_outline_bytes = 4096;

bool is_passing_failure() { return errno == EINTR || errno == EAGAIN; }

}  // namespace

void Line::append(std::string_view piece) {
  for (const char character : piece) scan(character);
  if (!refusal_.empty()) return;
  if (text_.size() + piece.size() <= most_bytes_) {
    text_ += piece;
  } else {
    refuse(formatted("the request is longer than {} bytes (--max-request-bytes)", most_bytes_));
  }
}

void Line::scan(char character) {
  const std::size_t depth_before = depth_;
  if (is_in_string_) {
    is_in_string_ = is_escaped_ || character != '"';
    is_escaped_ = !is_escaped_ && character == '\\';
  } else if (character == '"') {
    is_in_string_ = true;
  } else if (character == '[' || character == '{') {
    if (++depth_ > most_nesting_ && refusal_.empty()) {
      refuse(formatted("the request nests deeper than {} (--max-value-nesting)", most_nesting_));
    }
  } else if ((character == ']' || character == '}') && depth_ > 0) {
    --depth_;
  }
  if (depth_before <= 1 && outline_.size() < most_outline_bytes) {
    outline_ += depth_ <= 1 ? character : '0';
  }
}

void Line::refuse(std::string reason) {
  refusal_ = std::move(reason);
  std::string().swap(text_);
}

Streams::Streams() : output_(dup(STDOUT_FILENO)) {
  if (output_ <= STDERR_FILENO || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ||
      pipe(wake_.data()) != 0) {
    fail(ErrorCode::Transport, "the server needs an open stdin, stdout and stderr");
  }
}

Streams::~Streams() {
  for (const int descriptor : {output_, wake_[0], wake_[1]}) close(descriptor);
}

bool Streams::read(Line& line) {
  for (bool has_begun = false; !is_stopped_; has_begun = true) {
    if (unread_.empty() && !fill()) return has_begun && !is_stopped_;
    const std::size_t end = unread_.find('\n');
    line.append(unread_.substr(0, end));
    unread_ = end == std::string_view::npos ? "" : unread_.substr(end + 1);
    if (end != std::string_view::npos) return true;
  }
  return false;
}

bool Streams::fill() {
  while (!is_stopped_) {
    std::array<pollfd, 2> watched{{{STDIN_FILENO, POLLIN, 0}, {wake_[0], POLLIN, 0}}};
    if (poll(watched.data(), watched.size(), -1) <= 0 || watched[0].revents == 0) continue;
    const ssize_t count = ::read(STDIN_FILENO, buffer_.data(), buffer_.size());
    if (count < 0 && is_passing_failure()) continue;
    if (count <= 0) break;
    unread_ = {buffer_.data(), static_cast<std::size_t>(count)};
    return true;
  }
  return false;
}

void Streams::write(std::string line) {
  line += '\n';
  const std::lock_guard lock(write_mutex_);
  for (std::string_view rest = line; !rest.empty() && !is_output_lost_;) {
    // No more than is sure to fit, so that a client that does not read cannot keep us from ending.
    const ssize_t count =
        await_room() ? ::write(output_, rest.data(), std::min<std::size_t>(rest.size(), PIPE_BUF))
                     : 0;
    if (count > 0) {
      rest.remove_prefix(static_cast<std::size_t>(count));
    } else if (count == 0 || !is_passing_failure()) {
      is_output_lost_ = true;
      stop();
    }
  }
}

bool Streams::await_room() {
  constexpr int patience_ms = 500;
  for (pollfd output{output_, POLLOUT, 0}; poll(&output, 1, patience_ms) <= 0;) {
    pollfd hung_up{STDIN_FILENO, POLLRDHUP, 0};
    if (is_stopped_ || poll(&hung_up, 1, 0) > 0) return false;
  }
  return true;
}

void Streams::stop() {
  if (!is_stopped_.exchange(true)) std::ignore = ::write(wake_[1], "", 1);
}

}  // namespace rozen::mcp
