#include "puppet.hpp"

namespace puppet {
namespace {

rozen::Qos qos_from(const Json& settings) {
  rozen::Qos qos;
  if (settings.value("keep_all", false)) qos = rozen::Qos::keep_all();
  qos.depth = settings.value("depth", qos.depth);
  if (settings.value("best_effort", false)) qos.reliability = rozen::Reliability::BestEffort;
  if (settings.value("latched", false)) qos.durability = rozen::Durability::TransientLocal;
  if (settings.value("manual", false)) qos.liveliness = rozen::Liveliness::ManualByTopic;
  qos.deadline = seconds_from(settings, "deadline", rozen::forever);
  qos.lifespan = seconds_from(settings, "lifespan", rozen::forever);
  qos.lease = seconds_from(settings, "lease", rozen::forever);
  return qos;
}

template <class Options>
Options endpoint_options_from(const Json& settings) {
  Options options{.qos = qos_from(settings)};
  if (settings.contains("queue_bytes"))
    options.queue_bytes = settings["queue_bytes"].get<std::size_t>();
  options.max_blocking_time =
      seconds_from(settings, "max_blocking_time", options.max_blocking_time);
  return options;
}

}  // namespace

rozen::Duration seconds_from(const Json& settings, const char* name, rozen::Duration standard) {
  if (!settings.contains(name)) return standard;
  return std::chrono::round<rozen::Duration>(
      std::chrono::duration<double>(settings[name].get<double>()));
}

rozen::Options options_from(const Json& settings) {
  rozen::Options options{.connect = settings.value("connect", std::vector<std::string>()),
                         .shared_memory = settings.value("shared_memory", false)};
  if (settings.contains("distro"))
    options.distro = rozen::parse_distro(settings["distro"].get<std::string>());
  if (settings.value("client", false)) options.mode = rozen::Mode::Client;
  return options;
}

rozen::PublisherOptions publisher_options_from(const Json& settings) {
  return endpoint_options_from<rozen::PublisherOptions>(settings);
}

rozen::SubscriptionOptions subscription_options_from(const Json& settings) {
  auto options = endpoint_options_from<rozen::SubscriptionOptions>(settings);
  const std::string group = settings.value("buffer_group", "auto");
  if (group == "cpu") options.buffer_group = rozen::BufferGroup::Cpu;
  if (group == "off") options.buffer_group = rozen::BufferGroup::Off;
  return options;
}

}  // namespace puppet
