#include <memory>

#include "commands.hpp"
#include "inspect/as_json.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/qos.hpp"

namespace rozen::cli {
namespace {

using inspect::NameKind;

struct Arguments {
  std::string topic;
  bool verbose = false;
};

std::string text_of(Duration duration) {
  return wire::is_finite(duration) ? formatted("{} nanoseconds", duration.count()) : "Infinite";
}

template <class Policy>
const char* text_of(Policy policy, Policy first, const char* first_name, const char* other_name) {
  return policy == Policy::BestAvailable ? "BEST_AVAILABLE"
         : policy == first               ? first_name
                                         : other_name;
}

void print_endpoint(const Entity& endpoint) {
  std::vector<std::string> gid;
  for (const std::uint8_t& byte : endpoint.gid) gid.push_back(to_hex({&byte, 1}));
  const Qos& qos = endpoint.qos;
  print(formatted(
      "Node name: {}\nNode namespace: {}\nTopic type: {}\nTopic type hash: {}\nEndpoint type: {}\n"
      "GID: {}\nQoS profile:\n  Reliability: {}\n  History (Depth): {}\n  Durability: {}\n"
      "  Lifespan: {}\n  Deadline: {}\n  Liveliness: {}\n  Liveliness lease duration: {}\n\n",
      printable(endpoint.node_name), printable(endpoint.node_namespace), printable(endpoint.type),
      printable(endpoint.hash),
      endpoint.kind == EntityKind::Publisher ? "PUBLISHER" : "SUBSCRIPTION", join(gid, "."),
      text_of(qos.reliability, Reliability::Reliable, "RELIABLE", "BEST_EFFORT"),
      qos.history == History::KeepAll ? "KEEP_ALL" : formatted("KEEP_LAST ({})", qos.depth),
      text_of(qos.durability, Durability::Volatile, "VOLATILE", "TRANSIENT_LOCAL"),
      text_of(qos.lifespan), text_of(qos.deadline),
      text_of(qos.liveliness, Liveliness::Automatic, "AUTOMATIC", "MANUAL_BY_TOPIC"),
      text_of(qos.lease)));
}

inspect::Ends look_up(const Arguments& arguments, const Common& common) {
  return ends_of(inspect::Inspector(common.options), NameKind::Topic, arguments.topic);
}

Exit info(const Arguments& arguments, const Common& common) {
  const inspect::Ends ends = look_up(arguments, common);
  if (common.json) {
    print_line(to_json(ends, NameKind::Topic));
    return Exit::Done;
  }
  const char* end = arguments.verbose ? "\n\n" : "\n";
  const std::string types = printable(join(ends.types, "', '"));
  print(formatted("Type: {}{}", ends.types.size() == 1 ? types : "['" + types + "']", end));
  for (const auto& [noun, side] :
       {std::pair("Publisher", &ends.offering), {"Subscription", &ends.using_it}}) {
    print(formatted("{} count: {}{}", noun, side->size(), end));
    if (!arguments.verbose) continue;
    for (const Entity& endpoint : *side) print_endpoint(endpoint);
  }
  return Exit::Done;
}

Exit type(const Arguments& arguments, const Common& common) {
  for (const std::string& name : look_up(arguments, common).types)
    print_line(common.json ? json_string(name) : printable(name));
  return Exit::Done;
}

}  // namespace

void declare_topic_info(Command& topic) {
  auto arguments = std::make_shared<Arguments>();
  topic.verb("info", "Show a topic's type, publishers and subscriptions")
      .required("topic", &arguments->topic, "Such as /chatter")
      .flag("-v,--verbose", &arguments->verbose, "With the node, type hash and QoS of each")
      .example("rozen topic info /scan -v")
      .runs([arguments](const Common& common) { return info(*arguments, common); });
  topic.verb("type", "Print a topic's type")
      .required("topic", &arguments->topic, "Such as /chatter")
      .example("rozen topic type /scan")
      .runs([arguments](const Common& common) { return type(*arguments, common); });
}

}  // namespace rozen::cli
