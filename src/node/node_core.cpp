#include "node/node_core.hpp"

#include "endpoint/task_handle.hpp"
#include "node/clock_core.hpp"
#include "node/log_outlet.hpp"
#include "node/type_descriptions.hpp"
#include "params/server.hpp"
#include "rozen/parameter_text.hpp"
#include "rozen/rosgraph_msgs/msg/clock.hpp"
#include "wire/remap.hpp"

namespace rozen::node {
namespace {

std::vector<RemapRule> remaps_of(const NodeOptions& options, const RosArguments& global) {
  std::vector<RemapRule> rules = options.arguments.remaps;
  if (options.use_global_arguments) {
    rules.insert(rules.end(), global.remaps.begin(), global.remaps.end());
  }
  return rules;
}

Entity name_node(std::string_view name, const NodeOptions& options, const RosArguments& global) {
  wire::NodeName named = wire::remap_node(remaps_of(options, global), options.ns, name);
  return {.enclave = wire::normalize_namespace(
              options.arguments.enclave.value_or(global.enclave.value_or("/"))),
          .node_namespace = std::move(named.ns),
          .node_name = std::move(named.name)};
}

/// The weakest first.
std::vector<ParameterOverride> overrides_of(const std::string& node, const NodeOptions& options,
                                            const RosArguments& global) {
  std::vector<ParameterOverride> all;
  if (options.use_global_arguments) all = overrides_for(node, global.parameters);
  for (ParameterOverride& own : overrides_for(node, options.arguments.parameters)) {
    all.push_back(std::move(own));
  }
  for (const auto& [name, value] : options.parameters.overrides) {
    all.push_back({node, name, value, "NodeOptions"});
  }
  return all;
}

/// As in ROS, an argument can turn off what the program has on, but not the reverse.
std::shared_ptr<LogOutlet> open_log(endpoint::Host& host, const NodeOptions& options,
                                    const RosArguments& global) {
  const RosArguments& own = options.arguments;
  return std::make_shared<LogOutlet>(
      host, options.rosout && own.rosout_logs.value_or(global.rosout_logs.value_or(true)),
      options.console_logs && own.stdout_logs.value_or(global.stdout_logs.value_or(true)));
}

}  // namespace

void apply_log_levels(const RosArguments& arguments, std::string_view root) {
  if (arguments.log_level) set_log_level(root, arguments.log_level);
  for (const auto& [name, level] : arguments.logger_levels) set_log_level(name, level);
}

NodeCore::NodeCore(const std::shared_ptr<endpoint::ContextCore>& shared, std::string_view name,
                   const NodeOptions& options, const RosArguments& global, const Clock& own_clock)
    : Host(shared, name_node(name, options, global), remaps_of(options, global),
           CallbackGroup(options.executor.value_or(shared->executor)),
           [own_clock] { return own_clock.now(); }),
      executor(options.executor.value_or(shared->executor)),
      clock(own_clock),
      logger(open_log(*this, options, global), logger_name(entity)),
      store(std::make_shared<params::Store>(entity.node(),
                                            overrides_of(entity.node(), options, global),
                                            options.parameters.allow_undeclared)) {}

std::shared_ptr<NodeCore> NodeCore::open(const std::shared_ptr<endpoint::ContextCore>& shared,
                                         std::string_view name, const NodeOptions& options,
                                         const RosArguments& global) {
  auto self = std::make_shared<NodeCore>(shared, name, options, global, Clock::system());
  apply_log_levels(options.arguments, self->logger.name());
  self->open_standard_endpoints(options);
  return self;
}

void NodeCore::open_standard_endpoints(const NodeOptions& options) {
  const auto keep = [&](Handle part) { standard_parts_.push_back(std::move(part)); };
  const auto keep_all = [&](std::vector<Service> services) {
    for (Service& one : services) keep(std::move(one));
  };
  const Parameters parameters(store);
  keep(adopt<Handle>(store));
  if (options.parameters.events) keep(params::publish_events(*this, parameters));

  use_sim_time(parameters.declare("use_sim_time", false));
  keep(parameters.on_change([this](const ParameterEvent& event) {
    if (const ParameterValue* wanted = event.find("use_sim_time")) use_sim_time(wanted->as<bool>());
  }));
  if (context->distro != Distro::Humble) {
    if (parameters.declare("start_type_description_service", options.type_description_service,
                           {.read_only = true})) {
      keep(serve_type_descriptions(*this));
    }
    if (options.logger_services) keep_all(serve_logger_levels(*this));
  }

  if (options.parameters.declare_overrides) store->declare_overrides();
  if (options.parameters.services) keep_all(params::serve(*this, parameters));
  if (options.parameters.warn_of_unused && store->has_overrides()) keep(warn_of_unused_overrides());
}

Handle NodeCore::warn_of_unused_overrides() {
  unused_check_ = task();
  unused_check_->start([this] {
    if (expects_declarations_) return 0;
    unused_check_->cancel();
    for (const std::string& sentence : store->unused_overrides()) logger.warn(sentence);
    return 0;
  });
  unused_check_->post();
  return adopt<Handle>(std::make_shared<endpoint::TaskHandle>(unused_check_));
}

void NodeCore::end_declarations() {
  expects_declarations_ = false;
  if (unused_check_) unused_check_->post();
}

void NodeCore::interrupt() noexcept {
  clock.core()->interrupt();
  Host::interrupt();
}

void NodeCore::use_sim_time(bool wanted) {
  using Tick = rosgraph_msgs::msg::Clock;
  clock.core()->set_simulated(wanted);
  if (!wanted) return clock_subscription_.reset();
  if (clock_subscription_) return;
  // Not on the executor, so that time goes on while a callback sleeps.
  clock_subscription_ = subscribe("/clock", EndpointType::of(codec_of<Tick>),
                                  sample_callback<Tick>([core = clock.core()](const Tick& tick) {
                                    core->advance_to(from_stamp(tick.clock));
                                  }),
                                  {.qos = Qos::clock(), .group = context->background()});
}

}  // namespace rozen::node
