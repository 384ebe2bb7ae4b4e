#include "cdr/captured.hpp"

#include "cdr/generated_checks.hpp"
#include "cdr/random_messages.hpp"
#include "rozen/action_msgs/msg/goal_status_array.hpp"
#include "rozen/diagnostic_msgs/msg/diagnostic_array.hpp"
#include "rozen/geometry_msgs/msg/polygon_stamped.hpp"
#include "rozen/geometry_msgs/msg/pose.hpp"
#include "rozen/geometry_msgs/msg/pose_stamped.hpp"
#include "rozen/geometry_msgs/msg/pose_with_covariance_stamped.hpp"
#include "rozen/geometry_msgs/msg/quaternion.hpp"
#include "rozen/geometry_msgs/msg/transform_stamped.hpp"
#include "rozen/geometry_msgs/msg/twist.hpp"
#include "rozen/geometry_msgs/msg/twist_stamped.hpp"
#include "rozen/nav_msgs/msg/occupancy_grid.hpp"
#include "rozen/nav_msgs/msg/odometry.hpp"
#include "rozen/rcl_interfaces/msg/log.hpp"
#include "rozen/rosgraph_msgs/msg/clock.hpp"
#include "rozen/sensor_msgs/msg/camera_info.hpp"
#include "rozen/sensor_msgs/msg/compressed_image.hpp"
#include "rozen/sensor_msgs/msg/image.hpp"
#include "rozen/sensor_msgs/msg/imu.hpp"
#include "rozen/sensor_msgs/msg/joint_state.hpp"
#include "rozen/sensor_msgs/msg/laser_scan.hpp"
#include "rozen/sensor_msgs/msg/nav_sat_fix.hpp"
#include "rozen/sensor_msgs/msg/point_cloud2.hpp"
#include "rozen/sensor_msgs/msg/range.hpp"
#include "rozen/std_msgs/msg/bool.hpp"
#include "rozen/std_msgs/msg/empty.hpp"
#include "rozen/std_msgs/msg/float32.hpp"
#include "rozen/std_msgs/msg/float64.hpp"
#include "rozen/std_msgs/msg/float64_multi_array.hpp"
#include "rozen/std_msgs/msg/header.hpp"
#include "rozen/std_msgs/msg/int32.hpp"
#include "rozen/std_msgs/msg/int64.hpp"
#include "rozen/std_msgs/msg/string.hpp"
#include "rozen/std_msgs/msg/u_int8_multi_array.hpp"
#include "rozen/test_msgs/msg/arrays.hpp"
#include "rozen/test_msgs/msg/basic_types.hpp"
#include "rozen/test_msgs/msg/bounded_plain_sequences.hpp"
#include "rozen/test_msgs/msg/bounded_sequences.hpp"
#include "rozen/test_msgs/msg/builtins.hpp"
#include "rozen/test_msgs/msg/constants.hpp"
#include "rozen/test_msgs/msg/defaults.hpp"
#include "rozen/test_msgs/msg/empty.hpp"
#include "rozen/test_msgs/msg/multi_nested.hpp"
#include "rozen/test_msgs/msg/nested.hpp"
#include "rozen/test_msgs/msg/strings.hpp"
#include "rozen/test_msgs/msg/unbounded_sequences.hpp"
#include "rozen/test_msgs/msg/w_strings.hpp"
#include "rozen/tf2_msgs/msg/tf_message.hpp"
#include "rozen/trajectory_msgs/msg/joint_trajectory.hpp"
#include "rozen/visualization_msgs/msg/marker.hpp"

namespace rozen::test {
namespace {

const std::vector<Generated>& generated_types() {
  static const auto types = Generated::of_each<
      action_msgs::msg::GoalStatusArray, diagnostic_msgs::msg::DiagnosticArray,
      geometry_msgs::msg::PolygonStamped, geometry_msgs::msg::Pose, geometry_msgs::msg::PoseStamped,
      geometry_msgs::msg::PoseWithCovarianceStamped, geometry_msgs::msg::Quaternion,
      geometry_msgs::msg::TransformStamped, geometry_msgs::msg::Twist,
      geometry_msgs::msg::TwistStamped, nav_msgs::msg::OccupancyGrid, nav_msgs::msg::Odometry,
      rcl_interfaces::msg::Log, rosgraph_msgs::msg::Clock, sensor_msgs::msg::CameraInfo,
      sensor_msgs::msg::CompressedImage, sensor_msgs::msg::Image, sensor_msgs::msg::Imu,
      sensor_msgs::msg::JointState, sensor_msgs::msg::LaserScan, sensor_msgs::msg::NavSatFix,
      sensor_msgs::msg::PointCloud2, sensor_msgs::msg::Range, std_msgs::msg::Bool,
      std_msgs::msg::Empty, std_msgs::msg::Float32, std_msgs::msg::Float64,
      std_msgs::msg::Float64MultiArray, std_msgs::msg::Header, std_msgs::msg::Int32,
      std_msgs::msg::Int64, std_msgs::msg::String, std_msgs::msg::UInt8MultiArray,
      test_msgs::msg::Arrays, test_msgs::msg::BasicTypes, test_msgs::msg::BoundedPlainSequences,
      test_msgs::msg::BoundedSequences, test_msgs::msg::Builtins, test_msgs::msg::Constants,
      test_msgs::msg::Defaults, test_msgs::msg::Empty, test_msgs::msg::MultiNested,
      test_msgs::msg::Nested, test_msgs::msg::Strings, test_msgs::msg::UnboundedSequences,
      test_msgs::msg::WStrings, tf2_msgs::msg::TFMessage, trajectory_msgs::msg::JointTrajectory,
      visualization_msgs::msg::Marker, sensor_msgs::msg::Image::View,
      sensor_msgs::msg::JointState::View, sensor_msgs::msg::LaserScan::View>();
  return types;
}

TEST(CapturedTyped, DecodesToTheValuesAndEncodesToTheBytesThatWereSent) {
  const std::vector<Captured> messages = captured_messages();
  ASSERT_EQ(messages.size(), 80U);
  for (const Captured& captured : messages) {
    SCOPED_TRACE(captured.label);
    int checked = 0;
    for (const Generated& generated : generated_types()) {
      if (generated.codec->name != captured.type) continue;
      const std::shared_ptr<void> message = generated.codec->create();
      if (captured.label.ends_with(", defaults")) {
        EXPECT_EQ(generated.codec->encode(message.get()).to_vector(), captured.clean);
      }
      generated.expect_reads(captured.payload, captured.clean, message.get());
      EXPECT_EQ(as_json(generated.leaves(message.get())), leaves_of(captured.values));
      ++checked;
    }
    EXPECT_NE(checked, 0);
  }
}

TEST(CapturedTyped, RandomValuesOverwriteOneAnother) {
  RandomMessages random(1);
  for (const Generated& generated : generated_types()) {
    SCOPED_TRACE(generated.codec->name);
    const TypePtr type = generated.codec->type();
    EXPECT_EQ(type->hash, generated.codec->hash);
    const std::shared_ptr<void> message = generated.codec->create();
    for (int round = 0; round < 10; ++round) {
      const Sample sample = random.sample(*type);
      ASSERT_EQ(generated.recoded(sample.payload, message.get()), sample.payload);
      ASSERT_TRUE(same_leaves(generated.leaves(message.get()), sample.leaves));
    }
  }
}

}  // namespace
}  // namespace rozen::test
