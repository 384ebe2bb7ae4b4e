sensor_msgs/Range[] ranges
uint8 after
