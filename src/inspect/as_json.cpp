#include "inspect/as_json.hpp"

#include <nlohmann/json.hpp>

#include "inspect/frame_survey.hpp"
#include "support/clock.hpp"
#include "wire/qos.hpp"

namespace rozen::inspect {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

Json json_of(const std::vector<Use>& uses) {
  Json list = Json::array();
  for (const Use& use : uses) list.push_back({{"name", use.name}, {"types", use.types}});
  return list;
}

Json json_of(const Qos& qos) {
  const auto choice = [](auto policy, const char* first, const char* second) {
    return static_cast<int>(policy) == 1               ? first
           : policy == decltype(policy)::BestAvailable ? "best_available"
                                                       : second;
  };
  Json json{{"reliability", choice(qos.reliability, "reliable", "best_effort")},
            {"durability", choice(qos.durability, "transient_local", "volatile")},
            {"depth", qos.history == History::KeepAll ? Json("keep_all") : Json(qos.depth)}};
  if (qos.liveliness != Liveliness::Automatic)
    json["liveliness"] = choice(qos.liveliness, "automatic", "manual_by_topic");
  for (const auto& [name, time] : {std::pair("deadline_s", qos.deadline),
                                   {"lifespan_s", qos.lifespan},
                                   {"lease_s", qos.lease}}) {
    if (wire::is_finite(time)) json[name] = to_seconds(time);
  }
  return json;
}

Json json_of(const std::vector<Entity>& endpoints, NameKind kind) {
  Json list = Json::array();
  for (const Entity& endpoint : endpoints) {
    Json& json = list.emplace_back(
        Json{{"node", endpoint.node()}, {"type", endpoint.type}, {"hash", endpoint.hash}});
    if (kind == NameKind::Topic) json["qos"] = json_of(endpoint.qos);
  }
  return list;
}

Json json_of(const std::optional<double>& number) { return number ? Json(*number) : Json(); }

Json json_of(const std::optional<Spread>& spread) {
  if (!spread) return nullptr;
  return {{"mean", spread->mean},
          {"min", spread->min},
          {"max", spread->max},
          {"std_dev", spread->deviation}};
}

}  // namespace

std::string to_json(const NodeDetails& node) {
  return text_of({{"name", node.name},
                  {"count", node.count},
                  {"publishers", json_of(node.publishers)},
                  {"subscriptions", json_of(node.subscriptions)},
                  {"service_servers", json_of(node.servers)},
                  {"service_clients", json_of(node.clients)},
                  {"action_servers", json_of(node.action_servers)},
                  {"action_clients", json_of(node.action_clients)}});
}

std::string to_json(const Ends& ends, NameKind kind) {
  const bool is_topic = kind == NameKind::Topic;
  return text_of({{"name", ends.name},
                  {"types", ends.types},
                  {is_topic ? "publishers" : "servers", json_of(ends.offering, kind)},
                  {is_topic ? "subscriptions" : "clients", json_of(ends.using_it, kind)}});
}

std::string to_json(const Measurement& measurement) {
  return text_of({{"count", measurement.count},
                  {"received_hz", json_of(measurement.received_rate)},
                  {"sent_hz", json_of(measurement.sent_rate)},
                  {"lost", measurement.lost},
                  {"bytes_per_s", json_of(measurement.bytes_per_second)},
                  {"size_bytes", json_of(measurement.size)},
                  {"period_s", json_of(measurement.period)},
                  {"latency_s", json_of(measurement.latency)},
                  {"stamp_age_s", json_of(measurement.stamp_age)}});
}

std::string to_json(const LogEntry& entry) {
  return text_of({{"time_ns", entry.time.time_since_epoch().count()},
                  {"level", to_string(entry.level)},
                  {"logger", entry.logger},
                  {"text", entry.text},
                  {"file", entry.file},
                  {"function", entry.function},
                  {"line", entry.line}});
}

std::string to_json(const Finding& finding) {
  return text_of({{"code", finding.code},
                  {"subject", finding.subject},
                  {"message", finding.message},
                  {"remedy", finding.remedy}});
}

std::string to_json(const FrameReport& report) {
  const tf::FrameInfo& frame = report.frame;
  return text_of({{"frame", frame.name},
                  {"parent", frame.parent.empty() ? Json() : Json(frame.parent)},
                  {"static", frame.is_static},
                  {"publishers", report.publishers},
                  {"rate_hz", json_of(report.rate)},
                  {"age_s", json_of(report.age.transform(to_seconds))}});
}

std::string to_json(const ParameterDescriptor& descriptor) {
  Json json{{"type", name_of(descriptor.type)}};
  if (!descriptor.description.empty()) json["description"] = descriptor.description;
  if (!descriptor.constraints.empty()) json["constraints"] = descriptor.constraints;
  if (descriptor.read_only) json["read_only"] = true;
  if (descriptor.dynamic_typing) json["dynamic_typing"] = true;
  const auto add_range = [&](const auto& range) {
    if (range) json["range"] = {{"from", range->from}, {"to", range->to}, {"step", range->step}};
  };
  add_range(descriptor.integer_range);
  add_range(descriptor.double_range);
  return text_of(json);
}

}  // namespace rozen::inspect
