#pragma once

#include <exception>
#include <span>
#include <string>
#include <string_view>

namespace rozen::cli {

/// Whoever read stdout has gone, as `head` does. It ends a command quietly.
struct OutputClosed : std::exception {};

/// Whether whoever read stdout has gone.
bool is_output_closed();

/// Writes to stdout as it is, and flushes.
void print(std::string_view text);
void print_line(std::string_view line);
/// To stderr, with control characters escaped.
void print_error(std::string_view text);

std::string json_string(std::string_view text);
std::string json_array(std::span<const std::string> texts);

}  // namespace rozen::cli
