#include "topic_image_saver.hpp"

#include <unistd.h>

#include <cstdio>
#include <system_error>

#include "support/report.hpp"

namespace rozen::cli {
namespace {

[[noreturn]] void refuse(const std::string& path, int error) {
  if (error == EEXIST) fail(ErrorCode::Refused, "{} exists: --overwrite replaces it", path);
  throw std::system_error(error, std::generic_category(), "cannot write " + path);
}

/// Returns `errno`, having left no part of the file behind; or 0.
int create_file(const std::string& path, const std::vector<std::uint8_t>& bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wbx");
  if (file == nullptr) return errno;
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) == 0 && written) return 0;
  const int error = errno;
  std::remove(path.c_str());
  return error;
}

}  // namespace

ImageSaver::ImageSaver(std::string path, bool numbered, bool overwrite)
    : path_(std::move(path)),
      format_(picture::format_of(path_)),
      numbered_(numbered),
      overwrite_(overwrite) {
  if (!overwrite && access(next_path().c_str(), F_OK) == 0) refuse(next_path(), EEXIST);
}

std::string ImageSaver::next_path() const {
  if (!numbered_) return path_;
  return std::string(path_).insert(path_.rfind('.'), formatted("-{:04}", saved_ + 1));
}

std::string ImageSaver::save(std::string_view type, const Payload& message) {
  std::vector<std::uint8_t> bytes;
  try {
    bytes = picture::to_file(type, message, format_);
  } catch (const Error& error) {
    // Not `BadPayload`, which would be passed over again and again.
    fail(ErrorCode::BadValue, "cannot save the message: {}", error.what());
  }
  std::string path = next_path();
  const std::string first = overwrite_ ? formatted("{}.{}.part", path, getpid()) : path;
  if (const int error = create_file(first, bytes)) refuse(path, error);
  if (overwrite_ && std::rename(first.c_str(), path.c_str()) != 0) {
    const int error = errno;
    std::remove(first.c_str());
    refuse(path, error);
  }
  ++saved_;
  return path;
}

}  // namespace rozen::cli
