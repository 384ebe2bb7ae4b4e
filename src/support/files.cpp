#include "support/files.hpp"

#include <array>
#include <fstream>
#include <system_error>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen {

std::string read_up_to(const std::string& path, std::size_t limit, ErrorCode code) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::array<char, 4096> block{}; file && bytes.size() <= limit;) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file && !file.eof()) {
    const std::string reason = std::generic_category().message(errno);
    fail(code, "{}: cannot be read: {}", printable(path), reason);
  }
  return bytes;
}

}  // namespace rozen
