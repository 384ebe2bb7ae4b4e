#include "mcp/zenoh_census.hpp"

#include "mcp/zenoh_samples.hpp"
#include "mcp/zenoh_value.hpp"

namespace rozen::mcp {
namespace {

constexpr std::size_t most_held_bytes = std::size_t{4} << 20;
constexpr std::size_t row_bytes = 128;

}  // namespace

void Census::count(const std::string& key) {
  const auto tag = wire::rmw_zenoh_format().parse_data_key(key);
  const std::string& name = tag ? tag->path : key;
  const std::lock_guard lock(mutex_);
  if (const auto row = rows_.find(name); row != rows_.end()) {
    ++row->second.samples;
  } else if (held_bytes_ < most_held_bytes) {
    held_bytes_ += key.size() + row_bytes;
    rows_.emplace(name, Row{tag ? tag->type : "", 1});
  } else {
    ++uncounted_;
  }
}

void Census::add_topic(const wire::DataKey& topic) {
  const std::lock_guard lock(mutex_);
  rows_.emplace(topic.path, Row{topic.type});
}

void Census::write(Json& result, const Call& call) {
  const std::lock_guard lock(mutex_);
  result["distinct_keys"] = rows_.size();
  if (uncounted_ != 0) result["samples_on_further_keys"] = uncounted_;

  std::size_t room = room_in(result, call);
  std::map<std::string_view, Json> shown;
  for (const bool is_idle : {false, true}) {
    for (const auto& [key, row] : rows_) {
      if ((row.samples == 0) != is_idle) continue;
      Json record{{"key", key},
                  {"ros_type", row.type.empty() ? Json() : Json(short_type(row.type))},
                  {"samples", row.samples}};
      const std::size_t bytes = to_text(record).size() + 1;
      if (bytes > room) break;
      room -= bytes;
      shown.emplace(key, std::move(record));
    }
  }
  if (shown.size() < rows_.size() || uncounted_ != 0)
    note_left_out(result, rows_.size() - shown.size());
  Json& keys = result["keys"] = Json::array();
  for (auto& [key, record] : shown) keys.push_back(std::move(record));
}

}  // namespace rozen::mcp
