#include "endpoint/introspector.hpp"

#include "cdr/builder.hpp"
#include "endpoint/publisher_core.hpp"
#include "rozen/clock.hpp"
#include "rozen/service_msgs/msg/service_event_info.hpp"
#include "support/report.hpp"

namespace rozen::endpoint {
namespace {

Converter copier_for(const WireType& type, std::string_view field) {
  return {part_of(type.layout, field), part_of(type.layout, field), type.limits};
}

}  // namespace

std::shared_ptr<Introspector> Introspector::open(const EndpointRequest& request, Introspection mode,
                                                 std::function<Time()> now) {
  if (mode == Introspection::Off || request.type.hash == no_type_hash) return nullptr;
  if (!request.type.layout)
    fail(ErrorCode::InvalidArgument, "introspection of {} needs the layout of its type",
         request.name);
  return std::make_shared<Introspector>(request, mode, std::move(now));
}

Introspector::Introspector(const EndpointRequest& request, Introspection mode,
                           std::function<Time()> now)
    : mode_(mode),
      now_(std::move(now)),
      limits_(request.type.limits),
      request_copier_(copier_for(request.type, "request_message")),
      response_copier_(copier_for(request.type, "response_message")) {
  EndpointRequest events = request;
  events.name += "/_service_event";
  const TypePtr& layout = part_of(request.type.layout, "event_message");
  events.type = WireType(*request.context, {layout->name, layout->hash, layout}, events.name);
  publisher_.emplace(PublisherCore::open(events, {}));
}

void Introspector::report(CallEvent event, const Gid& client, std::int64_t sequence,
                          const Payload& contents) try {
  const auto stamp = to_stamp<builtin_interfaces::msg::Time>(now_());
  cdr::Builder out(limits_);
  out.number(static_cast<std::uint8_t>(event));
  out.number(stamp.sec);
  out.number(stamp.nanosec);
  for (const std::uint8_t byte : client) out.number(byte);
  out.number(sequence);
  const Converter* const filled =
      event <= CallEvent::RequestReceived ? &request_copier_ : &response_copier_;
  for (const Converter* copier : {&request_copier_, &response_copier_}) {
    const bool has_contents = mode_ == Introspection::Contents && copier == filled;
    out.number(std::uint32_t{has_contents});
    if (!has_contents) continue;
    cdr::Reader reader(contents);
    copier->convert(reader, out);
  }
  const std::lock_guard lock(mutex_);
  if (publisher_) publisher_->publish(std::move(out).finish());
} catch (const Error& error) {
  // Whoever reads the payload reports that it is bad.
  debug("no service event was published: {}", error.what());
}

void Introspector::close() {
  const std::lock_guard lock(mutex_);
  publisher_.reset();
}

}  // namespace rozen::endpoint
