#include <memory>

#include "commands.hpp"
#include "output.hpp"
#include "router_options.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {

void declare_router(Command& root) {
  auto options = std::make_shared<RouterOptions>();
  Command command = root.verb("router", "Run a Zenoh router, in place of rmw_zenohd");
  add_listening_options(command, *options)
      .argument("--config", &options->config,
                "A Zenoh configuration, such as `rozen acl write` prints")
      .flag("--shared-memory", &options->shared_memory, "Pass shared memory on between clients")
      .example("rozen router --listen 0.0.0.0:7447 --connect other-robot")
      .runs([options](const Common& common) {
        options->connect = common.options.connect;
        Executor idle;
        const Interrupt interrupt(idle);
        const Router router(*options);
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
