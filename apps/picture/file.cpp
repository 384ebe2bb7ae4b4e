#include <algorithm>
#include <bit>

#include "picture/decoders.hpp"
#include "rozen/codec.hpp"
#include "support/report.hpp"

namespace rozen::picture {
namespace {

using sensor_msgs::msg::CompressedImage;

std::vector<std::uint8_t> to_npy(const Picture& picture) {
  const bool has_values = !picture.values.empty();
  const std::string header =
      formatted("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}, {}{})}}",
                std::endian::native == std::endian::little ? '<' : '>',
                has_values ? picture.value_type : "u1", picture.height, picture.width,
                picture.channels == 3 ? ", 3" : "");
  // Version 1.0, with the header padded so that the values start at byte 128.
  constexpr std::uint8_t header_size = 118;
  std::vector<std::uint8_t> file{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, header_size, 0};
  std::ranges::copy(formatted("{:<{}}\n", header, header_size - 1), std::back_inserter(file));
  std::ranges::copy(has_values ? picture.values : picture.pixels, std::back_inserter(file));
  return file;
}

}  // namespace

FileFormat format_of(std::string_view path) {
  std::string name(path);
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  if (name.ends_with(".png")) return FileFormat::Png;
  if (name.ends_with(".jpg") || name.ends_with(".jpeg")) return FileFormat::Jpeg;
  if (name.ends_with(".npy")) return FileFormat::Npy;
  fail(ErrorCode::InvalidArgument, "'{}' must end in .png, .jpg or .npy", path);
}

std::vector<std::uint8_t> to_file(std::string_view type, const Payload& message,
                                  FileFormat format) {
  const Picture picture = picture_of(type, message);
  if (format == FileFormat::Npy) return to_npy(picture);
  if (!picture.values.empty()) {
    const bool fits_png = picture.value_type == "u2";
    if (fits_png && format == FileFormat::Png) return to_deep_png(picture);
    fail(ErrorCode::BadValue, "that format would lose the values of a '{:.60}' image: use {}.npy",
         picture.encoding, fits_png ? ".png or " : "");
  }
  if (format == FileFormat::Png) return to_png(picture);
  if (type == Message<CompressedImage>::name) {
    // Compressing a JPEG again would blur it.
    const auto image = decode<CompressedImage::View>(message);
    const Bytes data(image.data.data(), image.data.size());
    if (data.front() == 0xFF) return {data.begin(), data.end()};
  }
  return to_jpeg(picture);
}

}  // namespace rozen::picture
