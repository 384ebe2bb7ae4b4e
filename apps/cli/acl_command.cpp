#include <memory>

#include "access/audit.hpp"
#include "access/observed.hpp"
#include "access/router_rules.hpp"
#include "commands.hpp"
#include "endpoint/settings.hpp"
#include "findings.hpp"
#include "output.hpp"
#include "router_options.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/config_text.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  std::optional<std::string> policy;
  std::string config;
  std::string grouping;
  bool live = false;
  RouterFlags router;
};

void require_rmw_zenoh(const Common& common) {
  if (endpoint::key_format_of(common.options) == KeyFormat::RmwZenoh) return;
  fail(ErrorCode::InvalidArgument,
       "rozen acl knows only the keys of rmw_zenoh, not those of ros2dds");
}

std::vector<Entity> running_endpoints(const Common& common) {
  require_rmw_zenoh(common);
  return access::endpoints_in(inspect::Link(common.options).graph());
}

access::Policy running_policy(const Arguments& arguments, const Common& common) {
  using enum access::Grouping;
  const std::string& by = arguments.grouping;
  return access::policy_of(running_endpoints(common), by.empty()     ? All
                                                      : by == "node" ? Node
                                                                     : Enclave);
}

/// JSON is JSON5, and has no line break within a value.
Exit print_config(const std::string& text, const Common& common) {
  std::string line;
  for (const std::string_view part : split(text, '\n')) line += trim(part);
  print_line(common.json ? line : text);
  return Exit::Done;
}

Exit write(const Arguments& arguments, const Common& common) {
  require_rmw_zenoh(common);
  if (arguments.policy && !arguments.grouping.empty())
    fail(ErrorCode::InvalidArgument, "--by is for the running system; a policy has its own roles");
  const access::Policy policy =
      arguments.policy ? access::load_policy(*arguments.policy) : running_policy(arguments, common);
  const std::uint32_t domain = policy.domain && !common.options.domain
                                   ? *policy.domain
                                   : endpoint::domain_of(common.options);
  RouterOptions router{.use_environment = false};
  router.listen = arguments.router.listen;
  router.tls = arguments.router.tls();
  return print_config(router_config_for(policy, domain, router), common);
}

Exit check(const Arguments& arguments, const Common& common) {
  require_rmw_zenoh(common);
  const auto findings =
      access::audit(arguments.config, endpoint::domain_of(common.options),
                    arguments.live ? running_endpoints(common) : std::vector<Entity>());
  if (findings.empty() && !common.json) print_line("No problem found");
  return report(findings, common);
}

Command& add_grouping(Command& command, Arguments& arguments) {
  return command.choice("--by", &arguments.grouping, {"enclave", "node"},
                        "A role and a certificate for each, in place of one role for anyone");
}

}  // namespace

void declare_acl(Command& root) {
  auto arguments = std::make_shared<Arguments>();
  Command acl = root.verb("acl", "Write and check a router's access rules");

  Command policy = acl.verb("policy", "Print a policy that allows what the running system does");
  add_grouping(policy, *arguments)
      .example("rozen acl policy --by node > policy.yaml")
      .runs([arguments](const Common& common) {
        const access::Policy found = running_policy(*arguments, common);
        print(common.json ? to_json(found) + "\n" : to_yaml(found));
        return Exit::Done;
      });

  Command writer = acl.verb("write", "Print a router's configuration that enforces a policy");
  writer.argument("policy", &arguments->policy,
                  "A YAML file; without one, what the running system does");
  add_listening_options(add_grouping(writer, *arguments), arguments->router)
      .example("rozen acl write policy.yaml > router.json5")
      .runs([arguments](const Common& common) { return write(*arguments, common); });

  Command client =
      acl.verb("client", "Print a configuration for nodes that talk only to their router");
  add_tls_options(client, arguments->router)
      .example("rozen acl client --connect tls/robot:7447 --tls-ca ca.pem > session.json5")
      .runs([arguments](const Common& common) {
        return print_config(
            transport::client_config_text(common.options.connect, arguments->router.tls()), common);
      });

  acl.verb("check", "List what a configuration would silently block, or let past")
      .required("config", &arguments->config, "A Zenoh configuration file")
      .flag("--live", &arguments->live, "Also try each endpoint of the running system")
      .example("rozen acl check router.json5")
      .runs([arguments](const Common& common) { return check(*arguments, common); });
}

}  // namespace rozen::cli
