#include "types/manifest.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "support/strings.hpp"

namespace rozen {
namespace {

constexpr std::size_t most_bytes = 1 << 20;

/// Empty until `xml` holds all of the element's text.
std::string_view element_in(std::string_view xml, std::string_view element) {
  for (std::size_t at = xml.find('<'); at != std::string_view::npos; at = xml.find('<', at)) {
    const std::string_view tag = xml.substr(at + 1, xml.find_first_of(" \t\r\n>", at) - at - 1);
    at = xml.find(tag.starts_with("!--") ? "-->" : ">", at);
    if (const std::size_t end = xml.find('<', at);
        tag == element && end != std::string_view::npos) {
      return trim(xml.substr(at + 1, end - at - 1));
    }
  }
  return {};
}

}  // namespace

// This runs for each package of a workspace, so it takes three system calls where it can.
std::string manifest_element(const std::string& package_path, std::string_view element) {
  const int file = open((package_path + "/package.xml").c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return "";
  std::string xml;
  std::string_view text;
  for (std::array<char, 2048> block{}; text.empty() && xml.size() < most_bytes;) {
    const ssize_t size = read(file, block.data(), block.size());
    if (size <= 0) break;
    text = element_in(xml.append(block.data(), static_cast<std::size_t>(size)), element);
  }
  close(file);
  return std::string(text);
}

}  // namespace rozen
