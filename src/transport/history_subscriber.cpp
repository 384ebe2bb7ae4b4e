#include "transport/history_subscriber.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>

#include "support/strings.hpp"
#include "transport/bytes.hpp"
#include "transport/declarations.hpp"
#include "transport/get_options.hpp"
#include "transport/history_keys.hpp"
#include "transport/sequencer.hpp"

namespace rozen::transport {
namespace {

constexpr std::size_t most_idle_sources = 8192;
constexpr std::uint64_t query_timeout_ms = 600000;

/// Empty if the sample cannot be from a publisher with a history.
std::string source_of(const z_loaned_sample_t* sample) {
  if (const z_source_info_t* info = z_sample_source_info(sample))
    return source_name(z_source_info_id(info));
  const z_timestamp_t* time = z_sample_timestamp(sample);
  return time == nullptr ? "" : source_name(z_timestamp_id(time));
}

/// Hands what arrives to each source's sequencer, and makes the queries that it wants.
class Sources : public std::enable_shared_from_this<Sources> {
 public:
  Sources(const z_loaned_session_t* session, std::string_view key, HistoryRequest request)
      : session_(session), prefix_(publishers_prefix(key)), request_(std::move(request)) {}

  Key publishers_pattern() const { return Key(prefix_ + "**"); }

  void on_token(std::string_view token, bool alive) {
    update(name_in(token), [&](Source& source) {
      if (!std::exchange(source.announced, alive) && alive) source.sequencer.on_announced();
    });
  }

  void on_heartbeat(const z_loaned_sample_t* sample) {
    const std::string payload = to_string(z_sample_payload(sample));
    std::uint32_t newest = 0;
    if (payload.size() != sizeof newest) return;
    std::memcpy(&newest, payload.data(), sizeof newest);
    update(name_in(view(z_sample_keyexpr(sample))),
           [&](Source& source) { source.sequencer.on_heartbeat(newest); });
  }

  void on_live(const z_loaned_sample_t* sample) {
    const std::string name = source_of(sample);
    if (name.empty()) return deliver(sample, request_.handler);
    update(name, [&](Source& source) { source.sequencer.on_live(sample); });
  }

 private:
  struct Source {
    Sequencer sequencer;
    bool announced = false;
  };

  /// The source in `<prefix><session>/<entity>/...`; empty if there is none.
  std::string name_in(std::string_view key) const {
    if (!key.starts_with(prefix_) || key.find('*') != std::string_view::npos) return "";
    const auto chunks = split(key.substr(prefix_.size()), '/');
    return chunks.size() < 2 ? "" : formatted("{}/{}", chunks[0], chunks[1]);
  }

  /// A source outlives its token, which a router restart takes away and brings back.
  Source& find(const std::string& name) {
    if (const auto known = sources_.find(name); known != sources_.end()) return known->second;
    if (sources_.size() >= next_sweep_) {
      std::erase_if(sources_, [](const auto& entry) {
        return !entry.second.announced && !entry.second.sequencer.is_asking();
      });
      next_sweep_ = sources_.size() + most_idle_sources;
    }
    Source source{{!name.ends_with(unnumbered_suffix), request_.recover, request_.handler}};
    return sources_.emplace(name, std::move(source)).first->second;
  }

  template <class Change>
  void update(const std::string& name, Change change) {
    if (name.empty()) return;
    std::unique_lock lock(mutex_);
    Source& source = find(name);
    change(source);
    const auto range = source.sequencer.next_query();
    // Zenoh may end the query before the call returns.
    lock.unlock();
    if (range) ask(name, *range);
  }

  void ask(const std::string& name, const Sequencer::Range& range) {
    const auto connection = request_.connection.lock();
    if (!connection) return;
    std::string parameters =
        formatted("_max={}",
                  std::min<std::size_t>(request_.depth, std::numeric_limits<std::uint32_t>::max()));
    if (range.first && range.last)
      parameters += formatted(";_sn={}..{}", *range.first, *range.last);

    auto closure = reply_closure(
        [self = shared_from_this(), name](const z_loaned_reply_t* reply) {
          self->on_reply(name, reply);
        },
        [self = shared_from_this(), name] {
          self->update(name, [](Source& source) { source.sequencer.on_replies_ended(); });
        });
    z_get_options_t options = get_options(Z_QUERY_TARGET_ALL, query_timeout_ms);
    options.accept_replies = ZC_REPLY_KEYEXPR_ANY;
    // It fails only on a session that is closing.
    z_get(session_, Key(prefix_ + name + "/**").loan(), parameters.c_str(), closure.move(),
          &options);
  }

  void on_reply(const std::string& name, const z_loaned_reply_t* reply) {
    if (z_reply_is_ok(reply)) {
      update(name, [&](Source& source) { source.sequencer.on_reply(z_reply_ok(reply)); });
    } else {
      warn("the history from {}{} is incomplete: {}", prefix_, name,
           to_string(z_reply_err_payload(z_reply_err(reply))));
    }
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
  auto sources = std::make_shared<Sources>(session, key.text(), std::move(request));
  auto subscriber = std::make_unique<HistorySubscriber>();
  // Live first, so that nothing falls between a history and what follows it.
  subscriber->live =
      declare_subscriber(session, key, [sources](const auto* sample) { sources->on_live(sample); });
  subscriber->heartbeats =
      declare_subscriber(session, sources->publishers_pattern(),
                         [sources](const auto* sample) { sources->on_heartbeat(sample); });
  subscriber->publishers = declare_token_watch(
      session, sources->publishers_pattern(),
      [sources](std::string_view token, bool alive) { sources->on_token(token, alive); });
  subscriber->token =
      declare_token(session, Key(formatted("{}/@adv/sub/{}/_", key.text(),
                                           source_name(z_subscriber_id(subscriber->live.loan())))));
  return subscriber;
}

}  // namespace rozen::transport
