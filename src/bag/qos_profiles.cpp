#include "bag/qos_profiles.hpp"

#include <algorithm>

#include "bag/selection.hpp"
#include "support/files.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/place.hpp"
#include "wire/qos.hpp"

namespace rozen::bag {
namespace {

constexpr std::int64_t second = std::nano::den;

template <class Policy>
using Words = std::initializer_list<std::pair<std::string_view, Policy>>;

/// The numbers of the policies are rosbag2's too. The first word is the default.
template <class Policy>
bool read_policy(const Yaml& value, Policy& policy, Words<Policy> words) {
  std::string text(value.scalar());
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  for (const auto& [word, meaning] : words) {
    if (text == word || parse_integer<int>(text) == static_cast<int>(meaning))
      return policy = meaning, true;
  }
  policy = words.begin()->second;
  return text == "system_default" || text == "unknown" || parse_integer<int>(text);
}

bool read_duration(const Yaml& value, Duration& duration) {
  const auto part = [&](std::string_view key) {
    return value[key].scalar().empty() ? 0 : parse_integer<std::uint64_t>(value[key].scalar());
  };
  const auto seconds = part("sec");
  const auto nanoseconds = part("nsec");
  if (!value.is_map() || !seconds || !nanoseconds) return false;
  // Each DDS of Foxy had its own way to write an endless time, the least being this.
  constexpr std::uint64_t endless = 0x7FFFFFFF;
  const bool is_endless = *seconds >= endless || *nanoseconds >= endless * second;
  duration = is_endless ? forever : Duration(*seconds * second + *nanoseconds);
  if (duration == Duration::zero()) duration = forever;
  return true;
}

/// False if the key or the value makes no sense.
bool apply(std::string_view key, const Yaml& value, Qos& qos) {
  if (key == "history") {
    return read_policy(value, qos.history,
                       {{"keep_last", History::KeepLast}, {"keep_all", History::KeepAll}});
  }
  if (key == "reliability") {
    return read_policy(value, qos.reliability,
                       {{"reliable", Reliability::Reliable},
                        {"best_effort", Reliability::BestEffort},
                        {"best_available", Reliability::BestAvailable}});
  }
  if (key == "durability") {
    return read_policy(value, qos.durability,
                       {{"volatile", Durability::Volatile},
                        {"transient_local", Durability::TransientLocal},
                        {"best_available", Durability::BestAvailable}});
  }
  if (key == "liveliness") {
    return read_policy(value, qos.liveliness,
                       {{"automatic", Liveliness::Automatic},
                        {"manual_by_topic", Liveliness::ManualByTopic},
                        {"best_available", Liveliness::BestAvailable}});
  }
  if (key == "depth") {
    const auto depth = parse_integer<std::uint32_t>(value.scalar());
    qos.depth = depth.value_or(0);
    return depth.has_value();
  }
  if (key == "deadline") return read_duration(value, qos.deadline);
  if (key == "lifespan") return read_duration(value, qos.lifespan);
  if (key == "liveliness_lease_duration") return read_duration(value, qos.lease);
  return key == "avoid_ros_namespace_conventions";
}

std::vector<Qos> listed_profiles(const Yaml& list) {
  std::vector<Qos> all;
  for (const Yaml& profile : list.elements()) {
    Qos& qos = all.emplace_back(Qos{.depth = 0});
    for (const auto& [key, value] : profile.entries()) apply(key, value, qos);
  }
  return all;
}

std::string format_duration(std::string_view key, Duration duration) {
  if (duration <= Duration::zero() || !wire::is_finite(duration)) duration = forever;
  return formatted("  {}:\n    sec: {}\n    nsec: {}\n", key, duration.count() / second,
                   duration.count() % second);
}

}  // namespace

std::vector<Qos> parse_profiles(std::string_view text, const Limits& limits) {
  const text::Document document = text::parse_document(text, limits);
  return listed_profiles(Yaml(document));
}

std::vector<Qos> read_profiles(const Yaml& profiles, const Limits& limits) {
  return profiles.is_list() ? listed_profiles(profiles) : parse_profiles(profiles.scalar(), limits);
}

std::string format_profiles(const std::vector<Qos>& profiles) {
  std::vector<std::string> all;
  all.reserve(profiles.size());
  for (const Qos& qos : profiles) {
    all.push_back(formatted(
        "- history: {}\n  depth: {}\n  reliability: {}\n  durability: {}\n{}{}  liveliness: {}\n{}"
        "  avoid_ros_namespace_conventions: false",
        static_cast<int>(qos.history), std::min<std::size_t>(qos.depth, 0x7FFFFFFF),
        static_cast<int>(qos.reliability), static_cast<int>(qos.durability),
        format_duration("deadline", qos.deadline), format_duration("lifespan", qos.lifespan),
        static_cast<int>(qos.liveliness), format_duration("liveliness_lease_duration", qos.lease)));
  }
  return join(all, "\n");
}

QosOverrides::QosOverrides(const std::string& path, const Limits& limits) {
  const std::string text = read_up_to(path, limits.definition_bytes, ErrorCode::BadValue);
  at_place(path, [&] {
    if (text.size() > limits.definition_bytes)
      fail(ErrorCode::LimitExceeded, "it is over the limit of {} bytes", limits.definition_bytes);
    document_ = std::make_shared<text::Document>(text::parse_document(text, limits));
    if (!Yaml(*document_).is_map()) fail(ErrorCode::BadValue, "expected policies for each topic");
    for (const auto& [topic, policies] : Yaml(*document_).entries()) {
      if (!policies.is_map()) fail(ErrorCode::BadValue, "expected policies under {}", topic);
      for (Qos trial; const auto& [key, value] : policies.entries()) {
        if (!apply(key, value, trial))
          fail(ErrorCode::BadValue, "{}: '{}: {}' is no QoS policy", topic, key, value.scalar());
      }
    }
  });
}

Qos QosOverrides::applied_to(std::string_view topic, const Qos& qos) const {
  Qos changed = qos;
  if (!document_) return changed;
  for (const auto& [name, policies] : Yaml(*document_).entries()) {
    if (rooted(name) != rooted(topic)) continue;
    for (const auto& [key, value] : policies.entries()) apply(key, value, changed);
  }
  return changed;
}

}  // namespace rozen::bag
