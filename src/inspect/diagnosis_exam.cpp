#include "inspect/diagnosis_exam.hpp"

#include <algorithm>

#include "endpoint/context_core.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/action_names.hpp"

namespace rozen::inspect::diagnosis {
namespace {

bool is_of_topic(const Entity& endpoint) {
  return endpoint.kind == EntityKind::Publisher || endpoint.kind == EntityKind::Subscription;
}

void add(Sides& sides, const Entity& endpoint) {
  (is_offering(endpoint) ? sides.offering : sides.using_it).push_back(&endpoint);
}

}  // namespace

bool Sides::is_topic() const { return is_of_topic(any()); }

Exam::Exam(Inspector& source, std::string asked_name)
    : inspector(source), asked(std::move(asked_name)) {
  const endpoint::ContextCore& context = inspector.link().shared();
  Names names;
  for (const TopicInfo& topic : inspector.graph().topics()) names.insert(topic.name);
  for (const ServiceInfo& service : inspector.graph().services()) names.insert(service.name);
  for (const std::string& name : names) {
    for (Entity& endpoint : inspector.graph().endpoints(name)) {
      if (endpoint.session != context.session.id()) endpoints_.push_back(std::move(endpoint));
    }
  }

  std::map<std::pair<std::string, bool>, Channel> by_name;
  for (const Entity& endpoint : endpoints_) {
    Channel& channel = by_name[{endpoint.name, is_of_topic(endpoint)}];
    add(channel, endpoint);
    add(channel.by_key[context.format.data_key(endpoint)], endpoint);
  }
  for (auto& [id, channel] : by_name) {
    channel.name = plain_name(id.first);
    channel.is_action = channel.name != id.first;
    all_channels.push_back(std::move(channel));
  }
  for (const Channel& channel : all_channels) {
    if (asked.empty() || asked == channel.name || asked == channel.any().name)
      channels.push_back(&channel);
  }
}

Names Exam::sessions() const {
  Names sessions;
  for (const Channel* channel : channels) {
    sessions.merge(sessions_of(channel->offering));
    sessions.merge(sessions_of(channel->using_it));
  }
  return sessions;
}

Names Exam::nodes_of(const Names& sessions) const {
  Names nodes;
  for (const Entity& endpoint : endpoints_) {
    if (sessions.contains(endpoint.session)) nodes.insert(endpoint.node());
  }
  return nodes;
}

const transport::SelfReport::Neighbour* Exam::link(const std::string& one,
                                                   const std::string& other) const {
  for (const auto& [from, to] : {std::tie(one, other), std::tie(other, one)}) {
    const auto report = reports.find(from);
    if (report != reports.end() && report->second.neighbours.contains(to))
      return &report->second.neighbours.at(to);
  }
  return nullptr;
}

bool Exam::is_present(const Entity& endpoint) const {
  return std::ranges::count(inspector.graph().endpoints(endpoint.name), endpoint) != 0;
}

bool is_offering(const Entity& endpoint) {
  return endpoint.kind == EntityKind::Publisher || endpoint.kind == EntityKind::Service;
}

std::string plain_name(const std::string& name) {
  for (const wire::ActionPart& part : wire::action_parts) {
    if (std::string action = part.action_of(name); !action.empty()) return action;
  }
  return name;
}

Names nodes_of(const Endpoints& endpoints) {
  Names nodes;
  for (const Entity* endpoint : endpoints) nodes.insert(endpoint->node());
  return nodes;
}

Names sessions_of(const Endpoints& endpoints) {
  Names sessions;
  for (const Entity* endpoint : endpoints) sessions.insert(endpoint->session);
  return sessions;
}

std::string listed(const Names& names) {
  constexpr std::ptrdiff_t most = 8;
  const std::vector first(names.begin(), std::ranges::next(names.begin(), most, names.end()));
  const std::size_t more = names.size() - first.size();
  return join(first, ", ") + (more == 0 ? "" : formatted(" and {} more", more));
}

}  // namespace rozen::inspect::diagnosis
