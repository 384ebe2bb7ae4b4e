#include "rozen/lifecycle.hpp"

#include "errors.hpp"
#include "node/network.hpp"
#include "rozen/dynamic_message.hpp"
#include "rozen/rcl_interfaces/msg/log.hpp"

namespace rozen::test {
namespace {

using State = LifecycleState;
using Result = TransitionResult;

TEST_F(Network, ATransitionEndsWhereItsHandlersResultLeads) {
  Result result = Result::Failure;
  Result recovery = Result::Success;
  std::vector<State> recovered_from;
  Lifecycle lifecycle(
      node, {.on_configure = [&](State) { return result; },
             .on_activate = [](State) -> Result { throw std::runtime_error("no power"); },
             .on_error = [&](State from) { return recovered_from.push_back(from), recovery; }});
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, {"activate", "unconfigured"},
                    [&] { lifecycle.activate(); }));
  EXPECT_FALSE(lifecycle.configure());
  EXPECT_EQ(lifecycle.state(), State::Unconfigured);
  result = Result::Success;
  EXPECT_TRUE(lifecycle.configure());
  EXPECT_FALSE(lifecycle.activate());
  EXPECT_EQ(lifecycle.state(), State::Unconfigured);
  result = Result::Error;
  recovery = Result::Failure;
  EXPECT_FALSE(lifecycle.configure());
  EXPECT_EQ(lifecycle.state(), State::Finalized);
  EXPECT_EQ(recovered_from, (std::vector{State::Inactive, State::Unconfigured}));
}

TEST_F(Network, NoTransitionStartsDuringAnother) {
  Lifecycle lifecycle;
  lifecycle = {node, {.on_configure = [&](State) {
                 EXPECT_EQ(error_from([&] { return lifecycle.change("transition_success"); }),
                           ErrorCode::InvalidArgument);
                 return lifecycle.state() == State::Configuring ? Result::Success : Result::Failure;
               }}};
  EXPECT_TRUE(lifecycle.configure());
}

TEST_F(Network, AGatedPublisherIsHeardFromActivationToTheLastStop) {
  Publisher<String> out;
  const auto saying = [&](const char* text) {
    return [&, text](State) { return out.publish({text}), Result::Success; };
  };
  Lifecycle lifecycle(node, {.on_configure = saying("configuring"),
                             .on_activate = saying("activating"),
                             .on_deactivate = saying("stop")});
  out = node.publisher<String>("t", lifecycle.gated());
  auto in = node.subscribe<String>("t");
  for (const char* transition : {"configure", "activate", "deactivate"}) {
    lifecycle.change(transition);
    out.publish(encode(String{std::string(to_string(lifecycle.state()))}));
  }
  std::vector<std::string> heard;
  while (const auto message = in.receive(0s)) heard.push_back(message->data);
  EXPECT_EQ(heard, (std::vector<std::string>{"activating", "active", "stop"}));
}

TEST_F(Network, AClientManagesANodeOfAnyDistro) {
  for (const Distro distro : {Distro::Humble, Distro::Lyrical}) {
    Context robot{options({.distro = distro})};
    auto managed = robot.node(to_string(distro));
    const Lifecycle lifecycle(managed, {});
    auto events = managed.subscribe_dynamic("~/transition_event");
    const TypePtr layout = events.type(patience);
    const Spinner spinner(robot.executor());

    const LifecycleClient client(node, managed.full_name(), {.discovery_timeout = patience});
    EXPECT_EQ(client.all_transitions().size(), 25U);
    EXPECT_TRUE(fails(ErrorCode::InvalidArgument, {"configure, shutdown"},
                      [&] { client.change("activate"); }));
    EXPECT_TRUE(client.change("1"));
    EXPECT_EQ(client.state(), (LifecycleLabel{2, "inactive"}));

    const DynamicMessage event(layout, events.receive(patience).value().payload);
    EXPECT_EQ(event.get<std::string>("goal_state.label"), "configuring");
    EXPECT_EQ(event.get<std::string>("transition.label"),
              distro == Distro::Lyrical ? "configure" : "");
    EXPECT_EQ(event.get<std::int64_t>(distro == Distro::Lyrical ? "stamp.sec" : "timestamp") != 0,
              distro == Distro::Lyrical);
  }
}

TEST_F(Network, ALifecycleEndsWithItsNode) {
  Lifecycle lifecycle(node, {});
  node.close();
  EXPECT_EQ(error_from([&] { return lifecycle.configure(); }), ErrorCode::Closed);
}

TEST_F(Network, AManagedNodeWarnsOfUnusedOverridesOnceItIsConfigured) {
  auto managed =
      context.node("managed", {.parameters = {.overrides = {{"gain", 2}, {"spare", 1}}}});
  auto rosout = node.subscribe<rcl_interfaces::msg::Log>("/rosout");
  Lifecycle lifecycle(managed, {.on_configure = [&](State) {
                        if (!managed.parameters().has("gain"))
                          managed.parameters().declare("gain", 1);
                        return Result::Success;
                      }});
  context.executor().spin_some();
  EXPECT_FALSE(rosout.receive(0s));
  for (const char* transition : {"configure", "cleanup", "configure"}) {
    lifecycle.change(transition);
    context.executor().spin_some();
  }
  const auto warning = rosout.receive(0s);
  ASSERT_TRUE(warning);
  EXPECT_TRUE(mentions(warning->msg, {"spare"}));
  EXPECT_FALSE(rosout.receive(0s));
}

}  // namespace
}  // namespace rozen::test
