#include "types/folder.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <set>
#include <sstream>
#include <vector>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/names.hpp"

namespace rozen {
namespace {

namespace fs = std::filesystem;

bool is_category(std::string_view name) {
  return name == "msg" || name == "srv" || name == "action";
}

/// What one folder holds, sorted, without its hidden entries.
struct Listing {
  std::vector<std::string> folders;
  std::vector<std::string> files;

  bool has_file(std::string_view name) const { return std::ranges::binary_search(files, name); }
  bool is_ignored() const {
    return has_file("COLCON_IGNORE") || has_file("AMENT_IGNORE") || has_file("CATKIN_IGNORE");
  }
};

Listing list(const fs::path& folder) {
  Listing listing;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::string name = entry->path().filename();
    std::error_code dangling;
    if (name.starts_with('.')) continue;
    if (entry->is_directory(dangling)) {
      listing.folders.push_back(std::move(name));
    } else if (!entry->is_other(dangling)) {
      listing.files.push_back(std::move(name));
    }
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    warn("cannot look for interfaces in {}: {}", folder.string(), error.message());
  }
  std::ranges::sort(listing.folders);
  std::ranges::sort(listing.files);
  return listing;
}

/// Visits folders breadth first, each once however many links lead to it. The visitor removes from
/// the listing those that it does not want to enter.
void walk(const fs::path& root, const std::function<void(const fs::path&, Listing&)>& visit) {
  std::set<std::pair<dev_t, ino_t>> seen;
  for (std::deque<fs::path> pending{root}; !pending.empty(); pending.pop_front()) {
    const fs::path& folder = pending.front();
    struct stat status{};
    if (stat(folder.c_str(), &status) != 0 || !seen.emplace(status.st_dev, status.st_ino).second) {
      continue;
    }
    Listing listing = list(folder);
    // colcon marks its own install folder, which someone who names it does want.
    if (folder != root && listing.is_ignored()) continue;
    visit(folder, listing);
    for (const std::string& name : listing.folders) pending.push_back(folder / name);
  }
}

/// The category of the interface that a file defines; empty if it defines none.
std::string category_of(const fs::path& relative) {
  std::string enclosing;
  for (const fs::path& part : relative.parent_path()) {
    if (is_category(part.native())) enclosing = part;
  }
  std::string extension = relative.extension();
  for (char& letter : extension)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (extension == ".idl") return enclosing;
  // Builds leave the parts of a service beside it, as S_Request.msg and S_Response.msg.
  if (extension == ".msg" && !enclosing.empty() && enclosing != "msg" &&
      relative.stem().native().find('_') != std::string::npos) {
    return "";
  }
  return !extension.empty() && is_category(extension.substr(1)) ? extension.substr(1) : "";
}

void add_prefix(const fs::path& prefix, Folder::Packages& packages) {
  for (const std::string& name : list(prefix / "share").folders) {
    if (is_identifier(name)) packages.emplace(name, Package(name, prefix / "share" / name, false));
  }
}

void add_packages_in(const fs::path& folder, Listing& listing, Folder::Packages& packages) {
  std::error_code error;
  const bool is_source = listing.has_file("package.xml");
  if (!is_source && std::ranges::binary_search(listing.folders, "share") &&
      fs::exists(folder / "share/ament_index", error)) {
    listing.folders.clear();
    return add_prefix(folder, packages);
  }
  const bool has_categories = std::erase_if(listing.folders, is_category) != 0;
  if (is_source) listing.folders.clear();
  if (!is_source && !has_categories) return;

  std::string name = is_source ? manifest_element(folder, "name") : "";
  if (name.empty()) name = folder.filename();
  if (is_identifier(name)) {
    packages.emplace(name, Package(name, folder, is_source));
  } else if (has_categories) {
    warn("{}: '{}' cannot be a package's name: give it one in package.xml", folder.string(), name);
  }
}

}  // namespace

const Package::Files& Package::files() {
  if (files_) return *files_;
  Files& files = files_.emplace();
  walk(path_, [&](const fs::path& folder, Listing& listing) {
    if (folder != path_ && listing.has_file("package.xml")) listing = {};
    if (folder == path_ && !is_source_) {
      std::erase_if(listing.folders, std::not_fn(is_category));
    }
    const fs::path relative = folder.lexically_relative(path_);
    for (const std::string& file : listing.files) {
      const std::string category = category_of(relative / file);
      if (category.empty()) continue;
      const std::string path = folder / file;
      const std::string name =
          formatted("{}/{}/{}", name_, category, fs::path(file).stem().string());
      if (try_canonical_type_name(name) != name || interface_of(name) != name ||
          !(file.ends_with(category) || file.ends_with(".idl"))) {
        warn("{}: a file's name must be letters and digits, then .{} or .idl", path, category);
        continue;
      }
      // A build writes an .idl beside each file, with less in it.
      std::string& known = files[name];
      if (known.empty() || (known.ends_with(".idl") && !path.ends_with(".idl"))) known = path;
    }
  });
  return files;
}

Folder::Folder(const std::string& path, bool given) : given_(given) {
  fs::path folder = (fs::absolute(path) / "").lexically_normal().parent_path();
  if (is_category(folder.filename().native())) folder = folder.parent_path();
  path_ = folder;
}

Folder::Packages& Folder::packages() {
  if (packages_) return *packages_;
  Packages& packages = packages_.emplace();
  if (!given_) {
    add_prefix(path_, packages);
    return packages;
  }
  walk(path_, [&](const fs::path& folder, Listing& listing) {
    add_packages_in(folder, listing, packages);
  });
  if (packages.empty()) {
    warn("{} holds no package: one has a package.xml, or a folder msg, srv or action", path_);
  }
  return packages;
}

std::string manifest_element(const std::string& package_path, std::string_view element) {
  std::ostringstream manifest;
  manifest << std::ifstream(package_path + "/package.xml").rdbuf();
  const std::string_view xml = manifest.view();
  for (std::size_t at = xml.find('<'); at != std::string_view::npos; at = xml.find('<', at)) {
    const std::string_view tag = xml.substr(at + 1, xml.find_first_of(" \t\r\n>", at) - at - 1);
    at = xml.find(tag.starts_with("!--") ? "-->" : ">", at);
    if (tag == element && at != std::string_view::npos) {
      return std::string(trim(xml.substr(at + 1, xml.find('<', at) - at - 1)));
    }
  }
  return "";
}

}  // namespace rozen
