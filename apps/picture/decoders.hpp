#pragma once

#include <functional>

#include "picture/picture.hpp"
#include "rozen/sensor_msgs/msg/compressed_image.hpp"
#include "rozen/sensor_msgs/msg/image.hpp"

namespace rozen::picture {

Picture from_raw(const sensor_msgs::msg::Image::View& image);
Picture from_compressed(const sensor_msgs::msg::CompressedImage::View& image);

/// Grey from the least to the greatest of the values; black where one is not finite.
Picture from_values(std::size_t width, std::size_t height,
                    const std::function<double(std::size_t x, std::size_t y)>& value_at);

}  // namespace rozen::picture
