#pragma once

#include <gtest/gtest.h>

#include "rozen/router.hpp"
#include "rozen/rozen.hpp"
#include "rozen/std_msgs/msg/string.hpp"

namespace rozen::test {

using namespace std::chrono_literals;
using std_msgs::msg::String;

/// Only a failing test waits this long.
inline constexpr Duration patience = 30s;

/// A router of its own, and one node on it.
struct Network : testing::Test {
  Options options(Options wanted = {}) const {
    wanted.connect = router.endpoints();
    wanted.use_environment = false;
    return wanted;
  }

  Router router{{.listen = {"127.0.0.1:0"}, .use_environment = false}};
  Context context{options()};
  Node node = context.node("test");
};

template <class Action>
std::optional<ErrorCode> error_from(Action action) try {
  static_cast<void>(action());
  return std::nullopt;
} catch (const Error& error) {
  return error.code();
}

}  // namespace rozen::test
