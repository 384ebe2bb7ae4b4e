#include "types/folder.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <functional>

#include "support/report.hpp"
#include "types/listing.hpp"
#include "types/manifest.hpp"
#include "types/names.hpp"

namespace rozen {
namespace {

namespace fs = std::filesystem;

bool is_category(std::string_view name) {
  return name == "msg" || name == "srv" || name == "action";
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

}  // namespace

const Package::Files& Package::files() {
  if (files_) return *files_;
  Files& files = files_.emplace();
  walk(path_, [&](const std::string& folder, Listing& listing) {
    if (folder != path_ && listing.has_file("package.xml")) {
      listing.folders.clear();
      return;
    }
    if (folder == path_ && !is_source_) {
      std::erase_if(listing.folders, std::not_fn(is_category));
    }
    const fs::path relative = fs::path(folder).lexically_relative(path_);
    for (const std::string& file : listing.files) {
      const std::string category = category_of(relative / file);
      if (category.empty()) continue;
      const std::string path = fs::path(folder) / file;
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

std::span<Package> Folder::copies_of(std::string_view name) {
  const auto found = index().find(name);
  if (found == index().end()) return {};
  auto& [candidates, copies] = found->second;
  SeenFolders seen;
  for (auto& [path, how] : std::exchange(candidates, {})) {
    if (how == Found::ByManifest && (!seen.add(path) || Listing(path).is_ignored())) continue;
    copies.emplace_back(found->first, std::move(path), how != Found::WithoutManifest);
  }
  return copies;
}

std::vector<std::string> Folder::package_names() {
  std::vector<std::string> names;
  for (const auto& [name, entry] : index()) names.push_back(name);
  return names;
}

Folder::Index& Folder::index() {
  if (index_) return *index_;
  index_.emplace();
  if (!given_) {
    add_prefix(path_);
    return *index_;
  }
  walk(
      path_, [&](const std::string& folder, Listing& listing) { add_listed(folder, listing); },
      [&](const std::string& folder) {
        return add(manifest_element(folder, "name"), folder, Found::ByManifest);
      });
  if (std::ranges::all_of(*index_, [&](auto& entry) { return copies_of(entry.first).empty(); })) {
    warn("{} holds no package: one has a package.xml, or a folder msg, srv or action", path_);
  }
  return *index_;
}

bool Folder::add(const std::string& name, std::string path, Found how) {
  if (!is_identifier(name)) return false;
  index()[name].candidates.emplace_back(std::move(path), how);
  return true;
}

void Folder::add_prefix(const std::string& prefix) {
  const std::string share = fs::path(prefix) / "share";
  for (const std::string& name : Listing(share).folders) {
    add(name, formatted("{}/{}", share, name), Found::WithoutManifest);
  }
}

void Folder::add_listed(const std::string& folder, Listing& listing) {
  std::error_code error;
  const bool is_source = listing.has_file("package.xml");
  if (!is_source && std::ranges::binary_search(listing.folders, "share") &&
      fs::exists(folder + "/share/ament_index", error)) {
    listing.folders.clear();
    return add_prefix(folder);
  }
  const bool has_categories = std::erase_if(listing.folders, is_category) != 0;
  if (is_source) listing.folders.clear();
  if (!is_source && !has_categories) return;

  std::string name = is_source ? manifest_element(folder, "name") : "";
  if (name.empty()) name = fs::path(folder).filename();
  if (!add(name, folder, is_source ? Found::ByListing : Found::WithoutManifest) && has_categories) {
    warn("{}: '{}' cannot be a package's name: give it one in package.xml", folder, name);
  }
}

}  // namespace rozen
