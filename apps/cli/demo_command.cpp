#include <algorithm>
#include <list>
#include <memory>
#include <thread>

#include "commands.hpp"
#include "demo_robot.hpp"
#include "inspect/tap.hpp"
#include "output.hpp"
#include "rozen/router.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t default_port = 7447;

struct Arguments {
  bool serve = false;
  std::optional<std::size_t> port;
};

/// Shows one topic: its first message whole, and then a line each second.
class TopicView {
 public:
  TopicView(inspect::Inspector& inspector, std::string_view topic, bool json)
      : json_(json),
        tap_(inspector, topic, {},
             [this](const Sample& sample, const TextCodec* codec) { show(sample, *codec); }) {}

  std::size_t count() const { return count_; }
  const std::string& topic() const { return tap_.topic(); }

 private:
  void show(const Sample& sample, const TextCodec& codec) {
    constexpr std::size_t large_message = 1000;
    constexpr std::size_t line_length = 96;
    const std::string& type = codec.type()->name;
    if (json_) {
      print_line(formatted(R"({{"topic":"{}","type":"{}","message":{}}})", topic(), type,
                           codec.to_json(sample.payload)));
    } else if (count_ == 0) {
      const YamlOptions yaml{.truncate_length = sample.size > large_message ? 6U : 0U};
      print(formatted("\n# {} [{}]\n{}---\n", topic(), type, codec.to_yaml(sample.payload, yaml)));
      shown_ = sample.info.receive_time;
    } else if (sample.info.receive_time - shown_ > 950ms) {
      print_line(
          formatted("{:<14} {:.{}}...", topic(), codec.to_json(sample.payload), line_length));
      shown_ = sample.info.receive_time;
    }
    ++count_;
  }

  const bool json_;
  std::size_t count_ = 0;
  Time shown_;
  inspect::Tap tap_;
};

Exit show(const Options& options, bool json) {
  Context robot_context(options);
  const DemoRobot robot(robot_context);
  const std::jthread robot_thread([&](const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [&] { robot_context.stop(); });
    robot_context.spin();
  });

  // The viewer is another session, so all that it shows has come through the router as CDR.
  inspect::Inspector viewer(options);
  const Interrupt interrupt(viewer);
  if (!json)
    print_line("A simulated robot, heard through a Zenoh router on " + options.connect.front());
  std::list<TopicView> views;
  for (const std::string_view topic : DemoRobot::topics) {
    // A Humble node cannot describe a type that only it knows.
    if (topic != "/battery" || options.distro != Distro::Humble)
      views.emplace_back(viewer, topic, json);
  }
  const auto all_seen = [&] {
    return std::ranges::all_of(views, [](const TopicView& view) { return view.count() >= 3; });
  };
  if (!viewer.spin_until(all_seen, 30s) && !interrupt.happened()) {
    fail(ErrorCode::Timeout, "the demo robot was not heard on all its topics");
  }
  if (json) return Exit::Done;

  std::vector<std::string> counts;
  for (const TopicView& view : views)
    counts.push_back(formatted("{} on {}", view.count(), view.topic()));
  print_line(formatted(
      "\nDecoded {}.\nNext: `rozen demo --serve`, and `rozen topic list` in another terminal.",
      join(counts, ", ")));
  return Exit::Done;
}

Exit serve(const Options& options, bool json) {
  Context context(options);
  const Interrupt interrupt(context.executor());
  const DemoRobot robot(context);
  context.wait_for_graph(10s);
  if (json) {
    print_line(formatted(R"({{"listening":{}}})", json_array(options.connect)));
  } else {
    print_line(
        formatted("A simulated robot is running on {0}, in domain {1}, until Ctrl-C. Try:\n"
                  "  rozen topic list -t\n  rozen topic echo /pose --once",
                  options.connect.front(), options.domain.value_or(0)));
  }
  context.spin();
  return Exit::Done;
}

Exit run_demo(const Arguments& arguments, const Common& common) {
  if (!common.options.connect.empty()) {
    fail(ErrorCode::InvalidArgument,
         "the demo takes no --connect: it joins only its own router, so that it cannot feed a real "
         "robot");
  }
  const std::size_t port = arguments.port.value_or(arguments.serve ? default_port : 0);
  if (port > 0xFFFF) fail(ErrorCode::InvalidArgument, "--port must be at most 65535");
  const Router router({.listen = {formatted("tcp/127.0.0.1:{}", port)}, .use_environment = false});
  const Options options{.connect = router.endpoints(),
                        .domain = common.options.domain,
                        .distro = common.options.distro,
                        .key_format = common.options.key_format,
                        .mode = Mode::Client,
                        .require_router = true,
                        .use_environment = false};
  return arguments.serve ? serve(options, common.json) : show(options, common.json);
}

}  // namespace

void declare_demo(Command& root) {
  auto arguments = std::make_shared<Arguments>();
  root.verb("demo", "Run a simulated robot on a router of its own, and show its messages")
      .flag("--serve", &arguments->serve, "Keep it running, to try other commands on")
      .argument("--port", &arguments->port,
                "On loopback; 0 takes a free one [7447 with --serve, else 0]")
      .example("rozen demo --serve")
      .runs([arguments](const Common& common) { return run_demo(*arguments, common); });
}

}  // namespace rozen::cli
