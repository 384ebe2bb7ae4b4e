// Ends of one name that do not fit each other.

#include <algorithm>
#include <ranges>

#include "graph/mismatch.hpp"
#include "graph/twins.hpp"
#include "inspect/diagnosis_exam.hpp"
#include "rozen/registry.hpp"
#include "rozen/type_difference.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "wire/qos.hpp"

namespace rozen::inspect::diagnosis {
namespace {

using graph::KeyDifference;

/// All the pairs that one mistake keeps apart.
struct Mismatch {
  Names names, offering, using_it;
  /// One pair for each two types. Only an action has several.
  std::map<std::string, std::pair<const Entity*, const Entity*>> examples;
};

/// Without those whose node also has one of `twins`, as a tool that follows every distro does,
/// and those that a bridge mirrors there.
Endpoints without_twins(Endpoints endpoints, const Endpoints& twins) {
  std::erase_if(endpoints, [&](const Entity* endpoint) {
    return std::ranges::any_of(twins, [&](const Entity* twin) {
      return (twin->node_id == endpoint->node_id && twin->session == endpoint->session) ||
             graph::is_twin_of(*twin, *endpoint) || graph::is_twin_of(*endpoint, *twin);
    });
  });
  return endpoints;
}

/// What the pairs of one mistake have in common.
std::string cause_of(KeyDifference difference, const Channel& channel, const Entity& offer,
                     const Entity& user) {
  if (difference == KeyDifference::Distro) return "";
  if (channel.is_action) return channel.name;
  if (difference == KeyDifference::Hash) return offer.hash + user.hash;
  return formatted("{} {} {}", channel.name, offer.type, user.type);
}

using Mismatches = std::map<std::pair<KeyDifference, std::string>, Mismatch>;

void compare(const Channel& channel, const Sides& one, const Sides& other, Mismatches& found) {
  const Endpoints offering = without_twins(one.offering, other.offering);
  const Endpoints using_it = without_twins(other.using_it, one.using_it);
  if (offering.empty() || using_it.empty()) return;
  const Entity& offer = *offering.front();
  const Entity& user = *using_it.front();
  const KeyDifference difference = graph::key_difference(offer, user);
  if (difference == KeyDifference::None) return;
  Mismatch& mismatch = found[{difference, cause_of(difference, channel, offer, user)}];
  // For a distro, the sides are Humble and the later ones.
  const bool is_swapped = difference == KeyDifference::Distro && user.hash == no_type_hash;
  mismatch.names.insert(channel.name);
  mismatch.offering.merge(nodes_of(is_swapped ? using_it : offering));
  mismatch.using_it.merge(nodes_of(is_swapped ? offering : using_it));
  mismatch.examples.try_emplace(offer.type, &offer, &user);
}

/// Null if it is not known here, and its node does not tell by the deadline.
TypePtr layout_of(Inspector& inspector, const Entity& endpoint, SteadyTime deadline) try {
  if (TypePtr known = inspector.link().registry().find(endpoint.type, endpoint.hash)) return known;
  const Duration left = deadline - SteadyClock::now();
  if (left <= Duration::zero() ||
      inspector.others(endpoint.node() + "/get_type_description", EntityKind::Service).empty())
    return nullptr;
  return inspector.node().type_of(endpoint, std::min<Duration>(left, answer_timeout)).layout;
} catch (const Error& error) {
  if (error.code() == ErrorCode::Closed) throw;
  return nullptr;
}

std::string differing_fields(Inspector& inspector, const Mismatch& mismatch, SteadyTime deadline) {
  Names fields;
  Names undescribed;
  for (const auto& [type, pair] : mismatch.examples) {
    const auto layout = [&](const Entity* endpoint) {
      TypePtr found = layout_of(inspector, *endpoint, deadline);
      if (!found) undescribed.insert(formatted("{} ({})", endpoint->node(), endpoint->hash));
      return found;
    };
    const TypePtr offered = layout(pair.first);
    const TypePtr expected = layout(pair.second);
    if (!offered || !expected) continue;
    for (const Difference& one : differences(*offered, *expected)) {
      // Such as a service's event, which holds the request again.
      if (one.change == Difference::Change::Repeated) continue;
      fields.insert(one.change == Difference::Change::Moved
                        ? one.path + " (in another place)"
                        : formatted("{} ({} against {})", one.path,
                                    one.before.empty() ? "absent" : one.before,
                                    one.after.empty() ? "absent" : one.after));
    }
  }
  if (!fields.empty()) return ". They differ in " + listed(fields);
  return undescribed.empty() ? "" : ". No description came from " + listed(undescribed);
}

Finding describe(Exam& exam, KeyDifference difference, const Mismatch& mismatch,
                 SteadyTime deadline) {
  const std::string& subject = subject_of(mismatch.names);
  const std::string offering = listed(mismatch.offering);
  const std::string using_it = listed(mismatch.using_it);
  if (difference == KeyDifference::Distro) {
    return {
        "distro_mismatch", subject,
        formatted("Humble ({}) and later distros ({}) use different keys, so nothing passes "
                  "between them on {}",
                  offering, using_it, listed(mismatch.names)),
        "Join them with `rozen bridge`, or give both the same distro; a rozen node takes --distro "
        "or ROS_DISTRO"};
  }
  Names offered;
  Names expected;
  for (const auto& [type, pair] : mismatch.examples) {
    offered.insert(pair.first->type);
    expected.insert(pair.second->type);
  }
  if (difference == KeyDifference::Type) {
    return {"type_mismatch", subject,
            formatted("it is offered as {} by {}, but expected as {} by {}", listed(offered),
                      offering, listed(expected), using_it),
            "Use one type on both ends"};
  }
  return {"hash_mismatch", subject,
          formatted("on {}, the definition of {} in {} is not that in {}{}", listed(mismatch.names),
                    listed(offered), offering, using_it,
                    differing_fields(exam.inspector, mismatch, deadline)),
          "Build both from the same definition"};
}

}  // namespace

void check_types(Exam& exam) {
  const Link& link = exam.inspector.link();
  const auto is_out_of_reach = [&](const Channel* channel) {
    const auto excluded = [&](const Entity* end) { return link.excludes(*end); };
    return std::ranges::all_of(channel->offering, excluded) &&
           std::ranges::all_of(channel->using_it, excluded);
  };
  if (!exam.channels.empty() && std::ranges::all_of(exam.channels, is_out_of_reach)) {
    const std::string subject = exam.asked.empty() ? "the network" : exam.asked;
    exam.findings.push_back({"distro_mismatch", subject, link.explain_exclusion(subject),
                             "Unset ROS_DISTRO, or give it the robot's distro", false});
  }

  // A name that is offered with more types than this has findings enough.
  constexpr std::size_t most_keys = 16;
  Mismatches found;
  for (const Channel* channel : exam.channels) {
    // Not `by_key`, since a key need not have the type.
    std::map<std::pair<std::string, std::string>, Sides> by_type;
    for (const Entity* end : channel->offering)
      by_type[{end->type, end->hash}].offering.push_back(end);
    for (const Entity* end : channel->using_it)
      by_type[{end->type, end->hash}].using_it.push_back(end);
    const auto variants = by_type | std::views::values;
    std::size_t compared = 0;
    for (const Sides& one : variants) {
      if (one.offering.empty() || ++compared > most_keys) continue;
      for (const Sides& other : variants) {
        if (&one != &other) compare(*channel, one, other, found);
      }
    }
  }
  const SteadyTime deadline = deadline_after(2 * answer_timeout);
  for (const auto& [cause, mismatch] : found)
    exam.findings.push_back(describe(exam, cause.first, mismatch, deadline));
}

void check_qos(Exam& exam) {
  for (const Channel* channel : exam.channels) {
    if (!channel->is_topic()) continue;
    using Group = std::set<const Entity*>;
    std::map<std::pair<std::string, std::string_view>, std::pair<Group, Group>> by_shortfall;
    for (const auto& [key, sides] : channel->by_key) {
      for (const Entity* publisher : sides.offering) {
        for (const Entity* subscription : sides.using_it) {
          const std::string shortfall = wire::qos_shortfall(publisher->qos, subscription->qos);
          if (shortfall.empty()) continue;
          auto& [publishers, subscriptions] =
              by_shortfall[{shortfall, graph::shortfall_effect(*publisher, *subscription)}];
          publishers.insert(publisher);
          subscriptions.insert(subscription);
        }
      }
    }
    const auto nodes = [](const Group& all) { return listed(nodes_of({all.begin(), all.end()})); };
    for (const auto& [cause, groups] : by_shortfall) {
      const auto& [shortfall, effect] = cause;
      exam.findings.push_back(
          {"qos_mismatch", channel->name,
           formatted("the offer of {} falls short of the request of {} in {}. {}",
                     nodes(groups.first), nodes(groups.second), shortfall, effect),
           "Raise the publisher's QoS, or lower the subscription's", false});
    }
  }
}

}  // namespace rozen::inspect::diagnosis
