#include <memory>

#include "commands.hpp"
#include "endpoint/settings.hpp"
#include "output.hpp"
#include "support/report.hpp"

namespace rozen::cli {
namespace {

Exit hash(const std::vector<std::string>& names, const Common& common) {
  const Registry registry(endpoint::registry_options_of(common.options));
  for (const std::string& name : names.empty() ? registry.names() : names) {
    const TypePtr type = registry.get(name);
    print_line(common.json
                   ? formatted(R"({{"type":{},"hash":"{}"}})", json_string(type->name), type->hash)
                   : formatted("{}\t{}", type->name, type->hash));
  }
  return Exit::Done;
}

}  // namespace

void declare_interface(Command& root) {
  auto names = std::make_shared<std::vector<std::string>>();
  root.verb("interface", "Show message, service and action types")
      .verb("hash", "Print type hashes")
      .argument("type", names.get(), "[every known type]")
      .example("rozen interface hash std_msgs/msg/String")
      .runs([names](const Common& common) { return hash(*names, common); });
}

}  // namespace rozen::cli
