#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "rozen/options.hpp"
#include "support/errands.hpp"
#include "transport/config.hpp"
#include "transport/shared_memory.hpp"

namespace rozen::transport {

class LinkMender;

/// Opens a session in the right mode, now or once a router appears, and tells the user when the
/// router is missing. A session cannot change its mode, and the right one depends on the router.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Action = std::function<void(const z_loaned_session_t*)>;

  /// Runs an action as soon as the session is open, unless it is destroyed first. As a member, it
  /// goes after those that the action uses.
  class WhenOpen {
   public:
    WhenOpen(std::shared_ptr<Connection> connection, Action action);
    WhenOpen(const WhenOpen&) = delete;
    ~WhenOpen();

   private:
    std::shared_ptr<Connection> connection_;
    std::optional<std::list<Action>::iterator> waiting_;
  };

  /// `on_router_change` runs on any thread, after `has_router` has changed.
  Connection(const Options& options, std::function<void()> on_router_change);

  /// For changes before `start`.
  Config& config() { return config_; }
  /// Throws `NoRouter` if one is required and none answers.
  void start();
  void close();

  /// Null before it opens.
  const z_loaned_session_t* session() const { return is_open_ ? session_->loan() : nullptr; }
  const std::string& id() const { return id_; }
  bool connected() const;
  /// The same by the link events so far.
  bool has_router() const { return *has_router_ && !*closed_; }
  Mode mode() const { return mode_; }
  SharedMemoryPool* pool() { return pool_.get(); }

  const Errands errands;
  /// See `Outlet`.
  const std::shared_ptr<std::atomic<bool>> has_lossless =
      std::make_shared<std::atomic<bool>>(false);

 private:
  enum class Patience { First, Background };

  SharedSession open_client(Config config, Patience patience) const;
  bool try_open(Patience patience);
  void adopt(SharedSession session);
  void keep_trying();
  void watch_routers();
  std::string no_router_message() const;

  const std::function<void()> on_router_change_;
  const bool require_router_;
  const std::int64_t router_checks_;
  Config config_;
  std::string id_;
  std::vector<std::string> endpoints_;
  std::atomic<Mode> mode_;
  std::unique_ptr<SharedMemoryPool> pool_;

  std::mutex mutex_;
  std::list<Action> waiting_;
  SharedSession session_;
  std::shared_ptr<LinkMender> mender_;
  std::atomic<bool> is_open_{false};
  // Shared with the router watch, which must not keep the connection alive.
  std::shared_ptr<std::atomic<bool>> closed_ = std::make_shared<std::atomic<bool>>(false);
  std::shared_ptr<std::atomic<bool>> has_router_ = std::make_shared<std::atomic<bool>>(false);
  std::shared_ptr<std::atomic<bool>> router_is_missed_ = std::make_shared<std::atomic<bool>>(false);
};

/// Closes a session, but does not wait long for a frozen peer.
void close_session(SharedSession session);

}  // namespace rozen::transport
