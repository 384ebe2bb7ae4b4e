#include <map>
#include <random>

#include "action/actions.hpp"
#include "action/followed_goal.hpp"
#include "rozen/action_msgs/msg/goal_status_array.hpp"
#include "rozen/clock.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"

namespace rozen {
namespace action {
namespace {

GoalId random_id() {
  std::random_device random;
  return std::bit_cast<GoalId>(std::array{random(), random(), random(), random()});
}

class ClientCore final : public endpoint::Closable {
 public:
  ClientCore(endpoint::Host& host, const std::string& name, const EndpointType& type,
             const ActionClientOptions& options)
      : parts(new ClientParts{
            name, std::make_shared<const Protocol>(*host.context, type, name, Role::Client),
            options}),
        context_(host.context) {
    const Protocol& protocol = *parts->protocol;
    // First, so that the server knows of them before it hears of any goal.
    const auto subscribe = [&](const wire::ActionPart& part, auto handler, const Qos& qos,
                               BufferGroup buffer_group) {
      return host.subscribe(
          part.name_in(name), protocol.type_of(part), std::bind_front(handler, this),
          {.qos = qos, .buffer_group = buffer_group, .group = context_->background()});
    };
    feedback_ = subscribe(wire::feedback, &ClientCore::on_feedback, options.feedback_qos,
                          options.buffer_group);
    status_ = subscribe(wire::goal_status, &ClientCore::on_status, Qos::action_status_default(),
                        BufferGroup::Off);
    const Qos& qos = feedback_.entity().qos;
    parts->feedback_depth = qos.history == History::KeepAll ? most_kept_feedback : qos.depth;

    const ClientOptions calls{.timeout = options.timeout,
                              .discovery_timeout = options.discovery_timeout,
                              .group = options.group};
    const auto client = [&](const wire::ActionPart& part) {
      return host.client(part.name_in(name), protocol.type_of(part), calls);
    };
    parts->get_result = client(wire::get_result);
    parts->cancel_goal = client(wire::cancel_goal);
    parts->send_goal = client(wire::send_goal);
    parts->mailbox = endpoint::Mailbox::open(options.group.value_or(host.group).core());
  }
  ~ClientCore() override { close(); }

  void interrupt() noexcept override {
    parts->mailbox->refuse_more();
    Lock lock(mutex_);
    closed_ = true;
    const auto goals = std::exchange(goals_, {});
    lock.unlock();
    const SteadyTime deadline = deadline_after(std::chrono::seconds(1));
    for (const auto& [id, goal] : goals) goal->close(deadline);
  }
  void stop_callbacks() noexcept override { parts->mailbox->close(); }
  void close() noexcept override {
    interrupt();
    for (Handle* part : std::initializer_list<Handle*>{&parts->send_goal, &parts->cancel_goal,
                                                       &parts->get_result, &feedback_, &status_})
      part->close();
    stop_callbacks();
  }

  RawClientGoal follow(const GoalId& id, const std::optional<Payload>& request,
                       GoalCallbacks<Payload> callbacks) {
    const auto goal = std::make_shared<FollowedGoal>(parts, id, std::move(callbacks),
                                                     context_->background_task());
    // Held while it is sent, so that the first feedback finds the goal. Sending does not wait.
    const Lock lock(mutex_);
    if (closed_)
      fail(ErrorCode::Closed, "the client of {} is closed, or its node or context is", parts->name);
    goal->start(request, [this, &ended = *goal] { let_go(ended); });
    goals_.emplace(id, goal);
    for (const GoalInfo& listed : listed_) {
      if (listed.id == id && !has_ended(listed.status)) goal->on_status(listed.status);
    }
    return RawClientGoal(goal);
  }

  std::vector<GoalInfo> listed() const {
    const bool has_server = status_.publisher_count() != 0;
    const Lock lock(mutex_);
    return has_server ? listed_ : std::vector<GoalInfo>();
  }

  std::uint64_t dropped_feedback() const {
    return parts->dropped_feedback + feedback_.statistics().dropped;
  }

  bool wait_for_server(Duration timeout) const {
    const SteadyTime deadline = deadline_after(timeout);
    const auto left = [&] { return deadline - SteadyClock::now(); };
    // Not the cancel service, which comes with these: a server that has another hash there can
    // still be used.
    return parts->send_goal.wait_for_service(left()) &&
           parts->get_result.wait_for_service(left()) && feedback_.wait_for_publishers(1, left()) &&
           status_.wait_for_publishers(1, left());
  }

  const std::shared_ptr<ClientParts> parts;

 private:
  using Lock = std::unique_lock<std::mutex>;
  static constexpr std::size_t most_kept_feedback = 100000;

  // These three run on the context's own thread.

  void let_go(const FollowedGoal& goal) {
    // Feedback that came before the result may still be in the subscription.
    for (std::size_t left = parts->feedback_depth; left != 0; --left) {
      const auto sample = feedback_.receive(Duration::zero());
      if (!sample) break;
      on_feedback(*sample);
    }
    const Lock lock(mutex_);
    const auto [first, last] = goals_.equal_range(goal.id);
    const auto found =
        std::find_if(first, last, [&](const auto& entry) { return entry.second.get() == &goal; });
    if (found != last) goals_.erase(found);
  }

  void on_feedback(const Sample& sample) try {
    const Lock lock(mutex_);
    for (auto [entry, last] = goals_.equal_range(Protocol::read_id(sample.payload)); entry != last;
         ++entry)
      entry->second->on_feedback(parts->protocol->read_feedback(sample.payload));
  } catch (const Error& error) {
    pass_over(error);
  }

  void on_status(const Sample& sample) try {
    const auto message = decode<action_msgs::msg::GoalStatusArray>(sample.payload);
    const Lock lock(mutex_);
    listed_.clear();
    for (const auto& [info, number] : message.status_list) {
      const GoalInfo& listed = listed_.emplace_back(
          GoalInfo{info.goal_id.uuid, from_stamp(info.stamp), static_cast<GoalStatus>(number)});
      // A goal's end is told with its result.
      if (has_ended(listed.status)) continue;
      for (auto [entry, last] = goals_.equal_range(listed.id); entry != last; ++entry)
        entry->second->on_status(listed.status);
    }
  } catch (const Error& error) {
    pass_over(error);
  }

  void pass_over(const Error& error) {
    ++malformed_;
    if (passed_milestone(malformed_ - 1, malformed_))
      warn("passed over a message from the server of {} ({} so far): {}", parts->name, malformed_,
           error.what());
  }

  const std::shared_ptr<endpoint::ContextCore> context_;
  mutable std::mutex mutex_;
  std::multimap<GoalId, std::shared_ptr<FollowedGoal>> goals_;
  std::vector<GoalInfo> listed_;
  bool closed_ = false;
  std::uint64_t malformed_ = 0;
  RawSubscription feedback_;
  RawSubscription status_;
};

}  // namespace

RawActionClient open_client(endpoint::Host& host, std::string_view name, const EndpointType& type,
                            const ActionClientOptions& options) {
  return host.adopt<RawActionClient>(std::make_shared<ClientCore>(
      host, host.resolve(name, wire::NameKind::Action), type, options));
}

}  // namespace action

using Core = action::ClientCore;

RawClientGoal RawActionClient::send_goal(const Payload& goal, GoalCallbacks<Payload> callbacks) {
  const GoalId id = action::random_id();
  return core<Core>().follow(id, core<Core>().parts->protocol->goal_request(id, goal),
                             std::move(callbacks));
}

RawClientGoal RawActionClient::attach(const GoalId& id, GoalCallbacks<Payload> callbacks) {
  return core<Core>().follow(id, std::nullopt, std::move(callbacks));
}

Future<CancelResult> RawActionClient::cancel(const CancelRequest& request) {
  return core<Core>().parts->cancel(request);
}
std::vector<GoalInfo> RawActionClient::goals() const { return core<Core>().listed(); }
std::uint64_t RawActionClient::dropped_feedback() const { return core<Core>().dropped_feedback(); }
bool RawActionClient::wait_for_server(Duration timeout) const {
  return core<Core>().wait_for_server(timeout);
}

}  // namespace rozen
