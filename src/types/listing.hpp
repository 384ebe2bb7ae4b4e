#pragma once

#include <sys/types.h>

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rozen {

/// What one folder holds, sorted, without its hidden entries.
struct Listing {
  explicit Listing(const std::string& folder);

  bool has_file(std::string_view name) const;
  bool is_ignored() const;

  std::vector<std::string> folders;
  std::vector<std::string> files;
};

/// Tells folders apart, however many links lead to each.
class SeenFolders {
 public:
  /// False if it was added before, or is gone.
  bool add(const std::string& folder);

 private:
  std::set<std::pair<dev_t, ino_t>> seen_;
};

/// Visits folders breadth first, each once, except the ignored ones. `visit` removes from the
/// listing those that it does not want to enter. A folder under the root that `takes` accepts is
/// neither listed nor checked.
void walk(const std::string& root, const std::function<void(const std::string&, Listing&)>& visit,
          const std::function<bool(const std::string&)>& takes = {});

}  // namespace rozen
