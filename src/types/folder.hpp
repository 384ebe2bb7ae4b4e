#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Finds definition files on disk. Names are only ever looked up among those that a listing gave, so
// one from the network cannot become a path.

namespace rozen {

struct Listing;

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
  /// A folder that is not `given` is a prefix on `AMENT_PREFIX_PATH`.
  Folder(const std::string& path, bool given);

  const std::string& path() const { return path_; }
  bool given() const { return given_; }
  /// The packages with that name, the least deep first.
  std::span<Package> copies_of(std::string_view name);
  /// Some may turn out to have no copy.
  std::vector<std::string> package_names();

  /// The distro that it was built for, which rozen may not know; empty if nothing tells.
  std::string distro;

 private:
  /// A folder that is found by its manifest alone may yet be ignored, or a link to another.
  enum class Found { ByManifest, ByListing, WithoutManifest };

  /// Candidates become copies when their name is first asked for.
  struct Namesakes {
    std::vector<std::pair<std::string, Found>> candidates;
    std::vector<Package> copies;
  };
  using Index = std::map<std::string, Namesakes, std::less<>>;

  /// Finds the packages on first use, without looking into any.
  Index& index();
  /// False if no package can have that name.
  bool add(const std::string& name, std::string path, Found how);
  void add_prefix(const std::string& prefix);
  void add_listed(const std::string& folder, Listing& listing);

  std::string path_;
  bool given_;
  std::optional<Index> index_;
};

}  // namespace rozen
