#include "rozen/context.hpp"

#include "node/node_core.hpp"

namespace rozen {
namespace {

/// What endpoints share, and the arguments that only nodes need.
struct Core final : endpoint::Closable {
  explicit Core(const Options& options) : arguments(options.arguments) {
    node::apply_log_levels(arguments, "");
    shared = std::make_shared<endpoint::ContextCore>(options);
  }
  void close() noexcept override { shared->close(); }

  const RosArguments arguments;
  std::shared_ptr<endpoint::ContextCore> shared;
};

}  // namespace

Context::Context(const Options& options) : Handle(std::make_shared<Core>(options)) {}

Node Context::node(std::string_view name, const NodeOptions& options) {
  auto node = node::NodeCore::open(core<Core>().shared, name, options, core<Core>().arguments);
  core<Core>().shared->nodes.add(node);
  return Node(node);
}

Executor& Context::executor() const { return core<Core>().shared->executor; }
Graph Context::graph() const { return Graph(core<Core>().shared->graph); }
bool Context::wait_for_graph(Duration timeout) const {
  return core<Core>().shared->await_graph(timeout);
}
Registry& Context::registry() const { return core<Core>().shared->registry; }
Distro Context::distro() const { return core<Core>().shared->distro; }
bool Context::connected() const { return core<Core>().shared->session.connected(); }
Mode Context::mode() const { return core<Core>().shared->session.mode(); }

}  // namespace rozen
