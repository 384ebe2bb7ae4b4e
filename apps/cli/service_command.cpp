// The verbs of `service` and `action` that only read the graph.

#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "inspect/as_json.hpp"
#include "output.hpp"
#include "service_request.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/names.hpp"

namespace rozen::cli {
namespace {

using inspect::NameKind;

struct Arguments {
  NameKind kind{};
  std::string name{};
  std::string type{not_given};
  bool types = false;
  bool count = false;
  bool hidden = false;
};

void keep_those_of_type(std::vector<ServiceInfo>& all, const std::string& type) {
  std::vector<std::string> in_use;
  std::erase_if(all, [&](const ServiceInfo& one) {
    in_use.insert(in_use.end(), one.types.begin(), one.types.end());
    return std::ranges::none_of(one.types,
                                [&](const auto& own) { return inspect::names_type(type, own); });
  });
  if (all.empty() && !in_use.empty())
    warn("none has the type {}; the nearest in use is {}", type, nearest(type, in_use));
}

Exit list(const Arguments& arguments, const Common& common) {
  const inspect::Inspector inspector(common.options);
  const Graph graph = inspector.graph();
  auto all = arguments.kind == NameKind::Service ? graph.services() : graph.actions();
  std::erase_if(all,
                [&](const auto& one) { return !arguments.hidden && wire::is_hidden(one.name); });
  if (arguments.type != not_given) keep_those_of_type(all, arguments.type);
  if (arguments.count) {
    print_line(std::to_string(all.size()));
    return Exit::Done;
  }
  for (const auto& [name, types, servers, clients] : all) {
    if (common.json) {
      print_line(formatted(R"({{"name":{},"types":{},"servers":{},"clients":{}}})",
                           json_string(name), json_array(types), servers, clients));
    } else {
      print_line(printable(arguments.types ? formatted("{} [{}]", name, join(types, ", ")) : name));
    }
  }
  return Exit::Done;
}

inspect::Ends ends_of(const Arguments& arguments, const Common& common) {
  return inspect::ends_of(inspect::Inspector(common.options), arguments.kind, arguments.name);
}

Exit show_type(const Arguments& arguments, const Common& common) {
  for (const std::string& type : ends_of(arguments, common).types)
    print_line(common.json ? json_string(type) : printable(type));
  return Exit::Done;
}

Exit info(const Arguments& arguments, const Common& common) {
  const inspect::Ends ends = ends_of(arguments, common);
  const auto print_side = [&](std::string_view side, const std::vector<Entity>& endpoints) {
    print_line(formatted("Action {}: {}", side, endpoints.size()));
    if (arguments.count) return;
    for (const Entity& end : endpoints)
      print_line(printable("    " + end.node() + (arguments.types ? " [" + end.type + "]" : "")));
  };
  if (common.json) {
    print_line(to_json(ends, arguments.kind));
  } else if (arguments.kind == NameKind::Service) {
    print_line(formatted("Type: {}\nClients count: {}\nServices count: {}",
                         printable(join(ends.types, ", ")), ends.using_it.size(),
                         ends.offering.size()));
  } else {
    print_line("Action: " + ends.name);
    print_side("clients", ends.using_it);
    print_side("servers", ends.offering);
  }
  return Exit::Done;
}

/// `name` and `type` are those of the examples.
void declare_reading(Command& parent, NameKind kind, std::string_view name, std::string_view type) {
  const auto arguments = std::make_shared<Arguments>(Arguments{.kind = kind});
  const std::string noun(to_string(kind));
  const auto verb = [&](const std::string& word, const std::string& description,
                        std::string_view example, auto run) {
    Command command = parent.verb(word, description);
    command.example(formatted("rozen {} {} {}", noun, word, example))
        .runs([arguments, run](const Common& common) { return run(*arguments, common); });
    return command;
  };
  const auto listing = [&](Command command) {
    command.flag(formatted("-c,--count-{}s", noun), &arguments->count, "Only their number")
        .flag(formatted("--include-hidden-{}s", noun), &arguments->hidden, "Hidden ones too");
    return command;
  };
  parent.flag(formatted("--include-hidden-{}s", noun), &arguments->hidden,
              "For list and find: hidden ones too");
  listing(verb("list", formatted("List the {}s", noun), "-t", list))
      .flag("-t,--show-types", &arguments->types, "With their types");
  Command details = verb("info", "Show its servers and clients", name, info);
  details.required(noun, &arguments->name, "Its name");
  if (kind == NameKind::Action) {
    details.flag("-t,--show-types", &arguments->types, "With their types")
        .flag("-c,--count", &arguments->count, "Only their number");
  }
  verb("type", "Print its type", name, show_type).required(noun, &arguments->name, "Its name");
  listing(verb("find", formatted("List the {}s of a type", noun), type, list))
      .required("type", &arguments->type, formatted("Such as {}", type));
}

}  // namespace

void declare_service(Command& root) {
  Command service = root.verb("service", "List, call and watch services");
  declare_reading(service, NameKind::Service, "/set_charging", "std_srvs/srv/SetBool");
  declare_service_call(service);
  declare_service_echo(service);
}

void declare_action(Command& root) {
  Command action = root.verb("action", "List actions, and send and cancel goals");
  declare_reading(action, NameKind::Action, "/drive", "demo_robot_msgs/action/Drive");
  declare_send_goal(action);
  declare_cancel_goal(action);
}

}  // namespace rozen::cli
