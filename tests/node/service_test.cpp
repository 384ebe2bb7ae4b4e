#include <future>
#include <thread>

#include "errors.hpp"
#include "node/network.hpp"
#include "rozen/example_interfaces/srv/add_two_ints.hpp"
#include "rozen/sensor_msgs/srv/set_camera_info.hpp"
#include "rozen/std_srvs/srv/trigger.hpp"

namespace rozen::test {
namespace {

using Add = example_interfaces::srv::AddTwoInts;
using std_srvs::srv::Trigger;

Add::Response add(const Add::Request& request) { return {request.a + request.b}; }

using Services = TwoPlaces;
INSTANTIATE_TEST_SUITE_P(, Services, testing::Bool(), TwoPlaces::name_of);

TEST_P(Services, AnswerBlockingFutureAndCallbackCalls) {
  const Service service = far.service<Add>("add", add);
  auto client = node.client<Add>("add");
  EXPECT_EQ(client.call({2, 3}).sum, 5);
  EXPECT_TRUE(client.service_is_ready() || client.wait_for_service(patience));

  const auto future = client.call_async({4, 5});
  EXPECT_TRUE(context.spin_until([&] { return future.ready(); }, patience));
  EXPECT_EQ(future.get().sum, 9);

  std::int64_t sum = 0;
  client.call_async({6, 7}).then([&](const auto& reply) { sum = reply.get().sum; });
  EXPECT_TRUE(context.spin_until([&] { return sum == 13; }, patience));
  EXPECT_EQ(service.statistics().received, 3U);
}

TEST_P(Services, ServeABurstInOrder) {
  std::vector<std::int64_t> order;
  const Service service = far.service<Add>("add", [&](const Add::Request& request) {
    order.push_back(request.a);
    return add(request);
  });
  auto client = node.client<Add>("add");
  std::vector<Future<Add::Response>> replies;
  replies.reserve(2000);
  for (int i = 0; i < 2000; ++i) replies.push_back(client.call_async({i, 1}));
  for (int i = 0; i < 2000; ++i) ASSERT_EQ(replies[i].get().sum, i + 1);
  EXPECT_TRUE(std::ranges::is_sorted(order));
}

TEST_P(Services, ReplyLaterInAnyOrder) {
  std::vector<Responder<Add>> held;
  const Service service =
      far.service<Add>("add", [&](const Add::Request&, Responder<Add> responder) {
        held.push_back(std::move(responder));
        if (held.size() < 2) return;
        held[1].send({2});
        held[0].send({1});
        EXPECT_EQ(error_from([&] { return held[0].send({1}), 0; }), ErrorCode::Closed);
      });
  auto client = node.client<Add>("add");
  const auto first = client.call_async({});
  EXPECT_EQ(client.call({}).sum, 2);
  EXPECT_EQ(first.get().sum, 1);
  far.close();
}

TEST_P(Services, CarryLargeMessagesBothWays) {
  using Set = sensor_msgs::srv::SetCameraInfo;
  const Service service = far.service<Set>("set", [](const Set::Request& request) {
    return Set::Response{true, request.camera_info.distortion_model};
  });
  Set::Request request;
  request.camera_info.distortion_model = std::string(5 << 20, 'x') + "end";
  EXPECT_TRUE(node.client<Set>("set").call(request).status_message ==
              request.camera_info.distortion_model);
}

TEST_P(Services, AFailingHandlerRefusesOneRequestAndGoesOn) {
  const Service service =
      far.service<Add>("add", [](const Add::Request& request, Responder<Add> responder) {
        if (request.a == 1) throw std::runtime_error("the motor is hot");
        if (request.a == 2) responder.refuse("not now");
        if (request.a == 4) responder.send({4});
      });
  auto client = node.client<Add>("add");
  EXPECT_TRUE(
      fails(ErrorCode::Refused, {"/add", "the motor is hot"}, [&] { client.call({1, 0}); }));
  EXPECT_TRUE(fails(ErrorCode::Refused, {"not now"}, [&] { client.call({2, 0}); }));
  EXPECT_TRUE(fails(ErrorCode::Refused, {"dropped"}, [&] { client.call({3, 0}); }));
  EXPECT_TRUE(fails(ErrorCode::Refused, {"payload"},
                    [&] { client.RawClient::call(encode(Trigger::Request())); }));
  EXPECT_EQ(client.call({4, 0}).sum, 4);
  EXPECT_EQ(service.statistics().failed, 3U);
}

TEST_P(Services, TimeOutOrLearnThatTheServerWent) {
  const Executor idle;
  Service service = far.service<Add>("add", add, {.queue_size = 2, .group = CallbackGroup(idle)});
  auto client = node.client<Add>("add");
  ASSERT_TRUE(client.wait_for_service(patience));
  const auto waiting = client.call_async({}, forever);
  EXPECT_TRUE(fails(ErrorCode::Timeout, {"/add", "0.2 s"}, [&] { client.call({}, 200ms); }));
  EXPECT_TRUE(fails(ErrorCode::Refused, {"full"}, [&] { client.call({}); }));
  EXPECT_EQ(service.statistics().dropped, 1U);
  service.close();
  EXPECT_TRUE(fails(ErrorCode::ServerLost, {"/add"}, [&] { waiting.get(); }));
}

TEST_P(Services, NameWhatIsMissingOrMismatched) {
  const Service service = far.service<Add>("add", add);
  ASSERT_TRUE(node.graph().wait_for_service("/add", patience));
  auto misspelt = node.client<Add>("ad", {.discovery_timeout = 10ms});
  EXPECT_FALSE(misspelt.service_is_ready());
  EXPECT_TRUE(fails(ErrorCode::NoServer, {"/ad;", "/add"}, [&] { misspelt.call({}); }));
  auto mistyped = node.client<Trigger>("add", {.discovery_timeout = forever});
  EXPECT_TRUE(fails(ErrorCode::TypeMismatch, {"AddTwoInts", "Trigger"},
                    [&] { mistyped.call({}, forever); }));
}

TEST_P(Services, ACallWaitsForItsServerButNotPastItsEnd) {
  auto client = node.client<Add>("add", {.discovery_timeout = patience});
  EXPECT_EQ(error_from([&] { return client.call({1, 1}, 1ms); }), ErrorCode::NoServer);
  const auto early = client.call_async({2, 2});
  const Service service = far.service<Add>("add", add);
  EXPECT_EQ(early.get().sum, 4);
  EXPECT_EQ(service.statistics().received, 1U);
}

TEST_P(Services, ClosingAClientEndsItsCallsWithoutACallback) {
  auto client = node.client<Add>("add", {.discovery_timeout = forever, .queue_size = 1});
  const auto future = client.call_async({}, forever);
  future.then([](const auto&) { ADD_FAILURE(); });
  EXPECT_EQ(error_from([&] { return client.call_async({}); }), ErrorCode::LimitExceeded);
  auto waiter =
      std::async(std::launch::async, [&] { return error_from([&] { return future.get(); }); });
  client.close();
  EXPECT_EQ(waiter.get(), ErrorCode::Closed);
  context.executor().spin_some();
  EXPECT_EQ(error_from([&] { return client.call({}); }), ErrorCode::Closed);
}

TEST_P(Services, PublishIntrospectionEvents) {
  auto events = node.subscribe<Add::Event>("add/_service_event");
  const Service service = far.service<Add>("add", add, {.introspection = Introspection::Contents});
  auto client = node.client<Add>("add", {.introspection = Introspection::Metadata});
  ASSERT_TRUE(events.wait_for_publishers(2, patience));
  client.call({20, 22});
  std::map<int, Add::Event> seen;
  for (int i = 0; i < 4; ++i) {
    const auto event = events.receive(patience);
    ASSERT_TRUE(event);
    EXPECT_EQ(event->info.client_gid, client.entity().gid);
    EXPECT_EQ(event->info.sequence_number, 1);
    seen[event->info.event_type] = *event;
  }
  EXPECT_TRUE(seen.at(0).request.empty() && seen.at(3).response.empty());
  EXPECT_EQ(seen.at(1).request, (std::vector<Add::Request>{{20, 22}}));
  EXPECT_EQ(seen.at(2).response, std::vector<Add::Response>{{42}});
}

TEST_F(Network, ACallbackMayCallAServiceOfItsOwnExecutor) {
  auto other = context.node("other");
  const Service own = node.service<Add>("own", add);
  auto own_client = other.client<Add>("/own");
  const Service relay = other.service<Add>(
      "relay", [&](const Add::Request& request) { return own_client.call(request); });
  auto client = node.client<Add>("relay");
  std::int64_t sum = 0;
  const Timer timer = node.timer(1ms, [&] { sum = client.call({1, 2}).sum; });
  EXPECT_TRUE(context.spin_until([&] { return sum == 3; }, patience));
}

TEST_F(Network, AHandlerThatCallsItselfFailsAtOnce) {
  auto client = node.client<Add>("add", {.timeout = forever});
  const Service service =
      node.service<Add>("add", [&](const Add::Request& request) { return client.call(request); });
  const auto reply = client.call_async({});
  ASSERT_TRUE(context.spin_until([&] { return reply.ready(); }, patience));
  EXPECT_TRUE(fails(ErrorCode::Refused, {"its own handler"}, [&] { reply.get(); }));
  context.executor().spin_some();
  EXPECT_EQ(service.statistics().received, 2U);
}

TEST_F(Network, AHandlerMayCloseItsOwnService) {
  Service service;
  service = node.service<Add>("add", [&](const Add::Request& request) {
    service = {};
    return add(request);
  });
  auto client = node.client<Add>("add");
  const auto reply = client.call_async({1, 1});
  ASSERT_TRUE(context.spin_until([&] { return reply.ready(); }, patience));
  EXPECT_EQ(reply.get().sum, 2);
  EXPECT_FALSE(client.service_is_ready());
}

TEST_F(Network, AMessageTypeIsNoServiceType) {
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, {"std_msgs/msg/String"},
                    [&] { static_cast<void>(node.client("add", type_of<String>())); }));
}

TEST_F(Network, ACallbacksCallDoesNotOvertakeItsEarlierOnes) {
  std::vector<std::int64_t> order;
  const Service service = node.service<Add>(
      "add", [&](const Add::Request& request) { return order.push_back(request.a), add(request); });
  auto client = node.client<Add>("add");
  Timer timer;
  timer = node.timer(1ms, [&] {
    timer.close();
    static_cast<void>(client.call_async({1, 0}));
    client.call({2, 0});
  });
  ASSERT_TRUE(context.spin_until([&] { return order.size() == 2; }, patience));
  EXPECT_EQ(order, (std::vector<std::int64_t>{1, 2}));
}

TEST_F(Network, RequestsMadeJustBeforeAContextClosesStillLeave) {
  const Service service = node.service<Add>("add", add);
  {
    Context brief{options()};
    auto caller = brief.node("caller");
    auto client = caller.client<Add>("add");
    ASSERT_TRUE(client.wait_for_service(patience));
    for (int i = 0; i < 20; ++i) static_cast<void>(client.call_async({}));
    brief.close();
  }
  EXPECT_TRUE(context.spin_until([&] { return service.statistics().received == 20; }, patience));
}

TEST_F(Network, AWaitForAServicesTypeEndsWithItsNode) {
  auto waiter = std::async(std::launch::async, [&] {
    return error_from([&] { return node.service_type("absent", patience); });
  });
  node.close();
  EXPECT_EQ(waiter.get(), ErrorCode::Closed);
}

TEST_F(Network, AResponderMayOutliveItsContext) {
  std::optional<Responder<Add>> held;
  auto client = node.client<Add>("add", {.timeout = forever, .discovery_timeout = patience});
  const auto reply = client.call_async({});
  {
    Context brief{options()};
    auto server = brief.node("server");
    const Service service = server.service<Add>("add", [&](const auto&, Responder<Add> responder) {
      held = std::move(responder);
      brief.close();
    });
    brief.executor().spin_for(patience);
  }
  ASSERT_TRUE(reply.wait(patience));
  EXPECT_EQ(error_from([&] { return reply.get(); }), ErrorCode::ServerLost);
  EXPECT_NO_THROW(held.value().send({}));
}

}  // namespace
}  // namespace rozen::test
