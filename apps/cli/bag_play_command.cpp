#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "bag/player.hpp"
#include "bag_command.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  BagArguments bag;
  bag::PlayerOptions player;
  std::optional<double> rate;
  std::optional<double> delay;
  std::optional<double> clock_rate;
  std::optional<double> duration;
  std::optional<std::string> until_seconds;
  std::optional<std::size_t> until_nanoseconds;
  std::optional<std::size_t> subscribers;
  std::optional<std::string> qos_path;
  std::optional<double> bar_rate;
  std::optional<std::size_t> read_ahead;
  bool no_keyboard = false;
};

/// Reads keys as they are pressed, for as long as it exists.
class Keyboard {
 public:
  /// A job in the background would be stopped for touching its terminal.
  static bool is_ours() { return tcgetpgrp(STDIN_FILENO) == getpgrp(); }

  Keyboard() {
    tcgetattr(STDIN_FILENO, &before_);
    termios keys = before_;
    keys.c_lflag &= ~tcflag_t{ICANON | ECHO};
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &keys);
  }
  Keyboard(const Keyboard&) = delete;
  ~Keyboard() {
    if (is_ours()) tcsetattr(STDIN_FILENO, TCSANOW, &before_);
  }

  static bool takes_space() {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    char key = 0;
    return poll(&input, 1, 0) > 0 && is_ours() && read(STDIN_FILENO, &key, 1) == 1 && key == ' ';
  }

 private:
  termios before_{};
};

/// One line on a terminal's stderr.
class ProgressBar {
 public:
  explicit ProgressBar(double rate)
      : period_(rate > 0 && isatty(STDERR_FILENO) != 0 ? duration_of(std::min(1 / rate, 1e9))
                                                       : forever) {}
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (next_ != SteadyTime()) std::fputc('\n', stderr);
  }

  void update(const bag::Progress& progress) {
    if (SteadyClock::now() >= next_) draw(progress);
  }

  void draw(const bag::Progress& progress) {
    if (period_ == forever) return;
    next_ = deadline_after(period_);
    constexpr int width = 30;
    const double length = to_seconds(progress.length);
    const double position = std::min(to_seconds(progress.position), length);
    const int done =
        length > 0 ? static_cast<int>(width * std::max(position, 0.0) / length) : width;
    // The cursor goes back, so that a warning writes over the bar and does not join it.
    std::fputs(formatted("\x1b[K[{:=<{}}{: <{}}] {:.1f} / {:.1f} s{}\r", "", done, "", width - done,
                         position, length, progress.is_paused ? ", paused: space goes on" : "")
                   .c_str(),
               stderr);
  }

 private:
  const Duration period_;
  SteadyTime next_{};
};

/// As in ros2, the later of the limits counts.
Time end_of(const Arguments& arguments, const BagSummary& summary) {
  std::vector<Time> limits;
  if (arguments.duration) {
    limits.push_back(bag::time_after(bag::time_after(summary.start, arguments.bag.start_offset()),
                                     duration_of(arguments.duration)));
  }
  if (const auto& text = arguments.until_seconds) {
    double seconds = -1;
    const char* const end = text->data() + text->size();
    if (std::from_chars(text->data(), end, seconds).ptr != end || !(seconds >= 0 && seconds < 9e9))
      fail(ErrorCode::InvalidArgument, "--playback-until-sec takes a time, not '{}'", *text);
    limits.emplace_back(duration_of(seconds));
  }
  if (arguments.until_nanoseconds)
    limits.emplace_back(
        Duration(std::min<std::size_t>(*arguments.until_nanoseconds, forever.count())));
  return limits.empty() ? Time::max() : bag::time_after(std::ranges::max(limits), Duration(1));
}

bag::PlayerOptions player_options(const Arguments& arguments, const Common& common) {
  if (arguments.rate.value_or(1) < 1e-6) fail(ErrorCode::InvalidArgument, "--rate must be above 0");
  if (arguments.clock_rate.value_or(1) < 1e-6)
    fail(ErrorCode::InvalidArgument, "--clock must be above 0");
  bag::PlayerOptions options = arguments.player;
  options.choice = arguments.bag.choice();
  options.rate = arguments.rate.value_or(1);
  options.start_offset = arguments.bag.start_offset();
  options.delay = duration_of(arguments.delay.value_or(0));
  options.subscribers = arguments.subscribers.value_or(0);
  if (arguments.clock_rate) options.clock_period = duration_of(1 / *arguments.clock_rate);
  if (arguments.qos_path) options.qos = {*arguments.qos_path, common.options.limits};
  return options;
}

Exit play(const Arguments& arguments, const Common& common) {
  bag::PlayerOptions options = player_options(arguments, common);
  const bool has_keyboard = !arguments.no_keyboard && Keyboard::is_ours();
  if (options.starts_paused && !has_keyboard)
    fail(ErrorCode::InvalidArgument, "--start-paused needs a terminal, whose space bar goes on");
  // --distro is the network's here, and says nothing of the recording.
  Common reading = common;
  reading.options.distro.reset();
  const BagReader reader = arguments.bag.open(reading);
  options.end = end_of(arguments, reader.summary());
  if (!reader.summary().damage.empty())
    warn("playing what can be read: {}", reader.summary().damage);

  inspect::Link link(common.options);
  if (link.has_fixed_distro) options.distro = link.distro();
  bag::Player player(link, reader, options);
  const endpoint::StopSignal interrupt([&] { player.stop(); });
  const auto warn_of_commands = [&] {
    if (const auto topics = player.commanded(); !topics.empty())
      warn("no stop command follows: the last one on {} stands", join(topics, ", "));
  };
  bool is_complete = false;
  try {
    std::optional<Keyboard> keyboard;
    if (has_keyboard) keyboard.emplace();
    ProgressBar bar(arguments.bar_rate.value_or(3));
    is_complete = player.play([&](const bag::Progress& progress) {
      if (keyboard && Keyboard::takes_space()) player.toggle_pause();
      bar.update(progress);
    });
    bar.draw(player.progress());
  } catch (const Error&) {
    warn_of_commands();
    throw;
  }
  warn_of_commands();
  const bag::Progress& progress = player.progress();
  if (!is_complete && !options.loops) {
    fail(ErrorCode::Closed, "interrupted after {} messages, {:.3f} s into the recording",
         progress.published, to_seconds(progress.position));
  }
  print_line(common.json ? formatted(R"({{"messages":{}}})", progress.published)
                         : formatted("played {} messages", progress.published));
  return Exit::Done;
}

}  // namespace

void declare_bag_play(Command& parent) {
  auto arguments = std::make_shared<Arguments>();
  bag::PlayerOptions& player = arguments->player;
  Command command = parent.verb("play", "Publish a recording's messages again");
  arguments->bag.declare_part(command);
  command.argument("-r,--rate", &arguments->rate, "How many times as fast [1]")
      .flag("-l,--loop", &player.loops, "Start again at the end, until Ctrl-C")
      .argument("-m,--remap...", &player.remaps, "OLD:=NEW")
      .argument("--clock=40", &arguments->clock_rate,
                "Publish /clock, this many times a second [40]")
      .argument("-d,--delay", &arguments->delay, "First wait this many seconds")
      .argument("-w,--wait-matching-subscriptions", &arguments->subscribers,
                "First wait for this many subscriptions, on all topics together")
      .argument("--playback-duration", &arguments->duration,
                "Stop after this many recorded seconds")
      .argument("--playback-until-sec", &arguments->until_seconds, "Or at this time since 1970")
      .argument("--playback-until-nsec", &arguments->until_nanoseconds, "")
      .flag("--allow-commands", &player.allows_commands,
            "Play commands such as /cmd_vel even to a robot that is running")
      .argument("--qos-profile-overrides-path", &arguments->qos_path, "YAML of QoS by topic")
      .flag("-p,--start-paused", &player.starts_paused, "The space bar pauses and goes on")
      .flag("--disable-keyboard-controls", &arguments->no_keyboard, "")
      .argument("--progress-bar-update-rate", &arguments->bar_rate, "0 hides it [3]")
      .argument("--read-ahead-queue-size", &arguments->read_ahead, "No effect")
      .example("rozen bag play drive_1 --topics /scan /tf /tf_static --clock")
      .runs([arguments](const Common& common) { return play(*arguments, common); });
}

}  // namespace rozen::cli
