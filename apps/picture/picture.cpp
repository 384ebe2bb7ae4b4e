#include "picture/picture.hpp"

#include <algorithm>
#include <cmath>

#include "picture/decoders.hpp"
#include "rozen/codec.hpp"
#include "support/report.hpp"

namespace rozen::picture {

using sensor_msgs::msg::CompressedImage;
using sensor_msgs::msg::Image;

Picture::Picture(std::size_t columns, std::size_t rows, std::size_t colours)
    : width(columns), height(rows), channels(colours) {
  constexpr std::size_t most_pixels = std::size_t{64} << 20;
  if (width == 0 || height == 0)
    fail(ErrorCode::BadPayload, "the image is empty: {} x {}", width, height);
  if (width > most_pixels / height)
    fail(ErrorCode::LimitExceeded, "an image of {} x {} is over the limit of {} pixels", width,
         height, most_pixels);
  pixels.resize(width * height * channels);
}

Picture picture_of(std::string_view type, const Payload& message) {
  if (type == Message<Image>::name) return from_raw(decode<Image::View>(message));
  if (type == Message<CompressedImage>::name)
    return from_compressed(decode<CompressedImage::View>(message));
  fail(ErrorCode::TypeMismatch, "{} is not {} or {}", type, Message<Image>::name,
       Message<CompressedImage>::name);
}

Picture from_values(std::size_t width, std::size_t height,
                    const std::function<double(std::size_t, std::size_t)>& value_at) {
  Picture picture(width, height, 1);
  const auto for_each_value = [&](auto visit) {
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x) {
        if (const double value = value_at(x, y); std::isfinite(value))
          visit(value, picture.pixels[y * width + x]);
      }
    }
  };
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for_each_value([&](double value, std::uint8_t) {
    low = std::min(low, value);
    high = std::max(high, value);
  });
  if (low > high) return picture;
  picture.range = {low, high};
  constexpr double darkest = 32;
  for_each_value([&](double value, std::uint8_t& pixel) {
    // Halved, so that the difference cannot overflow.
    const double share = high / 2 == low / 2 ? 1 : (value / 2 - low / 2) / (high / 2 - low / 2);
    pixel = static_cast<std::uint8_t>(std::lround(darkest + share * (255 - darkest)));
  });
  return picture;
}

Picture shrunk(const Picture& picture, std::size_t longest_side) {
  const std::size_t longest = std::max(picture.width, picture.height);
  if (longest <= longest_side) return picture;
  const auto scaled = [&](std::size_t side) {
    return std::max<std::size_t>(side * longest_side / longest, 1);
  };
  Picture small(scaled(picture.width), scaled(picture.height), picture.channels);
  std::uint8_t* out = small.pixels.data();
  for (std::size_t row = 0; row < small.height; ++row) {
    const std::size_t top = row * picture.height / small.height;
    const std::size_t bottom = (row + 1) * picture.height / small.height;
    for (std::size_t column = 0; column < small.width; ++column) {
      const std::size_t left = column * picture.width / small.width;
      const std::size_t right = (column + 1) * picture.width / small.width;
      for (std::size_t channel = 0; channel < picture.channels; ++channel) {
        std::size_t sum = 0;
        for (std::size_t y = top; y < bottom; ++y) {
          for (std::size_t x = left; x < right; ++x)
            sum += picture.pixels[(y * picture.width + x) * picture.channels + channel];
        }
        *out++ = static_cast<std::uint8_t>(sum / ((bottom - top) * (right - left)));
      }
    }
  }
  return small;
}

}  // namespace rozen::picture
