#include "bridge/call.hpp"

#include "support/report.hpp"
#include "wire/action_names.hpp"

namespace rozen::bridge {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_open_calls = 10'000;
constexpr std::size_t most_waiting_bytes = std::size_t{256} << 20;
// As rmw_zenoh's. Zenoh keeps a timer for each query until then, so a result's request is renewed.
constexpr Duration call_timeout = 600s;
constexpr Duration subscription_patience = 1s;
constexpr Duration retry_pause = 100ms;
// `accepted` is false, and `stamp` zero.
constexpr std::array<std::uint8_t, 16> goal_rejection{0, 1};

struct Service {
  const Course course;
  const bool repeats = is_repeatable(course.name());
  std::atomic<std::size_t> open_calls{0};
  std::atomic<std::size_t> waiting_bytes{0};
};

/// Its request goes out on the server's lane, and all else happens on the client's. So both keep
/// their order with small messages: a result comes after the feedback.
class Call final : public transport::ReplyListener, public std::enable_shared_from_this<Call> {
 public:
  Call(std::shared_ptr<Service> service, const wire::Attachment& attachment,
       std::unique_ptr<transport::Query> query)
      : service_(std::move(service)),
        course_(service_->course),
        attachment_(attachment),
        query_(std::move(query)) {
    ++service_->open_calls;
  }
  ~Call() override { --service_->open_calls; }

  void start(Payload request) {
    service_->waiting_bytes += request.size();
    Lane& lane = course_.from.network->prompt;
    const auto awaited = course_.to.network->subscriptions.post_after(
        lane, [self = shared_from_this(), request = std::move(request)] mutable {
          self->service_->waiting_bytes -= request.size();
          if (!self->translate(request)) return;
          self->course_.counters->carry(request.size());
          self->send(request);
        });
    if (!awaited) return;
    lane.post_at(deadline_after(subscription_patience), [clients = course_.to.network, awaited] {
      clients->subscriptions.settle(*awaited);
    });
  }

  void on_reply(transport::Incoming&& reply) override {
    on_client_lane([this, payload = std::move(reply.payload)] mutable {
      if (!query_) return;
      try {
        course_.translation->outward.apply(payload);
      } catch (const Error& error) {
        return refuse(formatted("its reply does not fit: {}", error.what()));
      }
      course_.counters->bytes += payload.size();
      answer(payload);
    });
  }

  void on_refusal(std::string_view reason) override {
    on_client_lane([this, text = std::string(reason)] {
      // Zenoh reports a timeout in the same way, by its clock or the router's.
      if (SteadyClock::now() - sent_ < call_timeout - server_patience) refusal_ = text;
    });
  }

  void on_end() override {
    on_client_lane([this] {
      if (!query_) return;
      if (refusal_) return std::exchange(query_, nullptr)->refuse(*refusal_);
      if (!service_->repeats || !is_worth_repeating()) return query_.reset();
      course_.from.network->prompt.post_at(
          deadline_after(retry_pause), [self = shared_from_this()] { self->send(self->kept_); });
    });
  }

 private:
  void on_client_lane(Lane::Task task) {
    course_.to.network->prompt.post(
        [self = shared_from_this(), task = std::move(task)] mutable { task(); });
  }

  bool translate(Payload& request) try {
    course_.translation->request.apply(request);
    if (service_->repeats) kept_ = request;
    return true;
  } catch (const Error& error) {
    std::string reason = error.what();
    if (error.code() == ErrorCode::BadValue)
      reason += formatted(". Pass --lossy {} to send it without", course_.translation->interface);
    on_client_lane([this, reason] {
      if (!course_.name().ends_with(wire::send_goal.suffix)) return refuse(reason);
      // rclcpp only logs an error reply, and would wait for ever.
      course_.counters->refuse(course_.name(), reason);
      answer(Bytes(goal_rejection));
    });
    return false;
  }

  void send(const Payload& request) {
    Network& network = *course_.from.network;
    sent_ = SteadyClock::now();
    wire::Attachment attachment = attachment_;
    attachment.gid = Echoes::stand_in_for(attachment.gid);
    // A server that still holds the earlier request would refuse one with its number.
    attachment.sequence ^= repeats_++ << 40;
    wire::AttachmentBuffer buffer;
    network.relay.call(course_.from.key, request, format().write_attachment(attachment, buffer),
                       call_timeout, shared_from_this());
  }

  /// rclcpp asks only once. Without this a restart of the server's router would leave a goal
  /// running that its client has canceled, or never tell how it ended.
  bool is_worth_repeating() {
    const SteadyTime now = SteadyClock::now();
    if (!lost_ || now - sent_ > server_patience) lost_ = reachable_ = now;
    if (!course_.from.network->relay.connected()) reachable_ = now;
    if (now - reachable_ < server_patience && now - *lost_ < router_patience) return true;
    ++course_.counters->dropped;
    warn("gave up a request to {}: its server is gone", course_.name());
    return false;
  }

  void answer(const Payload& response) {
    wire::AttachmentBuffer buffer;
    const wire::Attachment attachment{attachment_.sequence, std::chrono::system_clock::now(),
                                      attachment_.gid};
    std::exchange(query_, nullptr)->reply(response, format().write_attachment(attachment, buffer));
  }

  void refuse(const std::string& reason) {
    course_.counters->refuse(course_.name(), reason);
    std::exchange(query_, nullptr)->refuse("the bridge refused it: " + reason);
  }

  const std::shared_ptr<Service> service_;
  const Course& course_;
  const wire::Attachment attachment_;
  std::unique_ptr<transport::Query> query_;  // Until it is answered.
  std::optional<std::string> refusal_;
  Payload kept_;
  std::int64_t repeats_ = 0;
  SteadyTime sent_{};
  std::optional<SteadyTime> lost_;
  SteadyTime reachable_{};
};

}  // namespace

bool is_repeatable(std::string_view service) {
  return service.ends_with(wire::cancel_goal.suffix) || service.ends_with(wire::get_result.suffix);
}

transport::QueryHandler call_forwarder(Course course) {
  return [service = std::make_shared<Service>(std::move(course))](
             transport::Incoming&& request, std::unique_ptr<transport::Query> query) {
    Counters& counters = *service->course.counters;
    const auto attachment = format().read_attachment(request.attachment.value_or(Bytes()));
    if (!attachment) {
      constexpr std::string_view reason = "it lacks the attachment of a current rmw_zenoh";
      counters.refuse(service->course.name(), reason);
      return query->refuse(reason);
    }
    if (Echoes::is_stand_in(attachment->gid)) return;
    query->client = attachment->gid;
    if (service->open_calls >= most_open_calls || service->waiting_bytes > most_waiting_bytes) {
      counters.drop(service->course.name());
      return query->refuse("the bridge's queue is full");
    }
    std::make_shared<Call>(service, *attachment, std::move(query))
        ->start(std::move(request.payload));
  };
}

}  // namespace rozen::bridge
