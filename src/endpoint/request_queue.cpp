#include "endpoint/request_queue.hpp"

#include <algorithm>

#include "endpoint/incoming.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"

namespace rozen {
namespace endpoint {

/// The answer that a request is owed. Thread-safe.
class Obligation {
 public:
  Obligation(std::shared_ptr<RequestQueue> server, const MessageInfo& request,
             std::unique_ptr<transport::Query> query)
      : server_(std::move(server)), request_(request), query_(std::move(query)) {}
  Obligation(const Obligation&) = delete;
  ~Obligation() {
    if (query_ && !server_->closed_) fail_with("its handler dropped the request without a reply");
  }

  void send(const Payload& response) {
    const auto& converter = server_->response_converter_;
    const Payload payload = converter ? converter->convert(response) : response;
    if (payload.size() > server_->message_limit_) {
      fail(ErrorCode::LimitExceeded, "a reply of {} bytes on {} is over the message limit of {}",
           payload.size(), server_->name_, server_->message_limit_);
    }
    const auto query = take();
    if (!query) fail(ErrorCode::Closed, "this request to {} was answered already", server_->name_);
    wire::AttachmentBuffer buffer;
    const wire::Attachment attachment{request_.sequence, std::chrono::system_clock::now(),
                                      request_.publisher};
    query->reply(payload, server_->format_.write_attachment(attachment, buffer));
    if (const auto& introspector = server_->introspector_)
      introspector->report(CallEvent::ResponseSent, request_.publisher, request_.sequence, payload);
  }

  void refuse(std::string_view reason) {
    if (const auto query = take()) query->refuse(reason);
  }

  void fail_with(std::string_view reason) {
    server_->count_failure(reason);
    refuse(reason);
  }

 private:
  std::unique_ptr<transport::Query> take() {
    const std::lock_guard lock(mutex_);
    return std::move(query_);
  }

  const std::shared_ptr<RequestQueue> server_;
  const MessageInfo request_;
  std::mutex mutex_;
  std::unique_ptr<transport::Query> query_;
};

RequestQueue::RequestQueue(const EndpointRequest& request, const ServiceOptions& options,
                           std::shared_ptr<Introspector> introspector)
    : name_(request.name),
      format_(request.context->format),
      misfits_(
          Misfits::watch(*request.context, request.entity_as(EntityKind::Service, options.qos))),
      most_requests_(options.queue_size),
      most_bytes_(options.queue_bytes),
      message_limit_(request.type.limits.message_bytes),
      request_converter_(request.type.converter(Flow::Inward, "request_message")),
      response_converter_(request.type.converter(Flow::Outward, "response_message")),
      introspector_(std::move(introspector)),
      task_(std::make_shared<Task>(request.group, Task::Trigger::Network)) {}

void RequestQueue::start(RequestHandler handler) {
  auto owned = std::make_shared<RequestHandler>(std::move(handler));
  handler_ = owned;
  task_->start([self = shared_from_this(), owned]() -> std::size_t {
    Lock lock(self->mutex_);
    if (self->requests_.empty()) return 0;
    const std::size_t backlog = self->requests_.size() - 1;
    self->task_->share_backlog(backlog);
    self->handle(lock, self->requests_.begin(), *owned);
    return backlog;
  });
}

void RequestQueue::push(transport::Incoming&& incoming, std::unique_ptr<transport::Query> query) {
  if (!format_.is_ros2dds && !format_.read_attachment(incoming.attachment.value_or(Bytes()))) {
    // As in ROS. Such a client could not read the reply either, and would call again.
    constexpr std::string_view reason = "the request lacks the attachment of a current rmw_zenoh";
    count_failure(reason);
    return query->refuse(reason);
  }
  Sample sample = sample_of(std::move(incoming), format_);
  if (misfits_ && misfits_->may_have_sent(sample.info)) {
    constexpr std::string_view reason = "a client calls it with another type";
    count_failure(reason);
    return query->refuse(reason);
  }
  query->client = sample.info.publisher;
  Lock lock(mutex_);
  if (closed_) return;
  ++statistics_.received;
  if (requests_.size() >= most_requests_ || bytes_ > most_bytes_) {
    const std::uint64_t dropped = ++statistics_.dropped;
    lock.unlock();
    if (passed_milestone(dropped - 1, dropped))
      warn("requests to {} come faster than they are served: {} refused so far", name_, dropped);
    return query->refuse("its queue is full");
  }
  bytes_ += sample.size;
  const bool is_remote = query->is_remote();
  requests_.push_back({std::move(sample), std::move(query)});
  lock.unlock();
  is_remote ? task_->post_or_run() : task_->post();
}

void RequestQueue::lend_thread(const Gid& client, std::int64_t sequence) {
  const auto find_from = [&](std::int64_t first) {
    return std::ranges::find_if(requests_, [&](const Request& request) {
      const MessageInfo& info = request.sample.info;
      return info.publisher == client && first <= info.sequence && info.sequence <= sequence;
    });
  };
  if (const Lock lock(mutex_); find_from(sequence) == requests_.end()) return;
  const bool can_run = task_->lend_thread([&] {
    Lock lock(mutex_);
    // The client's earlier requests go first: a stop must not overtake a start.
    for (auto position = find_from(0); position != requests_.end(); position = find_from(0)) {
      handle(lock, position, *handler_.lock());
      lock.lock();
    }
  });
  if (can_run) return;
  // Taken out, since a call that has failed must not be carried out later.
  Lock lock(mutex_);
  const auto position = find_from(sequence);
  if (position == requests_.end()) return;
  handle(lock, position, [](const Sample&, RawResponder responder) {
    responder.refuse(
        "it was called from its own handler, which would wait for itself. Use call_async, or a "
        "reentrant group");
  });
}

void RequestQueue::handle(Lock& lock, const std::deque<Request>::iterator& position,
                          const RequestHandler& handler) {
  auto [sample, query] = std::move(*position);
  requests_.erase(position);
  bytes_ -= sample.size;
  lock.unlock();

  // Held here, so that the client hears of an exception and not of the responder's end.
  const auto owed = std::make_shared<Obligation>(shared_from_this(), sample.info, std::move(query));
  if (introspector_)
    introspector_->report(CallEvent::RequestReceived, sample.info.publisher, sample.info.sequence,
                          sample.payload);
  try {
    if (request_converter_) sample.payload = request_converter_->convert(sample.payload);
    handler(sample, RawResponder(owed));
  } catch (...) {
    owed->fail_with(describe_exception());
  }
}

void RequestQueue::count_failure(std::string_view reason) {
  Lock lock(mutex_);
  const std::uint64_t failed = ++statistics_.failed;
  lock.unlock();
  if (passed_milestone(failed - 1, failed))
    log(LogLevel::Error,
        formatted("a request to {} failed ({} so far): {}", name_, failed, reason));
}

void RequestQueue::close() {
  decltype(requests_) ended;
  const Lock lock(mutex_);
  closed_ = true;
  ended.swap(requests_);
}

ServiceStatistics RequestQueue::statistics() const {
  const Lock lock(mutex_);
  return statistics_;
}

}  // namespace endpoint

endpoint::Obligation& RawResponder::owed() const {
  if (!owed_) fail(ErrorCode::Closed, "this responder was moved from");
  return *owed_;
}

void RawResponder::send(const Payload& response) { owed().send(response); }
void RawResponder::refuse(std::string_view reason) { owed().refuse(reason); }

}  // namespace rozen
