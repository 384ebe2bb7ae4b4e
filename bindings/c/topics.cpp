#include <algorithm>

#include "handles.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"

using namespace rozen;
using namespace rozen::c;

struct rozen_publisher : Laned<RawPublisher> {
  using Laned::Laned;
};

struct rozen_subscription : Laned<RawSubscription> {
  using Laned::Laned;
};

namespace {

rozen_sample described(Sample sample, Slices& slices) {
  const MessageInfo& info = sample.info;
  rozen_sample made{slices.hold(std::move(sample.payload)),
                    {},
                    info.sequence,
                    info.source_time.time_since_epoch().count(),
                    info.receive_time.time_since_epoch().count()};
  std::ranges::copy(info.publisher, made.publisher);
  return made;
}

struct Batch : rozen_batch {
  explicit Batch(std::size_t capacity) : rozen_batch{}, all(capacity), slices(capacity) {
    samples = all.data();
  }

  void clear() {
    for (; count != 0; --count) slices[count - 1].hold({});
  }
  /// Returns whether more may follow.
  bool add(std::optional<Sample> sample) {
    if (!sample) return false;
    all[count] = described(std::move(*sample), slices[count]);
    return ++count < all.size();
  }

  std::vector<rozen_sample> all;
  std::vector<Slices> slices;
};

Batch& emptied(rozen_batch* batch) {
  auto& own = *static_cast<Batch*>(GIVEN(batch));
  own.clear();
  return own;
}

EventCallback event_callback(const rozen_topic_options& options, const User& user) {
  if (options.on_event == nullptr) return {};
  return [on_event = options.on_event, user](const Event& event) {
    const rozen_event lent{static_cast<rozen_event_kind>(event.kind), event.count, event.change,
                           event.detail.c_str()};
    on_event(user.get(), &lent);
  };
}

SampleCallback sample_callback_of(const rozen_topic_options& options, const User& user) {
  if (options.on_sample == nullptr) return {};
  return [on_sample = options.on_sample, user](const Sample& sample) {
    Slices slices;
    const rozen_sample lent = described(sample, slices);
    on_sample(user.get(), &lent);
  };
}

}  // namespace

rozen_error* rozen_publisher_open(rozen_node* node, const char* topic, const rozen_type* type,
                                  const rozen_topic_options* options, rozen_publisher** publisher) {
  const rozen_topic_options chosen = or_defaults(options);
  return giving(publisher, chosen.user, [&](const User& user) {
    return make<rozen_publisher>(
        GIVEN(node)->is_threaded && chosen.on_event != nullptr, [&](auto group) {
          return node->node.publisher(GIVEN(topic), endpoint_type(type),
                                      {.qos = qos_of(chosen.qos),
                                       .on_event = event_callback(chosen, user),
                                       .group = std::move(group)});
        });
  });
}

rozen_error* rozen_publish(rozen_publisher* publisher, const uint8_t* cdr, size_t size) {
  return guarded([&] { GIVEN(publisher)->raw.publish(borrowed(cdr, size)); });
}

rozen_error* rozen_publish_slices(rozen_publisher* publisher, const rozen_bytes* slices,
                                  size_t count) {
  return guarded([&] {
    const std::vector<Bytes> pieces = slices_of(slices, count);
    GIVEN(publisher)->raw.publish(std::span(pieces));
  });
}

rozen_error* rozen_wait_for_subscribers(rozen_publisher* publisher, size_t count, int64_t timeout,
                                        bool* reached) {
  return giving(reached, [&] {
    return GIVEN(publisher)->raw.wait_for_subscribers(count, duration_of(timeout));
  });
}

rozen_error* rozen_subscription_open(rozen_node* node, const char* topic, const rozen_type* type,
                                     const rozen_topic_options* options,
                                     rozen_subscription** subscription) {
  const rozen_topic_options chosen = or_defaults(options);
  const bool has_callbacks = chosen.on_event != nullptr || chosen.on_sample != nullptr;
  return giving(subscription, chosen.user, [&](const User& user) {
    return make<rozen_subscription>(GIVEN(node)->is_threaded && has_callbacks, [&](auto group) {
      return node->node.subscribe(GIVEN(topic), endpoint_type(type),
                                  sample_callback_of(chosen, user),
                                  {.qos = qos_of(chosen.qos),
                                   .buffer_group = buffer_group_of(chosen.buffer_group),
                                   .on_event = event_callback(chosen, user),
                                   .ignore_local = chosen.ignore_local,
                                   .group = std::move(group)});
    });
  });
}

rozen_error* rozen_batch_new(size_t capacity, rozen_batch** batch) {
  return giving(batch, [&] {
    if (capacity == 0) fail(ErrorCode::InvalidArgument, "a batch must hold at least one sample");
    return make<Batch>(capacity);
  });
}

rozen_error* rozen_take(rozen_subscription* subscription, int64_t timeout, rozen_batch* batch) {
  return guarded([&] {
    Batch& taken = emptied(batch);
    RawSubscription& source = GIVEN(subscription)->raw;
    const SteadyTime deadline = deadline_after(duration_of(timeout));
    for (Duration wait = duration_of(timeout); taken.add(source.receive(wait));) wait = {};
    // A close ends waits first, and only later makes new calls fail.
    if (taken.count == 0 && SteadyClock::now() < deadline)
      fail(ErrorCode::Closed, "the subscription closed, or its node or context did");
  });
}

rozen_error* rozen_latest(rozen_subscription* subscription, rozen_batch* batch) {
  return guarded([&] { emptied(batch).add(GIVEN(subscription)->raw.latest()); });
}

rozen_error* rozen_when_sample(rozen_subscription* subscription, rozen_wake* wake,
                               rozen_user user) {
  return guarded([&] {
    auto call = caller(wake, keep(user));
    GIVEN(subscription)->raw.when_ready(std::move(call));
  });
}

rozen_error* rozen_statistics_get(rozen_subscription* subscription, rozen_statistics* statistics) {
  return giving(statistics, [&]() -> rozen_statistics {
    const SubscriptionStatistics counts = GIVEN(subscription)->raw.statistics();
    return {counts.received, counts.dropped,   counts.lost,
            counts.expired,  counts.malformed, subscription->raw.publisher_count()};
  });
}
