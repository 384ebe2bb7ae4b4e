#include "types/listing.hpp"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <memory>
#include <system_error>

#include "support/report.hpp"

namespace rozen {
namespace {

/// Follows links. A dangling one counts as a file, so that reading it says what is wrong.
unsigned type_of(DIR* folder, const dirent& entry) {
  if (entry.d_type != DT_LNK && entry.d_type != DT_UNKNOWN) return entry.d_type;
  struct stat status{};
  if (fstatat(dirfd(folder), entry.d_name, &status, 0) != 0) return DT_REG;
  return IFTODT(status.st_mode);
}

}  // namespace

// std::filesystem takes several times as long as the system calls that it makes.
Listing::Listing(const std::string& folder) {
  const auto close_stream = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close_stream)> stream(opendir(folder.c_str()));
  while (stream) {
    errno = 0;
    const dirent* entry = readdir(stream.get());
    if (entry == nullptr) break;
    if (entry->d_name[0] == '.') continue;
    const unsigned type = type_of(stream.get(), *entry);
    if (type == DT_DIR) folders.emplace_back(entry->d_name);
    if (type == DT_REG) files.emplace_back(entry->d_name);
  }
  if (const int error = errno; error != 0 && error != ENOENT) {
    warn("cannot look for interfaces in {}: {}", folder, std::generic_category().message(error));
  }
  std::ranges::sort(folders);
  std::ranges::sort(files);
}

bool Listing::has_file(std::string_view name) const {
  return std::ranges::binary_search(files, name);
}

bool Listing::is_ignored() const {
  return has_file("COLCON_IGNORE") || has_file("AMENT_IGNORE") || has_file("CATKIN_IGNORE");
}

bool SeenFolders::add(const std::string& folder) {
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 && seen_.emplace(status.st_dev, status.st_ino).second;
}

void walk(const std::string& root, const std::function<void(const std::string&, Listing&)>& visit,
          const std::function<bool(const std::string&)>& takes) {
  SeenFolders seen;
  for (std::deque<std::string> pending{root}; !pending.empty(); pending.pop_front()) {
    const std::string& folder = pending.front();
    if ((folder != root && takes && takes(folder)) || !seen.add(folder)) continue;
    Listing listing(folder);
    // colcon marks its own install folder, which someone who names it does want.
    if (folder != root && listing.is_ignored()) continue;
    visit(folder, listing);
    const std::string parent = folder.ends_with('/') ? folder : folder + '/';
    for (const std::string& name : listing.folders) pending.push_back(parent + name);
  }
}

}  // namespace rozen
