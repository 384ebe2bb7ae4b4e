#include <memory>
#include <numbers>

#include "commands.hpp"
#include "inspect/as_json.hpp"
#include "inspect/frame_survey.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "tf/rules.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

using namespace std::chrono_literals;

struct Arguments {
  std::string ns = "/";
  // Of `tree`.
  std::optional<double> duration;
  // Of `echo`.
  std::string target;
  std::string source;
  std::optional<double> rate;
  bool once = false;
  std::optional<std::size_t> count;
  std::optional<double> timeout;
};

std::string text_of(const inspect::FrameReport& report) {
  // Or a long chain would take room by the square of its length.
  constexpr std::size_t deepest = 64;
  const tf::FrameInfo& frame = report.frame;
  std::string line = std::string(2 * std::min(report.depth, deepest), ' ') + frame.name;
  if (frame.parent.empty()) return printable(line);
  std::vector<std::string> details;
  if (report.depth == 0 || report.depth > deepest) details.push_back("child of " + frame.parent);
  if (frame.is_static) details.emplace_back("static");
  if (report.rate) details.push_back(formatted("{:.1f} Hz", *report.rate));
  if (report.age) details.push_back(formatted("{:.3f} s old", to_seconds(*report.age)));
  if (!report.publishers.empty()) details.push_back("from " + join(report.publishers, " and "));
  return printable(formatted("{}  ({})", line, join(details, ", ")));
}

Exit show_tree(const Arguments& arguments, const Common& common) {
  inspect::Inspector inspector(common.options);
  inspect::FrameSurvey survey(inspector, arguments.ns);
  const Interrupt interrupt(inspector);
  survey.listen(duration_of(arguments.duration.value_or(1)));
  survey.require_frames();
  for (const inspect::FrameReport& report : survey.frames())
    print_line(common.json ? to_json(report) : text_of(report));
  for (const inspect::Finding& finding : survey.findings()) warn("{}", finding.message);
  return Exit::Done;
}

std::string text_of(const tf::TransformStamped& stamped, std::optional<Duration> age) {
  const auto& [shift, turn] = stamped.transform;
  const auto [roll, pitch, yaw] = tf::to_rpy(turn);
  constexpr double degrees = 180 / std::numbers::pi;
  return formatted(
      "{}\n- Translation: [{:.3f}, {:.3f}, {:.3f}]\n"
      "- Quaternion (xyzw): [{:.3f}, {:.3f}, {:.3f}, {:.3f}]\n"
      "- Roll, pitch, yaw: [{:.3f}, {:.3f}, {:.3f}] rad, [{:.1f}, {:.1f}, {:.1f}] degrees",
      age ? formatted("At time {}, {:.3f} s ago",
                      tf::seconds_text(from_stamp(stamped.header.stamp).time_since_epoch()),
                      to_seconds(*age))
          : "At all times",
      shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w, roll, pitch, yaw, roll * degrees,
      pitch * degrees, yaw * degrees);
}

Exit echo(const Arguments& arguments, const Common& common) {
  if (arguments.once && arguments.count)
    fail(ErrorCode::InvalidArgument, "give --once or --count, not both");
  const double rate = arguments.rate.value_or(1);
  if (rate < 1e-6) fail(ErrorCode::InvalidArgument, "--rate takes a number from 1e-6 up");
  const std::optional<std::size_t> wanted = arguments.once ? 1 : arguments.count;
  inspect::Inspector inspector(common.options);
  const inspect::FrameSurvey survey(inspector, arguments.ns);
  const TextCodec codec(type_of<tf::TransformStamped>());
  const Interrupt interrupt(inspector);
  const Timer output = watch_output(inspector);
  const auto is_known = [&] {
    return survey.buffer().can_transform(arguments.target, arguments.source);
  };

  std::size_t shown = 0;
  std::string failure;
  for (const SteadyTime deadline = deadline_after(duration_of(arguments.timeout));
       shown != wanted;) {
    const auto at_most = [&](Duration wait) {
      return std::min<Duration>(wait, deadline - SteadyClock::now());
    };
    if (!is_known()) inspector.spin_until(is_known, at_most(1s));
    if (interrupt.happened()) return Exit::Done;
    try {
      const tf::TransformStamped found = survey.buffer().lookup(arguments.target, arguments.source);
      if (const std::string stale = survey.staleness_of(found); !stale.empty()) warn("{}", stale);
      print_line(common.json ? codec.to_json(codec_of<tf::TransformStamped>.encode(&found))
                             : text_of(found, survey.age_of(found)));
      failure.clear();
      if (++shown != wanted) inspector.spin_for(at_most(duration_of(1 / rate)));
    } catch (const tf::LookupError& error) {
      if (SteadyClock::now() >= deadline) {
        survey.require_frames();
        throw;
      }
      if (std::exchange(failure, error.what()) != error.what()) warn("waiting: {}", failure);
    }
    if (SteadyClock::now() >= deadline && failure.empty()) break;
  }
  if (wanted && shown != wanted)
    fail(ErrorCode::Timeout, "only {} of {} within {} s", shown, *wanted,
         arguments.timeout.value_or(0));
  return Exit::Done;
}

}  // namespace

void declare_tf(Command& root) {
  const auto arguments = std::make_shared<Arguments>();
  Command group = root.verb("tf", "Show coordinate frames");
  const auto verb = [&](const std::string& name, const std::string& description) {
    Command command = group.verb(name, description);
    command.argument("--namespace", &arguments->ns, "That of the topics tf and tf_static [/]");
    return command;
  };
  verb("tree", "Show all frames, and who sends each link")
      .argument("--duration", &arguments->duration, "Seconds to listen [1]")
      .example("rozen tf tree")
      .runs([arguments](const Common& common) { return show_tree(*arguments, common); });
  verb("echo", "Print where one frame is in another")
      .required("target", &arguments->target, "The frame to measure in, such as map")
      .required("source", &arguments->source, "The frame to locate, such as base_link")
      .argument("-r,--rate", &arguments->rate, "How often a second [1]")
      .flag("--once", &arguments->once, "Stop after one")
      .argument("--count", &arguments->count, "Stop after this many")
      .argument("--timeout", &arguments->timeout,
                "Stop after this many seconds; a failure if too few came")
      .example("rozen tf echo map laser --once")
      .runs([arguments](const Common& common) { return echo(*arguments, common); });
}

}  // namespace rozen::cli
