#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "picture/decoders.hpp"
#include "support/report.hpp"

namespace rozen::picture {
namespace {

using Image = sensor_msgs::msg::Image::View;
using Colour = std::array<std::uint8_t, 3>;

/// An image's bytes, checked to hold that many rows of pixels of that size.
class Rows {
 public:
  Rows(const Image& image, std::size_t pixel_bytes, std::size_t rows) : image_(image) {
    if (image.step < std::size_t{image.width} * pixel_bytes ||
        (rows != 0 && image.data.size() / rows < image.step)) {
      fail(ErrorCode::BadPayload, "{} bytes in rows of {} are too few for a {} image of {} x {}",
           image.data.size(), image.step, image.encoding, image.width, image.height);
    }
  }

  const std::uint8_t* operator[](std::size_t y) const {
    return image_.data.data() + y * image_.step;
  }

  template <class T>
  T number(std::size_t x, std::size_t y) const {
    std::array<std::uint8_t, sizeof(T)> bytes;
    std::copy_n((*this)[y] + x * sizeof(T), sizeof(T), bytes.begin());
    if (image_.is_bigendian != 0) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
  }

  /// The upper byte of a sample of one or two.
  std::uint8_t sample(std::size_t x, std::size_t y, std::size_t bytes) const {
    return (*this)[y][x * bytes + (image_.is_bigendian != 0 ? 0 : bytes - 1)];
  }

 private:
  const Image& image_;
};

template <class ColourAt>
Picture painted(const Image& image, ColourAt colour_at) {
  Picture picture(image.width, image.height, 3);
  auto out = picture.pixels.begin();
  for (std::size_t y = 0; y < image.height; ++y) {
    for (std::size_t x = 0; x < image.width; ++x) out = std::ranges::copy(colour_at(x, y), out).out;
  }
  return picture;
}

Picture grey(const Image& image) {
  const Rows rows(image, 1, image.height);
  Picture picture(image.width, image.height, 1);
  for (std::size_t y = 0; y < image.height; ++y)
    std::copy_n(rows[y], image.width, &picture.pixels[y * image.width]);
  return picture;
}

/// `order` is such as `bgra`.
Picture interleaved(const Image& image, std::string_view order, std::size_t bytes) {
  const Rows rows(image, order.size() * bytes, image.height);
  const std::size_t red = order.find('r');
  return painted(image, [&](std::size_t x, std::size_t y) {
    const auto at = [&](std::size_t channel) {
      return rows.sample(x * order.size() + channel, y, bytes);
    };
    return Colour{at(red), at(1), at(2 - red)};
  });
}

/// Each block of four gives one colour.
Picture bayer(const Image& image, std::string_view pattern, std::size_t bytes) {
  const Rows rows(image, bytes, image.height);
  const std::array places{pattern.find('r'), pattern.find('g'), pattern.find('b')};
  return painted(image, [&](std::size_t x, std::size_t y) {
    const auto at = [&](std::size_t place) {
      return rows.sample(std::min<std::size_t>(x / 2 * 2 + place % 2, image.width - 1),
                         std::min<std::size_t>(y / 2 * 2 + place / 2, image.height - 1), bytes);
    };
    return Colour{at(places[0]), at(places[1]), at(places[2])};
  });
}

/// BT.601, with the video range.
Colour from_yuv(int y, int u, int v) {
  const auto level = [&](int blue, int red) {
    return static_cast<std::uint8_t>(
        std::clamp((298 * (y - 16) + blue * (u - 128) + red * (v - 128) + 128) / 256, 0, 255));
  };
  return {level(0, 409), level(-100, -208), level(516, 0)};
}

void require_even(const Image& image, std::uint32_t side) {
  if (side % 2 != 0)
    fail(ErrorCode::BadPayload, "a {} image cannot be {} x {}", image.encoding, image.width,
         image.height);
}

Picture packed_yuv(const Image& image, std::size_t first_luma) {
  require_even(image, image.width);
  const Rows rows(image, 2, image.height);
  return painted(image, [&](std::size_t x, std::size_t y) {
    const std::uint8_t* chroma = rows[y] + x / 2 * 4 + 1 - first_luma;
    return from_yuv(rows[y][2 * x + first_luma], chroma[0], chroma[2]);
  });
}

Picture planar_yuv(const Image& image, std::size_t u_place) {
  require_even(image, image.width | image.height);
  const Rows rows(image, 1, std::size_t{image.height} * 3 / 2);
  return painted(image, [&](std::size_t x, std::size_t y) {
    const std::uint8_t* chroma = rows[image.height + y / 2] + x / 2 * 2;
    return from_yuv(rows[y][x], chroma[u_place], chroma[1 - u_place]);
  });
}

template <class T>
Picture values(const Image& image, bool zero_is_no_value = false) {
  const Rows rows(image, sizeof(T), image.height);
  return from_numbers<T>(image.width, image.height, zero_is_no_value,
                         [&](std::size_t x, std::size_t y) { return rows.number<T>(x, y); });
}

Picture by_encoding(const Image& image) {
  const std::string& name = image.encoding;
  if (name == "mono8" || name == "8UC1") return grey(image);
  // OpenCV's order.
  if (name == "8UC3" || name == "8UC4")
    return interleaved(image, name == "8UC3" ? "bgr" : "bgra", 1);
  for (const auto& [depth, bytes] : {std::pair("8", 1U), std::pair("16", 2U)}) {
    for (const std::string order : {"rgb", "bgr", "rgba", "bgra"}) {
      if (name == order + depth) return interleaved(image, order, bytes);
    }
    for (const std::string pattern : {"rggb", "bggr", "gbrg", "grbg"}) {
      if (name == "bayer_" + pattern + depth) return bayer(image, pattern, bytes);
    }
  }
  if (name == "yuv422" || name == "uyvy") return packed_yuv(image, 1);
  if (name == "yuv422_yuy2" || name == "yuyv") return packed_yuv(image, 0);
  if (name == "nv12" || name == "nv21") return planar_yuv(image, name == "nv12" ? 0 : 1);
  if (name == "mono16" || name == "16UC1") return values<std::uint16_t>(image, name == "16UC1");
  if (name == "16SC1") return values<std::int16_t>(image);
  if (name == "32SC1") return values<std::int32_t>(image);
  if (name == "32FC1") return values<float>(image);
  if (name == "64FC1") return values<double>(image);
  fail(ErrorCode::BadPayload, "cannot show the encoding '{:.40}'", name);
}

}  // namespace

Picture from_raw(const Image& image) {
  Picture picture = by_encoding(image);
  picture.encoding = image.encoding;
  return picture;
}

}  // namespace rozen::picture
