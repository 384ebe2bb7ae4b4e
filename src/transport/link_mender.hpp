#pragma once

#include <condition_variable>
#include <map>
#include <set>

#include "support/errands.hpp"
#include "transport/admin_space.hpp"
#include "transport/config.hpp"

namespace rozen::transport {

/// Brings back a peer's direct link that closed while both ends kept their router, as when a put
/// was blocked for too long. Zenoh does not dial it again, and the router does not relay.
///
/// A peer dials another only when a router introduces them. So a router of our own links to both
/// for a moment, which disturbs none of their other links.
class LinkMender : public std::enable_shared_from_this<LinkMender> {
 public:
  static std::shared_ptr<LinkMender> start(const SharedSession& session, const Config& config,
                                           const Errands& errands);
  LinkMender(SharedSession session, const Config& config, Errands errands);

  void stop();

 private:
  using Ids = std::set<std::string>;

  struct Absence {
    /// By a router, since its link closed.
    bool was_listed = false;
    bool is_reported = false;
    int introductions = 0;
  };

  void note(std::string_view id, LinkChange change);
  void work();
  /// Waits a while, and gives those that are still missing. With none, the work has ended.
  Ids await_missing();
  /// Forgets those that the routers do not list.
  Ids keep_present(const Ids& missing);
  /// Warns once. Call it under the lock.
  void report(const std::string& id);
  void introduce(const Ids& peers);

  const SharedSession session_;
  const Config config_;
  const Errands errands_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, Absence> missing_;
  bool is_working_ = false;
  bool is_stopped_ = false;
};

}  // namespace rozen::transport
