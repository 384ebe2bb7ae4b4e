#pragma once

// The frame of a program that times one operation on a tf buffer. Its arguments:
//
//     operation=set|latest|at|across hz=N target=FRAME source=FRAME ago=SECONDS seconds=S
//
// It prints the transform that it found, and then {"time": nanoseconds a call}.

#include <cmath>
#include <utility>

#include "operation.hpp"

namespace bench {

/// A two-armed mobile robot: each link's parent and child, and whether it is static.
struct Link {
  std::string parent;
  std::string child;
  bool is_static;
};

inline std::vector<Link> robot_links() {
  std::vector<Link> links{{"map", "odom", false},
                          {"odom", "base_link", false},
                          {"base_link", "laser", true},
                          {"base_link", "torso", true}};
  for (const std::string side : {"left", "right"}) {
    std::string parent = "torso";
    for (int joint = 1; joint <= 7; ++joint) {
      const std::string child = side + "_link" + std::to_string(joint);
      links.push_back({std::exchange(parent, child), child, false});
    }
    links.push_back({parent, side + "_tool", true});
  }
  return links;
}

template <class Stamp>
void set_stamp(Stamp& stamp, std::int64_t nanoseconds) {
  stamp.sec = static_cast<std::int32_t>(nanoseconds / std::nano::den);
  stamp.nanosec = static_cast<std::uint32_t>(nanoseconds % std::nano::den);
}

/// `Frames` has `Message`, `set(message, is_static)`, and two `lookup`s with times in nanoseconds.
template <class Frames>
void time_frames(const Arguments& arguments) {
  const std::int64_t period = std::nano::den / arguments.integer("hz");
  std::int64_t now = 1'800'000'000 * std::nano::den;
  Frames frames;
  std::vector<typename Frames::Message> moving;
  for (int tick = 0; tick < 10 * arguments.integer("hz"); ++tick) {
    now += period;
    moving.clear();
    for (const Link& link : robot_links()) {
      const double angle =
          static_cast<double>(moving.size()) + tick * 1e-9 * static_cast<double>(period);
      typename Frames::Message message;
      set_stamp(message.header.stamp, now);
      message.header.frame_id = link.parent;
      message.child_frame_id = link.child;
      message.transform.translation.x = std::cos(angle);
      (moving.size() % 2 == 0 ? message.transform.rotation.z : message.transform.rotation.y) =
          std::sin(angle / 2);
      message.transform.rotation.w = std::cos(angle / 2);
      frames.set(message, link.is_static);
      if (!link.is_static) moving.push_back(message);
    }
  }

  const std::string operation = arguments.text("operation");
  const std::string target = arguments.text("target");
  const std::string source = arguments.text("source");
  const std::string fixed = "odom";
  const std::int64_t then = now - std::llround(arguments.real("ago") * 1e9);
  const auto time = [&](auto work) {
    const auto [shift, turn] = work().transform;
    const double sign = std::copysign(1, turn.w);
    std::printf("[%.12f, %.12f, %.12f, %.12f, %.12f, %.12f]\n", shift.x, shift.y, shift.z,
                sign * turn.x, sign * turn.y, sign * turn.z);
    print_time(arguments, [&] { escape(work()); });
  };
  if (operation == "latest") return time([&] { return frames.lookup(target, source, 0); });
  if (operation == "at") return time([&] { return frames.lookup(target, source, then); });
  if (operation == "across")
    return time([&] { return frames.lookup(target, now, source, then, fixed); });
  if (operation != "set") arguments.refuse("operation");
  time([&] {
    now += period;
    for (auto& message : moving) {
      set_stamp(message.header.stamp, now);
      frames.set(message, false);
    }
    return frames.lookup(target, source, now);
  });
}

}  // namespace bench
