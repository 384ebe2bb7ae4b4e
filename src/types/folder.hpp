#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

// Finds definition files on disk. Names are only ever looked up among those that a listing gave, so
// one from the network cannot become a path.

namespace rozen {

class Package {
 public:
  /// The path of each interface's file, by the interface's name.
  using Files = std::map<std::string, std::string, std::less<>>;

  /// A source package may keep definitions in any of its folders; others in msg/, srv/ and action/.
  Package(std::string name, std::string path, bool is_source)
      : name_(std::move(name)), path_(std::move(path)), is_source_(is_source) {}

  const std::string& path() const { return path_; }
  /// Lists them on first use.
  const Files& files();

 private:
  std::string name_;
  std::string path_;
  bool is_source_;
  std::optional<Files> files_;
};

/// A package, a source workspace or an install prefix.
class Folder {
 public:
  /// By name. Of those with one name, the least deep comes first.
  using Packages = std::multimap<std::string, Package, std::less<>>;

  /// A folder that is not `given` is a prefix on `AMENT_PREFIX_PATH`.
  Folder(const std::string& path, bool given);

  const std::string& path() const { return path_; }
  bool given() const { return given_; }
  /// Finds them on first use, without looking into any.
  Packages& packages();

  /// The distro that it was built for, which rozen may not know; empty if nothing tells.
  std::string distro;

 private:
  std::string path_;
  bool given_;
  std::optional<Packages> packages_;
};

/// The text of an element of a package's package.xml; empty if either is missing.
std::string manifest_element(const std::string& package_path, std::string_view element);

}  // namespace rozen
