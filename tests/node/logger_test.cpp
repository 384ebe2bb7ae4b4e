#include "node/network.hpp"
#include "rozen/rcl_interfaces/msg/log.hpp"
#include "rozen/rcl_interfaces/srv/get_logger_levels.hpp"
#include "rozen/rcl_interfaces/srv/set_logger_levels.hpp"

namespace rozen::test {
namespace {

using rcl_interfaces::msg::Log;
using Lines = std::vector<std::string>;

struct Logs : Network {
  ~Logs() override {
    for (const char* name : {"arm", "arm.driver", "arm.driver.motor"})
      set_log_level(name, std::nullopt);
  }

  Lines heard() {
    Lines lines;
    while (const auto entry = rosout.receive(0s)) lines.push_back(entry->name + ": " + entry->msg);
    return lines;
  }

  Node driver =
      context.node("driver", {.ns = "arm", .console_logs = false, .logger_services = true});
  Subscription<Log> rosout = node.subscribe<Log>("/rosout", {.qos = Qos::rosout()});
};

TEST_F(Logs, ReachALateReaderWithTheirOrigin) {
  driver.logger().warn("moved ", 1.5, " m in ", 3, ' ', true);
  const auto line = std::source_location::current().line() - 1;
  Context other{options()};
  auto reader = other.node("reader");
  const auto entry = reader.subscribe<Log>("/rosout", {.qos = Qos::rosout()}).receive(patience);
  ASSERT_TRUE(entry);
  EXPECT_EQ(entry->msg, "moved 1.5 m in 3 true");
  EXPECT_EQ(entry->name, "arm.driver");
  EXPECT_EQ(entry->level, Log::WARN);
  EXPECT_EQ(entry->line, line);
  EXPECT_TRUE(entry->file.ends_with("logger_test.cpp"));
}

TEST_F(Logs, FollowTheNearestLevelAboveThem) {
  const Logger motor = driver.logger().child("motor");
  motor.debug("a");
  set_log_level("arm", LogLevel::Debug);
  motor.debug("b");
  node.logger().debug("c");
  set_log_level("arm.driver.motor", LogLevel::Error);
  motor.warn("d");
  driver.logger().debug("e");
  EXPECT_EQ(heard(), (Lines{"arm.driver.motor: b", "arm.driver: e"}));
}

TEST_F(Logs, AreThrottledForEachLineOfTheProgram) {
  for (int i = 0; i < 3; ++i) {
    driver.logger().throttled(1h).info("a", i);
    driver.logger().once().info("b", i);
  }
  EXPECT_EQ(heard(), (Lines{"arm.driver: a0", "arm.driver: b0"}));
  std::size_t count = 0;
  const Timer timer = node.timer(1ms, [&] {
    driver.logger().throttled(5ms).info("again");
    count += heard().size();
  });
  EXPECT_TRUE(context.spin_until([&] { return count == 2; }, patience));
}

TEST_F(Logs, LevelsAreSetThroughServices) {
  using namespace rcl_interfaces::srv;
  const auto [results] = node.client<SetLoggerLevels>("/arm/driver/set_logger_levels")
                             .call({{{"arm.driver", 10}, {"arm", 15}}});
  EXPECT_TRUE(results.at(0).successful);
  EXPECT_FALSE(results.at(1).successful);
  EXPECT_TRUE(driver.logger().enabled(LogLevel::Debug));
  const auto [levels] =
      node.client<GetLoggerLevels>("/arm/driver/get_logger_levels").call({{"arm.driver", "arm"}});
  EXPECT_EQ(levels.at(0).level, 10U);
  EXPECT_EQ(levels.at(1).level, 0U);
  EXPECT_TRUE(node.graph().endpoints("/test/set_logger_levels").empty());
}

TEST_F(Logs, StillReachTheSinkAfterTheNodeHasClosed) {
  const Logger logger = node.logger();
  node = {};
  Lines lines;
  set_log_sink([&](LogLevel, std::string_view name, std::string_view text) {
    if (name == "test") lines.emplace_back(text);
  });
  logger.error("late");
  set_log_sink({});
  EXPECT_EQ(lines, Lines{"late"});
}

}  // namespace
}  // namespace rozen::test
