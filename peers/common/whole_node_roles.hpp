#pragma once

// The roles that test what a node has beyond topics. A server prints `ready`. A client prints what
// it learns, for the test to judge, and ends. Each stack writes the rest on its own interface:
//
//     fibonacci_server  By `order`: above 46 rejects; below 0 aborts; at 0 sends the feedback 0 1
//                       until it is canceled; else succeeds with the sequence.
//     fibonacci_client  Sends `order`, and cancels a goal of order 0 at its first feedback.
//     parameter_server, parameter_client  As tests/interop/test_rclcpp_parameters.py tells.
//     managed           A lifecycle node whose first activation fails, and whose deactivation errs.
//
// Beyond stack.hpp, a stack has `warn(text)`, and with `introspect=` publishes service events.

#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "stack.hpp"

namespace peers {

inline constexpr int highest_order = 46;

inline std::vector<std::int32_t> fibonacci(int order) {
  std::vector<std::int32_t> sequence{0, 1};
  for (int at = 2; at <= order; ++at) sequence.push_back(sequence[at - 1] + sequence[at - 2]);
  return sequence;
}

template <class T>
void say_word(const T& word) {
  if constexpr (requires { +word; }) {
    std::cout << ' ' << +word;  // A byte is a number.
  } else {
    std::cout << ' ' << word;
  }
}

template <class T>
void say_word(const std::vector<T>& words) {
  for (const T& word : words) say_word(word);
}

/// Prints a line, with a space before each word.
void say(const std::string& subject, const auto&... words) {
  std::cout << subject;
  (say_word(words), ...);
  std::cout << '\n' << std::flush;
}

template <class S>
typename S::Response ask(auto& stack, const std::string& name,
                         const typename S::Request& request = {}) {
  typename S::Response response;
  auto client = stack.template client<S>(name);
  stack.call_while(client, request, [&](const auto& reply) {
    response = reply;
    return false;
  });
  return response;
}

template <class AddTwoInts>
void add_server(auto& stack) {
  const auto server = stack.template serve<AddTwoInts>("add_two_ints", [](const auto& request) {
    typename AddTwoInts::Response response;
    response.sum = request.a + request.b;
    return response;
  });
  say("ready");
  stack.idle();
}

/// With `repeat=`, it calls until it is stopped.
template <class AddTwoInts>
void add_client(auto& stack, const Arguments& arguments) {
  typename AddTwoInts::Request request;
  request.a = std::stoll(arguments.text("a"));
  request.b = std::stoll(arguments.text("b"));
  auto client = stack.template client<AddTwoInts>("add_two_ints");
  stack.call_while(client, request, [&](const auto& response) {
    say("sum", response.sum);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return arguments.find("repeat").has_value();
  });
}

/// Prints the two events that one end has of one call.
template <class AddTwoInts>
void add_observer(auto& stack) {
  std::vector<typename AddTwoInts::Event> events;
  const auto subscription = stack.template subscribe<typename AddTwoInts::Event>(
      "add_two_ints/_service_event", Delivery::KeepAll, [&](const auto& event) {
        if (!events.empty() || !event.request.empty()) events.push_back(event);
      });
  stack.spin_until([&] { return events.size() >= 2; });
  const auto& [first, second] = std::pair(events[0].info, events[1].info);
  say("event", first.event_type, "with", events[0].request.at(0).a, events[0].request.at(0).b);
  say("event", second.event_type, "with", events[1].response.at(0).sum);
  if (first.client_gid == second.client_gid && first.sequence_number == second.sequence_number)
    say("of one call");
}

/// Asks the `node` for the `type` with the `hash`.
template <class GetTypeDescription>
void describe(auto& stack, const Arguments& arguments) {
  typename GetTypeDescription::Request request;
  request.type_name = arguments.text("type");
  request.type_hash = arguments.text("hash");
  const auto response =
      ask<GetTypeDescription>(stack, arguments.text("node") + "/get_type_description", request);
  if (!response.successful) return say("failed:", response.failure_reason);
  const auto show = [](const auto& type) {
    say("type", type.type_name);
    for (const auto& field : type.fields) {
      say("field", field.name, field.type.type_id, field.type.capacity, field.type.string_capacity,
          field.type.nested_type_name, field.default_value);
    }
  };
  show(response.type_description.type_description);
  for (const auto& type : response.type_description.referenced_type_descriptions) show(type);
}

/// Prints the first entry of the logger `name`.
template <class Log>
void read_log(auto& stack, const Arguments& arguments) {
  bool found = false;
  const auto subscription =
      stack.template subscribe<Log>("/rosout", Delivery::Latched, [&](const Log& entry) {
        if (found || entry.name != arguments.text("name")) return;
        say("log", entry.level, entry.msg, entry.stamp.sec > 0 ? "stamped" : "unstamped");
        found = true;
      });
  stack.spin_until([&] { return found; });
}

template <class TransitionEvent>
bool is_stamped(const TransitionEvent& event) {
  if constexpr (requires { event.stamp; }) {
    return event.stamp.sec != 0;
  } else {
    return event.timestamp != 0;
  }
}

/// Takes the node `managed` through its whole life, a transition that it does not have included.
template <class Types>
void manage(auto& stack) {
  std::vector<typename Types::TransitionEvent> events;
  const auto subscription = stack.template subscribe<typename Types::TransitionEvent>(
      "managed/transition_event", Delivery::KeepAll,
      [&](const auto& event) { events.push_back(event); });
  const auto show = [](const char* subject, const auto& step) {
    say(subject, step.transition.id, step.transition.label, "from", step.start_state.id,
        step.start_state.label, "to", step.goal_state.id, step.goal_state.label);
  };
  const auto show_transitions = [&](const char* subject, const std::string& service) {
    const auto response = ask<typename Types::GetAvailableTransitions>(stack, service);
    for (const auto& step : response.available_transitions) show(subject, step);
  };

  const auto states =
      ask<typename Types::GetAvailableStates>(stack, "managed/get_available_states");
  for (const auto& state : states.available_states) say("state", state.id, state.label);
  show_transitions("edge", "managed/get_transition_graph");
  for (const std::uint8_t id : {1, 3, 3, 2, 4, 5}) {
    show_transitions("available", "managed/get_available_transitions");
    typename Types::ChangeState::Request request;
    request.transition.id = id;
    const bool success =
        ask<typename Types::ChangeState>(stack, "managed/change_state", request).success;
    const auto state = ask<typename Types::GetState>(stack, "managed/get_state").current_state;
    say("change", id, success ? "succeeded:" : "failed:", state.label);
  }
  stack.spin_until(
      [&] { return !events.empty() && events.back().goal_state.label == "finalized"; });
  for (const auto& event : events) show(is_stamped(event) ? "stamped event" : "event", event);
}

template <class Types>
void play_whole_node_role(auto& stack, const Arguments& arguments) {
  const std::string role = arguments.text("role");
  if (role == "add_server") return add_server<typename Types::AddTwoInts>(stack);
  if (role == "add_client") return add_client<typename Types::AddTwoInts>(stack, arguments);
  if (role == "add_observer") return add_observer<typename Types::AddTwoInts>(stack);
  if (role == "describe") return describe<typename Types::GetTypeDescription>(stack, arguments);
  if (role == "read_log") return read_log<typename Types::Log>(stack, arguments);
  if (role == "manage") return manage<Types>(stack);
  if (role != "idle") arguments.refuse("role");
  if (const auto text = arguments.find("warning")) stack.warn(*text);
  say("ready");
  stack.idle();
}

}  // namespace peers
