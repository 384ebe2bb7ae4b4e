#include "transport/history_subscriber.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/bytes.hpp"
#include "transport/declarations.hpp"

namespace rozen::transport {
namespace {

// A reliable publisher numbers its samples and is `<session>/<entity>`. The others are told apart
// only by their session's clock, as `<session>/uhlc`.
constexpr std::string_view unnumbered = "/uhlc";
constexpr std::size_t most_held_samples = 10000;
constexpr std::size_t most_idle_sources = 8192;
constexpr std::uint64_t query_timeout_ms = 600000;

/// A sample's place in its source's order: its number or its time.
using Position = std::uint64_t;

struct Source {
  bool numbered = false;
  bool announced = false;
  bool asking = false;
  bool ask_again = false;
  std::optional<Position> delivered;
  /// Live samples up to here came in a reply already.
  std::optional<Position> replied;
  /// Live samples that wait for the reply to end.
  std::map<Position, Owned<z_owned_sample_t>> held;

  /// Numbers have 32 bits and wrap.
  Position position_of(std::uint32_t number) const {
    const Position near = delivered.value_or(Position{1} << 32);
    if (!delivered) return near + number;
    return near + static_cast<Position>(
                      static_cast<std::int32_t>(number - static_cast<std::uint32_t>(near)));
  }

  Position position_of(const z_loaned_sample_t* sample) const {
    if (const z_source_info_t* info = z_sample_source_info(sample))
      return position_of(z_source_info_sn(info));
    const z_timestamp_t* time = z_sample_timestamp(sample);
    return time == nullptr ? 0 : z_timestamp_ntp64_time(time);
  }
};

/// Empty if the sample cannot be from a publisher with a history.
std::string source_name(const z_loaned_sample_t* sample) {
  if (const z_source_info_t* info = z_sample_source_info(sample)) {
    const z_entity_global_id_t id = z_source_info_id(info);
    return formatted("{}/{}", to_string(z_entity_global_id_zid(&id)), z_entity_global_id_eid(&id));
  }
  const z_timestamp_t* time = z_sample_timestamp(sample);
  return time == nullptr ? "" : to_string(z_timestamp_id(time)).append(unnumbered);
}

class Sources : public std::enable_shared_from_this<Sources> {
 public:
  Sources(const z_loaned_session_t* session, std::string_view key, HistoryRequest request)
      : session_(session), prefix_(formatted("{}/@adv/pub/", key)), request_(std::move(request)) {}

  Key publishers_pattern() const { return Key(prefix_ + "**"); }

  void on_token(std::string_view token, bool alive) {
    const std::string name = name_in(token);
    if (name.empty()) return;
    Lock lock(mutex_);
    Source& source = find(name);
    if (std::exchange(source.announced, alive) != alive && alive) ask(lock, name, source);
  }

  void on_heartbeat(const z_loaned_sample_t* sample) {
    const std::string name = name_in(view(z_sample_keyexpr(sample)));
    const std::string payload = to_string(z_sample_payload(sample));
    std::uint32_t newest = 0;
    if (name.empty() || payload.size() != sizeof newest) return;
    std::memcpy(&newest, payload.data(), sizeof newest);
    Lock lock(mutex_);
    Source& source = find(name);
    if (source.position_of(newest) > source.delivered) ask(lock, name, source);
  }

  void on_live(const z_loaned_sample_t* sample) {
    const std::string name = source_name(sample);
    if (name.empty()) return deliver(sample, request_.handler);
    Lock lock(mutex_);
    Source& source = find(name);
    const Position position = source.position_of(sample);
    // The first live sample may overtake its publisher's token, so it asks for the history too.
    const bool follows_gap = !source.delivered || (source.numbered && request_.recover &&
                                                   position > *source.delivered + 1);
    if (!source.asking && !follows_gap) return deliver_live(source, position, sample);

    const auto [held, is_new] = source.held.try_emplace(position);
    if (is_new) z_sample_clone(held->second.out(), sample);
    if (source.held.size() > most_held_samples) deliver_held(source);
    if (!source.asking) ask(lock, name, source);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// The source in `<prefix><session>/<entity>/...`; empty if there is none.
  std::string name_in(std::string_view key) const {
    if (!key.starts_with(prefix_) || key.find('*') != std::string_view::npos) return "";
    const auto chunks = split(key.substr(prefix_.size()), '/');
    return chunks.size() < 2 ? "" : formatted("{}/{}", chunks[0], chunks[1]);
  }

  /// A source outlives its token, which a router restart takes away and brings back.
  Source& find(const std::string& name) {
    if (sources_.size() >= next_sweep_) {
      std::erase_if(sources_, [](const auto& entry) {
        return !entry.second.announced && !entry.second.asking;
      });
      next_sweep_ = sources_.size() + most_idle_sources;
    }
    Source& source = sources_[name];
    source.numbered = !name.ends_with(unnumbered);
    return source;
  }

  void deliver_live(Source& source, Position position, const z_loaned_sample_t* sample) {
    // One session's unnumbered publishers need not arrive in the order of its clock.
    if (position <= (source.numbered ? source.delivered : source.replied)) return;
    source.delivered = std::max(position, source.delivered.value_or(0));
    deliver(sample, request_.handler);
  }

  void deliver_held(Source& source) {
    for (const auto& [position, sample] : std::exchange(source.held, {})) {
      deliver_live(source, position, sample.loan());
    }
  }

  void on_reply(const std::string& name, std::optional<Position> before,
                const z_loaned_reply_t* reply) {
    if (!z_reply_is_ok(reply)) {
      return warn("the history from {}{} is incomplete: {}", prefix_, name,
                  to_string(z_reply_err_payload(z_reply_err(reply))));
    }
    const z_loaned_sample_t* sample = z_reply_ok(reply);
    const Lock lock(mutex_);
    Source& source = find(name);
    const Position position = source.position_of(sample);
    if (position <= (source.numbered ? source.delivered : before)) return;
    source.delivered = source.replied = std::max(position, source.delivered.value_or(0));
    deliver(sample, request_.handler);
  }

  void on_replies_ended(const std::string& name) {
    Lock lock(mutex_);
    Source& source = find(name);
    source.asking = false;
    deliver_held(source);
    if (std::exchange(source.ask_again, false)) ask(lock, name, source);
  }

  /// Gives up the lock: Zenoh may end the query before the call returns.
  void ask(Lock& lock, const std::string& name, Source& source) {
    if (std::exchange(source.asking, true)) {
      source.ask_again = true;
      return;
    }
    const std::optional<Position> before = source.delivered;
    std::string parameters =
        formatted("_max={}",
                  std::min<std::size_t>(request_.depth, std::numeric_limits<std::uint32_t>::max()));
    if (source.numbered && before)
      parameters += formatted(";_sn={}..", static_cast<std::uint32_t>(*before + 1));
    lock.unlock();

    const auto connection = request_.connection.lock();
    if (!connection) return;
    auto closure =
        reply_closure([self = shared_from_this(), name,
                       before](const auto* reply) { self->on_reply(name, before, reply); },
                      [self = shared_from_this(), name] { self->on_replies_ended(name); });
    z_get_options_t options;
    z_get_options_default(&options);
    options.target = Z_QUERY_TARGET_ALL;
    options.consolidation = z_query_consolidation_none();
    options.accept_replies = ZC_REPLY_KEYEXPR_ANY;
    options.allowed_destination = Z_LOCALITY_REMOTE;
    options.timeout_ms = query_timeout_ms;
    // It fails only on a session that is closing.
    z_get(session_, Key(prefix_ + name + "/**").loan(), parameters.c_str(), closure.move(),
          &options);
  }

  const z_loaned_session_t* session_;  // Valid while the request's connection is.
  const std::string prefix_;
  const HistoryRequest request_;
  std::mutex mutex_;
  std::map<std::string, Source> sources_;
  std::size_t next_sweep_ = most_idle_sources;
};

struct HistorySubscriber final : Declaration {
  Owned<z_owned_subscriber_t> live, publishers, heartbeats;
  Owned<z_owned_liveliness_token_t> token;
};

}  // namespace

std::unique_ptr<Declaration> declare_history_subscriber(const z_loaned_session_t* session,
                                                        const Key& key, HistoryRequest request) {
  const bool recover = request.recover;
  auto sources = std::make_shared<Sources>(session, key.text(), std::move(request));
  auto subscriber = std::make_unique<HistorySubscriber>();
  // Live first, so that nothing falls between a history and what follows it.
  subscriber->live =
      declare_subscriber(session, key, [sources](const auto* sample) { sources->on_live(sample); });
  subscriber->publishers = declare_token_watch(
      session, sources->publishers_pattern(),
      [sources](std::string_view token, bool alive) { sources->on_token(token, alive); });
  if (recover) {
    subscriber->heartbeats =
        declare_subscriber(session, sources->publishers_pattern(),
                           [sources](const auto* sample) { sources->on_heartbeat(sample); });
  }
  const z_entity_global_id_t id = z_subscriber_id(subscriber->live.loan());
  subscriber->token = declare_token(
      session, Key(formatted("{}/@adv/sub/{}/{}/_", key.text(),
                             to_string(z_entity_global_id_zid(&id)), z_entity_global_id_eid(&id))));
  return subscriber;
}

}  // namespace rozen::transport
