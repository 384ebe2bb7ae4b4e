#pragma once

#include <cmath>
#include <cstring>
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

/// The same, keeping the values. `at(x, y)` gives each.
template <class T, class At>
Picture from_numbers(std::size_t width, std::size_t height, bool zero_is_no_value, At at) {
  Picture picture = from_values(width, height, [&](std::size_t x, std::size_t y) {
    const auto value = static_cast<double>(at(x, y));
    return value == 0 && zero_is_no_value ? NAN : value;
  });
  picture.value_type = {std::is_floating_point_v<T> ? 'f'
                        : std::is_signed_v<T>       ? 'i'
                                                    : 'u',
                        '0' + sizeof(T)};
  picture.values.resize(width * height * sizeof(T));
  for (std::size_t i = 0; i < width * height; ++i) {
    const T value = at(i % width, i / width);
    std::memcpy(&picture.values[i * sizeof(T)], &value, sizeof(T));
  }
  return picture;
}

/// With the values of a picture whose type is `u2`.
std::vector<std::uint8_t> to_deep_png(const Picture& picture);

}  // namespace rozen::picture
