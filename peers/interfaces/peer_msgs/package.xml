<?xml version="1.0"?>
<package format="3">
  <name>peer_msgs</name>
  <version>0.1.0</version>
  <description>Types of rozen's interop tests and benchmarks</description>
  <maintainer email="nobody@example.com">The rozen maintainers</maintainer>
  <license>Apache-2.0</license>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
</package>
