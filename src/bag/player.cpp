#include "bag/player.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "rozen/registry.hpp"
#include "rozen/rosgraph_msgs/msg/clock.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/action_names.hpp"
#include "wire/names.hpp"

namespace rozen::bag {
namespace {

using namespace std::chrono_literals;
using std::ranges::contains;

/// Nodes act on these as if they were news of the nodes that are running.
bool speaks_for_live_nodes(const std::string& topic) {
  return topic == "/parameter_events" || topic.ends_with(wire::goal_status.suffix) ||
         topic.ends_with(wire::feedback.suffix);
}

/// Those that many nodes publish, so that another publisher is no rival.
bool is_shared(std::string_view topic) {
  constexpr std::array<std::string_view, 5> shared{"/rosout", "/parameter_events", "/tf",
                                                   "/tf_static", "/diagnostics"};
  return contains(shared, topic) || topic.ends_with("/_service_event");
}

/// By ROS's conventions, which are all that there is to go by.
bool is_command(const std::string& topic, const std::string& type) {
  constexpr std::array<std::string_view, 7> types{
      "geometry_msgs/msg/Twist",    "geometry_msgs/msg/TwistStamped",
      "sensor_msgs/msg/Joy",        "trajectory_msgs/msg/",
      "ackermann_msgs/msg/",        "control_msgs/msg/JointJog",
      "actuator_msgs/msg/Actuators"};
  constexpr std::array<std::string_view, 4> words{"cmd", "command", "goal", "setpoint"};
  const auto is_type = [&](std::string_view one) {
    return one.ends_with('/') ? type.starts_with(one) : type == one;
  };
  return std::ranges::any_of(types, is_type) || type.ends_with("Command") ||
         std::ranges::any_of(words, [&](std::string_view word) { return topic.contains(word); });
}

/// The first such endpoint that is not a tool's.
std::optional<Entity> first_of(const Graph& graph, const std::string& topic, EntityKind kind) {
  for (Entity& other : graph.endpoints(topic)) {
    const bool is_tool =
        other.node_name.starts_with("_rozen_") || other.node_name.starts_with("_ros2cli_");
    if (other.kind == kind && !is_tool) return std::move(other);
  }
  return std::nullopt;
}

}  // namespace

Player::Player(Context& context, BagReader reader, PlayerOptions options)
    : context_(context),
      reader_(std::move(reader)),
      options_(std::move(options)),
      selection_(options_.choice),
      start_(time_after(reader_.summary().start, options_.start_offset)),
      clock_topic_{.name = "/clock",
                   .type = std::string(Message<rosgraph_msgs::msg::Clock>::name),
                   .layout = type_of<rosgraph_msgs::msg::Clock>()},
      gives_up_([this] { return tick(), is_stopped_.load(); }) {
  progress_.length = reader_.summary().end - reader_.summary().start;
  progress_.position = options_.start_offset;
  progress_.is_paused = options_.starts_paused;
  if (options_.start_offset > progress_.length) {
    fail(ErrorCode::InvalidArgument, "--start-offset is past the end: the recording lasts {} s",
         to_seconds(progress_.length));
  }
  choose_topics();
  check_for_robot();
  if (const std::string& damage = reader_.summary().damage; !damage.empty())
    warn("playing what is left of a damaged recording: {}", damage);
  open_outlets();
}

void Player::choose_topics() {
  const std::vector<BagTopic>& topics = reader_.topics();
  selection_.require_topics(topics);
  // After a slip of the hand in either of these, the topic would reach the robot.
  Selection({.topics = options_.choice.excluded_topics}).require_topics(topics);
  std::map<std::string, std::string> remaps;
  for (const std::string& rule : options_.remaps) {
    const std::size_t at = rule.find(":=");
    if (at == std::string::npos)
      fail(ErrorCode::InvalidArgument, "--remap takes OLD:=NEW, not '{}'", rule);
    Selection({.topics = {rule.substr(0, at)}}).require_topics(topics);
    remaps.try_emplace(rooted(rule.substr(0, at)), wire::expand_name(rule.substr(at + 2), "/", ""));
  }

  std::vector<std::string> withheld;
  for (const BagTopic& topic : topics) {
    if (topic.count == 0 || !selection_.has(topic.name, topic.type)) continue;
    const auto remap = remaps.find(rooted(topic.name));
    const std::string name = remap == remaps.end() ? rooted(topic.name) : remap->second;
    const bool is_asked_for =
        selection_.names(topic.name) ||
        contains(selection_.choice().actions, name.substr(0, name.find("/_")));
    if (options_.clock_period && name == clock_topic_.name) continue;
    if (topic.encoding != "cdr" || topic.type.empty()) {
      warn("not played: {}", topic.why_no_layout);
    } else if (speaks_for_live_nodes(name) && !is_asked_for) {
      withheld.push_back(name);
    } else {
      chosen_[&topic] = wire::expand_name(name, "/", "");
    }
  }
  if (!withheld.empty()) {
    log(LogLevel::Info,
        formatted("not played unless --topics names them: {}", join(withheld, ", ")));
  }
  if (chosen_.empty()) fail(ErrorCode::NotFound, "the recording has no message to play");
}

void Player::check_for_robot() const {
  const Graph graph = context_.graph();
  // Whatever is played, a publisher of what was recorded shows that the robot is there.
  std::optional<Entity> alive;
  for (const BagTopic& topic : reader_.topics()) {
    if (!alive && !is_shared(rooted(topic.name)))
      alive = first_of(graph, rooted(topic.name), EntityKind::Publisher);
  }
  for (const auto& [topic, name] : chosen_) {
    if (!alive || options_.allows_commands || selection_.names(topic->name) ||
        !is_command(name, topic->type)) {
      continue;
    }
    if (const auto listener = first_of(graph, name, EntityKind::Subscription)) {
      fail(ErrorCode::Refused,
           "nothing was published: {0} looks like a command, {1} takes it, and the robot seems to "
           "be running, as {2} publishes {3}. Leave it out with --exclude-topics {0}, or play it "
           "with --allow-commands or by name in --topics",
           name, listener->node(), alive->node(), alive->name);
    }
  }
  std::set<std::string> names;
  for (const auto& [topic, name] : chosen_) names.insert(name);
  if (options_.clock_period) names.insert(clock_topic_.name);
  for (const std::string& name : names) {
    if (const auto rival = first_of(graph, name, EntityKind::Publisher); rival && !is_shared(name))
      warn("{} publishes {} too, so subscriptions get both", rival->node(), name);
  }
}

void Player::open_outlets() {
  const bool is_humble = is_mostly_humble(context_.graph());
  // It describes the recording's types to tools that do not know them.
  NodeOptions describing = NodeOptions::bare();
  describing.type_description_service = true;
  node_ = context_.node(formatted("rozen_player_{:08x}", std::random_device()()), describing);
  for (const auto& [topic, name] : chosen_) {
    const Qos qos = options_.qos.applied_to(topic->name, played_qos(*topic));
    outlets_.try_emplace(topic, node_, *topic, name, qos, options_.distro, is_humble);
  }
  if (options_.clock_period)
    clock_.emplace(node_, clock_topic_, clock_topic_.name, Qos::keep_last(1), options_.distro,
                   is_humble);
  watch_ = node_.watch_graph([this](const Entity& endpoint, bool present) {
    if (!present) return;
    last_arrival_ = SteadyClock::now();
    if (clock_ && clock_->name() == endpoint.name) clock_->serve(endpoint);
    for (auto& [topic, outlet] : outlets_) {
      if (outlet.name() == endpoint.name) outlet.serve(endpoint);
    }
  });
}

/// Recorders and other tools subscribe only once they see a publisher.
void Player::settle() {
  constexpr Duration quiet = 400ms;
  const auto subscribers = [&] {
    std::size_t total = 0;
    for (const auto& [topic, outlet] : outlets_) total += outlet.subscriber_count();
    return total;
  };
  while (!is_stopped_ && subscribers() < options_.subscribers) idle(20ms);
  const bool is_alone = context_.graph().nodes().size() <= 1;
  last_arrival_ = SteadyClock::now();
  for (const SteadyTime most = deadline_after(2s);
       !is_alone && !is_stopped_ && SteadyClock::now() < std::min(most, last_arrival_ + quiet);) {
    idle(20ms);
  }
  idle(options_.delay);
  for (const auto& [topic, outlet] : outlets_) {
    if (!is_stopped_) outlet.wait_for_routes();
  }
}

bool Player::play(const std::function<void(const Progress&)>& on_tick) {
  on_tick_ = on_tick;
  settle();
  // A robot's nodes do not command anything by these, and are lost without them.
  for (const auto& [topic, name] : chosen_) {
    if (!is_static_frames(*topic) || options_.start_offset == 0s) continue;
    try {
      for (const BagMessage& message : reader_.messages({.topics = {topic->name}, .end = start_}))
        publish(message);
    } catch (const DamagedBag&) {  // NOLINT(bugprone-empty-catch): playing comes upon it too.
    }
  }
  while (!is_stopped_) {
    const std::uint64_t before = progress_.published;
    play_once();
    if (!options_.loops) break;
    // The last message and the first are as far apart as any two, on average.
    const auto count = static_cast<std::int64_t>(progress_.published - before);
    const Duration lasted = progress_.position - options_.start_offset;
    const Duration gap = count > 1 && lasted > 0s ? lasted / (count - 1) : 100ms;
    wait_for(reader_.summary().start + progress_.position + gap);
  }
  if (is_stopped_) return false;

  watch_.close();
  used_.clear();
  outlets_.clear();
  // A frozen link still counts as connected.
  if (!context_.wait_for_graph(5s))
    fail(ErrorCode::Timeout, "the router does not answer, so the messages may not have arrived");
  return true;
}

void Player::play_once() {
  // Commands must not resume after a hole, from a state that the robot never reached.
  BagFilter filter{.start = start_, .end = options_.end, .stops_at_damage = true};
  for (const auto& [topic, name] : chosen_) filter.topics.push_back(topic->name);
  BagMessages messages = reader_.messages(filter);
  const BagMessage* message = messages.next();
  set_position(start_);
  next_clock_ = {};
  for (; message != nullptr && wait_for(message->time); message = messages.next())
    publish(*message);
}

void Player::publish(const BagMessage& message) {
  const auto outlet = outlets_.find(message.topic);
  // A repeat could bring back a state that another publisher has since replaced.
  if (outlet == outlets_.end() || message.is_repeat || is_stopped_) return;
  outlet->second.publish(message.payload, gives_up_);
  used_.insert(&outlet->second);
  ++progress_.published;
}

void Player::set_position(Time now) {
  anchor_ = now;
  anchored_ = SteadyClock::now();
  progress_.position = now - reader_.summary().start;
}

bool Player::wait_for(Time due) {
  using Seconds = std::chrono::duration<double>;
  // Catching up after a stall would rush through commands that were meant to take their time.
  constexpr Seconds most_lag = 100ms;
  const Time origin = reader_.summary().start;
  while (true) {
    tick();
    if (is_stopped_) return false;
    if (progress_.is_paused) set_position(origin + progress_.position);
    const SteadyTime now = SteadyClock::now();
    const Seconds left = Seconds(due - anchor_) / options_.rate - (now - anchored_);
    if (left < -most_lag) set_position(due);
    const Time time = due - std::chrono::round<Duration>(std::max(left, {}) * options_.rate);
    if (!progress_.is_paused) progress_.position = time - origin;
    if (clock_ && now >= next_clock_) publish_clock(origin + progress_.position);
    if (left <= 0s && !progress_.is_paused) return true;

    SteadyTime wake = clock_ ? std::min(next_tick_, next_clock_) : next_tick_;
    if (!progress_.is_paused && left < wake - now) wake = now + std::chrono::ceil<Duration>(left);
    context_.spin_for(wake - now);
  }
}

void Player::publish_clock(Time now) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(now.time_since_epoch());
  const rosgraph_msgs::msg::Clock message{
      {static_cast<std::int32_t>(seconds.count()),
       static_cast<std::uint32_t>((now.time_since_epoch() - seconds).count())}};
  clock_->publish(encode(message), gives_up_);
  next_clock_ += *options_.clock_period;
  if (next_clock_ < SteadyClock::now()) next_clock_ = deadline_after(*options_.clock_period);
}

void Player::idle(Duration duration) {
  for (const SteadyTime end = deadline_after(duration); !is_stopped_ && SteadyClock::now() < end;) {
    tick();
    context_.spin_for(std::min(end, next_tick_) - SteadyClock::now());
  }
}

void Player::tick() {
  if (SteadyClock::now() < next_tick_) return;
  next_tick_ = deadline_after(50ms);
  if (!context_.connected())
    fail(ErrorCode::NoRouter, "lost the router after {} messages", progress_.published);
  context_.executor().spin_some();
  on_tick_(progress_);
}

void Player::stop() {
  is_stopped_ = true;
  context_.stop();
}

void Player::toggle_pause() {
  progress_.is_paused = !progress_.is_paused;
  set_position(reader_.summary().start + progress_.position);
}

std::vector<std::string> Player::commanded() const {
  std::vector<std::string> names;
  for (const auto& [topic, outlet] : outlets_) {
    if (used_.contains(&outlet) && is_command(outlet.name(), topic->type) &&
        first_of(context_.graph(), outlet.name(), EntityKind::Subscription)) {
      names.push_back(outlet.name());
    }
  }
  return names;
}

}  // namespace rozen::bag
