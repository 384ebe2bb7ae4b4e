#include <png.h>
#include <turbojpeg.h>

#include <cmath>
#include <cstring>
#include <memory>

#include "picture/decoders.hpp"
#include "support/report.hpp"

namespace rozen::picture {
namespace {

class Jpeg {
 public:
  explicit Jpeg(int purpose) : handle_(tj3Init(purpose), tj3Destroy) {}

  tjhandle get() const { return handle_.get(); }
  void check(int result) const {
    if (result != 0) fail(ErrorCode::BadPayload, "JPEG: {}", tj3GetErrorStr(get()));
  }

 private:
  std::unique_ptr<void, void (*)(tjhandle)> handle_;
};

struct Png : png_image {
  Png() : png_image{} { version = PNG_IMAGE_VERSION; }
  explicit Png(Bytes file) : Png() {
    check(png_image_begin_read_from_memory(this, file.data(), file.size()));
  }
  Png(const Png&) = delete;
  ~Png() { png_image_free(this); }

  void check(int result) const {
    if (result == 0) fail(ErrorCode::BadPayload, "PNG: {}", message);
  }
};

bool starts_with(Bytes bytes, std::string_view mark) {
  return bytes.size() >= mark.size() && std::memcmp(bytes.data(), mark.data(), mark.size()) == 0;
}

Picture from_jpeg(Bytes file) {
  const Jpeg jpeg(TJINIT_DECOMPRESS);
  // A progressive file can ask for endless work.
  jpeg.check(tj3Set(jpeg.get(), TJPARAM_SCANLIMIT, 500));
  jpeg.check(tj3DecompressHeader(jpeg.get(), file.data(), file.size()));
  if (tj3Get(jpeg.get(), TJPARAM_JPEGWIDTH) <= 0)
    fail(ErrorCode::BadPayload, "JPEG: it holds no image");
  Picture picture(tj3Get(jpeg.get(), TJPARAM_JPEGWIDTH), tj3Get(jpeg.get(), TJPARAM_JPEGHEIGHT), 3);
  const int result =
      tj3Decompress8(jpeg.get(), file.data(), file.size(), picture.pixels.data(), 0, TJPF_RGB);
  // Many cameras pad their frames, which is only a warning.
  if (result != 0 && tj3GetErrorCode(jpeg.get()) == TJERR_FATAL) jpeg.check(result);
  return picture;
}

/// `meaning` turns a grey of 16 bits into its value.
template <class Meaning>
Picture from_png(Bytes file, bool zero_is_no_value, Meaning meaning) {
  Png png(file);
  const bool has_values = png.format == PNG_FORMAT_LINEAR_Y;
  Picture picture(png.width, png.height, has_values ? 2 : 3);
  if (!has_values) png.format = PNG_FORMAT_RGB;
  png.check(png_image_finish_read(&png, nullptr, picture.pixels.data(), 0, nullptr));
  if (!has_values) return picture;
  return from_numbers<decltype(meaning(0))>(
      picture.width, picture.height, zero_is_no_value, [&](std::size_t x, std::size_t y) {
        std::uint16_t grey = 0;
        std::memcpy(&grey, &picture.pixels[2 * (y * picture.width + x)], sizeof grey);
        return meaning(grey);
      });
}

Picture by_contents(Bytes data, const std::string& format) {
  constexpr std::string_view png_mark = "\x89PNG";
  if (starts_with(data, "\xFF\xD8")) return from_jpeg(data);
  const auto as_it_is = [](std::uint16_t grey) { return grey; };
  if (starts_with(data, png_mark)) return from_png(data, false, as_it_is);

  // What image_transport puts before a depth image. Floats are stored as inverse depth.
  struct {
    std::int32_t format;
    float numerator;
    float offset;
  } header{};
  if (data.size() < sizeof header || !starts_with(data.subspan(sizeof header), png_mark))
    fail(ErrorCode::BadPayload, "cannot show the format '{:.60}': it is neither JPEG nor PNG",
         format);
  std::memcpy(&header, data.data(), sizeof header);
  const Bytes file = data.subspan(sizeof header);
  if (!format.starts_with("32FC1")) return from_png(file, true, as_it_is);
  return from_png(file, false, [&](std::uint16_t grey) {
    return grey == 0 ? NAN : header.numerator / (static_cast<float>(grey) - header.offset);
  });
}

std::vector<std::uint8_t> write_png(const Picture& picture, png_uint_32 format,
                                    const void* pixels) {
  Png png;
  png.width = picture.width;
  png.height = picture.height;
  png.format = format;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::vector<std::uint8_t> file(size);
  png.check(png_image_write_to_memory(&png, file.data(), &size, 0, pixels, 0, nullptr));
  file.resize(size);
  return file;
}

}  // namespace

Picture from_compressed(const sensor_msgs::msg::CompressedImage::View& image) {
  Picture picture = by_contents({image.data.data(), image.data.size()}, image.format);
  picture.encoding = image.format;
  return picture;
}

std::vector<std::uint8_t> to_jpeg(const Picture& picture) {
  const Jpeg jpeg(TJINIT_COMPRESS);
  const bool is_grey = picture.channels == 1;
  const int sampling = is_grey ? TJSAMP_GRAY : TJSAMP_420;
  const auto width = static_cast<int>(picture.width);
  const auto height = static_cast<int>(picture.height);
  for (const auto& [setting, value] :
       {std::pair(TJPARAM_QUALITY, 85), {TJPARAM_SUBSAMP, sampling}, {TJPARAM_NOREALLOC, 1}})
    jpeg.check(tj3Set(jpeg.get(), setting, value));
  std::vector<std::uint8_t> file(tj3JPEGBufSize(width, height, sampling));
  std::uint8_t* start = file.data();
  std::size_t size = file.size();
  jpeg.check(tj3Compress8(jpeg.get(), picture.pixels.data(), width, 0, height,
                          is_grey ? TJPF_GRAY : TJPF_RGB, &start, &size));
  file.resize(size);
  return file;
}

std::vector<std::uint8_t> to_png(const Picture& picture) {
  return write_png(picture, picture.channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB,
                   picture.pixels.data());
}

std::vector<std::uint8_t> to_deep_png(const Picture& picture) {
  return write_png(picture, PNG_FORMAT_LINEAR_Y, picture.values.data());
}

}  // namespace rozen::picture
