#include "types/source_text.hpp"

#include "support/files.hpp"
#include "support/report.hpp"

namespace rozen {
namespace {

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

}  // namespace

std::string normalised_text(std::string_view bytes, std::string_view origin, const Limits& limits) {
  if (bytes.size() > limits.definition_bytes) {
    fail(ErrorCode::LimitExceeded, "{}: larger than the limit of {} bytes (definition_bytes)",
         origin, limits.definition_bytes);
  }
  if (bytes.find('\0') != std::string_view::npos) {
    fail(ErrorCode::BadDefinition, "{}:1: has NUL bytes, as UTF-16 does: save it as UTF-8", origin);
  }
  // A concatenated definition has a mark for each file that had one.
  return replaced(replaced(replaced(bytes, "\uFEFF", ""), "\r\n", "\n"), "\r", "\n");
}

std::string read_text(const std::string& path, const Limits& limits) {
  const std::string bytes = read_up_to(path, limits.definition_bytes, ErrorCode::BadDefinition);
  return normalised_text(bytes, path, limits);
}

}  // namespace rozen
