#include "endpoint/publisher_core.hpp"

#include "support/hurried_callback.hpp"
#include "support/report.hpp"
#include "transport/query.hpp"
#include "wire/buffer_group.hpp"
#include "wire/qos.hpp"

namespace rozen::endpoint {
namespace {

transport::Lane lane_for(const Qos& qos, const Type* layout) {
  if (wire::is_lossless(qos)) return transport::Lane::Lossless;
  // A full link then drops images, and not the commands beside them.
  return layout != nullptr && wire::holds_buffer(*layout) ? transport::Lane::Bulk
                                                          : transport::Lane::Default;
}

}  // namespace

PublisherCore::PublisherCore(const EndpointRequest& request, PublisherOptions& options)
    : TopicEndpoint(request, EntityKind::Publisher, options.qos, std::move(options.on_event),
                    options.warn_of_mismatches),
      max_blocking_time_(options.max_blocking_time),
      queue_bytes_(options.queue_bytes),
      gate_(std::move(options.gate)),
      local_(context_->local_topics.get(wire::local_key(entity_))) {}

std::shared_ptr<PublisherCore> PublisherCore::open(const EndpointRequest& request,
                                                   PublisherOptions options) {
  auto self = std::make_shared<PublisherCore>(request, options);
  ContextCore& context = *self->context_;
  const Qos& qos = self->entity_.qos;
  context.identify(self->entity_);
  self->sender_ =
      context.session.declare_sender(self->key_, {.reliable = wire::is_reliable(qos),
                                                  .lane = lane_for(qos, self->layout_.get()),
                                                  .history = wire::is_latched(qos) ? qos.depth : 0,
                                                  .lifespan = qos.lifespan});
  if (wire::is_lossless(qos))
    self->outbox_.emplace(context, self->key_, self->sender_, self->queue_bytes_);
  if (wire::is_finite(qos.lease))
    self->lease_.emplace(context, self->entity_, self->key_, self->events_);
  self->join_graph();
  return self;
}

void PublisherCore::publish(const Payload& payload) {
  if (converter_ && codec_ == nullptr) return publish_converted(converter_->convert(payload));
  publish_converted(payload);
}

void PublisherCore::publish_converted(const Payload& payload) {
  if (is_gated()) return;
  check_size(payload.size());
  Sample sample{.payload = payload, .size = payload.size()};
  if (!payload.owner()) {
    if (auto buffer = allocate_shared(payload.size())) {
      payload.copy_to(buffer->bytes.data());
      sample.payload = std::move(*buffer).into_payload();
    } else if (retains(payload.size())) {
      sample.payload = payload.owned();
    }
  }
  const Lock lock = take_turn();
  send(std::move(sample), true);
}

void PublisherCore::publish(const void* message, std::shared_ptr<const void> shared) {
  if (is_gated()) return;
  const cdr::Sizer size = codec_->measure(message);
  check_size(size.size());
  if (size.placeholders() != 0) {
    fail(ErrorCode::InvalidArgument,
         "a message with a placeholder must be loaned, not published, on {}", entity_.name);
  }
  if (converter_) return publish_converted(converter_->convert(codec_->encode(message)));

  // An array that the message only borrows would be gone before a subscription reads it.
  if (shared && size.borrows()) return publish(message, nullptr);
  const Lock lock = take_turn();
  const bool to_network = !shared || matched_remotely_ != 0 || sender_->had_subscribers();
  const bool for_local_readers = !shared && local_->has_inboxes();
  send({.payload = to_network ? encode(message, size, for_local_readers) : Payload(),
        .object = std::move(shared),
        .codec = codec_,
        .size = size.size()},
       to_network);
}

Payload PublisherCore::encode(const void* message, const cdr::Sizer& size, bool for_local_readers) {
  auto buffer = allocate_shared(size.size());
  if (!buffer && (for_local_readers || retains(size.size())))
    buffer = transport::Buffer::on_heap(size.size());
  if (buffer) {
    cdr::Writer writer(buffer->bytes.data());
    codec_->write(message, writer);
    return std::move(*buffer).into_payload();
  }
  // Nobody keeps the bytes, so Zenoh can read the large arrays from the message itself.
  const std::size_t copied = size.size() - size.bulk_size();
  if (scratch_.size() < copied) scratch_.resize(copied);
  slices_.clear();
  cdr::Writer writer(scratch_.data(), &slices_);
  codec_->write(message, writer);
  writer.finish();
  return std::span<const Bytes>(slices_);
}

void PublisherCore::send(Sample&& sample, bool to_network) {
  const wire::Attachment attachment{++sequence_, std::chrono::system_clock::now(), entity_.gid};
  if (misfits_ && misfits_->any_behind_bridge()) to_network = false;
  if (to_network) put(sample.payload, attachment);
  if (local_->has_inboxes() || wire::is_latched(entity_.qos)) {
    if (!sample.payload.owner())
      sample.payload = sample.object ? Payload() : sample.payload.owned();
    sample.info = {attachment.gid, attachment.sequence, attachment.source_time,
                   attachment.source_time};
    local_->deliver(std::move(sample), entity_.qos);
  }
  feed_deadline();
  if (lease_) lease_->on_message();
}

void PublisherCore::put(const Payload& payload, const wire::Attachment& attachment) {
  if (outbox_) return outbox_->push(payload, attachment);
  // Two receiving threads that each waited for the other to read would both give up, and drop.
  if (!detour_ && !transport::is_safe_to_send(payload.size(), {}) && HurriedCallback::is_running())
    detour_.emplace(*context_, std::nullopt, sender_, queue_bytes_);
  if (detour_) {
    // It holds the publisher's depth, however large. Its puts give up on a full link, so room
    // comes.
    if (detour_->unsent() >= entity_.qos.depth) detour_->wait_for_room(forever);
    return detour_->push(Outbox::copies(payload.size()) ? payload : payload.owned(), attachment);
  }
  wire::AttachmentBuffer buffer;
  sender_->put(payload, context_->format.write_attachment(attachment, buffer));
}

PublisherCore::Lock PublisherCore::take_turn() {
  if (outbox_ &&
      !(outbox_->wait_for_room(max_blocking_time_) && local_->wait_for_room(max_blocking_time_))) {
    check_open();
    fail(ErrorCode::Timeout,
         "a subscription to {} has taken nothing for {} s, so this message was not "
         "sent. Publish it again later, or use keep-last to drop instead",
         entity_.name, to_seconds(max_blocking_time_));
  }
  Lock lock(mutex_);
  check_open();
  return lock;
}

void PublisherCore::check_size(std::size_t size) const {
  if (size <= context_->limits.message_bytes) return;
  fail(ErrorCode::LimitExceeded, "a message of {} bytes on {} is over the message limit of {}",
       size, entity_.name, context_->limits.message_bytes);
}

bool PublisherCore::retains(std::size_t size) const {
  return (outbox_ && !Outbox::copies(size)) || wire::is_latched(entity_.qos);
}

std::optional<transport::Buffer> PublisherCore::allocate_shared(std::size_t size) const {
  // A history would pin the pool.
  return wire::is_latched(entity_.qos) ? std::nullopt : context_->session.allocate_shared(size);
}

transport::Buffer PublisherCore::allocate(std::size_t size) const {
  check_open();
  check_size(size);
  auto buffer = allocate_shared(size);
  return buffer ? std::move(*buffer) : transport::Buffer::on_heap(size);
}

Loan PublisherCore::loan(std::size_t size) {
  transport::Buffer buffer = allocate(size);
  const auto bytes = buffer.bytes;
  return {std::move(buffer).into_payload(), bytes};
}

Loan PublisherCore::loan(const void* message) {
  const cdr::Sizer size = codec_->measure(message);
  if (size.placeholders() != 1) {
    fail(ErrorCode::InvalidArgument, "a loan on {} needs a message with one placeholder, not {}",
         entity_.name, size.placeholders());
  }
  transport::Buffer buffer = allocate(size.size());
  cdr::Writer writer(buffer.bytes.data());
  codec_->write(message, writer);
  return {std::move(buffer).into_payload(), writer.placeholder()};
}

void PublisherCore::publish_loaned(const Payload& payload) {
  if (!payload.owner())
    fail(ErrorCode::InvalidArgument, "this loan on {} was published already", entity_.name);
  publish_converted(converter_ ? converter_->convert(payload) : payload);
}

bool PublisherCore::wait_for_subscribers(std::size_t count, Duration timeout) const {
  const SteadyTime deadline = deadline_after(timeout);
  while (wait_for_matches(count, deadline - SteadyClock::now())) {
    // A token can be known a moment before the route to its subscriber is.
    if (const Lock lock(mutex_);
        !closed_ && (count == 0 || matched_remotely_ == 0 || sender_->has_subscribers())) {
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (SteadyClock::now() >= deadline) break;
  }
  return false;
}

void PublisherCore::assert_liveliness() {
  const Lock lock(mutex_);
  check_open();
  if (lease_) lease_->assert_liveliness();
}

void PublisherCore::on_neighbour(const Entity& other, bool present, bool matches) {
  if (!matches || present || other.session == entity_.session) return;
  context_->session.subscriber_left();
  // A router cuts off a subscriber that blocks it, and then nothing waits for that one any more.
  if (outbox_ && outbox_->is_behind()) {
    warn("{} left {} while messages were waiting to be sent, and does not get them", other.node(),
         entity_.name);
  }
}

void PublisherCore::release() {
  const Lock lock(mutex_);
  if (const std::size_t unsent = outbox_ ? outbox_->close(max_blocking_time_) : 0) {
    warn("closed the publisher on {} with {} messages that a subscription would not take",
         entity_.name, unsent);
  }
  if (detour_) detour_->close(max_blocking_time_);
  lease_.reset();
  sender_.reset();
  local_->forget_history(entity_.gid);
}

}  // namespace rozen::endpoint
