#pragma once

#include <string>

#include "interop_roles.hpp"
#include "speed_roles.hpp"

namespace peers {

template <class T>
void play_interop_role(auto& stack, const Arguments& arguments) {
  if (arguments.text("role") == "talk") return talk<T>(stack, arguments);
  listen<T>(stack, arguments);
}

/// Plays the arguments' `role` with their `kind` of message.
template <class String, class Header, class JointState, class Image, class Echo>
void play_role(auto& stack, const Arguments& arguments) {
  const std::string role = arguments.text("role");
  const std::string kind = arguments.text("kind");
  if (role == "talk" || role == "listen") {
    if (kind == "string") return play_interop_role<String>(stack, arguments);
    if (kind == "joints") return play_interop_role<JointState>(stack, arguments);
    if (kind == "image") return play_interop_role<Image>(stack, arguments);
  } else {
    if (kind == "echo") return play_service_speed_role<Echo>(stack, arguments);
    if (kind == "header") return play_speed_role<Header>(stack, arguments);
    if (kind == "image") return play_speed_role<Image>(stack, arguments);
  }
  arguments.refuse("kind");
}

}  // namespace peers
