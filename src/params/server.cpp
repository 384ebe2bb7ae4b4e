#include "params/server.hpp"

#include "params/messages.hpp"
#include "params/services.hpp"
#include "rozen/clock.hpp"
#include "support/report.hpp"

namespace rozen::params {
namespace {

using Names = std::vector<std::string>;

std::vector<msg::ParameterValue> values_of(const Parameters& parameters, const Names& names) {
  const std::vector<ParameterValue> values = parameters.get_each(names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (values[i].type() != ParameterType::NotSet) continue;
    if (parameters.describe(names[i]).type == ParameterType::NotSet) continue;
    fail(ErrorCode::BadValue, "parameter '{}' has no value yet", names[i]);
  }
  return to_messages(values);
}

std::vector<std::uint8_t> types_of(const Parameters& parameters, const Names& names) {
  std::vector<std::uint8_t> types;
  for (const ParameterValue& value : parameters.get_each(names)) {
    types.push_back(static_cast<std::uint8_t>(value.type()));
  }
  return types;
}

std::vector<msg::ParameterDescriptor> descriptors_of(const Parameters& parameters,
                                                     const Names& names) {
  std::vector<msg::ParameterDescriptor> descriptors;
  for (const std::string& name : names) {
    descriptors.push_back(to_message(name, parameters.describe(name)));
  }
  return descriptors;
}

msg::SetParametersResult set(const Parameters& parameters,
                             std::span<const msg::Parameter> wanted) try {
  parameters.set_atomically(from_messages(wanted));
  return {.successful = true};
} catch (const Error& error) {
  return {.successful = false, .reason = error.what()};
}

class Opener {
 public:
  Opener(endpoint::Host& host, const Parameters& parameters)
      : host_(host), parameters_(parameters) {}

  template <class S, class Answer>
  void open(NodeService<S> service, Answer answer) {
    services.push_back(
        host_.service<S>(formatted("~{}", service.suffix),
                         [parameters = parameters_, answer](const typename S::Request& request) {
                           return typename S::Response{answer(parameters, request)};
                         },
                         {.qos = Qos::keep_last(queue_depth)}));
  }

  /// As in rclcpp, one name that cannot be read makes the whole answer empty.
  template <class S, class Read>
  void open_reader(NodeService<S> service, Read read) {
    open(service, [read](const Parameters& parameters, const auto& request) {
      try {
        return read(parameters, request.names);
      } catch (const Error& error) {
        warn("a request for parameters got an empty answer: {}", error.what());
        return decltype(read(parameters, request.names)){};
      }
    });
  }

  std::vector<Service> services;

 private:
  endpoint::Host& host_;
  const Parameters& parameters_;
};

}  // namespace

std::vector<Service> serve(endpoint::Host& host, const Parameters& parameters) {
  Opener opener(host, parameters);
  opener.open_reader(get_service, values_of);
  opener.open_reader(types_service, types_of);
  opener.open_reader(describe_service, descriptors_of);
  opener.open(set_service, [](const Parameters& own, const auto& request) {
    std::vector<msg::SetParametersResult> results;
    results.reserve(request.parameters.size());
    for (const msg::Parameter& one : request.parameters) results.push_back(set(own, {&one, 1}));
    return results;
  });
  opener.open(atomic_service, [](const Parameters& own, const auto& request) {
    return set(own, request.parameters);
  });
  opener.open(list_service, [](const Parameters& own, const auto& request) {
    auto [names, prefixes] = own.list(request.prefixes, request.depth);
    return msg::ListParametersResult{std::move(names), std::move(prefixes)};
  });
  return std::move(opener.services);
}

Handle publish_events(endpoint::Host& host, const Parameters& parameters) {
  const auto publisher = std::make_shared<Publisher<msg::ParameterEvent>>(
      host.publisher<msg::ParameterEvent>(events_topic, {.qos = Qos::keep_last(queue_depth)}));
  return parameters.on_change(
      [publisher, node = host.entity.node(), now = host.now](const ParameterEvent& event) {
        msg::ParameterEvent message = to_message(event);
        message.stamp = to_stamp<builtin_interfaces::msg::Time>(now());
        message.node = node;
        publisher->publish(std::move(message));
      });
}

}  // namespace rozen::params
