#include "wire/qos.hpp"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::wire {
namespace {

constexpr Qos defaults = Qos::system_default();
constexpr std::int64_t second = std::nano::den;

template <class Number>
std::string unless_default(Number value, Number standard) {
  return value == standard ? "" : std::to_string(static_cast<std::uint64_t>(value));
}

std::string format_duration(Duration duration) {
  return unless_default(duration.count() / second, forever.count() / second) + "," +
         unless_default(duration.count() % second, forever.count() % second);
}

/// Reads the parts of a QoS string, and remembers whether all of them made sense.
struct Parser {
  bool valid = true;

  std::vector<std::string_view> parts(std::string_view text, char separator, std::size_t count) {
    auto found = split(text, separator);
    valid = valid && found.size() >= count;
    found.resize(count);
    return found;
  }

  std::uint64_t number(std::string_view text, std::uint64_t standard) {
    const auto value = text.empty() ? standard : parse_integer<std::uint64_t>(text);
    valid = valid && value;
    return value.value_or(standard);
  }

  /// The first of `known` is the default, for which ROS's "system default" (0) and "unknown" stand.
  template <class Policy>
  Policy policy(std::string_view text, std::initializer_list<Policy> known, std::uint64_t unknown) {
    const std::uint64_t value = number(text, 0);
    for (const Policy candidate : known) {
      if (value == static_cast<std::uint64_t>(candidate)) return candidate;
    }
    valid = valid && (value == 0 || value == unknown);
    return *known.begin();
  }

  Duration duration(std::string_view seconds, std::string_view nanoseconds) {
    std::int64_t total = 0;
    if (__builtin_mul_overflow(number(seconds, forever.count() / second), second, &total) ||
        __builtin_add_overflow(total, number(nanoseconds, forever.count() % second), &total)) {
      return forever;
    }
    return total == 0 ? forever : Duration(total);
  }
};

}  // namespace

Qos actual_qos(Qos qos, Distro distro) {
  if (qos.depth == 0) qos.depth = defaults.depth;
  for (Duration* duration : {&qos.deadline, &qos.lifespan, &qos.lease}) {
    if (*duration < Duration::zero()) {
      fail(ErrorCode::InvalidArgument, "a QoS deadline, lifespan or lease cannot be negative");
    }
    if (*duration == Duration::zero()) *duration = forever;
  }
  // Humble drops a token with these, so announce what rmw_zenoh makes of them.
  if (distro == Distro::Humble) {
    if (qos.reliability == Reliability::BestAvailable) qos.reliability = Reliability::BestEffort;
    if (qos.durability == Durability::BestAvailable) qos.durability = Durability::Volatile;
    if (qos.liveliness == Liveliness::BestAvailable) qos.liveliness = Liveliness::Automatic;
  }
  return qos;
}

std::string format_qos(const Qos& qos) {
  return formatted("{}:{}:{},{}:{}:{}:{},{}", unless_default(qos.reliability, defaults.reliability),
                   unless_default(qos.durability, defaults.durability),
                   unless_default(qos.history, defaults.history),
                   unless_default(qos.depth, defaults.depth), format_duration(qos.deadline),
                   format_duration(qos.lifespan),
                   unless_default(qos.liveliness, defaults.liveliness), format_duration(qos.lease));
}

std::optional<Qos> parse_qos(std::string_view text) {
  Parser parser;
  const auto policies = parser.parts(text, ':', 6);
  const auto history = parser.parts(policies[2], ',', 2);
  const auto deadline = parser.parts(policies[3], ',', 2);
  const auto lifespan = parser.parts(policies[4], ',', 2);
  const auto liveliness = parser.parts(policies[5], ',', 3);
  const Qos qos{
      .history = parser.policy(history[0], {History::KeepLast, History::KeepAll}, 3),
      .depth = parser.number(history[1], defaults.depth),
      .reliability = parser.policy(
          policies[0], {Reliability::Reliable, Reliability::BestEffort, Reliability::BestAvailable},
          3),
      .durability = parser.policy(
          policies[1],
          {Durability::Volatile, Durability::TransientLocal, Durability::BestAvailable}, 3),
      .deadline = parser.duration(deadline[0], deadline[1]),
      .lifespan = parser.duration(lifespan[0], lifespan[1]),
      .liveliness = parser.policy(
          liveliness[0],
          {Liveliness::Automatic, Liveliness::ManualByTopic, Liveliness::BestAvailable}, 4),
      .lease = parser.duration(liveliness[1], liveliness[2]),
  };
  return parser.valid ? std::optional(qos) : std::nullopt;
}

std::string qos_shortfall(const Qos& offered, const Qos& requested) {
  const auto is_longer = [](Duration offer, Duration request) {
    return is_finite(request) && offer != Qos::best_available_duration && offer > request;
  };
  std::vector<std::string> policies;
  if (offered.reliability == Reliability::BestEffort && is_reliable(requested)) {
    policies.emplace_back("reliability (best effort, not reliable)");
  }
  if (offered.durability == Durability::Volatile && is_latched(requested)) {
    policies.emplace_back("durability (volatile, not transient local)");
  }
  if (is_longer(offered.deadline, requested.deadline)) policies.emplace_back("deadline (longer)");
  if (offered.liveliness == Liveliness::Automatic &&
      requested.liveliness == Liveliness::ManualByTopic) {
    policies.emplace_back("liveliness (automatic, not manual)");
  }
  if (is_longer(offered.lease, requested.lease)) policies.emplace_back("liveliness lease (longer)");
  return join(policies, ", ");
}

}  // namespace rozen::wire
