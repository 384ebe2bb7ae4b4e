#pragma once

// The roles in this folder are written once, for any stack that has:
//
//     publisher<T>(topic, delivery)            something with `publish(message)`
//     subscribe<T>(topic, delivery, callback)  a handle; the callback runs in `spin_until`
//     serve<S>(name, handler)                  a handle; the handler returns the response
//     client<S>(name)                          a handle, once there is a server
//     call_while(client, request, again)       calls until `again(response)` is false
//     wait_for_subscribers(publisher, count)
//     spin_until(done)                         asks `done()` after each callback
//     idle()                                   runs callbacks until SIGTERM
//
// peers/rust/src/bin/node has the same roles, with the same arguments and output.

#include <unistd.h>

#include <cstddef>

#include "arguments.hpp"

namespace peers {

/// All are reliable. `Default` keeps the last 10, and `Latched` the last `latched_depth`.
enum class Delivery { Default, KeepAll, Latched };

inline constexpr std::size_t default_depth = 10;
inline constexpr std::size_t latched_depth = 3;

inline Delivery delivery_of(const Arguments& arguments) {
  const std::string name = arguments.text("delivery");
  if (name == "default") return Delivery::Default;
  if (name == "all") return Delivery::KeepAll;
  if (name == "latched") return Delivery::Latched;
  arguments.refuse("delivery");
}

/// Runs a node's `program(arguments)`, and ends it even if whoever started it is gone.
template <class Program>
int run_node(int argc, char** argv, Program program) {
  constexpr unsigned longest_life_seconds = 120;
  alarm(longest_life_seconds);
  return run_program(argc, argv, program);
}

}  // namespace peers
