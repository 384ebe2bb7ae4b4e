

#include "support/clock.hpp"
#include "transport/bytes.hpp"
#include "transport/queries.hpp"
#include "transport/reply_lanes.hpp"

namespace rozen::transport {
namespace {

using OwnedQuery = Owned<z_owned_query_t>;

void send_reply(const OwnedQuery& query, const Key& key, const Payload& payload, Bytes attachment) {
  Lender lender;
  auto attached = lender.lend(attachment);
  z_query_reply_options_t settings;
  z_query_reply_options_default(&settings);
  settings.attachment = attached.move();
  check(z_query_reply(query.loan(), key.loan(), lender.lend(payload).move(), &settings), "reply on",
        key.text());
}

/// Keeps the query, but not the receive buffer that its contents lie in.
OwnedQuery take_bare(z_loaned_query_t* query) {
  for (z_loaned_bytes_t* bytes : {z_query_payload_mut(query), z_query_attachment_mut(query)}) {
    // A loaned value is the owned one, which zenoh-c has no call to empty.
    if (bytes != nullptr) z_drop(z_move(*reinterpret_cast<z_owned_bytes_t*>(bytes)));
  }
  OwnedQuery kept;
  z_query_take_from_loaned(kept.out(), query);
  return kept;
}

class RemoteQuery final : public Query {
 public:
  RemoteQuery(OwnedQuery query, std::shared_ptr<const Key> key, std::shared_ptr<ReplyLanes> lanes)
      : query_(std::move(query)), key_(std::move(key)), lanes_(std::move(lanes)) {}
  ~RemoteQuery() override {
    // Ending it is a send too.
    if (query_ && !is_safe(0)) finish_aside([](const OwnedQuery&) {});
  }

  void reply(const Payload& payload, Bytes attachment) override {
    if (is_safe(payload.size()))
      return call_zenoh([&] { send_reply(query_, *key_, payload, attachment); });
    finish_aside([key = key_, payload = payload.owned(),
                  attached = Payload(attachment).owned()](const OwnedQuery& query) {
      send_reply(query, *key, payload, attached.slices().front());
    });
  }

  void refuse(std::string_view reason) override {
    const auto send = [text = std::string(reason)](const OwnedQuery& query) {
      Owned<z_owned_bytes_t> bytes;
      z_bytes_copy_from_str(bytes.out(), text.c_str());
      z_query_reply_err(query.loan(), bytes.move(), nullptr);
    };
    is_safe(reason.size()) ? call_zenoh([&] { send(query_); }) : finish_aside(send);
  }

  bool is_remote() const override { return true; }

 private:
  bool is_safe(std::size_t bytes) const {
    return is_safe_to_send(bytes, SteadyClock::now() - arrival_) && !lanes_->is_busy(client);
  }

  void finish_aside(std::function<void(const OwnedQuery&)> send) {
    lanes_->send(client, [query = std::make_shared<OwnedQuery>(std::move(query_)),
                          send = std::move(send)] { send(*query); });
  }

  OwnedQuery query_;
  const std::shared_ptr<const Key> key_;
  const std::shared_ptr<ReplyLanes> lanes_;
  const SteadyTime arrival_ = SteadyClock::now();
};

}  // namespace

Owned<z_owned_queryable_t> declare_server(const z_loaned_session_t* session, const Key& key,
                                          const Errands& errands, QueryHandler handler) {
  auto closure = make_closure<z_owned_closure_query_t, z_loaned_query_t*>(
      [key = std::make_shared<const Key>(key.text()), lanes = std::make_shared<ReplyLanes>(errands),
       handler = std::move(handler)](z_loaned_query_t* query) {
        // Someone who looks around with a wildcard has not called this service.
        if (!z_keyexpr_equals(z_query_keyexpr(query), key->loan())) return;
        AttachmentCopy attachment;
        Incoming request = take_in(z_query_payload(query), z_query_attachment(query), attachment);
        handler(std::move(request), std::make_unique<RemoteQuery>(take_bare(query), key, lanes));
      });
  z_queryable_options_t settings{.complete = true, .allowed_origin = Z_LOCALITY_REMOTE};
  Owned<z_owned_queryable_t> queryable;
  check(z_declare_queryable(session, queryable.out(), key.loan(), closure.move(), &settings),
        "serve", key.text());
  return queryable;
}

}  // namespace rozen::transport
