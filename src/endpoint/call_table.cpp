#include "endpoint/call_table.hpp"

#include "endpoint/incoming.hpp"
#include "support/report.hpp"

namespace rozen::endpoint {
namespace {

// Zenoh's own timeout comes after ours, which has the better words.
constexpr Duration zenoh_grace = std::chrono::seconds(1);
// How long a closing client waits for a full link.
constexpr Duration linger = std::chrono::seconds(1);
// What a request takes on the link beside its payload, at most.
constexpr std::size_t request_overhead = 512;

}  // namespace

class CallTable::Call final : public Outcome, public transport::ReplyListener {
 public:
  Call(std::shared_ptr<CallTable> table, std::int64_t number, Payload payload, Duration allowed)
      : Outcome(table->settings_.mailbox),
        sequence(number),
        timeout(allowed),
        deadline(deadline_after(allowed)),
        request(std::move(payload)),
        table_(std::move(table)) {}

  void on_reply(transport::Incoming&& reply) override { table_->on_reply(*this, std::move(reply)); }

  void on_refusal(std::string_view reason) override {
    const Lock lock(table_->mutex_);
    refusal_ = reason;
  }

  void on_end() override {
    if (--open_routes != 0 || has_ended()) return;
    table_->forget(*this, false);
    if (SteadyClock::now() >= deadline) return time_out(true);
    if (refusal_)
      return fail({ErrorCode::Refused, formatted("{} gave no reply: {:.1000}", name(), *refusal_)});
    fail({ErrorCode::ServerLost,
          formatted("the server of {} went away, or dropped the request, before it replied. The "
                    "request may have been carried out",
                    name())});
  }

  void time_out(bool was_sent) {
    fail({ErrorCode::Timeout,
          formatted("{} did not reply within {} s. The request {}", name(), to_seconds(timeout),
                    was_sent ? "may have been carried out, or may still be"
                             : "was not sent: the link is full")});
  }

  void lend_thread() override {
    for (const auto& server : table_->settings_.local->servers())
      server->lend_thread(table_->settings_.entity.gid, sequence);
  }

  const std::int64_t sequence;
  const Duration timeout;
  const SteadyTime deadline;
  SteadyTime discovery_deadline{};
  Payload request;  // Until it is sent.
  std::atomic<std::size_t> open_routes{0};

 private:
  const std::string& name() const { return table_->settings_.entity.name; }

  const std::shared_ptr<CallTable> table_;
  std::optional<std::string> refusal_;
};

class CallTable::LocalQuery final : public transport::Query {
 public:
  explicit LocalQuery(std::shared_ptr<Call> call) : call_(std::move(call)) {}
  ~LocalQuery() override { call_->on_end(); }

  void reply(const Payload& payload, Bytes attachment) override {
    call_->on_reply({payload.owned(), attachment});
  }
  void refuse(std::string_view reason) override { call_->on_refusal(reason); }

 private:
  const std::shared_ptr<Call> call_;
};

void CallTable::set_caller(std::shared_ptr<transport::Caller> caller) {
  const Lock lock(mutex_);
  caller_ = std::move(caller);
}

void CallTable::set_route(bool exists) {
  const Lock lock(mutex_);
  has_route_ = exists;
  send_waiting();
}

std::shared_ptr<Outcome> CallTable::call(const Payload& request, Duration timeout) {
  const ClientOptions& options = settings_.options;
  Lock lock(mutex_);
  if (closed_)
    fail(ErrorCode::Closed, "the client of {} is closed, or its node or context is",
         settings_.entity.name);
  if (unsent_.size() + sent_.size() + settings_.mailbox->size() >= options.queue_size) {
    fail(ErrorCode::LimitExceeded,
         "{} calls to {} are open already: wait for some, or raise queue_size", options.queue_size,
         settings_.entity.name);
  }
  const auto call = std::make_shared<Call>(shared_from_this(), ++sequence_, request, timeout);
  const bool cannot_block =
      !has_route_ || transport::is_safe_to_send(bytes_since_answer_ + request.size(),
                                                SteadyClock::now() - last_answer_);
  if (unsent_.empty() && !is_sending_aside_ && cannot_block && is_reachable()) {
    send(lock, call);
    return call;
  }
  call->request = request.owned();
  call->discovery_deadline = std::min(call->deadline, deadline_after(options.discovery_timeout));
  unsent_.emplace(call->sequence, call);
  if (is_reachable()) {
    send_waiting();
    settings_.reviewer->post_at(call->discovery_deadline);
  } else {
    settings_.reviewer->post();
  }
  return call;
}

void CallTable::send_waiting() {
  if (unsent_.empty() || !is_reachable() || std::exchange(is_sending_aside_, true)) return;
  settings_.errands.run([self = shared_from_this()] { self->send_in_turn(); });
}

void CallTable::send_in_turn() {
  Lock lock(mutex_);
  while (!unsent_.empty() && is_reachable()) {
    if (unsent_.size() == 1) left_.notify_all();
    send(lock, unsent_.extract(unsent_.begin()).mapped());
    lock.lock();
  }
  is_sending_aside_ = false;
  left_.notify_all();
}

void CallTable::send(Lock& lock, const std::shared_ptr<Call>& call) {
  const auto servers = settings_.local->servers();
  const auto caller = has_route() ? caller_ : nullptr;
  const Payload request = std::exchange(call->request, {});
  sent_.emplace(call->sequence, call);
  bytes_since_answer_ += request.size() + request_overhead;
  lock.unlock();

  const Gid& gid = settings_.entity.gid;
  if (settings_.introspector)
    settings_.introspector->report(CallEvent::RequestSent, gid, call->sequence, request);
  settings_.reviewer->post_at(call->deadline);
  wire::AttachmentBuffer buffer;
  const Bytes attachment = settings_.format.write_attachment(
      {call->sequence, std::chrono::system_clock::now(), gid}, buffer);
  call->open_routes = servers.size() + 1;
  for (const auto& server : servers)
    server->push({request.owned(), attachment}, std::make_unique<LocalQuery>(call));
  if (!caller) return call->on_end();
  caller->call(request, attachment,
               std::max(call->deadline - SteadyClock::now(), Duration()) + zenoh_grace, call);
}

void CallTable::on_reply(Call& call, transport::Incoming&& reply) try {
  Sample sample = sample_of(std::move(reply), settings_.format);
  if (settings_.introspector)
    settings_.introspector->report(CallEvent::ResponseReceived, settings_.entity.gid, call.sequence,
                                   sample.payload);
  forget(call, true);
  if (settings_.response_converter)
    sample.payload = settings_.response_converter->convert(sample.payload);
  call.succeed(std::move(sample));
} catch (const Error& error) {
  call.fail({error.code(),
             formatted("the reply from {} is malformed: {}", settings_.entity.name, error.what())});
}

void CallTable::forget(const Call& call, bool heard_from_server) {
  const Lock lock(mutex_);
  sent_.erase(call.sequence);
  if (!heard_from_server) return;
  last_answer_ = SteadyClock::now();
  bytes_since_answer_ = 0;
}

void CallTable::review(bool is_hopeless, const std::function<Error()>& explain_absence) {
  const SteadyTime now = SteadyClock::now();
  SteadyTime next = SteadyTime::max();
  const auto take_due = [&](Calls& calls, const auto& due_of) {
    std::vector<std::shared_ptr<Call>> due;
    std::erase_if(calls, [&](const auto& entry) {
      const SteadyTime time = due_of(*entry.second);
      time <= now ? due.push_back(entry.second) : static_cast<void>(next = std::min(next, time));
      return time <= now;
    });
    return due;
  };
  Lock lock(mutex_);
  const bool reachable = is_reachable();
  const auto unsent = take_due(unsent_, [&](const Call& call) {
    return reachable ? call.deadline : is_hopeless ? now : call.discovery_deadline;
  });
  const auto unanswered = take_due(sent_, [](const Call& call) { return call.deadline; });
  send_waiting();
  lock.unlock();

  if (next != SteadyTime::max()) settings_.reviewer->post_at(next);
  for (const auto& call : unanswered) call->time_out(true);
  if (unsent.empty()) return;
  const auto absence = reachable ? std::nullopt : std::optional(explain_absence());
  for (const auto& call : unsent) absence ? call->fail(*absence) : call->time_out(false);
}

void CallTable::close() {
  Lock lock(mutex_);
  closed_ = true;
  // Such as a stop or a cancel just before the program ends.
  left_.wait_for(lock, linger, [&] { return unsent_.empty() || !is_sending_aside_; });
  Calls calls = std::exchange(sent_, {});
  calls.merge(unsent_);
  const auto caller = std::move(caller_);
  lock.unlock();
  for (const auto& [sequence, call] : calls)
    call->fail({ErrorCode::Closed,
                formatted("the client of {} closed before a reply came", settings_.entity.name)});
}

}  // namespace rozen::endpoint
