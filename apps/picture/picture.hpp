#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/payload.hpp"

namespace rozen::picture {

/// An image as a person would see it.
struct Picture {
  /// Throws `BadPayload` if it is empty, and `LimitExceeded` past 64 million pixels.
  Picture(std::size_t columns, std::size_t rows, std::size_t colours);

  std::size_t width;
  std::size_t height;
  std::size_t channels;  ///< 1 for grey, 3 for RGB.
  std::vector<std::uint8_t> pixels;

  std::string encoding{};  ///< Of the message.
  /// For depths, and other values that are wider than a byte: what the darkest grey and white stand
  /// for, in the message's unit. Black is then a pixel without a value.
  std::optional<std::pair<double, double>> range{};
  /// Those values themselves, in this machine's byte order, and NumPy's name for their type, such
  /// as `u2`.
  std::vector<std::uint8_t> values{};
  std::string value_type{};
};

/// From a `sensor_msgs` `Image` or `CompressedImage`. Throws `TypeMismatch` for another type, and
/// `BadPayload` if the image is damaged or its encoding unknown.
Picture picture_of(std::string_view type, const Payload& message);

/// With neither side longer than `longest_side`.
Picture shrunk(const Picture& picture, std::size_t longest_side);

std::vector<std::uint8_t> to_jpeg(const Picture& picture);
std::vector<std::uint8_t> to_png(const Picture& picture);

enum class FileFormat { Png, Jpeg, Npy };

/// By the extension. Throws `InvalidArgument`.
FileFormat format_of(std::string_view path);

/// The file of an image message. Throws as `picture_of` does, and `BadValue` if the format cannot
/// hold the image's values.
std::vector<std::uint8_t> to_file(std::string_view type, const Payload& message, FileFormat format);

}  // namespace rozen::picture
