#include <gtest/gtest.h>
#include <poll.h>

#include <atomic>
#include <future>
#include <set>

#include "rozen/router.hpp"
#include "rozen/rozen.h"

namespace {

constexpr std::int64_t patience = 30'000'000'000;

struct Free {
  void operator()(void* object) const { rozen_free(object); }
};

template <class T>
using Owned = std::unique_ptr<T, Free>;

/// 0 for success.
int status_of(rozen_error* error) {
  return error != nullptr ? Owned<rozen_error>(error)->status : 0;
}

void check(rozen_error* error) {
  if (error != nullptr) throw std::runtime_error(Owned<rozen_error>(error)->message);
}

template <class T, class Function, class... Arguments>
Owned<T> open(Function function, Arguments... arguments) {
  T* made = nullptr;
  check(function(arguments..., &made));
  return Owned<T>(made);
}

std::string text_of(const rozen_bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data), bytes.size};
}

rozen_user counting_releases(std::atomic<int>& count) {
  return {&count, [](void* data) { ++*static_cast<std::atomic<int>*>(data); }};
}

struct C : testing::Test {
  Owned<rozen_context> open_context(bool threaded) const {
    const std::string endpoint = router.endpoints().front();
    rozen_context_options options{};
    options.connect = endpoint.c_str();
    options.ignore_environment = true;
    options.threaded = threaded;
    return open<rozen_context>(rozen_context_open, &options);
  }
  void publish(const char* json) const {
    const auto cdr = open<rozen_bytes>(rozen_from_json, type.get(), json);
    check(rozen_publish(publisher.get(), cdr->data, cdr->size));
  }
  std::string json_of(const rozen_sample& sample) const {
    return text_of(*open<rozen_bytes>(rozen_to_json, type.get(), &sample.payload));
  }
  Owned<rozen_subscription> subscribe(const rozen_topic_options* options = nullptr) const {
    return open<rozen_subscription>(rozen_subscription_open, node.get(), "n", type.get(), options);
  }

  rozen::Router router{{.listen = {"127.0.0.1:0"}, .use_environment = false}};
  Owned<rozen_context> context = open_context(false);
  Owned<rozen_node> node = open<rozen_node>(rozen_node_open, context.get(), "/arm/driver");
  Owned<rozen_type> type = open<rozen_type>(rozen_type_find, context.get(), "std_msgs/msg/Int32");
  Owned<rozen_publisher> publisher =
      open<rozen_publisher>(rozen_publisher_open, node.get(), "n", type.get(), nullptr);
};

template <class... Parameters>
int status_with_zeros(rozen_error* (*function)(Parameters...)) {
  return status_of(function(Parameters{}...));
}

TEST(CInterface, EveryCallRefusesNull) {
  const auto refuse = [](auto... functions) {
    EXPECT_EQ((std::set{status_with_zeros(functions)...}), std::set<int>{ROZEN_INVALID_ARGUMENT});
  };
  refuse(rozen_context_open, rozen_connected, rozen_spin, rozen_spin_until_signal, rozen_stop,
         rozen_descriptor, rozen_node_open, rozen_now, rozen_log, rozen_timer_open, rozen_graph_get,
         rozen_when_changed, rozen_parameters_open, rozen_parameter_declare, rozen_parameter_get,
         rozen_parameter_set, rozen_parameter_names, rozen_parameters_watch, rozen_type_find,
         rozen_type_names, rozen_type_parse, rozen_type_announced, rozen_type_of, rozen_type_part,
         rozen_to_json, rozen_from_json, rozen_publisher_open, rozen_publish, rozen_publish_slices,
         rozen_wait_for_subscribers, rozen_subscription_open, rozen_batch_new, rozen_take,
         rozen_latest, rozen_when_sample, rozen_statistics_get, rozen_service_open, rozen_respond,
         rozen_refuse, rozen_client_open, rozen_wait_for_service, rozen_call, rozen_future_wait,
         rozen_when_ended, rozen_future_get, rozen_action_server_open, rozen_task_wait,
         rozen_task_feedback, rozen_task_end, rozen_action_client_open, rozen_wait_for_action,
         rozen_goal_send, rozen_goal_attach, rozen_goal_status_get, rozen_goal_accepted,
         rozen_goal_result, rozen_goal_cancel, rozen_cancel_all);
  rozen_close(nullptr);
  rozen_free(nullptr);
}

TEST_F(C, AFailureNamesItsCauseAndReleasesTheUsersData) {
  std::atomic<int> releases = 0;
  rozen_topic_options options{};
  options.user = counting_releases(releases);
  rozen_subscription* made = nullptr;
  const auto reason = [&](rozen_node* parent, const char* topic, const rozen_type* carried) {
    return std::string(
        Owned<rozen_error>(rozen_subscription_open(parent, topic, carried, &options, &made))
            ->message);
  };
  EXPECT_EQ(reason(nullptr, "n", type.get()), "node must not be NULL");
  EXPECT_EQ(reason(node.get(), nullptr, type.get()), "topic must not be NULL");
  EXPECT_EQ(reason(node.get(), "n", nullptr), "type must not be NULL");
  EXPECT_TRUE(reason(node.get(), "a b", type.get()).contains("a b"));
  options.qos.deadline = -1;
  EXPECT_TRUE(reason(node.get(), "n", type.get()).contains("negative"));
  EXPECT_EQ(releases, 5);
  EXPECT_EQ(made, nullptr);
  rozen_bytes* cdr = nullptr;
  EXPECT_EQ(status_of(rozen_from_json(type.get(), "{dta: 1}", &cdr)), ROZEN_BAD_VALUE);
}

TEST_F(C, SamplesAreTakenInBatches) {
  const auto subscription = subscribe();
  const auto batch = open<rozen_batch>(rozen_batch_new, 2U);
  for (const char* json : {"data: 1", "data: 2", "data: 3"}) publish(json);
  check(rozen_take(subscription.get(), patience, batch.get()));
  ASSERT_EQ(batch->count, 2U);
  EXPECT_EQ(json_of(batch->samples[0]) + json_of(batch->samples[1]), R"({"data":1}{"data":2})");
  EXPECT_EQ(batch->samples[1].sequence, 2);
  check(rozen_latest(subscription.get(), batch.get()));
  EXPECT_EQ(json_of(batch->samples[0]), R"({"data":3})");
  check(rozen_take(subscription.get(), 0, batch.get()));
  EXPECT_EQ(batch->count, 0U);
}

TEST_F(C, TheDescriptorTellsOfCallbacks) {
  std::atomic<int> count = 0;
  rozen_topic_options options{};
  options.on_sample = [](void* data, const rozen_sample*) {
    *static_cast<std::atomic<int>*>(data) += 10;
  };
  options.user = counting_releases(count);
  auto subscription = subscribe(&options);
  pollfd ready{0, POLLIN, 0};
  check(rozen_descriptor(context.get(), &ready.fd));
  publish("data: 1");
  ASSERT_EQ(poll(&ready, 1, 30'000), 1);
  EXPECT_EQ(count, 0);
  check(rozen_spin(context.get(), 0));
  EXPECT_EQ(count, 10);
  subscription.reset();
  EXPECT_EQ(count, 11);
}

TEST_F(C, ClosingEndsWaitsAndHandlesAreFreedInAnyOrder) {
  const auto subscription = subscribe();
  const auto batch = open<rozen_batch>(rozen_batch_new, 1U);
  auto waiting = std::async(std::launch::async, [&] {
    return status_of(rozen_take(subscription.get(), ROZEN_FOREVER, batch.get()));
  });
  context.reset();
  EXPECT_EQ(waiting.get(), ROZEN_CLOSED);
  const std::uint8_t cdr[8] = {0, 1};
  EXPECT_EQ(status_of(rozen_publish(publisher.get(), cdr, sizeof cdr)), ROZEN_CLOSED);
}

TEST_F(C, AThreadedTimerMayFreeItself) {
  const auto threaded = open_context(true);
  const auto other = open<rozen_node>(rozen_node_open, threaded.get(), "other");
  struct Shared {
    std::promise<rozen_handle*> timer;
    std::promise<void> released;
  } shared;
  auto released = shared.released.get_future();
  const auto tick = [](void* data) {
    rozen_free(static_cast<Shared*>(data)->timer.get_future().get());
  };
  const rozen_user user{&shared, [](void* data) {
                          std::promise(std::move(static_cast<Shared*>(data)->released)).set_value();
                        }};
  shared.timer.set_value(
      open<rozen_handle>(rozen_timer_open, other.get(), 1000, true, +tick, user).release());
  EXPECT_EQ(released.wait_for(std::chrono::nanoseconds(patience)), std::future_status::ready);
  EXPECT_EQ(status_of(rozen_spin(threaded.get(), 0)), ROZEN_INVALID_ARGUMENT);
}

TEST_F(C, TheGraphAndTheRegistryAreListed) {
  const auto graph = open<rozen_graph>(rozen_graph_get, context.get());
  std::set<std::string> seen;
  for (const rozen_entity& entity : std::span(graph->entities, graph->count)) {
    if (entity.kind == ROZEN_PUBLISHER)
      seen.insert(std::string(entity.node) + ' ' + entity.name + ' ' + entity.type);
  }
  EXPECT_TRUE(seen.contains("/arm/driver /arm/n std_msgs/msg/Int32"));
  EXPECT_STREQ(open<rozen_type>(rozen_type_of, node.get(), ROZEN_PUBLISHER, "n", patience)->hash,
               type->hash);
  const auto names = open<rozen_value>(rozen_type_names, context.get(), "std_srvs");
  ASSERT_EQ(names->count, 3U);
  EXPECT_EQ(text_of(static_cast<const rozen_bytes*>(names->elements)[1]), "std_srvs/srv/SetBool");
}

}  // namespace
