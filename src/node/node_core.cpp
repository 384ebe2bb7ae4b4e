#include "node/node_core.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "wire/names.hpp"

namespace rozen::node {
namespace {

Entity make_entity(endpoint::ContextCore& context, std::string_view name, std::string_view ns) {
  wire::check_node_name(name);
  Entity entity{.node_namespace = wire::normalize_namespace(ns), .node_name = std::string(name)};
  context.identify(entity);
  return entity;
}

std::string logger_name(const Entity& node) {
  std::string name = node.node().substr(1);
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace

NodeCore::NodeCore(std::shared_ptr<endpoint::ContextCore> shared, std::string_view name,
                   const NodeOptions& options)
    : context(std::move(shared)),
      scheduler(options.executor.value_or(context->executor).scheduler()),
      entity(make_entity(*context, name, options.ns)),
      logger(logger_name(entity)),
      announcement_(context->announce(entity)) {}

void NodeCore::close() noexcept {
  const bool was_open = !closed_.exchange(true);
  children_.close_all();
  if (was_open) announcement_.reset();
}

std::string NodeCore::resolve(std::string_view topic) const {
  return wire::expand_name(topic, entity.node_namespace, entity.node_name);
}

endpoint::EndpointRequest NodeCore::request(std::string_view topic, TopicType type,
                                            const Codec* codec) const {
  if (closed_) fail(ErrorCode::Closed, "the node {} is closed, or its context is", entity.node());
  return {context, scheduler, entity, resolve(topic), std::move(type), codec};
}

}  // namespace rozen::node
