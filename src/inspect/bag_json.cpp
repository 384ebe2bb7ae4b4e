#include "inspect/bag_json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/clock.hpp"
#include "wire/qos.hpp"

namespace rozen::inspect {

std::string to_json(const BagReader& reader) {
  using Json = nlohmann::ordered_json;
  const BagSummary& summary = reader.summary();
  Json json{{"distro", summary.distro.empty() ? Json() : Json(summary.distro)},
            {"start_ns", summary.start.time_since_epoch().count()},
            {"end_ns", summary.end.time_since_epoch().count()},
            {"duration_s", to_seconds(summary.end - summary.start)},
            {"messages", summary.count},
            {"custom_data", summary.custom_data},
            {"damage", summary.damage.empty() ? Json() : Json(summary.damage)},
            {"files", Json::array()},
            {"topics", Json::array()}};
  for (const BagFile& file : summary.files)
    json["files"].push_back(
        {{"path", file.path}, {"storage", file.storage}, {"bytes", file.bytes}});
  for (const BagTopic& topic : reader.topics()) {
    Json& entry = json["topics"].emplace_back(
        Json{{"name", topic.name},
             {"type", topic.type},
             {"hash", topic.hash.empty() ? Json() : Json(topic.hash)},
             {"count", topic.count},
             {"latched", std::ranges::any_of(topic.offered, wire::is_latched)}});
    if (!topic.layout) entry["undecodable"] = topic.why_no_layout;
  }
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace rozen::inspect
