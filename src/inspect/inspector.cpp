#include "inspect/inspector.hpp"

#include <random>

#include "endpoint/context_core.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/hash.hpp"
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

Link::Link(const Options& settings)
    : Context(as_tool(settings)),
      options(settings),
      has_fixed_distro(options.distro ||
                       (options.use_environment && !environment("ROS_DISTRO").empty())) {
  if (!wait_for_graph(graph_timeout)) {
    fail(ErrorCode::Timeout, "the router did not send its graph within {} s",
         graph_timeout.count());
  }
}

bool Link::excludes(const Entity& endpoint) const {
  return has_fixed_distro && endpoint.hash != unknown_type_hash &&
         (distro() == Distro::Humble) != (endpoint.hash == no_type_hash);
}

std::string Link::explain_exclusion(std::string_view name) const {
  return formatted(
      "{} says {}, but {} is {}, and the two use different keys. Without it, tools follow the "
      "other end",
      options.distro ? "--distro" : "ROS_DISTRO", to_string(distro()), name,
      distro() == Distro::Humble ? "on a later distro" : "on Humble");
}

endpoint::ContextCore& Link::shared() const { return core<endpoint::ContextCore>(); }

Node& Inspector::node() {
  if (node_) return *node_;
  NodeOptions options = NodeOptions::bare();
  options.executor = executor_;
  return node_.emplace(link_->node(formatted("_rozen_{:08x}", std::random_device()()), options));
}

bool Inspector::spin_until(const std::function<bool()>& done, Duration timeout) {
  bool is_done = false;
  executor_.spin_until([&] { return (is_done = done && done()) || is_interrupted_; }, timeout);
  return is_done;
}

void Inspector::interrupt() {
  is_interrupted_ = true;
  executor_.scheduler()->recheck();
}

std::string Inspector::resolve(std::string_view name) {
  if (name.find_first_of("~{") != std::string_view::npos)
    fail(ErrorCode::InvalidArgument,
         "invalid name '{}': '~' and '{{}}' mean something only in a node", name);
  return wire::expand_name(name, "/", "");
}

std::vector<Entity> Inspector::nodes(bool include_hidden) const {
  auto nodes = graph().nodes();
  std::erase_if(nodes, [&](const Entity& node) {
    return !include_hidden && wire::is_hidden(node.node_name);
  });
  return nodes;
}

std::vector<TopicInfo> Inspector::topics(bool include_hidden) const {
  auto topics = graph().topics();
  std::erase_if(topics, [&](const TopicInfo& topic) {
    return !include_hidden && wire::is_hidden(topic.name);
  });
  return topics;
}

std::vector<Entity> Inspector::others(const std::string& name, EntityKind kind) const {
  auto endpoints = graph().endpoints(name);
  const std::string& own = link_->shared().session.id();
  std::erase_if(endpoints,
                [&](const Entity& other) { return other.kind != kind || other.session == own; });
  return endpoints;
}

EndpointType Inspector::own_type(const std::string& type) const {
  const TypePtr layout = link_->registry().get(type);
  return {layout->name,
          link_->distro() == Distro::Humble ? std::string(no_type_hash) : layout->hash, layout};
}

}  // namespace rozen::inspect
