#include <algorithm>
#include <condition_variable>
#include <deque>
#include <thread>

#include "support/strings.hpp"
#include "transport/bytes.hpp"
#include "transport/declarations.hpp"
#include "transport/history_keys.hpp"
#include "transport/outlet.hpp"
#include "transport/sender.hpp"

namespace rozen::transport {
namespace {

using namespace std::chrono_literals;

// A heartbeat may be dropped, so it is repeated ever more slowly until a frozen reader's link has
// ended.
constexpr Duration first_heartbeat = 500ms;
constexpr Duration last_heartbeat = 64s;
constexpr std::size_t most_open_queries = 1024;

struct Entry {
  Payload payload;
  Payload attachment;
  std::uint32_t number = 0;
  z_timestamp_t time{};
  SteadyTime expiry{};
};

/// What a query asks for: `_max=COUNT;_sn=FIRST..LAST`, each part optional.
struct Selection {
  explicit Selection(std::string_view parameters) {
    for (const std::string_view parameter : split(parameters, ';')) {
      if (parameter.starts_with("_max=")) most = parse_integer<std::size_t>(parameter.substr(5));
      if (!parameter.starts_with("_sn=")) continue;
      const auto ends = split(parameter.substr(4), '.');
      first = parse_integer<std::uint32_t>(ends.front());
      last = parse_integer<std::uint32_t>(ends.back());
    }
  }

  /// Numbers wrap.
  bool includes(std::uint32_t number) const {
    return static_cast<std::int32_t>(number - first.value_or(number)) >= 0 &&
           static_cast<std::int32_t>(last.value_or(number) - number) >= 0;
  }

  std::optional<std::size_t> most;
  std::optional<std::uint32_t> first, last;
};

/// Shared with the threads that answer and send heartbeats, which may be stuck when the sender
/// goes.
class History : public std::enable_shared_from_this<History> {
 public:
  History(std::shared_ptr<Connection> connection, std::string_view key,
          const SenderOptions& options)
      : connection_(std::move(connection)), options_(options), outlet_(key, options) {}

  /// Returns the key of its token and queryable.
  const Key& declare(const z_loaned_session_t* session) {
    outlet_.declare(session, connection_->has_lossless);
    const std::lock_guard lock(mutex_);
    id_ = z_publisher_id(outlet_.publisher());
    own_key_.emplace(publishers_prefix(outlet_.key().text()) +
                     (options_.reliable ? source_name(id_) : source_name(z_info_zid(session))) +
                     "/_");
    for (Entry& early : entries_) z_timestamp_new(&early.time, session);
    session_ = session;
    return *own_key_;
  }

  void put(const Payload& payload, Bytes attachment) {
    Entry entry{.payload = payload.owned(),
                .attachment = Payload(attachment).owned(),
                .expiry = deadline_after(options_.lifespan)};
    std::unique_lock lock(mutex_);
    entry.number = next_number_++;
    const bool is_open = session_ != nullptr;
    if (is_open) call_zenoh([&] { z_timestamp_new(&entry.time, session_); });
    if (entries_.size() == options_.history) entries_.pop_front();
    entries_.push_back(entry);
    lock.unlock();

    if (is_open) {
      const z_source_info_t source = z_source_info_new(&id_, entry.number);
      outlet_.put(entry.payload, attachment, &entry.time, options_.reliable ? &source : nullptr);
    }
    lock.lock();
    newest_sent_ = entry.number;
    if (is_open) schedule_heartbeat(first_heartbeat);
  }

  bool has_subscribers() {
    std::unique_lock lock(mutex_);
    const bool is_open = session_ != nullptr;
    lock.unlock();
    return is_open && outlet_.has_subscribers();
  }

  void on_query(const z_loaned_query_t* query) {
    z_view_string_t parameters;
    z_query_parameters(query, &parameters);
    const Selection selection(view(z_loan(parameters)));
    const std::lock_guard lock(mutex_);
    std::vector<Entry> chosen;
    const SteadyTime now = SteadyClock::now();
    for (auto entry = entries_.rbegin();
         entry != entries_.rend() && chosen.size() != selection.most; ++entry) {
      if (selection.includes(entry->number) && entry->expiry > now) chosen.push_back(*entry);
    }
    if (chosen.empty()) return;
    if (open_queries_ == most_open_queries) {
      return warn("{} readers are not taking the history of {}, so another gets none",
                  open_queries_, outlet_.key().text());
    }
    Owned<z_owned_query_t> kept;
    z_query_clone(kept.out(), query);
    // A thread each, so that no reader waits for another.
    std::thread(&History::answer, shared_from_this(), std::move(kept), std::move(chosen)).detach();
    ++open_queries_;
  }

  /// Gives the answers that are on their way a moment to go out.
  void close() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, 1s, [&] { return open_queries_ == 0; });
    closed_ = true;
    changed_.notify_all();
  }

 private:
  void answer(Owned<z_owned_query_t> query, const std::vector<Entry>& newest_first) {
    for (auto entry = newest_first.rbegin(); entry != newest_first.rend(); ++entry) {
      Lender lender;
      auto attachment = lender.lend(entry->attachment);
      z_timestamp_t time = entry->time;
      const z_source_info_t source = z_source_info_new(&id_, entry->number);
      z_query_reply_options_t settings;
      z_query_reply_options_default(&settings);
      settings.congestion_control = Z_CONGESTION_CONTROL_BLOCK;
      settings.priority = history_priority;
      // The last must not linger in a batch while the end of the query goes out.
      settings.is_express = std::next(entry) == newest_first.rend();
      settings.timestamp = &time;
      settings.source_info = options_.reliable ? &source : nullptr;
      settings.attachment = attachment.move();
      if (z_query_reply(query.loan(), outlet_.key().loan(), lender.lend(entry->payload).move(),
                        &settings) != Z_OK)
        break;
    }
    query = {};
    const std::lock_guard lock(mutex_);
    --open_queries_;
    changed_.notify_all();
    // It tells the reader that no older live sample is still on its way.
    schedule_heartbeat(Duration::zero());
  }

  void schedule_heartbeat(Duration delay) {
    if (!options_.reliable || closed_) return;
    heartbeat_pause_ = first_heartbeat;
    const SteadyTime due = deadline_after(delay);
    if (heartbeat_due_ && *heartbeat_due_ <= due) return;
    if (!heartbeat_due_) std::thread(&History::send_heartbeats, shared_from_this()).detach();
    heartbeat_due_ = due;
    changed_.notify_all();
  }

  void send_heartbeats() {
    std::unique_lock lock(mutex_);
    while (!closed_ && heartbeat_pause_ <= last_heartbeat) {
      changed_.wait_until(lock, SteadyTime(*heartbeat_due_));
      if (closed_ || SteadyClock::now() < *heartbeat_due_) continue;
      heartbeat_pause_ *= 2;
      heartbeat_due_ = deadline_after(heartbeat_pause_);
      const std::optional<std::uint32_t> newest = newest_sent_;
      lock.unlock();
      if (newest) send_heartbeat(*newest);
      lock.lock();
    }
    heartbeat_due_.reset();
  }

  /// In the lane of the samples, so that it arrives after them.
  void send_heartbeat(std::uint32_t newest) {
    Owned<z_owned_bytes_t> payload;
    z_bytes_copy_from_buf(payload.out(), reinterpret_cast<const std::uint8_t*>(&newest),
                          sizeof newest);
    z_put_options_t settings;
    z_put_options_default(&settings);
    settings.congestion_control = Z_CONGESTION_CONTROL_DROP;
    settings.priority = priority_of(outlet_.lane());
    settings.allowed_destination = Z_LOCALITY_REMOTE;
    z_put(session_, own_key_->loan(), payload.move(), &settings);
  }

  const std::shared_ptr<Connection> connection_;  // Keeps `session_` valid.
  const SenderOptions options_;
  Outlet outlet_;
  z_entity_global_id_t id_{};
  std::optional<Key> own_key_;
  const z_loaned_session_t* session_ = nullptr;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> entries_;
  std::uint32_t next_number_ = 0;
  std::optional<std::uint32_t> newest_sent_;
  std::optional<SteadyTime> heartbeat_due_;  // Set while the heartbeat's thread runs.
  Duration heartbeat_pause_{};
  std::size_t open_queries_ = 0;
  bool closed_ = false;
};

class HistorySender final : public Sender {
 public:
  HistorySender(const std::shared_ptr<Connection>& connection, std::string_view key,
                const SenderOptions& options)
      : history_(std::make_shared<History>(connection, key, options)),
        opening_(connection, [this](const z_loaned_session_t* session) { declare(session); }) {}
  ~HistorySender() override { history_->close(); }

  void put(const Payload& payload, Bytes attachment) override {
    history_->put(payload, attachment);
  }
  bool has_subscribers() const override { return history_->has_subscribers(); }
  /// The history is one.
  bool had_subscribers() override { return true; }

 private:
  void declare(const z_loaned_session_t* session) {
    const Key& key = history_->declare(session);
    auto closure = make_closure<z_owned_closure_query_t, z_loaned_query_t*>(
        [weak = std::weak_ptr(history_)](const z_loaned_query_t* query) {
          if (const auto history = weak.lock()) history->on_query(query);
        });
    z_queryable_options_t settings{.complete = false, .allowed_origin = Z_LOCALITY_REMOTE};
    check(z_declare_queryable(session, queryable_.out(), key.loan(), closure.move(), &settings),
          "serve", key.text());
    token_ = declare_token(session, key);
  }

  const std::shared_ptr<History> history_;
  Owned<z_owned_queryable_t> queryable_;
  Owned<z_owned_liveliness_token_t> token_;
  Connection::WhenOpen opening_;
};

}  // namespace

std::unique_ptr<Sender> make_history_sender(const std::shared_ptr<Connection>& connection,
                                            std::string_view key, const SenderOptions& options) {
  return std::make_unique<HistorySender>(connection, key, options);
}

}  // namespace rozen::transport
