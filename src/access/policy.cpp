#include "access/policy.hpp"

#include <algorithm>
#include <utility>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/action_names.hpp"
#include "wire/names.hpp"

namespace rozen::access {
namespace {

constexpr std::ptrdiff_t most_stars = 8;

constexpr std::array<std::string_view, 14> node_services{"describe_parameters",
                                                         "get_parameter_types",
                                                         "get_parameters",
                                                         "list_parameters",
                                                         "set_parameters",
                                                         "set_parameters_atomically",
                                                         "get_type_description",
                                                         "get_logger_levels",
                                                         "set_logger_levels",
                                                         "change_state",
                                                         "get_state",
                                                         "get_available_states",
                                                         "get_available_transitions",
                                                         "get_transition_graph"};

void add(Names& names, const Names& more, std::string_view suffix = "") {
  for (const std::string& name : more) names.insert(name + std::string(suffix));
}

}  // namespace

Names Role::names_for(Activity activity) const {
  Names names = all;
  Names services = serve, served_actions = serve_actions, called_actions = call_actions;
  add(services, call);
  for (const std::string& name : all) {
    // That one covers the parts under a name already.
    if (name.ends_with("**")) continue;
    for (Names* list : {&services, &served_actions, &called_actions}) list->insert(name);
  }
  switch (activity) {
    case Activity::Publish:
      add(names, publish);
      add(names, services, "/_service_event");
      for (const auto& part : {wire::feedback, wire::goal_status})
        add(names, served_actions, part.suffix);
      if (!nodes.empty()) names.insert({"/parameter_events", "/rosout"});
      add(names, nodes, "/transition_event");
      break;
    case Activity::Subscribe:
      add(names, subscribe);
      for (const auto& part : {wire::feedback, wire::goal_status})
        add(names, called_actions, part.suffix);
      break;
    case Activity::Serve:
      add(names, serve);
      for (const auto& part : {wire::send_goal, wire::get_result, wire::cancel_goal})
        add(names, served_actions, part.suffix);
      for (const std::string_view service : node_services)
        add(names, nodes, formatted("/{}", service));
      break;
    case Activity::Call:
      add(names, call);
      for (const auto& part : {wire::send_goal, wire::get_result, wire::cancel_goal})
        add(names, called_actions, part.suffix);
      break;
  }
  return names;
}

std::string normalize_pattern(std::string_view pattern) {
  const auto refuse = [&](std::string_view reason) {
    fail(ErrorCode::InvalidArgument, "invalid name '{}': {}", pattern, reason);
  };
  if (pattern.find_first_of("~{") != std::string_view::npos)
    refuse("'~' and '{}' mean something only in a node");
  if (std::ranges::count(pattern, '*') > most_stars)
    refuse(formatted("it has more than {} stars", most_stars));
  std::string plain(pattern);
  std::ranges::replace(plain, '*', '_');
  wire::expand_name(plain, "/", "");

  // Zenoh wants a run of wildcards to have one `**` at most, at its end.
  std::string full;
  bool is_open = false;
  for (const std::string_view part : split(pattern.substr(pattern.starts_with('/') ? 1 : 0), '/')) {
    if (part == "**") {
      is_open = true;
      continue;
    }
    if (part.contains("**")) refuse("'**' must stand alone between slashes");
    if (part != "*" && std::exchange(is_open, false)) full += "/**";
    full.append("/").append(part);
  }
  return is_open ? full + "/**" : full;
}

}  // namespace rozen::access
