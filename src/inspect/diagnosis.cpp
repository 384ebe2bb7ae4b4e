#include "inspect/diagnosis.hpp"

#include <algorithm>

#include "inspect/tap.hpp"
#include "rozen/registry.hpp"
#include "rozen/type_difference.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::inspect {
namespace {

std::string differing_fields(Inspector& inspector, const Entity& publisher,
                             const Entity& subscription) try {
  constexpr std::size_t most_listed = 10;
  const auto all = differences(*inspector.node().type_of(publisher).layout,
                               *inspector.node().type_of(subscription).layout);
  std::vector<std::string> parts;
  for (const Difference& one : std::span(all).first(std::min(all.size(), most_listed))) {
    parts.push_back(formatted("{} ({} against {})", one.path,
                              one.before.empty() ? "absent" : one.before,
                              one.after.empty() ? "absent" : one.after));
  }
  if (all.size() > most_listed) parts.push_back(formatted("{} more", all.size() - most_listed));
  return parts.empty() ? "" : formatted(". They differ in {}", join(parts, ", "));
} catch (const Error& error) {
  if (error.code() != ErrorCode::UnknownType) throw;
  return "";
}

std::optional<Finding> compare(Inspector& inspector, const Entity& publisher,
                               const Entity& subscription) {
  const auto finding = [&](std::string code, const std::string& what, std::string remedy) {
    return Finding{std::move(code), publisher.name,
                   formatted("{} cannot hear {}: {}", subscription.node(), publisher.node(), what),
                   std::move(remedy)};
  };
  if (publisher.type != subscription.type)
    return finding("type_mismatch",
                   formatted("it expects {}, and gets {}", subscription.type, publisher.type),
                   "Use one type on both ends");
  if (publisher.hash == subscription.hash) return std::nullopt;
  if (publisher.hash == no_type_hash || subscription.hash == no_type_hash) {
    return finding("distro_mismatch",
                   formatted("{} runs Humble, whose keys differ from those of later distros",
                             (publisher.hash == no_type_hash ? publisher : subscription).node()),
                   "Give both the same distro");
  }
  return finding("hash_mismatch",
                 formatted("their definitions of {} are not the same{}", publisher.type,
                           differing_fields(inspector, publisher, subscription)),
                 "Build both from the same definition");
}

Finding no_publisher(const Inspector& inspector, const std::string& topic) {
  std::vector<std::string> published;
  for (const TopicInfo& other : inspector.topics(false)) {
    if (other.publishers != 0) published.push_back(other.name);
  }
  if (published.empty())
    return {"no_publisher", topic, "nothing publishes it, or any other topic",
            "Start the node, or check the domain"};
  return {"no_publisher", topic,
          formatted("nothing publishes it; the nearest topic is {}", nearest(topic, published)),
          "Correct or remap the name, or start its publisher"};
}

}  // namespace

Finding no_router_finding(const Error& error) {
  return {"no_router", "router", error.what(),
          "Start `rozen router` or rmw_zenohd, or give the robot's address"};
}

std::vector<Finding> diagnose(Inspector& inspector, std::string_view topic, Duration patience) {
  const std::string name = Inspector::resolve(topic);
  const auto publishers = inspector.others(name, EntityKind::Publisher);
  if (publishers.empty()) return {no_publisher(inspector, name)};
  std::vector<Finding> findings;
  for (const Entity& subscription : inspector.others(name, EntityKind::Subscription)) {
    for (const Entity& publisher : publishers) {
      if (auto finding = compare(inspector, publisher, subscription))
        findings.push_back(std::move(*finding));
    }
  }
  bool is_heard = false;
  const Tap tap(inspector, name, {.needs_layout = false},
                [&](const Sample&, const TextCodec*) { is_heard = true; });
  if (!inspector.spin_until([&] { return is_heard; }, patience)) {
    findings.push_back(
        {"silent", name,
         formatted("{}, but no message came within {} s", tap.explain_silence(),
                   to_seconds(patience)),
         "It may publish only on events, or be an inactive lifecycle node: see its log", false});
  }
  return findings;
}

}  // namespace rozen::inspect
