# Known only to the rclcpp peer: rozen has to ask for it.
string<=8 name "gadget"
Gear[<=3] gears
float64[2] range [-0.5, 2.0]
char grade 65
