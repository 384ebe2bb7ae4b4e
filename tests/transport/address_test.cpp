#include <gtest/gtest.h>

#include "rozen/error.hpp"
#include "transport/address.hpp"

namespace rozen::transport {
namespace {

TEST(Address, BareHostsBecomeEndpoints) {
  EXPECT_EQ(normalize_endpoint("robot.local"), "tcp/robot.local:7447");
  EXPECT_EQ(normalize_endpoint(" robot:1 "), "tcp/robot:1");
  EXPECT_EQ(normalize_endpoint("::1"), "tcp/[::1]:7447");
  EXPECT_EQ(normalize_endpoint("[::1]"), "tcp/[::1]:7447");
  EXPECT_EQ(normalize_endpoint("[::1]:2"), "tcp/[::1]:2");
  EXPECT_EQ(normalize_endpoint("quic/robot:3"), "quic/robot:3");
  for (const char* wrong : {"", ":7447", "robot:", "robot:65536"})
    EXPECT_THROW(normalize_endpoint(wrong), Error) << wrong;
}

TEST(Address, OnlyLoopbackIsLoopback) {
  EXPECT_TRUE(is_loopback("tcp/localhost:7447"));
  EXPECT_TRUE(is_loopback("tcp/[::ffff:127.0.0.1]:5"));
  EXPECT_FALSE(is_loopback("tcp/localhost.example:7447"));
  EXPECT_FALSE(is_loopback("tcp/0.0.0.0:7447"));
}

}  // namespace
}  // namespace rozen::transport
