builtin_interfaces/Time stamp
sensor_msgs/Range range
