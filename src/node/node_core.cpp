#include "node/node_core.hpp"

#include "node/clock_core.hpp"
#include "node/log_outlet.hpp"
#include "node/type_descriptions.hpp"
#include "rozen/rosgraph_msgs/msg/clock.hpp"

namespace rozen::node {
namespace {

Entity name_node(std::string_view name, const NodeOptions& options) {
  wire::check_node_name(name);
  return {.node_namespace = wire::normalize_namespace(options.ns), .node_name = std::string(name)};
}

}  // namespace

NodeCore::NodeCore(const std::shared_ptr<endpoint::ContextCore>& shared, std::string_view name,
                   const NodeOptions& options, const Clock& own_clock)
    : Host(shared, name_node(name, options),
           CallbackGroup(options.executor.value_or(shared->executor)),
           [own_clock] { return own_clock.now(); }),
      executor(options.executor.value_or(shared->executor)),
      clock(own_clock),
      logger(std::make_shared<LogOutlet>(*this, options.rosout, options.console_logs),
             logger_name(entity)) {}

std::shared_ptr<NodeCore> NodeCore::open(const std::shared_ptr<endpoint::ContextCore>& shared,
                                         std::string_view name, const NodeOptions& options) {
  auto self = std::make_shared<NodeCore>(shared, name, options, Clock::system());
  if (shared->distro == Distro::Humble) return self;
  if (options.logger_services) self->standard_services_ = serve_logger_levels(*self);
  if (options.type_description_service)
    self->standard_services_.push_back(serve_type_descriptions(*self));
  return self;
}

void NodeCore::interrupt() noexcept {
  clock.core()->interrupt();
  Host::interrupt();
}

void NodeCore::close() noexcept {
  clock.core()->interrupt();
  Host::close();
}

void NodeCore::use_sim_time(bool wanted) {
  using Tick = rosgraph_msgs::msg::Clock;
  const std::lock_guard lock(clock_mutex_);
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
