#include "transport/relay.hpp"

#include <bit>
#include <future>

#include "transport/bytes.hpp"
#include "transport/declarations.hpp"
#include "transport/get_options.hpp"
#include "transport/history_keys.hpp"
#include "transport/outlet.hpp"
#include "transport/queries.hpp"

namespace rozen::transport {
namespace {

constexpr std::uint64_t history_timeout_ms = 600000;

template <class T>
struct Held final : Declaration {
  explicit Held(T declared) : value(std::move(declared)) {}
  T value;
};

template <class T>
std::unique_ptr<Declaration> hold(T declared) {
  return std::make_unique<Held<T>>(std::move(declared));
}

std::uint64_t milliseconds_of(Duration duration) {
  return std::chrono::ceil<std::chrono::milliseconds>(duration).count();
}

Provenance provenance_of(const z_loaned_sample_t* sample) {
  Provenance provenance;
  provenance.reliable = z_sample_reliability(sample) == Z_RELIABILITY_RELIABLE;
  provenance.blocks = z_sample_congestion_control(sample) != Z_CONGESTION_CONTROL_DROP;
  if (const z_timestamp_t* time = z_sample_timestamp(sample))
    provenance.time = std::bit_cast<Provenance::Opaque>(*time);
  if (const z_source_info_t* source = z_sample_source_info(sample)) {
    provenance.source = std::bit_cast<Provenance::Opaque>(*source);
    provenance.number = z_source_info_sn(source);
  }
  return provenance;
}

/// Holds what the options of a put or reply point to.
class Labels {
 public:
  Labels(auto& settings, const Provenance& provenance, Lender& lender, Bytes attachment) {
    if (provenance.time) {
      time_ = std::bit_cast<z_timestamp_t>(*provenance.time);
      settings.timestamp = &time_;
    }
    if (provenance.source) {
      source_ = std::bit_cast<z_source_info_t>(*provenance.source);
      settings.source_info = &source_;
    }
    if (attachment.empty()) return;
    attachment_ = lender.lend(attachment);
    settings.attachment = attachment_.move();
  }
  Labels(const Labels&) = delete;

 private:
  z_timestamp_t time_{};
  z_source_info_t source_{};
  Owned<z_owned_bytes_t> attachment_;
};

/// Has a publisher for each way of sending that has been used.
class KeySender final : public RelaySender {
 public:
  KeySender(std::shared_ptr<Connection> connection, std::string_view key)
      : connection_(std::move(connection)), key_(key) {}

  void put(const Payload& payload, Bytes attachment, const Provenance& provenance,
           Lane lane) override {
    Way& way = ways_[lane == Lane::Default][provenance.blocks][provenance.reliable];
    std::call_once(way.declared, [&] { declare(way, provenance, lane); });
    if (!way.publisher) return;
    z_publisher_put_options_t settings{};
    Lender lender;
    const Labels labels(settings, provenance, lender, attachment);
    z_publisher_put(way.publisher.loan(), lender.lend(payload).move(), &settings);
  }

 private:
  struct Way {
    std::once_flag declared;
    Owned<z_owned_publisher_t> publisher;
  };
  template <class T>
  using Either = std::array<T, 2>;

  void declare(Way& way, const Provenance& provenance, Lane lane) const {
    z_publisher_options_t settings;
    z_publisher_options_default(&settings);
    settings.congestion_control =
        provenance.blocks ? Z_CONGESTION_CONTROL_BLOCK : Z_CONGESTION_CONTROL_DROP;
    settings.reliability = provenance.reliable ? Z_RELIABILITY_RELIABLE : Z_RELIABILITY_BEST_EFFORT;
    settings.priority = priority_of(lane);
    settings.allowed_destination = Z_LOCALITY_REMOTE;
    // Like a put, it fails only on a session that is closing.
    z_declare_publisher(connection_->session(), way.publisher.out(), key_.loan(), &settings);
  }

  const std::shared_ptr<Connection> connection_;
  const Key key_;
  Either<Either<Either<Way>>> ways_;
};

class OpenHistoryQuery final : public HistoryQuery {
 public:
  OpenHistoryQuery(const z_loaned_query_t* query, std::shared_ptr<const Key> data_key)
      : data_key_(std::move(data_key)) {
    z_query_clone(query_.out(), query);
  }

  std::string parameters() const override {
    z_view_string_t text;
    z_query_parameters(query_.loan(), &text);
    return std::string(view(z_loan(text)));
  }

  void answer(std::span<const HistoryEntry> entries) override {
    for (const HistoryEntry& entry : entries) {
      z_query_reply_options_t settings;
      z_query_reply_options_default(&settings);
      settings.congestion_control = Z_CONGESTION_CONTROL_BLOCK;
      settings.priority = history_priority;
      // The last must not linger in a batch while the end of the query goes out.
      settings.is_express = &entry == &entries.back();
      Lender lender;
      const Labels labels(settings, entry.provenance, lender, entry.attachment.slices().front());
      z_query_reply(query_.loan(), data_key_->loan(), lender.lend(entry.payload).move(), &settings);
    }
  }

 private:
  const std::shared_ptr<const Key> data_key_;
  Owned<z_owned_query_t> query_;
};

}  // namespace

std::string Relay::history_prefix(std::string_view key) { return publishers_prefix(key); }

Relay::Relay(const Options& options, std::function<void()> on_router_change)
    : connection_(std::make_shared<Connection>(options, std::move(on_router_change))) {
  // Zenoh would give up a large message on a slow link halfway, and tell nobody. So a put waits,
  // and it is the caller's queue that drops and counts.
  connection_->config().set(
      "transport/link/tx/queue/congestion_control/drop",
      "{wait_before_drop: 60000000, max_wait_before_drop_fragments: 60000000}");
  connection_->start();
}

Relay::~Relay() { close(); }

void Relay::close() { connection_->close(); }
bool Relay::connected() const { return connection_->has_router() && connection_->session(); }
const Errands& Relay::errands() const { return connection_->errands; }

std::unique_ptr<Declaration> Relay::declare_token(std::string_view key) {
  return hold(transport::declare_token(connection_->session(), Key(key)));
}

std::unique_ptr<Declaration> Relay::watch_tokens(std::string_view pattern, TokenHandler handler) {
  return hold(declare_token_watch(connection_->session(), Key(pattern), std::move(handler)));
}

bool Relay::catch_up(std::string_view pattern, Duration timeout) {
  auto ended = std::make_shared<std::promise<void>>();
  z_liveliness_get_options_t settings;
  z_liveliness_get_options_default(&settings);
  settings.timeout_ms = milliseconds_of(2 * timeout);
  z_liveliness_get(
      connection_->session(), Key(pattern).loan(),
      reply_closure([](const z_loaned_reply_t*) {}, [ended] { ended->set_value(); }).move(),
      &settings);
  // It also ends when the router goes.
  return ended->get_future().wait_for(timeout) == std::future_status::ready &&
         connection_->connected();
}

std::unique_ptr<Declaration> Relay::subscribe(std::string_view key, Handler handler) {
  return hold(declare_subscriber(
      connection_->session(), Key(key), [handler = std::move(handler)](const auto* sample) {
        if (z_sample_kind(sample) != Z_SAMPLE_KIND_PUT) return;
        const z_loaned_bytes_t* payload = z_sample_payload(sample);
        z_view_slice_t small;
        const bool lends = z_bytes_get_contiguous_view(payload, &small) == Z_OK &&
                           z_slice_len(z_loan(small)) <= largest_lent;
        AttachmentCopy copy;
        Incoming incoming = take_in(lends ? nullptr : payload, z_sample_attachment(sample), copy);
        if (lends)
          incoming.payload = Bytes(z_slice_data(z_loan(small)), z_slice_len(z_loan(small)));
        handler(std::move(incoming), provenance_of(sample));
      }));
}

std::unique_ptr<RelaySender> Relay::declare_sender(std::string_view key) {
  return std::make_unique<KeySender>(connection_, key);
}

std::unique_ptr<Declaration> Relay::serve(std::string_view key, QueryHandler handler) {
  return hold(declare_server(connection_->session(), Key(key), errands(), std::move(handler)));
}

std::unique_ptr<Declaration> Relay::serve_history(std::string_view key, std::string_view data_key,
                                                  HistoryHandler handler) {
  auto closure = make_closure<z_owned_closure_query_t, z_loaned_query_t*>(
      [data_key = std::make_shared<const Key>(data_key),
       handler = std::move(handler)](const z_loaned_query_t* query) {
        handler(std::make_unique<OpenHistoryQuery>(query, data_key));
      });
  z_queryable_options_t settings{.complete = false, .allowed_origin = Z_LOCALITY_REMOTE};
  Owned<z_owned_queryable_t> queryable;
  check(z_declare_queryable(connection_->session(), queryable.out(), Key(key).loan(),
                            closure.move(), &settings),
        "serve", key);
  return hold(std::move(queryable));
}

void Relay::call(std::string_view key, const Payload& payload, Bytes attachment, Duration timeout,
                 const std::shared_ptr<ReplyListener>& listener) {
  auto closure = reply_closure(
      [listener](const z_loaned_reply_t* reply) {
        if (!z_reply_is_ok(reply))
          return listener->on_refusal(to_string(z_reply_err_payload(z_reply_err(reply))));
        deliver(z_reply_ok(reply), std::bind_front(&ReplyListener::on_reply, listener.get()));
      },
      [listener] { listener->on_end(); });
  Lender lender;
  auto request = lender.lend(payload);
  auto attached = lender.lend(attachment);
  z_get_options_t settings = get_options(Z_QUERY_TARGET_ALL_COMPLETE, milliseconds_of(timeout));
  settings.payload = request.move();
  settings.attachment = attached.move();
  // A failure drops the closure, which ends the call.
  z_get(connection_->session(), Key(key).loan(), "", closure.move(), &settings);
}

void Relay::ask_history(std::string_view key, const std::string& parameters,
                        std::function<void(std::vector<HistoryEntry>)> on_end) {
  struct Replies {
    std::mutex mutex;
    std::vector<HistoryEntry> entries;
  };
  auto replies = std::make_shared<Replies>();
  auto closure = reply_closure(
      [replies](const z_loaned_reply_t* reply) {
        if (!z_reply_is_ok(reply)) return;
        deliver(z_reply_ok(reply), [&](Incoming&& incoming) {
          const std::lock_guard lock(replies->mutex);
          replies->entries.push_back({std::move(incoming.payload),
                                      Payload(incoming.attachment.value_or(Bytes())).owned(),
                                      provenance_of(z_reply_ok(reply))});
        });
      },
      [replies, on_end = std::move(on_end)] { on_end(std::move(replies->entries)); });
  z_get_options_t settings = get_options(Z_QUERY_TARGET_ALL, history_timeout_ms);
  settings.accept_replies = ZC_REPLY_KEYEXPR_ANY;
  z_get(connection_->session(), Key(key).loan(), parameters.c_str(), closure.move(), &settings);
}

}  // namespace rozen::transport
