#pragma once

#include <map>
#include <set>

#include "inspect/diagnosis.hpp"
#include "transport/self_report.hpp"

// What the doctor's checks share.

namespace rozen::inspect::diagnosis {

using Names = std::set<std::string>;
using Endpoints = std::vector<const Entity*>;

/// How long nodes may take to answer, and what is missing to appear: a node may just be starting.
inline constexpr std::chrono::seconds answer_timeout{1};
inline constexpr std::chrono::milliseconds grace{500};

struct Sides {
  Endpoints offering;  ///< Publishers or servers.
  Endpoints using_it;  ///< Subscriptions or clients.

  bool is_topic() const;
  const Entity& any() const { return *(offering.empty() ? using_it : offering).front(); }
  /// Those that the data is routed to, and from: a service's requests go to its servers.
  const Endpoints& receivers() const { return is_topic() ? using_it : offering; }
  const Endpoints& senders() const { return is_topic() ? offering : using_it; }
};

/// One topic or service.
struct Channel : Sides {
  /// As the user knows it: for a part of an action, the action's.
  std::string name;
  bool is_action = false;
  /// Its endpoints by data key. Only those of one key exchange data.
  std::map<std::string, Sides> by_key{};
};

/// The graph at one moment, without the link's own part, and what has been found in it.
class Exam {
 public:
  /// With an empty `asked_name`, all is examined.
  Exam(Inspector& source, std::string asked_name);
  Exam(const Exam&) = delete;

  Inspector& inspector;
  const std::string asked;
  std::vector<Channel> all_channels;
  /// Those that were asked about.
  std::vector<const Channel*> channels;
  std::vector<Finding> findings;

  /// What routers and peers say of their links, by session id; from `check_links`.
  std::map<std::string, transport::SelfReport> reports;
  /// How far each session's clock is ahead of ours, at the least; from `check_traffic`.
  std::map<std::string, Duration> clock_offsets;

  /// The sessions of the channels that were asked about.
  Names sessions() const;
  Names nodes_of(const Names& sessions) const;
  /// Null unless one of the two reports a direct link to the other.
  const transport::SelfReport::Neighbour* link(const std::string& one,
                                               const std::string& other) const;
  /// Whether the entity has not left since.
  bool is_present(const Entity& endpoint) const;

 private:
  std::vector<Entity> endpoints_;
};

bool is_offering(const Entity& endpoint);
/// The action that `name` is a part of, or else `name`.
std::string plain_name(const std::string& name);
Names nodes_of(const Endpoints& endpoints);
Names sessions_of(const Endpoints& endpoints);
/// The first few, and how many more there are.
std::string listed(const Names& names);
/// A finding's subject is one name, so of several the first stands for all.
inline const std::string& subject_of(const Names& names) { return *names.begin(); }

void check_names(Exam& exam);
void check_types(Exam& exam);
void check_qos(Exam& exam);
void check_links(Exam& exam);
void check_shared_memory(Exam& exam);
void check_routes(Exam& exam);
void check_traffic(Exam& exam, Duration patience);
void check_clocks(Exam& exam);
void check_frames(Exam& exam);

/// Nearer than this, a clock cannot be told from a slow link. It is also Zenoh's own tolerance.
inline constexpr std::chrono::milliseconds clock_tolerance{500};

}  // namespace rozen::inspect::diagnosis
