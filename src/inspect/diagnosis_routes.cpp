// Whether the router has a route to each endpoint that is announced. Declaring a sender or a caller
// tells that, and sends no message.

#include <algorithm>

#include "endpoint/context_core.hpp"
#include "graph/mismatch.hpp"
#include "inspect/diagnosis_exam.hpp"
#include "inspect/key_access.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/query.hpp"
#include "wire/qos.hpp"

namespace rozen::inspect::diagnosis {
namespace {

class Probe {
 public:
  Probe(endpoint::ContextCore& context, const std::string& key, bool is_topic) {
    // A token can spell a name that is no key, and so has no route.
    try {
      if (is_topic) {
        sender_ = context.session.declare_sender(key, {});
      } else {
        caller_ = context.session.declare_caller(
            key, [served = is_served_](bool exists) { *served = exists; },
            context.format.is_ros2dds);
      }
    } catch (const Error& error) {
      if (error.code() != ErrorCode::InvalidArgument) throw;
    }
  }

  bool has_route() const { return sender_ ? sender_->has_subscribers() : is_served_->load(); }

 private:
  const std::shared_ptr<std::atomic<bool>> is_served_ = std::make_shared<std::atomic<bool>>(false);
  std::unique_ptr<transport::Sender> sender_;
  std::unique_ptr<transport::Caller> caller_;
};

/// Endpoints that should be listening on one key.
struct Listeners {
  const Channel* channel;
  Endpoints receivers;
  Endpoints senders;
  /// Whether it is the key for one subscription's own copy of a buffer message.
  bool is_buffer_key;
  std::unique_ptr<Probe> probe;
};

std::vector<Listeners> probe_all(Exam& exam) {
  std::vector<Listeners> all;
  const auto add = [&](Listeners listeners, const std::string& key) {
    listeners.probe =
        std::make_unique<Probe>(exam.inspector.link().shared(), key, listeners.channel->is_topic());
    all.push_back(std::move(listeners));
  };
  for (const Channel* channel : exam.channels) {
    for (const auto& [key, sides] : channel->by_key) {
      if (sides.receivers().empty()) continue;
      add({channel, sides.receivers(), sides.senders(), false, {}}, key);
      if (!channel->is_topic()) continue;
      // The token of a Lyrical subscription that accepts any backend is like an older distro's.
      for (const Entity* subscription : sides.using_it) {
        Endpoints publishers = sides.offering;
        std::erase_if(publishers, [&](const Entity* publisher) {
          return !graph::is_outside_buffer_keys(*publisher, *subscription);
        });
        if (publishers.empty()) continue;
        add({channel, {subscription}, std::move(publishers), true, {}},
            formatted("{}/_buf/{}", key, to_hex(subscription->gid)));
      }
    }
  }
  return all;
}

/// Direct links go around the router's rules.
bool needs_router(const Exam& exam, const Listeners& listeners) {
  return std::ranges::any_of(listeners.senders, [&](const Entity* sender) {
    return std::ranges::any_of(listeners.receivers, [&](const Entity* receiver) {
      return sender->session != receiver->session &&
             exam.link(sender->session, receiver->session) == nullptr;
    });
  });
}

void report_unrouted(Exam& exam, const std::vector<Listeners>& missing) {
  struct Denial {
    Names names, nodes;
  };
  std::map<bool, Denial> by_effect;
  for (const Listeners& listeners : missing) {
    if (listeners.is_buffer_key) continue;
    Denial& denial = by_effect[needs_router(exam, listeners)];
    denial.names.insert(listeners.channel->name);
    denial.nodes.merge(nodes_of(listeners.receivers));
  }
  for (const auto& [blocks, denial] : by_effect) {
    exam.findings.push_back(
        {"no_route", subject_of(denial.names),
         formatted("the router has no route for {} to {}, although the graph announces it{}",
                   listed(denial.names), listed(denial.nodes),
                   blocks ? "" : ". No node needs that route now, but a command would"),
         "Look for an access rule, in the router or the node, that denies declare_subscriber or "
         "declare_queryable on that key",
         blocks});
  }
}

void report_deaf(Exam& exam, const std::vector<Listeners>& missing) {
  struct Deaf {
    Names subscribers, publishers;
  };
  // By topic, and whether the subscriptions are transient local.
  std::map<std::pair<std::string, bool>, Deaf> found;
  for (const Listeners& listeners : missing) {
    if (!listeners.is_buffer_key) continue;
    const Entity& subscription = *listeners.receivers.front();
    Deaf& deaf = found[{listeners.channel->name, wire::is_latched(subscription.qos)}];
    deaf.subscribers.insert(subscription.node());
    deaf.publishers.merge(nodes_of(listeners.senders));
  }
  for (const auto& [id, deaf] : found) {
    exam.findings.push_back(
        {"buffer_mismatch", id.first,
         formatted("{} cannot hear {}: a buffer-aware Lyrical publisher writes only to its buffer "
                   "keys",
                   listed(deaf.subscribers), listed(deaf.publishers)),
         id.second ? "Make the subscription volatile, or the publisher transient local"
                   : "Run the subscriber on Lyrical, or on rozen with BufferGroup::Cpu, or make "
                     "the publisher transient local"});
  }
}

}  // namespace

void check_routes(Exam& exam) {
  std::vector<Listeners> missing = probe_all(exam);
  if (missing.empty()) return;
  // The router answers in order, so this ends after it has dealt with the probes.
  tokens_matching(exam.inspector, "@rozen/none");
  const auto all_routed = [&] {
    std::erase_if(missing, [](const Listeners& one) { return one.probe->has_route(); });
    return missing.empty();
  };
  poll_until(exam.inspector, all_routed, grace);
  std::erase_if(missing, [&](const Listeners& one) {
    return std::ranges::none_of(one.receivers,
                                [&](const Entity* receiver) { return exam.is_present(*receiver); });
  });
  report_unrouted(exam, missing);
  report_deaf(exam, missing);
}

}  // namespace rozen::inspect::diagnosis
