#include "inspect/inspector.hpp"

#include <random>

#include "rozen/registry.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/names.hpp"

namespace rozen::inspect {
namespace {

constexpr std::chrono::seconds graph_timeout{30};

Options as_tool(Options options) {
  options.mode = Mode::Client;
  options.require_router = true;
  return options;
}

}  // namespace

Inspector::Inspector(const Options& options)
    : context_(as_tool(options)),
      limits_(options.limits),
      has_fixed_distro_(options.distro ||
                        (options.use_environment && !environment("ROS_DISTRO").empty())) {
  if (!context_.wait_for_graph(graph_timeout)) {
    fail(ErrorCode::Timeout, "the router did not send its graph within {} s",
         graph_timeout.count());
  }
}

Node& Inspector::node() {
  if (!node_)
    node_ = context_.node(formatted("_rozen_{:08x}", std::random_device()()), NodeOptions::bare());
  return *node_;
}

std::vector<Entity> Inspector::nodes(bool include_hidden) const {
  auto nodes = context_.graph().nodes();
  std::erase_if(nodes, [&](const Entity& node) {
    return !include_hidden && wire::is_hidden(node.node_name);
  });
  return nodes;
}

std::vector<TopicInfo> Inspector::topics(bool include_hidden) const {
  auto topics = context_.graph().topics();
  std::erase_if(topics, [&](const TopicInfo& topic) {
    return !include_hidden && wire::is_hidden(topic.name);
  });
  return topics;
}

std::vector<Entity> Inspector::others(const std::string& topic, EntityKind kind) {
  auto endpoints = context_.graph().endpoints(topic);
  const std::string own = node().full_name();
  std::erase_if(endpoints,
                [&](const Entity& other) { return other.kind != kind || other.node() == own; });
  return endpoints;
}

EndpointType Inspector::own_type(const std::string& type) const {
  const TypePtr layout = context_.registry().get(type);
  return {layout->name,
          context_.distro() == Distro::Humble ? std::string(no_type_hash) : layout->hash, layout};
}

}  // namespace rozen::inspect
