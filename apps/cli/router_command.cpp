#include <memory>

#include "commands.hpp"
#include "output.hpp"
#include "router_options.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  RouterFlags router;
  std::optional<std::string> config;
  bool shared_memory = false;
};

RouterOptions options_of(const Arguments& arguments, const Common& common) {
  RouterOptions options;
  options.listen = arguments.router.listen;
  options.connect = common.options.connect;
  options.shared_memory = arguments.shared_memory;
  options.config = file_of("--config", arguments.config);
  options.tls = arguments.router.tls();
  return options;
}

}  // namespace

void declare_router(Command& root) {
  auto arguments = std::make_shared<Arguments>();
  Command command = root.verb("router", "Run a Zenoh router, in place of rmw_zenohd");
  add_listening_options(command, arguments->router)
      .argument("--config", &arguments->config,
                "A Zenoh configuration, such as `rozen acl write` prints")
      .flag("--shared-memory", &arguments->shared_memory, "Pass shared memory on between clients")
      .example("rozen router --listen 0.0.0.0:7447 --connect other-robot")
      .runs([arguments](const Common& common) {
        Executor idle;
        const Interrupt interrupt(idle);
        const Router router(options_of(*arguments, common));
        if (common.json) {
          print_line(formatted(R"({{"listening":{}}})", json_array(router.endpoints())));
        } else {
          print_line("Listening on " + join(router.endpoints(), ", "));
          if (!router.is_reachable_from_network()) {
            print_line(
                "Only this machine can connect. To let in anyone on its network: rozen router "
                "--listen 0.0.0.0:7447");
          }
        }
        idle.spin();
        return Exit::Done;
      });
}

}  // namespace rozen::cli
