#include "endpoint/subscription_core.hpp"

#include <limits>

#include "endpoint/bridged_history.hpp"
#include "endpoint/incoming.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/buffer_group.hpp"
#include "wire/qos.hpp"

namespace rozen::endpoint {

namespace {

using Statistics = SubscriptionStatistics;

std::size_t default_queue_bytes(const Qos& qos) {
  return qos.history == History::KeepAll ? std::size_t{32} << 20
                                         : std::numeric_limits<std::size_t>::max();
}

}  // namespace

SubscriptionCore::SubscriptionCore(const EndpointRequest& request, bool has_callback,
                                   SubscriptionOptions& options)
    : TopicEndpoint(request, EntityKind::Subscription, options.qos, std::move(options.on_event),
                    options.warn_of_mismatches),
      ignore_local_(options.ignore_local),
      obey_lifespan_(options.obey_lifespan),
      callback_task_(has_callback ? std::make_shared<Task>(request.group, Task::Trigger::Network)
                                  : nullptr),
      inbox_(std::make_shared<Inbox>(
          Inbox::Settings{entity_.name, entity_.qos,
                          options.queue_bytes.value_or(default_queue_bytes(entity_.qos)),
                          options.max_blocking_time, callback_task_},
          static_cast<Inbox::Observer&>(*this))),
      local_(context_->local_topics.get(wire::local_key(entity_))),
      any_lifespan_(wire::is_finite(entity_.qos.lifespan)) {}

std::shared_ptr<SubscriptionCore> SubscriptionCore::open(const EndpointRequest& request,
                                                         bool has_callback,
                                                         SubscriptionOptions options) {
  auto self = std::make_shared<SubscriptionCore>(request, has_callback, options);
  if (self->events_.is_heard())
    self->leases_ = LeaseMonitor::start(*self->context_, self->key_, self->events_);
  self->subscribe(options.buffer_group);
  self->join_graph();
  return self;
}

void SubscriptionCore::start(SampleCallback callback) {
  callback_task_->start([self = shared_from_this(), callback = std::move(callback)] {
    return self->run_callback(callback);
  });
}

void SubscriptionCore::subscribe(BufferGroup buffer_group) {
  const Qos& qos = entity_.qos;
  const auto group_key = context_->format.buffer_group_key(entity_);
  const bool joins = group_key && wire::joins_buffer_group(buffer_group, layout_.get(), qos);
  if (joins) entity_.backends = wire::group_backends();
  context_->identify(entity_);
  if (joins || wire::is_lossless(qos)) start_upkeep();

  std::size_t history = 0;
  if (wire::is_latched(qos)) {
    history = qos.history == History::KeepAll ? std::numeric_limits<std::size_t>::max() : qos.depth;
    subscribers_.push_back(context_->session.subscribe_with_history(
        key_, history, wire::is_reliable(qos),
        settle_bridged_history(*context_, entity_, handler_for(Route::Key))));
  } else {
    subscribers_.push_back(context_->session.subscribe(key_, handler_for(Route::Key)));
  }
  if (joins) {
    subscribers_.push_back(context_->session.subscribe(*group_key, handler_for(Route::GroupKey)));
    debug("{} joins the buffer group of {}: it listens on {} and {}", entity_.node(), entity_.name,
          key_, *group_key);
  }
  if (!ignore_local_) local_->add(inbox_, history);
}

transport::SampleHandler SubscriptionCore::handler_for(Route route) const {
  return [inbox = inbox_, &format = context_->format, topic = entity_.name, misfits = misfits_,
          route](transport::Incoming&& incoming) {
    const bool sender_blocks = incoming.sender_blocks;
    const std::optional<Bytes> attachment = incoming.attachment;
    Sample sample = sample_of(std::move(incoming), format);
    if (misfits && misfits->may_have_sent(sample.info)) return;
    if (sample.info.sequence == 0 && attachment && !format.read_attachment(*attachment)) {
      const std::uint64_t count = inbox->count(&Statistics::malformed_attachments);
      if (passed_milestone(count - 1, count)) {
        warn("a message on {} has a malformed attachment, so its sender is unknown ({} so far)",
             topic, count);
      }
    }
    inbox->push(std::move(sample), route, sender_blocks);
  };
}

std::size_t SubscriptionCore::run_callback(const SampleCallback& callback) {
  std::size_t backlog = 0;
  auto sample = inbox_->pop(backlog);
  callback_task_->share_backlog(backlog);
  std::shared_ptr<void> own_message;
  if (sample && prepare(*sample, callback_task_->is_reentrant() ? own_message : reused_message_))
    callback(*sample);
  return backlog;
}

std::optional<Sample> SubscriptionCore::receive(Duration timeout) {
  check_open();
  std::optional<SteadyTime> deadline;
  for (std::size_t backlog = 0;;) {
    auto sample = inbox_->pop(backlog);
    if (std::shared_ptr<void> storage; sample && prepare(*sample, storage)) return sample;
    if (!deadline) deadline = deadline_after(timeout);
    if ((backlog == 0 && SteadyClock::now() >= *deadline) || !inbox_->wait_for_sample(*deadline))
      return std::nullopt;
  }
}

std::optional<Sample> SubscriptionCore::latest() {
  check_open();
  const std::lock_guard lock(latest_mutex_);
  std::shared_ptr<void> storage;
  if (auto newest = inbox_->take_newest(callback_task_ == nullptr);
      newest && prepare(*newest, storage)) {
    latest_ = std::move(newest);
  }
  if (latest_ && has_expired(latest_->info)) latest_.reset();
  return latest_;
}

bool SubscriptionCore::prepare(Sample& sample, std::shared_ptr<void>& storage) try {
  if (has_expired(sample.info)) {
    count_fault(&Statistics::expired, "it outlived its lifespan, by this machine's clock");
    return false;
  }
  if (sample.object && sample.codec == codec_ && !converter_) return true;
  if (sample.object && sample.payload.size() == 0)
    sample.payload = sample.codec->encode(sample.object.get());
  sample.object = nullptr;
  sample.codec = codec_;
  if (converter_) sample.payload = converter_->convert(sample.payload);
  if (codec_ == nullptr) return true;

  if (storage.use_count() != 1) storage = codec_->create();
  cdr::Reader reader(sample.payload);
  codec_->read(storage.get(), reader);
  sample.object = storage;
  return true;
} catch (const Error& error) {
  count_fault(&Statistics::malformed,
              formatted("it is not a valid {}: {}", entity_.type, error.what()));
  return false;
}

bool SubscriptionCore::has_expired(const MessageInfo& info) {
  if (!any_lifespan_.load(std::memory_order_relaxed) || !obey_lifespan_) return false;
  Duration lifespan = entity_.qos.lifespan;
  const std::lock_guard lock(lifespans_mutex_);
  if (const auto found = lifespans_.find(info.publisher); found != lifespans_.end()) {
    lifespan = std::min(lifespan, found->second);
  }
  const Time born = info.sequence == 0 ? info.receive_time : info.source_time;
  return std::chrono::system_clock::now() - born > lifespan;
}

void SubscriptionCore::count_fault(std::uint64_t Statistics::* statistic, std::string_view what) {
  const std::uint64_t count = inbox_->count(statistic);
  if (passed_milestone(count - 1, count)) {
    warn("passed over a message on {} ({} so far): {}", entity_.name, count, what);
  }
}

void SubscriptionCore::on_neighbour(const Entity& other, bool present, bool matches) {
  if (present && other.kind == EntityKind::Subscription && !wire::is_in_buffer_group(other)) {
    inbox_->forget_strides();
  }
  if (!matches) return;
  if (leases_) leases_->on_publisher(other, present);
  if (!wire::is_finite(other.qos.lifespan)) return;

  const std::lock_guard lock(lifespans_mutex_);
  // A publisher's messages may wait in the queue after it has gone, so entries go only for room.
  constexpr std::size_t most_lifespans = 4096;
  if (present) {
    lifespans_[other.gid] = other.qos.lifespan;
    any_lifespan_ = true;
  } else if (lifespans_.size() > most_lifespans) {
    lifespans_.erase(other.gid);
  }
}

bool SubscriptionCore::ignores(const Entity& other) const {
  return ignore_local_ && other.session == entity_.session;
}

void SubscriptionCore::on_arrival(const Gid& publisher) {
  feed_deadline();
  if (leases_) leases_->on_message(publisher);
}

void SubscriptionCore::on_lost(std::uint64_t count, std::uint64_t total) {
  events_.report(EventKind::MessageLost, static_cast<std::int64_t>(count));
  // A best-effort subscription has said that it expects losses.
  if (wire::is_reliable(entity_.qos) && passed_milestone(total - count, total)) {
    warn("messages on {} were lost on their way: {} so far", entity_.name, total);
  }
}

void SubscriptionCore::on_losses_held() {
  upkeep_task_->post_at(deadline_after(wire::LossCounter::token_delay));
}

void SubscriptionCore::on_fullness_changed() { upkeep_task_->post(); }

void SubscriptionCore::start_upkeep() {
  upkeep_task_ = context_->background_task();
  upkeep_task_->start([this] {
    do_upkeep();
    return 0;
  });
}

void SubscriptionCore::do_upkeep() {
  inbox_->release_held_losses();
  if (!inbox_->is_full()) {
    full_token_.reset();
  } else if (!full_token_) {
    full_token_ = context_->session.declare_token(wire::queue_full_key(key_, to_hex(entity_.gid)));
  }
}

void SubscriptionCore::interrupt() noexcept {
  TopicEndpoint::interrupt();
  inbox_->close();
}

void SubscriptionCore::stop_callbacks() noexcept {
  TopicEndpoint::stop_callbacks();
  if (callback_task_) callback_task_->cancel();
}

void SubscriptionCore::release() {
  local_->remove(*inbox_);
  if (upkeep_task_) upkeep_task_->cancel();
  if (leases_) leases_->stop();
  full_token_.reset();
  subscribers_.clear();
}

}  // namespace rozen::endpoint
