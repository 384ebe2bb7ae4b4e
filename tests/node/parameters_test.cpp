#include <algorithm>
#include <future>
#include <latch>
#include <thread>

#include "errors.hpp"
#include "node/network.hpp"
#include "params/printing.hpp"
#include "rozen/example_interfaces/action/fibonacci.hpp"

namespace rozen::test {
namespace {

using Values = std::vector<Parameter>;

struct NodeParameters : Network {
  std::size_t endpoints_of(const Node& owner, const std::string& name) const {
    return static_cast<std::size_t>(
        std::ranges::count(context.graph().endpoints(name), owner.full_name(), &Entity::node));
  }
};

TEST_F(NodeParameters, CodeBeatsOwnArgumentsWhichBeatTheContexts) {
  Context launched{options(
      {.arguments = RosArguments::parse({"-p", "a:=1", "-p", "/own/n:b:=1", "-p", "c:=1", "-r",
                                         "x:=global", "-r", "y:=global", "-r", "__ns:=/global"})})};
  NodeOptions own{.arguments = RosArguments::parse(
                      {"-p", "b:=2", "-p", "c:=2", "-r", "x:=own", "-r", "__ns:=/own"}),
                  .parameters = {.overrides = {{"c", 3}}, .declare_overrides = true}};
  const Node both = launched.node("n", own);
  EXPECT_EQ(both.parameters().get_each({"a", "b", "c"}), (std::vector<ParameterValue>{1, 2, 3}));
  EXPECT_EQ(both.resolve("x"), "/own/own");
  EXPECT_EQ(both.resolve("y"), "/own/global");

  own.use_global_arguments = false;
  const Node alone = launched.node("m", own);
  EXPECT_FALSE(alone.parameters().has("a"));
  EXPECT_EQ(alone.resolve("y"), "/own/y");
}

TEST_F(NodeParameters, AnActionIsRemappedByItsNameOrByEndpoint) {
  Node mover = context.node(
      "mover",
      {.arguments = RosArguments::parse({"-r", "a:=b", "-r", "b/_action/feedback:=progress"})});
  const auto client = mover.action_client<example_interfaces::action::Fibonacci>("a");
  for (const char* name : {"/b/_action/send_goal", "/b/_action/status", "/progress"}) {
    EXPECT_EQ(endpoints_of(mover, name), 1) << name;
  }
}

TEST_F(NodeParameters, EndpointsCanBeLeftOut) {
  const Node bare = context.node("bare", NodeOptions::bare());
  const Node quiet = context.node("quiet", {.parameters = {.events = false}});
  const Node closed = context.node("closed", {.parameters = {.services = false}});
  ASSERT_TRUE(context.graph().wait_until(
      [&] { return endpoints_of(closed, "/parameter_events") == 1; }, patience));
  EXPECT_EQ(endpoints_of(bare, "/parameter_events") + endpoints_of(quiet, "/parameter_events"), 0);
  EXPECT_EQ(endpoints_of(quiet, "/quiet/get_parameters"), 1);
  for (const std::string name : {"bare", "closed"}) {
    const auto client = node.parameter_client(name, {.discovery_timeout = 0s});
    EXPECT_TRUE(fails(ErrorCode::NoServer, {name, "does not serve"}, [&] { client.list(); }));
  }
  const auto client = node.parameter_client("absent", {.discovery_timeout = 0s});
  EXPECT_TRUE(fails(ErrorCode::NoServer, {"no node /absent"}, [&] { client.list(); }));
}

TEST_F(NodeParameters, AClientReadsChangesAndHears) {
  Executor executor;
  const Node camera = context.node("camera", {.executor = executor});
  camera.parameters().declare("any", 1, {.dynamic_typing = true});
  camera.parameters().declare("gain", 0.5, {.constraints = "low", .double_range = {{0, 1, 0.25}}});
  camera.parameters().declare("later", {}, {.type = ParameterType::String});
  const auto client = node.parameter_client("camera");
  std::vector<ParameterEvent> events;
  const Handle listener = client.on_change([&](const auto& event) { events.push_back(event); });
  std::jthread spinner([&](const std::stop_token& token) {
    const std::stop_callback on_stop(token, [&] { executor.stop(); });
    executor.spin();
  });

  EXPECT_EQ(client.describe({"gain"}).at(0), camera.parameters().describe("gain"));
  EXPECT_TRUE(fails(ErrorCode::BadValue, {"gain", "0.25"}, [&] { client.set("gain", 0.3); }));
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, {"gian", "gain"}, [&] { client.get("gian"); }));
  client.set_atomically({{"gain", 0.75}, {"any", {}}});
  EXPECT_EQ(client.get_all(), (Values{{"gain", 0.75},
                                      {"later", {}},
                                      {"start_type_description_service", true},
                                      {"use_sim_time", false}}));
  ASSERT_TRUE(context.spin_until([&] { return !events.empty(); }, patience));
  EXPECT_EQ(events[0].changed, (Values{{"gain", 0.75}}));
  EXPECT_EQ(events[0].undeclared, (Values{{"any", {}}}));
}

TEST_F(NodeParameters, EndWithTheirNode) {
  const Parameters parameters = node.parameters();
  const auto client = node.parameter_client("absent", {.discovery_timeout = forever});
  auto waiting = std::async([&] { return error_from([&] { return client.list(); }); });
  node.close();
  EXPECT_EQ(waiting.get(), ErrorCode::Closed);
  EXPECT_TRUE(fails(ErrorCode::Closed, {}, [&] { parameters.set("use_sim_time", true); }));
}

TEST_F(NodeParameters, ACallbackMayDestroyItsNode) {
  std::optional<Node> doomed = context.node("doomed");
  const Handle listener = doomed->parameters().on_change([&](const auto&) { doomed.reset(); });
  doomed->parameters().set("use_sim_time", true);
  EXPECT_FALSE(doomed);
}

TEST_F(NodeParameters, ACallbackAndATimerMayCloseEachOther) {
  std::latch both_run(2);
  Handle listener;
  Timer timer = node.timer(1ms, [&] {
    both_run.arrive_and_wait();
    listener.close();
    timer.close();
  });
  std::atomic<bool> has_returned{false};
  listener = node.parameters().on_change([&](const auto&) {
    both_run.arrive_and_wait();
    timer.close();
    has_returned = true;
  });
  const Spinner spinner(context.executor());
  node.parameters().declare("gain", 1);
  EXPECT_TRUE(has_returned);
}

}  // namespace
}  // namespace rozen::test
