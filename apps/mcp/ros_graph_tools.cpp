#include <algorithm>

#include "endpoint/settings.hpp"
#include "inspect/as_json.hpp"
#include "mcp/ros_tools.hpp"
#include "rozen/dynamic_message.hpp"
#include "rozen/lifecycle.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/declaration.hpp"
#include "types/names.hpp"
#include "types/writers.hpp"
#include "wire/names.hpp"

namespace rozen::mcp {
namespace {

using inspect::Inspector;
using inspect::NameKind;

/// What every node has would drown what is particular to a robot.
bool is_standard_service(const std::vector<std::string>& types) {
  return std::ranges::all_of(types, [](const std::string& type) {
    return type.starts_with("rcl_interfaces/") || type.starts_with("lifecycle_msgs/") ||
           type.starts_with("type_description_interfaces/");
  });
}

Result overview(Call& call) {
  const Inspector& inspector = call.inspector();
  const bool all = call.get<bool>("include_hidden");
  const std::string filter = call.find<std::string>("filter").value_or("");
  Page page(call);
  Json nodes = Json::array();
  for (const std::string& name : names_of(inspector, NameKind::Node, all)) {
    if (name.find(filter) != std::string::npos && page.admits(name.size())) nodes.push_back(name);
  }
  const auto section = [&](const auto& entries, bool are_services) {
    Json listed = Json::object();
    for (const auto& entry : entries) {
      if (!all &&
          (wire::is_hidden(entry.name) || (are_services && is_standard_service(entry.types))))
        continue;
      const std::string types = join(entry.types, ", ");
      if ((entry.name + ' ' + types).find(filter) == std::string::npos ||
          !page.admits(entry.name.size() + types.size()))
        continue;
      // Sorted and unique already, and a lookup would take linear time.
      listed.get_ref<Json::object_t&>().emplace_back(entry.name, types);
    }
    return listed;
  };
  const Graph graph = inspector.graph();
  Json result{{"nodes", std::move(nodes)}};
  result["topics"] = section(graph.topics(), false);
  result["services"] = section(graph.services(), true);
  result["actions"] = section(graph.actions(), false);
  return page.finish(std::move(result));
}

Json describe_node(Inspector& inspector, const std::string& name) {
  inspect::NodeDetails details = node_details(inspector, name, false);
  std::erase_if(details.servers,
                [](const inspect::Use& use) { return is_standard_service(use.types); });
  Json node = parse_json(to_json(details));
  if (std::ranges::count(managed_nodes(inspector, true), name) == 0) return node;
  try {
    const LifecycleClient client(inspector.node(), name, {.timeout = discovery_timeout});
    Json transitions = Json::array();
    for (const LifecycleTransition& available : client.transitions())
      transitions.push_back(available.transition.label);
    node["lifecycle"] = {{"state", client.state().label}, {"transitions", std::move(transitions)}};
  } catch (const Error& error) {
    node["lifecycle"] = {{"error", error.what()}};
  }
  return node;
}

Result describe(Call& call) {
  const std::string name = Inspector::resolve(call.get<std::string>("name"));
  Inspector& inspector = call.inspector();
  Json result = Json::object();
  std::vector<std::string> known;
  for (const NameKind kind :
       {NameKind::Node, NameKind::Topic, NameKind::Service, NameKind::Action}) {
    const auto names = names_of(inspector, kind, true);
    std::ranges::copy_if(names, std::back_inserter(known), std::not_fn(wire::is_hidden));
    if (std::ranges::count(names, name) == 0) continue;
    result[std::string(to_string(kind))] =
        kind == NameKind::Node ? describe_node(inspector, name)
                               : parse_json(to_json(ends_of(inspector, kind, name), kind));
  }
  if (!result.empty()) return result;
  fail(ErrorCode::NotFound, "no node, topic, service or action is named {}; {}", name,
       known.empty() ? "the graph is empty" : "the nearest is " + nearest(name, known));
}

/// The defaults, with one element in each empty list, so that its shape shows.
void fill_lists(DynamicMessage& message, const Type& type, const std::string& prefix,
                std::size_t& fields_left) {
  for (const Field& field : type.fields) {
    if (fields_left == 0) return;
    --fields_left;
    std::string path = prefix + field.name;
    if (field.arity != Arity::Single) {
      if (message.size(path) == 0) message.resize(path, 1);
      path += "[0]";
    }
    if (field.nested) fill_lists(message, *field.nested, path + '.', fields_left);
  }
}

Json describe_message(const TypePtr& type, std::size_t most_bytes) {
  Json result{{"definition", msg_text(*type)}};
  std::size_t largest = type->min_size;
  for (const TypePtr& nested : nested_types(*type)) {
    result["nested"][nested->name] = msg_text(*nested);
    largest = std::max<std::size_t>(largest, nested->min_size);
  }
  // A short definition can stand for a gigabyte.
  if (largest > std::size_t{64} << 10) {
    result["note"] = formatted("no example, since one would take {} bytes or more", largest);
    return result;
  }
  DynamicMessage example(type);
  std::size_t fields_left = 2000;
  fill_lists(example, *type, "", fields_left);
  result["example"] = parse_json(inspect::Summariser(type).to_json(
      example.encode(), {.most_elements = 64, .most_bytes = most_bytes}));
  return result;
}

Result show_type(Call& call) {
  const auto name = call.get<std::string>("type");
  TypePtr type;
  try {
    type = find_type(call.inspector(), name);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::NoRouter) throw;
    type = Registry(endpoint::registry_options_of(call.options())).get(name);
  }
  Json result{{"type", type->name}};
  const std::size_t most_bytes = call.most_json_bytes() / 6;
  const std::string_view category = parts_of(type->name).category;
  if (category == "msg" || interface_of(type->name) != type->name) {
    result.update(describe_message(type, most_bytes));
    return result;
  }
  for (std::size_t i = 0; i < std::min(part_suffixes(category).size(), type->fields.size()); ++i) {
    const Field& part = type->fields[i];
    if (part.nested)
      result[part.name.substr(0, part.name.find('_'))] = describe_message(part.nested, most_bytes);
  }
  return result;
}

Result diagnose(Call& call) {
  std::vector<inspect::Finding> findings;
  try {
    findings = inspect::diagnose(call.inspector(), call.get<std::string>("topic"),
                                 duration_of(call, "timeout"));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::NoRouter) throw;
    findings.push_back(inspect::no_router_finding(error));
  }
  Json listed = Json::array();
  for (const inspect::Finding& finding : findings) listed.push_back(parse_json(to_json(finding)));
  return Json{{"healthy", findings.empty()}, {"findings", std::move(listed)}};
}

}  // namespace

void add_graph_tools(Tools& tools) {
  tools.push_back(
      {.name = "ros_graph",
       .title = "ROS graph",
       .description = "Start here. Lists the robot's nodes, and its topics, services and actions "
                      "with their types.",
       .arguments = {Argument("filter", Argument::String, "Only names or types that contain this"),
                     Argument("include_hidden", Argument::Boolean,
                              "Also hidden names, and the services that every node has")
                         .fallback(false),
                     Page::offset_argument()},
       .run = overview});
  tools.push_back({.name = "ros_describe",
                   .title = "Describe a name",
                   .description = "Details of a node (its endpoints and lifecycle state), or of a "
                                  "topic, service or action (who is at each end, with QoS).",
                   .arguments = {Argument("name", Argument::String, "Such as /scan").required()},
                   .run = describe});
  tools.push_back(
      {.name = "ros_show_type",
       .title = "Show a type",
       .description = "The definition of a message, service or action type, the robot's own too, "
                      "with an example value.",
       .arguments =
           {Argument("type", Argument::String, "Such as geometry_msgs/msg/Twist").required()},
       .run = show_type});
  tools.push_back({.name = "ros_diagnose",
                   .title = "Diagnose a topic",
                   .description = "Says why no data flows on a topic, and what to do.",
                   .arguments = {Argument("topic", Argument::String, "Such as /scan").required(),
                                 seconds("timeout", "Seconds to listen", 2)},
                   .run = diagnose});
}

}  // namespace rozen::mcp
