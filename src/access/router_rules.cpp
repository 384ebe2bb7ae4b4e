#include "access/router_rules.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/config_text.hpp"
#include "wire/key_format.hpp"

namespace rozen::access {
namespace {

using nlohmann::json;

/// Matches the name's data keys, of any type and distro.
std::string key_of(std::uint32_t domain, std::string_view name) {
  std::string key = std::to_string(domain);
  for (const std::string_view part : split(name.substr(1), '/')) {
    key += '/';
    const bool is_wildcard = part == "*" || part == "**";
    for (const char letter : part)
      key += letter == '*' && !is_wildcard ? "$*" : std::string{letter};
  }
  // With stars alone, `/camera/*` would take in `/camera/<type>/<hash>/_buf_cpu`.
  return key + (name.contains('*') ? "/$*::dds_::$*/*" : "/*/*");
}

json allow(const std::string& id, const json& flows, const json& messages, const Names& keys) {
  return {{"id", id},
          {"permission", "allow"},
          {"flows", flows},
          {"messages", messages},
          {"key_exprs", keys}};
}

json graph_rules(std::uint32_t domain) {
  const std::string tokens = wire::rmw_zenoh_format().token_pattern(domain);
  const json both = json::array({"ingress", "egress"});
  // Tools ask more widely than for one domain. The first rule decides what an answer holds.
  return {allow("graph", both, json::array({"liveliness_token"}), {tokens}),
          allow("graph questions", both,
                json::array({"declare_liveliness_subscriber", "liveliness_query"}),
                {tokens, "**/@ros2_lv/**", "@rozen/*"})};
}

json rules_of(const std::string& name, const Role& role, std::uint32_t domain) {
  std::map<std::pair<std::string_view, std::string_view>, Names> keys;
  for (const Activity activity : activities) {
    for (const std::string& allowed : role.names_for(activity)) {
      const std::string key = key_of(domain, allowed);
      for (const Passage& passage : passages) {
        if (passage.concerns(activity))
          keys[{passage.flow(activity), passage.message}].insert(key + std::string(passage.suffix));
      }
    }
  }
  json rules = json::array();
  for (const auto& [kind, allowed] : keys) {
    const auto& [flow, message] = kind;
    rules.push_back(allow(formatted("{}: {} {}", name, flow, message), json::array({flow}),
                          json::array({message}), allowed));
  }
  return rules;
}

json access_control(const Policy& policy, std::uint32_t domain) {
  const json shared = graph_rules(domain);
  json control{{"enabled", true}, {"default_permission", "deny"}, {"rules", shared}};
  for (const auto& [name, role] : policy.roles) {
    json subject{{"id", name}};
    if (!role.certificates.empty()) subject["cert_common_names"] = role.certificates;
    if (!role.interfaces.empty()) {
      subject["interfaces"] = role.interfaces;
      // A QUIC link that the router dials has no address here, so Zenoh puts it on every interface.
      subject["link_protocols"] = json::array({"tcp", "tls"});
    }
    control["subjects"].push_back(subject);

    json ids = json::array();
    for (const json& rule : shared) ids.push_back(rule.at("id"));
    for (const json& rule : rules_of(name, role, domain)) {
      ids.push_back(rule.at("id"));
      control["rules"].push_back(rule);
    }
    control["policies"].push_back(
        {{"id", name}, {"subjects", json::array({name})}, {"rules", ids}});
  }
  return control;
}

}  // namespace

std::string router_config_for(const Policy& policy, std::uint32_t domain,
                              const RouterOptions& options) {
  // Peers that never learn each other's addresses cannot go around the rules. The router relays
  // for them instead.
  transport::Settings settings{{"scouting/gossip/target", R"({router: ["router"]})"},
                               {"routing/router/peers_failover_brokering", "true"},
                               {"access_control", access_control(policy, domain).dump()}};
  const auto names_certificates = [](const auto& entry) {
    return !entry.second.certificates.empty();
  };
  if (std::ranges::any_of(policy.roles, names_certificates))
    settings.emplace_back("transport/link/tls/enable_mtls", "true");
  return transport::router_config_text(options, settings);
}

}  // namespace rozen::access
