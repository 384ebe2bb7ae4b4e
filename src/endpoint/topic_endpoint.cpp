#include "endpoint/topic_endpoint.hpp"

#include <algorithm>

#include "endpoint/mismatch_watch.hpp"
#include "graph/mismatch.hpp"
#include "support/report.hpp"

#include "wire/qos.hpp"

namespace rozen::endpoint {

TopicEndpoint::TopicEndpoint(const EndpointRequest& request, EntityKind kind, const Qos& qos,
                             EventCallback on_event, bool warn_of_mismatches)
    : context_(request.context),
      codec_(request.codec),
      layout_(request.type.layout),
      converter_(
          request.type.converter(kind == EntityKind::Publisher ? Flow::Outward : Flow::Inward)),
      entity_(request.entity_as(kind, qos)),
      key_(context_->format.data_key(entity_)),
      misfits_(Misfits::watch(*context_, entity_)),
      events_(request.group, std::move(on_event)),
      warn_of_mismatches_(warn_of_mismatches) {
  if (events_.is_heard() && wire::is_finite(entity_.qos.deadline)) {
    deadline_.emplace(context_->background_task(), entity_.qos.deadline,
                      [this](std::int64_t periods) {
                        events_.report(EventKind::DeadlineMissed, periods);
                        return true;
                      });
  }
}

void TopicEndpoint::join_graph() {
  debug("{} {} on {}", entity_.node(),
        entity_.kind == EntityKind::Publisher ? "publishes" : "subscribes", key_);
  listening_ = watch_for_mismatches(
      *context_, entity_,
      [this](const Entity& other) {
        if (!ignores(other)) report_mismatches(other);
      },
      [this](const Entity& other, bool present) { observe(other, present); });
  announcement_ = context_->announce(entity_);
}

void TopicEndpoint::observe(const Entity& other, bool present) {
  const bool is_opposite = other.kind == graph::opposite_of(entity_.kind) && !ignores(other);
  const bool matches =
      is_opposite && graph::key_difference(other, entity_) == graph::KeyDifference::None;
  on_neighbour(other, present, matches);
  if (matches) {
    const auto count = [&](std::atomic<std::size_t>& counter) { present ? ++counter : --counter; };
    count(matched_);
    if (other.session != entity_.session) count(matched_remotely_);
    events_.report(EventKind::Matched, present ? 1 : -1, other.node());
  }
}

void TopicEndpoint::report_mismatches(const Entity& other) {
  const Entity& publisher = entity_.kind == EntityKind::Publisher ? entity_ : other;
  const Entity& subscription = entity_.kind == EntityKind::Publisher ? other : entity_;
  const auto report = [&](const std::string& text, std::optional<EventKind> kind,
                          const std::string& subject) {
    if (text.empty()) return false;
    if (kind) events_.report(*kind, 1, text);
    if (warn_of_mismatches_) context_->warn_once(formatted("{} {}", entity_.name, subject), text);
    return true;
  };
  if (report(graph::type_mismatch(publisher, subscription), EventKind::IncompatibleType,
             publisher.type + publisher.hash + subscription.type + subscription.hash)) {
    return;
  }
  report(graph::qos_mismatch(publisher, subscription), EventKind::IncompatibleQos,
         wire::qos_shortfall(publisher.qos, subscription.qos));
  report(graph::buffer_mismatch(publisher, subscription), std::nullopt,
         formatted("buffer group {}", subscription.id));
}

bool TopicEndpoint::wait_for_matches(std::size_t count, Duration timeout) const {
  check_open();

  return context_->graph->wait_until([&] { return interrupted_ || matched_ >= count; }, timeout) &&
         !interrupted_;
}

void TopicEndpoint::interrupt() noexcept {
  if (!interrupted_.exchange(true)) context_->graph->wake();
}

void TopicEndpoint::close() noexcept {
  interrupt();
  stop_callbacks();
  closed_ = true;
  std::call_once(released_, [&] {
    release();
    if (deadline_) deadline_->stop();
    listening_.reset();
    announcement_.reset();
  });
}

void TopicEndpoint::throw_closed() const {
  fail(ErrorCode::Closed, "the {} {} is closed, or its node or context is",
       entity_.kind == EntityKind::Publisher ? "publisher on" : "subscription to", entity_.name);
}

}  // namespace rozen::endpoint
