#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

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

/// Spins an executor on a thread of its own.
class Spinner {
 public:
  explicit Spinner(const Executor& executor)
      : executor_(executor), thread_([this] { executor_.spin(); }) {}
  ~Spinner() { executor_.stop(); }

 private:
  Executor executor_;
  std::jthread thread_;
};

/// Also a node that spins by itself, in the same context or in another.
struct TwoPlaces : Network, testing::WithParamInterface<bool> {
  static std::string name_of(const testing::TestParamInfo<bool>& info) {
    return info.param ? "Remote" : "Local";
  }

  std::optional<Context> far_context =
      GetParam() ? std::optional<Context>(options()) : std::nullopt;
  Executor far_executor;
  Node far = (far_context ? *far_context : context).node("far", {.executor = far_executor});
  Spinner spinner{far_executor};
};

template <class Action>
std::optional<ErrorCode> error_from(Action action) try {
  static_cast<void>(action());
  return std::nullopt;
} catch (const Error& error) {
  return error.code();
}

}  // namespace rozen::test
