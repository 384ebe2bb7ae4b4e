#pragma once

#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "inspect/preview.hpp"
#include "inspect/topology.hpp"
#include "inspect/traffic.hpp"

namespace rozen::cli::top {

struct Settings {
  std::string filter;
  bool all = false;
  inspect::TrafficOptions traffic;
};

struct Topic : inspect::Junction {
  std::optional<inspect::Reading> reading{};
  std::deque<double> rates{};  ///< The newest is last.
};

/// What the network was like at one moment.
struct Snapshot {
  bool is_connected = true;
  std::vector<std::string> nodes;
  std::vector<Topic> topics;
  std::string previewed;
  inspect::Preview::Content preview;
};

/// The topics that are on the screen.
struct Interest {
  std::set<std::string> visible;
  std::string selected;
};

/// Whether the topic's name or type holds `filter`, in any case.
bool matches(const inspect::Junction& topic, const std::string& filter);

/// Does all of the network's work on a thread of its own, so that keys never wait for it.
class Feed {
 public:
  /// `on_news` is called on that thread.
  Feed(inspect::Inspector& inspector, const Settings& settings, std::function<void()> on_news);
  ~Feed();

  void want(Interest interest);
  /// Throws what ended the thread, if something did.
  std::shared_ptr<const Snapshot> latest();

 private:
  void run(const Settings& settings);

  inspect::Inspector& inspector_;
  const std::function<void()> on_news_;
  std::mutex mutex_;
  Interest interest_;
  std::shared_ptr<const Snapshot> latest_;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace rozen::cli::top
