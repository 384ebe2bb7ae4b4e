#include "top_feed.hpp"

#include <algorithm>

#include "support/clock.hpp"

namespace rozen::cli::top {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t history_length = 60;

/// The graph as it is now, with the figures of `before`.
Snapshot survey(const inspect::Inspector& inspector, bool all, Snapshot before) {
  inspect::Topology graph = inspect::topology_of(inspector, all);
  auto old_topics = std::exchange(before.topics, {});
  before.is_connected = inspector.link().connected();
  before.nodes = std::move(graph.nodes);
  for (inspect::Junction& junction : graph.junctions) {
    if (junction.kind != inspect::NameKind::Topic) continue;
    Topic& topic = before.topics.emplace_back(Topic{std::move(junction)});
    const auto old = std::ranges::lower_bound(old_topics, topic.name, {}, &Topic::name);
    if (old == old_topics.end() || old->name != topic.name) continue;
    topic.reading = old->reading;
    topic.rates = std::move(old->rates);
  }
  return before;
}

void record(const std::map<std::string, inspect::Reading>& readings, std::vector<Topic>& topics) {
  for (Topic& topic : topics) {
    const auto found = readings.find(topic.name);
    topic.reading = found == readings.end() ? std::nullopt : std::optional(found->second);
    if (topic.reading && !topic.reading->is_sampled) {
      topic.rates.push_back(topic.reading->rate);
      if (topic.rates.size() > history_length) topic.rates.pop_front();
    } else {
      topic.rates.clear();
    }
  }
}

}  // namespace

bool matches(const inspect::Junction& topic, const std::string& filter) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  const auto holds = [&](const std::string& text) {
    return !std::ranges::search(text, filter, {}, lower, lower).empty();
  };
  return filter.empty() || holds(topic.name) || std::ranges::any_of(topic.types, holds);
}

Feed::Feed(inspect::Inspector& inspector, const Settings& settings, std::function<void()> on_news)
    : inspector_(inspector),
      on_news_(std::move(on_news)),
      latest_(std::make_shared<Snapshot>(survey(inspector, settings.all, {}))),
      thread_([this, settings] {
        try {
          run(settings);
        } catch (...) {
          const std::lock_guard lock(mutex_);
          failure_ = std::current_exception();
          on_news_();
        }
      }) {}

Feed::~Feed() {
  inspector_.interrupt();
  thread_.join();
}

void Feed::want(Interest interest) {
  const std::lock_guard lock(mutex_);
  interest_ = std::move(interest);
}

std::shared_ptr<const Snapshot> Feed::latest() {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return latest_;
}

void Feed::run(const Settings& settings) {
  inspect::Traffic traffic(inspector_, settings.traffic);
  inspect::Preview preview(inspector_.shared_link());
  Snapshot now = *latest();
  SteadyTime next_reading = deadline_after(settings.traffic.interval);
  SteadyTime next_survey = deadline_after(1s);
  while (!inspector_.is_interrupted()) {
    std::unique_lock lock(mutex_);
    const Interest interest = interest_;
    lock.unlock();
    traffic.follow(interest.visible, interest.selected);
    preview.follow(interest.selected);
    traffic.listen_for(std::min<Duration>(100ms, next_reading - SteadyClock::now()));

    const bool is_due = SteadyClock::now() >= next_reading;
    auto content = preview.latest();
    if (is_due || SteadyClock::now() >= next_survey) {
      now = survey(inspector_, settings.all, std::move(now));
      next_survey = deadline_after(1s);
    } else if (now.previewed == interest.selected && now.preview == content) {
      continue;
    }
    if (is_due) {
      record(traffic.read(), now.topics);
      next_reading = deadline_after(settings.traffic.interval);
    }
    now.previewed = interest.selected;
    now.preview = std::move(content);
    auto copy = std::make_shared<const Snapshot>(now);
    lock.lock();
    latest_ = std::move(copy);
    lock.unlock();
    on_news_();
  }
}

}  // namespace rozen::cli::top
