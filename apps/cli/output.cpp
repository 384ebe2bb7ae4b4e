#include "output.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "support/strings.hpp"
#include "text/json_string.hpp"

namespace rozen::cli {

bool is_output_closed() {
  pollfd output{STDOUT_FILENO, 0, 0};
  return poll(&output, 1, 0) > 0;
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return;
  if (errno == EPIPE) throw OutputClosed();
  throw std::system_error(errno, std::generic_category(), "cannot write to stdout");
}

void print_line(std::string_view line) { print(std::string(line) + "\n"); }

void print_error(std::string_view text) {
  std::fprintf(stderr, "rozen: %s\n", printable(text).c_str());
}

std::string json_string(std::string_view text) {
  std::string json;
  text::Output output(json);
  output.flush(text::write_json_string(output, output.begin(), text));
  return json;
}

std::string json_array(std::span<const std::string> texts) {
  std::vector<std::string> quoted;
  for (const std::string& text : texts) quoted.push_back(json_string(text));
  return "[" + join(quoted, ",") + "]";
}

}  // namespace rozen::cli
