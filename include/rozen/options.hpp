#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rozen/arguments.hpp"
#include "rozen/distro.hpp"
#include "rozen/limits.hpp"

namespace rozen {

/// How a context is linked to the others.
enum class Mode {
  /// A peer if the router proves to be on this machine's own loopback, else a client.
  Auto,
  /// Talks to other peers directly. The router only introduces them, and does not relay.
  Peer,
  /// Talks to everyone through the router.
  Client,
};

/// How names and the graph are spelled on Zenoh.
enum class KeyFormat {
  RmwZenoh,  ///< That of `rmw_zenoh_cpp`.
  Ros2dds,   ///< That of zenoh-bridge-ros2dds, which reaches robots that run DDS.
};

/// The settings of a context. What is left unset comes from the variable named beside it.
struct Options {
  /// `ZENOH_CONNECT`, else `tcp/localhost:7447`. A bare `host` or `host:port` works too.
  std::vector<std::string> connect{};
  /// `ROS_DOMAIN_ID`, else 0.
  std::optional<std::uint32_t> domain{};
  /// `ROS_DISTRO`, else Jazzy.
  std::optional<Distro> distro{};
  /// Folders of definitions: `ROZEN_INTERFACE_PATH`, then `AMENT_PREFIX_PATH`.
  std::vector<std::string> interfaces{};
  /// `ROZEN_KEY_FORMAT`, else that of `rmw_zenoh_cpp`.
  std::optional<KeyFormat> key_format{};

  Mode mode = Mode::Auto;
  /// Throw `NoRouter` if no router answers, in place of warning and joining when one appears.
  bool require_router = false;
  /// Pass large messages through shared memory where both ends can.
  bool shared_memory = false;
  /// With false, no environment variable changes where or how the context connects.
  bool use_environment = true;
  Limits limits{};
  /// For all nodes of the context.
  RosArguments arguments{};
  /// How many callbacks the context's executor may run at once.
  std::size_t threads = 1;
  /// Run the context's callbacks on the thread that receives their messages, which saves waking
  /// another. A slow callback then holds up all that comes over its link.
  bool low_latency = false;

  /// Reads `--connect`, `--domain`, `--distro`, `--interfaces`, `--key-format` and `--ros-args`,
  /// and passes over the program's own arguments. Throws on a bad value or parameter file.
  static Options from_args(int argc, const char* const* argv,
                           const ParameterFileLimits& file_limits = {});
};

}  // namespace rozen
