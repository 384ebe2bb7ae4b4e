// Clocks that differ from this machine's. Every reply carries its server's time, and asking for a
// type description is harmless.

#include <algorithm>
#include <mutex>

#include "endpoint/context_core.hpp"
#include "inspect/diagnosis_exam.hpp"
#include "inspect/key_access.hpp"
#include "rozen/type_description_interfaces/srv/get_type_description.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "transport/query.hpp"

namespace rozen::inspect::diagnosis {
namespace {

using type_description_interfaces::srv::GetTypeDescription;

class ClockReading final : public transport::ReplyListener {
 public:
  explicit ClockReading(const wire::KeyFormat& format) : format_(format) {}

  void on_reply(transport::Incoming&& reply) override {
    const Time now = std::chrono::system_clock::now();
    const auto attachment =
        reply.attachment ? format_.read_attachment(*reply.attachment) : std::nullopt;
    if (!attachment || attachment->source_time <= Time()) return;
    // It was written between the question and now, so a slow link proves nothing.
    const Time written = attachment->source_time;
    const std::lock_guard lock(mutex_);
    offset_ = written - std::clamp(written, asked, std::max(asked, now));
  }
  void on_refusal(std::string_view /*reason*/) override {}
  void on_end() override { has_ended = true; }

  std::optional<Duration> offset() const {
    const std::lock_guard lock(mutex_);
    return offset_;
  }

  const Time asked = std::chrono::system_clock::now();
  std::atomic<bool> has_ended{false};

 private:
  const wire::KeyFormat& format_;
  mutable std::mutex mutex_;
  std::optional<Duration> offset_;
};

/// One for each session. Of two servers with one name, a reply does not say which sent it.
std::map<std::string, const Entity*> describers(const Exam& exam) {
  const Names sessions = exam.sessions();
  const std::string& type = EndpointType::of<GetTypeDescription>().layout->name;
  std::map<std::string, const Entity*> found;
  for (const Channel& channel : exam.all_channels) {
    if (channel.offering.size() != 1) continue;
    const Entity& server = *channel.offering.front();
    if (server.kind == EntityKind::Service && server.type == type &&
        server.name == server.node() + "/get_type_description" && sessions.contains(server.session))
      found.emplace(server.session, &server);
  }
  return found;
}

void ask_clocks(Exam& exam) {
  endpoint::ContextCore& context = exam.inspector.link().shared();
  // A hash that is well formed and unknown gets a short answer, and no line in the node's log.
  const auto request =
      encode(GetTypeDescription::Request{"", "RIHS01_" + std::string(64, '0'), false});
  const Gid gid = context.format.gid_of(
      formatted("{}/{}", context.session.id(), SteadyClock::now().time_since_epoch().count()));
  std::vector<std::unique_ptr<transport::Caller>> callers;
  std::map<std::string, std::shared_ptr<ClockReading>> readings;
  for (const auto& [session, server] : describers(exam)) {
    try {
      callers.push_back(
          context.session.declare_caller(context.format.data_key(*server), [](bool) {}));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::InvalidArgument) throw;
      continue;
    }
    const auto reading = readings[session] = std::make_shared<ClockReading>(context.format);
    wire::AttachmentBuffer buffer;
    callers.back()->call(request, context.format.write_attachment({1, reading->asked, gid}, buffer),
                         answer_timeout, reading);
  }
  const auto has_ended = [](const auto& entry) { return entry.second->has_ended.load(); };
  poll_until(
      exam.inspector, [&] { return std::ranges::all_of(readings, has_ended); }, answer_timeout);
  for (const auto& [session, reading] : readings) {
    if (const auto offset = reading->offset()) exam.clock_offsets[session] = *offset;
  }
}

}  // namespace

void check_clocks(Exam& exam) {
  ask_clocks(exam);
  std::multimap<Duration, std::string> skewed;
  for (const auto& [session, offset] : exam.clock_offsets) {
    if (std::chrono::abs(offset) > clock_tolerance) skewed.emplace(offset, session);
  }
  // The sessions of one host have much the same offset.
  for (auto next = skewed.begin(); next != skewed.end();) {
    const Duration offset = next->first;
    Names sessions;
    for (; next != skewed.end() && next->first - clock_tolerance <= offset; ++next)
      sessions.insert(next->second);
    const Names nodes = exam.nodes_of(sessions);
    exam.findings.push_back(
        {"clock_skew", subject_of(nodes),
         formatted("the clock of {} is {:.1f} s {} this machine's, which spoils stamps, transforms "
                   "and lifespans",
                   listed(nodes), to_seconds(std::chrono::abs(offset)),
                   offset > Duration::zero() ? "ahead of" : "behind"),
         "Synchronise the machines' clocks, with chrony or PTP", false});
  }
}

}  // namespace rozen::inspect::diagnosis
