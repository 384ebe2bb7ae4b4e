// Pairs /image with /header by stamp, and prints each pair with what an image cache holds by then.

#include <iostream>
#include <rozen/cache.hpp>
#include <rozen/rozen.hpp>
#include <rozen/sensor_msgs/msg/image.hpp>
#include <rozen/std_msgs/msg/header.hpp>
#include <rozen/synchronizer.hpp>

using rozen::sensor_msgs::msg::Image;
using rozen::std_msgs::msg::Header;

int main() {
  rozen::Context context;
  auto node = context.node("pairer");
  rozen::Cache<Image::View> joined(node, "image",
                                   {.capacity = 2, .index = rozen::CacheIndex::HeaderStamp});
  rozen::Cache<Image> outside(node, "image", {.buffer_group = rozen::BufferGroup::Off});
  const rozen::Synchronizer<Image, Header> pairs(
      node, {"image", "header"},
      [&](const Image& image, const Header& header) {
        std::cout << "image " << image.header.stamp.sec << ", header " << header.stamp.sec
                  << ", cached " << joined.oldest()->header.stamp.sec << " to "
                  << joined.newest()->header.stamp.sec << ", outside " << outside.size() << '\n'
                  << std::flush;
      },
      {.tolerance = std::chrono::seconds(2)});
  context.spin_until_signal();
}
