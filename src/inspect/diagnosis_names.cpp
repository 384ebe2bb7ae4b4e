// Ends that miss each other by name or by domain, and nodes that share a name.

#include <algorithm>
#include <cctype>

#include "endpoint/context_core.hpp"
#include "inspect/diagnosis_exam.hpp"
#include "inspect/key_access.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/action_names.hpp"
#include "wire/dds_bridge.hpp"

namespace rozen::inspect::diagnosis {
namespace {

/// One letter is missing, extra or wrong, two are swapped, or only the case differs. Names such as
/// `/imu1` and `/imu2`, or `/force_x` and `/force_y`, are meant to differ.
bool is_typo(std::string_view one, std::string_view other) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  if (std::ranges::equal(one, other, {}, lower, lower)) return true;
  constexpr std::size_t shortest = 5;
  if (std::max(one.size(), other.size()) < shortest) return false;
  const std::size_t start = std::ranges::mismatch(one, other).in1 - one.begin();
  const auto is_break = [&](std::size_t at) {
    return at >= one.size() || one[at] == '/' || one[at] == '_';
  };
  const bool stands_alone = is_break(start - 1) && is_break(start + 1);
  one.remove_prefix(start);
  other.remove_prefix(start);
  while (!one.empty() && !other.empty() && one.back() == other.back()) {
    one.remove_suffix(1);
    other.remove_suffix(1);
  }
  for (const std::string_view rest : {one, other}) {
    if (rest.size() > 2 || rest.find_first_of("0123456789") != std::string_view::npos) return false;
  }
  if (one.size() == 2) return other.size() == 2 && one[0] == other[1] && one[1] == other[0];
  return other.size() < 2 && !(stands_alone && one.size() == other.size());
}

/// The names are fully qualified, so a suffix begins at a slash.
bool lacks_namespace(std::string_view one, std::string_view other) {
  return one.ends_with(other) || other.ends_with(one);
}

bool is_near(std::string_view one, std::string_view other) {
  return one != other && (lacks_namespace(one, other) || is_typo(one, other));
}

/// Its goal service stands for a whole action.
bool has_own_name(const Channel& channel) {
  return !channel.is_action || channel.any().name.ends_with(wire::send_goal.suffix);
}

/// What the users of a name that nobody offers may have meant. Not their own output, since a filter
/// often reads `/scan` and writes `/filtered/scan`.
const Channel* meant_by(const Exam& exam, const Channel& wanted) {
  const Entity& user = wanted.any();
  const Channel* best = nullptr;
  for (const Channel& other : exam.all_channels) {
    const auto fits = [&](const Entity* offer) {
      return offer->type == user.type &&
             (offer->session != user.session || offer->node_id != user.node_id);
    };
    if (!std::ranges::any_of(other.offering, fits) || !is_near(wanted.name, other.name)) continue;
    if (other.name == exam.asked) return &other;
    if (best == nullptr || other.using_it.size() < best->using_it.size()) best = &other;
  }
  return best;
}

void check_near_names(Exam& exam) {
  struct Slip {
    Names wanted, offered;
    bool blocks = false;
  };
  // By the nodes on both sides, as one wrong namespace spoils many names.
  std::map<std::pair<Names, Names>, Slip> slips;
  for (const Channel& wanted : exam.all_channels) {
    if (!wanted.offering.empty() || !has_own_name(wanted)) continue;
    const Channel* meant = meant_by(exam, wanted);
    if (meant == nullptr || (!exam.asked.empty() && meant->name != exam.asked)) continue;
    Slip& slip = slips[{nodes_of(wanted.using_it), nodes_of(meant->offering)}];
    slip.wanted.insert(wanted.name);
    slip.offered.insert(meant->name);
    // If that one has its users, the likeness may be chance.
    slip.blocks = slip.blocks || meant->using_it.empty();
  }
  for (const auto& [nodes, slip] : slips) {
    exam.findings.push_back(
        {"near_name", subject_of(slip.wanted),
         formatted("nothing offers {} to {}, but {} of the same type comes from {}",
                   listed(slip.wanted), listed(nodes.first), listed(slip.offered),
                   listed(nodes.second)),
         formatted(
             "Correct the name or the node's namespace, or start it with `--ros-args -r {}:={}`",
             subject_of(slip.wanted), slip.offered.size() == 1 ? subject_of(slip.offered) : "NAME"),
         slip.blocks});
  }
}

/// Nothing offers the name that was asked about.
Finding not_offered(const Exam& exam) {
  const bool is_topic = exam.channels.empty() ||
                        (exam.channels.front()->is_topic() && !exam.channels.front()->is_action);
  std::vector<std::string> offered;
  std::vector<std::string> near;
  for (const Channel& other : exam.all_channels) {
    if (other.offering.empty() || !has_own_name(other)) continue;
    if (other.is_topic() == is_topic) offered.push_back(other.name);
    if (is_near(exam.asked, other.name)) near.push_back(other.name);
  }
  const std::string code = is_topic ? "no_publisher" : "no_server";
  const std::string nothing = is_topic ? "nothing publishes it" : "nothing serves it";
  if (near.empty() && offered.empty())
    return {code, exam.asked, nothing + ", or anything like it", "Start the node that should"};
  if (near.empty() && !exam.channels.empty()) {
    return {code, exam.asked,
            formatted("{}, though {} would use it", nothing,
                      listed(nodes_of(exam.channels.front()->using_it))),
            "Start the node that should"};
  }
  return {code, exam.asked,
          formatted("{}; the nearest name is {}", nothing,
                    nearest(exam.asked, near.empty() ? offered : near)),
          near.empty() ? "Start the node that should, or correct the name"
                       : "Correct the name or its namespace, or remap it"};
}

/// The nodes and names of one domain, under one Zenoh namespace.
struct Realm {
  Names nodes, offered, used;

  bool lacks(const std::string& name) const {
    return used.contains(name) && !offered.contains(name);
  }
};

/// By the words that name them.
std::map<std::string, Realm> other_realms(Exam& exam) {
  const std::uint32_t own = exam.inspector.link().shared().domain;
  std::map<std::string, Realm> realms;
  const auto read = [&](std::string_view pattern) {
    for (const std::string& token : tokens_matching(exam.inspector, pattern)) {
      const auto announced = read_graph_token(token);
      if (!announced || (announced->prefix.empty() && announced->entity.domain == own)) continue;
      const auto& [prefix, entity] = *announced;
      Realm& realm = realms[formatted("domain {}{}{}", entity.domain,
                                      prefix.empty() ? "" : " under the Zenoh namespace ", prefix)];
      realm.nodes.insert(entity.node());
      if (entity.kind != EntityKind::Node)
        (is_offering(entity) ? realm.offered : realm.used).insert(plain_name(entity.name));
    }
  };
  // The nodes alone are few, and mostly show that there is no more to fetch.
  read("**/@ros2_lv/*/*/*/*/NN/**");
  if (!realms.empty()) read(all_graph_tokens);
  return realms;
}

/// Returns whether another domain offers the name that was asked about.
bool check_domains(Exam& exam, bool is_offered_here) {
  Realm here;
  for (const Channel* channel : exam.channels) {
    if (!has_own_name(*channel)) continue;
    if (!channel->offering.empty()) here.offered.insert(channel->name);
    if (!channel->using_it.empty()) here.used.insert(channel->name);
  }
  if (!exam.asked.empty() && !is_offered_here) here.used.insert(exam.asked);
  const bool is_deserted = exam.inspector.nodes(false).empty() && exam.all_channels.empty();
  bool is_offered_there = false;
  for (const auto& [where, there] : other_realms(exam)) {
    Names parted;
    bool blocks = is_deserted;
    const auto compare = [&](const Realm& source, const Realm& sink) {
      for (const std::string& name : source.offered) {
        if (!sink.lacks(name)) continue;
        parted.insert(name);
        // If it has users at home, these may be two robots that are meant to be apart.
        blocks = blocks || !source.used.contains(name) || (!is_offered_here && name == exam.asked);
      }
    };
    compare(there, here);
    compare(here, there);
    if (!exam.asked.empty() && parted.empty() && !is_deserted) continue;
    is_offered_there = is_offered_there || there.offered.contains(exam.asked);
    exam.findings.push_back(
        {"other_domain", exam.asked.empty() ? where : exam.asked,
         formatted("this is domain {}{}, and {} has {}{}", exam.inspector.link().shared().domain,
                   is_deserted ? ", which is empty" : "", where, listed(there.nodes),
                   parted.empty() ? "" : ". Only one of the two offers " + listed(parted)),
         "Give nodes that should talk the same ROS_DOMAIN_ID and Zenoh namespace; --domain N looks "
         "into another domain",
         blocks});
  }
  return is_offered_there;
}

/// Returns whether the other key format has the name that was asked about.
bool check_key_format(Exam& exam, bool is_offered_here) {
  if (exam.asked.empty() ? !exam.all_channels.empty() : is_offered_here) return false;
  const endpoint::ContextCore& context = exam.inspector.link().shared();
  const bool is_ros2dds = context.format.is_ros2dds;
  const wire::KeyFormat& other = is_ros2dds ? wire::rmw_zenoh_format() : wire::ros2dds_format();
  graph::Cache there(other);
  const auto read = [&](std::string_view pattern) {
    for (const std::string& token : tokens_matching(exam.inspector, pattern))
      there.apply(token, true);
  };
  read(other.token_pattern(context.domain));
  if (other.is_ros2dds) read(wire::dds_bridge_tokens);

  std::vector<Entity> found = exam.asked.empty() ? there.nodes() : there.endpoints(exam.asked);
  found.append_range(there.endpoints(wire::send_goal.name_in(exam.asked)));
  if (found.empty()) return false;
  Names nodes;
  for (const Entity& entity : found) nodes.insert(entity.node());
  exam.findings.push_back({"other_key_format", exam.asked.empty() ? "the network" : exam.asked,
                           formatted("the keys of {} are those of {}", listed(nodes),
                                     is_ros2dds ? "rmw_zenoh" : "zenoh-bridge-ros2dds"),
                           formatted("Give --key-format {}, or set ROZEN_KEY_FORMAT to that",
                                     is_ros2dds ? "rmw_zenoh" : "ros2dds")});
  return true;
}

void check_duplicate_nodes(Exam& exam) {
  Names involved;
  for (const Channel* channel : exam.channels) {
    involved.merge(nodes_of(channel->offering));
    involved.merge(nodes_of(channel->using_it));
  }
  std::map<std::string, std::size_t> counts;
  for (const Entity& node : exam.inspector.nodes(true)) ++counts[node.node()];
  for (const auto& [name, count] : counts) {
    if (count == 1 || (!exam.asked.empty() && !involved.contains(name))) continue;
    exam.findings.push_back(
        {"duplicate_node", name,
         formatted("{} nodes have this name, so all of them answer a call to its services", count),
         "Stop the extra one, or rename it with `--ros-args -r __node:=NAME`", false});
  }
}

}  // namespace

void check_names(Exam& exam) {
  const bool is_offered = std::ranges::any_of(
      exam.channels, [](const Channel* channel) { return !channel->offering.empty(); });
  // The keys of ros2dds have no domain.
  const bool has_domains = !exam.inspector.link().shared().format.is_ros2dds;
  const bool is_in_other_domain = has_domains && check_domains(exam, is_offered);
  const bool is_offered_elsewhere = check_key_format(exam, is_offered) || is_in_other_domain;
  if (!exam.asked.empty() && !is_offered && !is_offered_elsewhere)
    exam.findings.push_back(not_offered(exam));
  check_near_names(exam);
  check_duplicate_nodes(exam);
}

}  // namespace rozen::inspect::diagnosis
