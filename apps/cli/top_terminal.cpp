#include "top_terminal.hpp"

#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ftxui/component/component.hpp>
#include <ftxui/component/loop.hpp>
#include <ftxui/component/screen_interactive.hpp>

#include "rozen/log.hpp"
#include "support/clock.hpp"
#include "top_view.hpp"

namespace rozen::cli::top {
namespace {

/// Keeps log lines off the screen, and writes the last of them once it has been given back.
class HeldLog {
 public:
  HeldLog() {
    set_log_sink([state = state_](LogLevel level, std::string_view, std::string_view text) {
      const std::lock_guard lock(state->mutex);
      state->lines.emplace_back(level, text);
      if (state->lines.size() > 100) state->lines.pop_front();
      state->shown_until = deadline_after(std::chrono::seconds(8));
    });
  }
  HeldLog(const HeldLog&) = delete;

  ~HeldLog() {
    set_log_sink({});
    const std::lock_guard lock(state_->mutex);
    for (const auto& [level, text] : state_->lines) log(level, text);
  }

  /// The newest line, while it is fresh.
  std::string notice() const {
    const std::lock_guard lock(state_->mutex);
    return SteadyClock::now() < state_->shown_until ? state_->lines.back().second : "";
  }

 private:
  struct State {
    std::mutex mutex;
    std::deque<std::pair<LogLevel, std::string>> lines;
    SteadyTime shown_until{};
  };

  const std::shared_ptr<State> state_ = std::make_shared<State>();
};

termios original_mode;

/// FTXUI gives the terminal back only when its loop ends, which these signals do not wait for.
void restore_on_fatal_signals() {
  for (const int number : {SIGHUP, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE}) {
    std::signal(number, [](int fatal) {
      // Line wrapping, the cursor and the first screen.
      constexpr std::string_view reset = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
      [[maybe_unused]] const auto written = write(STDOUT_FILENO, reset.data(), reset.size());
      tcsetattr(STDIN_FILENO, TCSANOW, &original_mode);
      std::signal(fatal, SIG_DFL);
      std::raise(fatal);
    });
  }
}

}  // namespace

void show(inspect::Inspector& inspector, const Settings& settings) {
  using ftxui::Event;
  tcgetattr(STDIN_FILENO, &original_mode);
  const HeldLog log;
  auto screen = ftxui::ScreenInteractive::Fullscreen();
  // The mouse stays the terminal's, for copying names.
  screen.TrackMouse(false);

  // FTXUI's own queue is not safe to post to while it starts, stops or is suspended.
  std::atomic<bool> has_news{false};
  Feed feed(inspector, settings, [&] { has_news = true; });
  View view(settings.filter);
  auto page = ftxui::Renderer([&] {
    auto drawing = view.draw(feed.latest(), log.notice(), ftxui::Terminal::Size());
    feed.want(view.interest());
    return drawing;
  });
  page |= ftxui::CatchEvent([&](const Event& event) {
    if (event != Event::Custom && !view.press(event)) screen.Exit();
    return true;
  });

  ftxui::Loop loop(&screen, page);
  while (!loop.HasQuitted()) {
    // Again and again, because FTXUI puts its own handlers back after Ctrl-Z.
    restore_on_fatal_signals();
    if (has_news.exchange(false)) screen.PostEvent(Event::Custom);
    // It returns at least with each of FTXUI's animation ticks.
    loop.RunOnceBlocking();
  }
}

}  // namespace rozen::cli::top
