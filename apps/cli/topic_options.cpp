#include "topic_options.hpp"

#include "support/report.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

template <class Policy>
using Names = std::vector<std::pair<std::string, Policy>>;

Names<Qos> profiles() {
  return {{"default", Qos{}},
          {"system_default", Qos::system_default()},
          {"sensor_data", Qos::sensor_data()},
          {"services_default", Qos::services_default()},
          {"parameters", Qos::parameters()},
          {"parameter_events", Qos::parameter_events()},
          {"action_status_default", Qos::action_status_default()},
          {"best_available", Qos::best_available()}};
}

Names<Reliability> reliabilities() {
  return {{"reliable", Reliability::Reliable},
          {"best_effort", Reliability::BestEffort},
          {"best_available", Reliability::BestAvailable},
          {"system_default", Qos{}.reliability}};
}

Names<Durability> durabilities() {
  return {{"volatile", Durability::Volatile},
          {"transient_local", Durability::TransientLocal},
          {"best_available", Durability::BestAvailable},
          {"system_default", Qos{}.durability}};
}

Names<History> histories() {
  return {{"keep_last", History::KeepLast},
          {"keep_all", History::KeepAll},
          {"system_default", Qos{}.history}};
}

Names<Liveliness> livelinesses() {
  return {{"automatic", Liveliness::Automatic},
          {"manual_by_topic", Liveliness::ManualByTopic},
          {"best_available", Liveliness::BestAvailable},
          {"system_default", Qos{}.liveliness}};
}

template <class Policy>
std::vector<std::string> keys_of(const Names<Policy>& names) {
  std::vector<std::string> keys;
  for (const auto& [key, policy] : names) keys.push_back(key);
  return keys;
}

template <class Policy>
std::optional<Policy> chosen(const Names<Policy>& names, const std::string& name) {
  for (const auto& [key, policy] : names) {
    if (key == name) return policy;
  }
  return std::nullopt;
}

}  // namespace

void EndpointArguments::declare(Command& command) {
  command
      .choice("--qos-profile", &profile_, keys_of(profiles()),
              "[what suits the other end]; the flags below change it")
      .choice("--qos-reliability", &reliability_, keys_of(reliabilities()), "")
      .choice("--qos-durability", &durability_, keys_of(durabilities()), "")
      .choice("--qos-history", &history_, keys_of(histories()), "")
      .argument("--qos-depth", &depth_, "")
      .choice("--qos-liveliness", &liveliness_, keys_of(livelinesses()), "")
      .argument("--qos-liveliness-lease-duration-seconds", &lease_, "")
      .argument("-n,--node-name", &node_name_, "Of this command's node [a hidden one]");
}

inspect::QosChoice EndpointArguments::qos() const {
  return {chosen(profiles(), profile_),
          chosen(reliabilities(), reliability_),
          chosen(durabilities(), durability_),
          chosen(histories(), history_),
          depth_,
          chosen(livelinesses(), liveliness_),
          lease_ ? std::optional(duration_of(lease_)) : std::nullopt};
}

Options EndpointArguments::options(const Common& common) const {
  Options options = common.options;
  if (!node_name_.empty()) options.arguments = RosArguments::parse({"-r", "__node:=" + node_name_});
  return options;
}

void StopArguments::declare(Command& command, const std::string& noun) {
  noun_ = noun;
  command.flag("--once", &once_, "Stop after one " + noun)
      .argument("--count", &count_, "Stop after this many " + noun + "s")
      .argument("--timeout", &timeout_, "Stop after this many seconds; a failure if too few came");
}

std::optional<std::size_t> StopArguments::wanted() const {
  if (once_ && count_) fail(ErrorCode::InvalidArgument, "give --once or --count, not both");
  return once_ ? 1 : count_;
}

void StopArguments::spin(inspect::Inspector& inspector, const std::size_t& shown,
                         const std::function<std::string()>& explain) const {
  const std::optional<std::size_t> count = wanted();
  Timer hint = inspector.node().timer(std::chrono::seconds(2), [&] {
    if (shown == 0) warn("no {} yet: {}", noun_, explain());
    hint.close();
  });
  const Timer output = watch_output(inspector);
  const bool complete = inspector.spin_until([&] { return shown == count; }, duration_of(timeout_));
  if (complete || inspector.is_interrupted() || (!count && shown != 0)) return;
  fail(ErrorCode::Timeout, "{} within {} s: {}",
       shown == 0 ? "no " + noun_ : formatted("only {} of {} {}s", shown, count.value_or(0), noun_),
       timeout_.value_or(0), explain());
}

}  // namespace rozen::cli
