#include "types/standard.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/linker.hpp"
#include "types/msg_parser.hpp"
#include "types/names.hpp"

namespace rozen {
namespace {

struct Package {
  std::string_view name;
  std::string_view text;
};

constexpr Package packages[] = {
#include "interfaces.inc"
};

constexpr std::string_view indent = "  ";

/// The lines that hold on a distro, without their `@since` and `@until` tags.
std::vector<std::string_view> lines_on(Distro distro, const Package& package) {
  std::vector<std::string_view> lines;
  bool interface_holds = false;
  for (const std::string_view line : split(trim(package.text), '\n')) {
    const std::size_t tag = line.find(" @");
    bool holds = true;
    if (tag != std::string_view::npos) {
      const Distro named = parse_distro(line.substr(line.rfind(' ') + 1));
      holds = line.substr(tag).starts_with(" @since") ? distro >= named : distro <= named;
    }
    if (!line.starts_with(indent)) interface_holds = holds;
    if (interface_holds && holds) lines.push_back(line.substr(0, tag));
  }
  return lines;
}

}  // namespace

std::vector<std::string> standard_interfaces(Distro distro) {
  std::vector<std::string> names;
  for (const Package& package : packages) {
    for (const std::string_view line : lines_on(distro, package)) {
      if (!line.starts_with(indent)) names.push_back(formatted("{}/{}", package.name, line));
    }
  }
  return names;
}

std::optional<std::string> standard_text(std::string_view interface, Distro distro) {
  const auto* package = std::ranges::find(packages, parts_of(interface).package, &Package::name);
  if (package == std::end(packages)) return std::nullopt;
  const auto lines = lines_on(distro, *package);
  auto line = std::ranges::find(lines, interface.substr(package->name.size() + 1));
  if (line == lines.end()) return std::nullopt;
  std::string text;
  for (++line; line != lines.end() && line->starts_with(indent); ++line) {
    text.append(line->substr(indent.size())).push_back('\n');
  }
  return text;
}

TypePtr standard_type(std::string_view name, Distro distro) {
  const auto load = [&](std::string_view file) {
    const auto text = standard_text(file, distro);
    return text ? parse_interface(file, {*text, file}) : Declarations{};
  };
  return Linker({}, load).link(name);
}

}  // namespace rozen
