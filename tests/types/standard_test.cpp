#include <algorithm>

#include "types/fixtures.hpp"

namespace rozen {
namespace {

using Names = std::vector<std::string>;

/// ROS's table leaves these out, since they are written in IDL.
Names without_keyed_types(Names names) {
  EXPECT_EQ(std::erase_if(names,
                          [](const std::string& name) {
                            return name.starts_with("test_msgs/") &&
                                   name.find("Key") != std::string::npos;
                          }),
            4);
  return names;
}

TEST(Standard, JazzyHasTheTypesAndHashesOfRos) {
  const Registry jazzy = standard_registry();
  EXPECT_EQ(expect_hashes(jazzy, ROZEN_VECTORS "/jazzy-hashes.tsv"), jazzy.names());
}

TEST(Standard, KiltedOnlyAddsKeyedTypes) {
  const Registry kilted = standard_registry(Distro::Kilted);
  EXPECT_EQ(expect_hashes(kilted, ROZEN_VECTORS "/jazzy-hashes.tsv"),
            without_keyed_types(kilted.names()));
}

TEST(Standard, LyricalHasTheTypesAndHashesOfRos) {
  const Registry lyrical = standard_registry(Distro::Lyrical);
  EXPECT_EQ(expect_hashes(lyrical, ROZEN_VECTORS "/lyrical-hashes.tsv"),
            without_keyed_types(lyrical.names()));
  EXPECT_EQ(lyrical.get("sensor_msgs/PointField")->constants.back().name, "BOOL");
}

TEST(Standard, HumbleHasItsOwnLayoutsAndServicesWithoutServiceMsgs) {
  const Registry humble = standard_registry(Distro::Humble);
  EXPECT_EQ(humble.get("sensor_msgs/Range")->fields.back().name, "range");
  EXPECT_EQ(humble.get("std_srvs/srv/SetBool")->hash,
            standard_registry().get("std_srvs/srv/SetBool")->hash);
  EXPECT_TRUE(fails(ErrorCode::UnknownType, {"humble does not have it", "jazzy"},
                    [&] { humble.get("service_msgs/ServiceEventInfo"); }));
}

TEST(Standard, FindsTheLayoutOfAnyDistroByHash) {
  const Registry jazzy = standard_registry();
  const std::string event = "lifecycle_msgs/msg/TransitionEvent";
  const std::string hash = standard_registry(Distro::Lyrical).get(event)->hash;
  EXPECT_EQ(jazzy.find(event, hash)->fields[0].name, "stamp");
  EXPECT_EQ(jazzy.find(event, jazzy.get(event)->hash)->fields[0].name, "timestamp");
  EXPECT_EQ(jazzy.find("std_msgs/msg/String", hash), nullptr);
  EXPECT_EQ(jazzy.find("sensor_msgs/msg/Range", no_type_hash)->fields.back().name, "range");
  EXPECT_EQ(jazzy.find("nav_msgs/msg/Trajectory", no_type_hash), nullptr);
}

TEST(Standard, TakesEverySpellingOfAName) {
  const Registry registry = standard_registry();
  for (const char* name :
       {"std_msgs/String", "std_msgs::msg::dds_::String_", "std_msgs::msg::String"}) {
    EXPECT_EQ(registry.get(name)->name, "std_msgs/msg/String");
  }
  EXPECT_EQ(registry.get("std_srvs::srv::dds_::Empty_Event_")->name, "std_srvs/srv/Empty_Event");
  EXPECT_EQ(registry.get("std_srvs/Trigger")->name, "std_srvs/srv/Trigger");
  for (const char* name : {"", "String", "a/b/c/D", "../msg/T", "a//T", "a/msg/T.msg"}) {
    EXPECT_TRUE(
        fails(ErrorCode::InvalidArgument, {"not a type name"}, [&] { registry.get(name); }));
  }
}

TEST(Standard, NamesTheNearestType) {
  const Registry registry = standard_registry();
  EXPECT_TRUE(fails(ErrorCode::UnknownType, {"std_msgs/msg/Strng", "std_msgs/msg/String"},
                    [&] { registry.get("std_msgs/Strng"); }));
  EXPECT_TRUE(fails(ErrorCode::UnknownType, {"geometry_msgs/msg/Twist."},
                    [&] { registry.get("std_msgs/Twist"); }));
}

}  // namespace
}  // namespace rozen
