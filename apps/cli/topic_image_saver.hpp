#pragma once

#include <string>

#include "picture/picture.hpp"

namespace rozen::cli {

/// Writes image messages to files. A file is replaced only with `overwrite`, and then in one step.
class ImageSaver {
 public:
  /// With `numbered`, `a.png` becomes `a-0001.png` and so on. Throws if the first cannot be saved.
  ImageSaver(std::string path, bool numbered, bool overwrite);

  /// Returns the file's path.
  std::string save(std::string_view type, const Payload& message);

 private:
  std::string next_path() const;

  const std::string path_;
  const picture::FileFormat format_;
  const bool numbered_;
  const bool overwrite_;
  std::size_t saved_ = 0;
};

}  // namespace rozen::cli
