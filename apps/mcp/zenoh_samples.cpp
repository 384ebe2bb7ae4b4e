#include "mcp/zenoh_samples.hpp"

#include <set>

#include "mcp/zenoh_value.hpp"

namespace rozen::mcp {
namespace {

using transport::KeyedSample;

constexpr std::size_t most_held_bytes = std::size_t{64} << 20;
// A few whole messages tell more than many empty ones.
constexpr std::size_t least_share = 2048;
constexpr std::size_t closing_bytes = 256;

std::size_t share_of(std::size_t room, std::size_t count) {
  return std::min(room, std::max(least_share, room / std::max<std::size_t>(count, 1)));
}

}  // namespace

std::size_t room_in(const Json& result, const Call& call) {
  const std::size_t most = call.most_json_bytes();
  return most - std::min(most, to_text(result).size() + closing_bytes);
}

void note_left_out(Json& result, std::size_t count) {
  result["truncated"] = true;
  result["left_out"] = count;
  result["hint"] = "More came than one reply holds. Name fewer keys.";
}

struct Samples::Inbox {
  Inbox(std::size_t count, Surplus rest) : most(count), surplus(rest) {}

  void offer(KeyedSample&& sample) {
    const std::lock_guard lock(mutex);
    if (accepted == most) {
      if (surplus == Surplus::Count) ++dropped;
    } else if (held_payloads >= most_held_bytes || held_keys >= most_held_bytes / 4) {
      ++dropped;
    } else {
      ++accepted;
      held_payloads += sample.payload.size();
      held_keys += sample.key.size();
      waiting.push_back(std::move(sample));
    }
  }

  const std::size_t most;
  const Surplus surplus;
  std::size_t accepted = 0;
  std::atomic<std::size_t> dropped{0};
  std::atomic<std::size_t> held_payloads{0};
  std::size_t held_keys = 0;
  std::mutex mutex;
  std::vector<KeyedSample> waiting;
};

Samples::Samples(Call& call, std::size_t most, Surplus surplus, Repeats repeats)
    : call_(call),
      repeats_(repeats),
      inbox_(std::make_shared<Inbox>(most, surplus)),
      types_(call.inspector()) {}

transport::KeyedHandler Samples::handler() const {
  return [inbox = inbox_](KeyedSample&& sample) { inbox->offer(std::move(sample)); };
}

bool Samples::take() {
  std::vector<KeyedSample> arrived;
  bool is_full = false;
  {
    const std::lock_guard lock(inbox_->mutex);
    arrived.swap(inbox_->waiting);
    is_full = inbox_->accepted == inbox_->most;
  }
  for (KeyedSample& sample : arrived) add(std::move(sample));
  if (inbox_->held_payloads > most_held_bytes / 4) make_room();
  return is_full;
}

void Samples::add(KeyedSample&& sample) {
  auto tag = wire::rmw_zenoh_format().parse_data_key(sample.key);
  // Now, while the publisher is still there to ask.
  if (tag) types_.find(*tag);
  Entry entry{std::move(sample), std::move(tag)};
  if (repeats_ == Repeats::Replace && entry.sample.kind != KeyedSample::Kind::ErrorReply) {
    if (const auto [place, is_new] = places_.emplace(entry.sample.key, entries_.size()); !is_new) {
      Entry& other = entries_[place->second];
      if (entry.sample.timestamp >= other.sample.timestamp) std::swap(entry, other);
      return release(entry.sample.payload);
    }
  }
  entries_.push_back(std::move(entry));
}

void Samples::release(Payload& payload) {
  inbox_->held_payloads -= std::exchange(payload, {}).size();
}

void Samples::make_room() {
  const std::size_t share = share_of(call_.most_json_bytes(), inbox_->most);
  for (Entry& entry : entries_) {
    if (call_.is_cancelled()) return;
    if (entry.sample.payload.size() <= share || (entry.tag && !types_.find(*entry.tag))) continue;
    entry.record = record_of(entry, share);
    release(entry.sample.payload);
  }
}

Json Samples::record_of(const Entry& entry, std::size_t most_bytes) {
  const auto& [sample, tag, early] = entry;
  if (early) return *early;
  if (sample.kind == KeyedSample::Kind::ErrorReply)
    return {{"error", error_value(sample.payload, most_bytes)}};
  Json record{{"key", tag ? tag->path : sample.key},
              {"ros_type", tag ? Json(short_type(tag->type)) : Json()},
              {"kind", sample.kind == KeyedSample::Kind::Put ? "Put" : "Delete"},
              {"value", nullptr}};
  most_bytes -= std::min(most_bytes, to_text(record).size());
  record["value"] = tag ? ros_value(tag->type, types_.find(*tag), sample.payload, most_bytes)
                        : plain_value(sample.payload, most_bytes);
  return record;
}

Json Samples::records_within(std::size_t room, std::size_t each) {
  Json records = Json::array();
  for (const Entry& entry : entries_) {
    if (call_.is_cancelled()) break;
    Json record = record_of(entry, each);
    const std::size_t bytes = to_text(record).size() + 1;
    if (bytes > room) break;
    room -= bytes;
    records.push_back(std::move(record));
  }
  return records;
}

void Samples::write(Json& result, const char* list) {
  take();
  const std::size_t dropped = inbox_->dropped;
  types_.await_answers();
  std::set<std::string> notes;
  for (const Entry& entry : entries_) {
    const auto* layout = entry.tag ? types_.find(*entry.tag) : nullptr;
    if (layout && layout->summariser && !layout->doubt.empty()) notes.insert(layout->doubt);
  }
  if (!notes.empty()) result["notes"] = notes;

  const std::size_t room = room_in(result, call_);
  Json records = records_within(room, room);
  if (records.size() < entries_.size())
    records = records_within(room, share_of(room, entries_.size()));
  result["count"] = records.size();
  if (const std::size_t left_out = dropped + entries_.size() - records.size())
    note_left_out(result, left_out);
  result[list] = std::move(records);
}

}  // namespace rozen::mcp
