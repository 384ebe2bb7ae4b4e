#include "rozen/context.hpp"

#include "node/node_core.hpp"

namespace rozen {
namespace {

using Core = endpoint::ContextCore;

std::shared_ptr<Core> open(const Options& options) {
  node::apply_log_levels(options.arguments, "");
  return std::make_shared<Core>(options);
}

}  // namespace

Context::Context(const Options& options) : Handle(open(options)) {}

Node Context::node(std::string_view name, const NodeOptions& options) {
  auto node =
      node::NodeCore::open(core<Core>().shared_from_this(), name, options, core<Core>().arguments);
  core<Core>().nodes.add(node);
  return Node(node);
}

Executor& Context::executor() const { return core<Core>().executor; }
Graph Context::graph() const { return Graph(core<Core>().graph); }
bool Context::wait_for_graph(Duration timeout) const { return core<Core>().await_graph(timeout); }
Registry& Context::registry() const { return core<Core>().registry; }
Distro Context::distro() const { return core<Core>().distro; }
bool Context::connected() const { return core<Core>().session.connected(); }
Mode Context::mode() const { return core<Core>().session.mode(); }

}  // namespace rozen
