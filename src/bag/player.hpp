#pragma once

#include <atomic>

#include "bag/outlet.hpp"
#include "bag/qos_profiles.hpp"
#include "bag/selection.hpp"
#include "support/clock.hpp"

namespace rozen::bag {

struct PlayerOptions {
  Choice choice{};
  /// Each is `old:=new`.
  std::vector<std::string> remaps{};
  QosOverrides qos{};
  double rate = 1;
  bool loops = false;
  Duration start_offset{};
  Time end = Time::max();  ///< The first time that is not played.
  Duration delay{};
  /// How often to publish `/clock`, in place of the one that was recorded.
  std::optional<Duration> clock_period{};
  /// How many subscriptions to wait for, on all topics together.
  std::size_t subscribers = 0;
  /// Play commands that were not chosen by name, even to a robot that is running.
  bool allows_commands = false;
  bool starts_paused = false;
  /// If the user has fixed one.
  std::optional<Distro> distro{};
};

struct Progress {
  Duration position{};  ///< From the start of the recording.
  Duration length{};
  std::uint64_t published = 0;
  bool is_paused = false;
};

/// Publishes a recording, with its gaps in time. It spins the context's executor.
class Player {
 public:
  /// Sends no message yet. Throws `Refused` if commands would reach a running robot unasked.
  Player(Context& context, BagReader reader, PlayerOptions options);
  Player(const Player&) = delete;

  /// False if it was stopped first. It calls `on_tick` twenty times a second.
  bool play(const std::function<void(const Progress&)>& on_tick);
  /// From any thread.
  void stop();
  /// From `on_tick`.
  void toggle_pause();

  const Progress& progress() const { return progress_; }
  /// The topics of commands that it has published on and that have a subscription.
  std::vector<std::string> commanded() const;

 private:
  void choose_topics();
  void check_for_robot() const;
  void open_outlets();
  void settle();
  void play_once();
  void publish(const BagMessage& message);
  /// False if it was stopped.
  bool wait_for(Time due);
  void idle(Duration duration);
  void tick();
  void publish_clock(Time now);
  void set_position(Time now);

  Context& context_;
  const BagReader reader_;
  const PlayerOptions options_;
  const Selection selection_;
  const Time start_;
  /// The name that each is published under.
  std::map<const BagTopic*, std::string> chosen_;
  Node node_;
  const BagTopic clock_topic_;
  std::optional<Outlet> clock_;
  std::map<const BagTopic*, Outlet> outlets_;
  std::set<const Outlet*> used_;
  Handle watch_;

  std::atomic<bool> is_stopped_{false};
  const std::function<bool()> gives_up_;
  std::function<void(const Progress&)> on_tick_;
  Progress progress_;
  /// One moment, by the recording's clock and by this machine's.
  Time anchor_{};
  SteadyTime anchored_{};
  SteadyTime next_tick_{};
  SteadyTime next_clock_{};
  SteadyTime last_arrival_{};
};

}  // namespace rozen::bag
