#include "tf/explanation.hpp"

#include <ranges>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "tf/rules.hpp"

namespace rozen::tf {
namespace {

std::string time_text(Time time) { return seconds_text(time.time_since_epoch()); }

std::string unknown_frame(std::string_view name, const Tree& tree) {
  std::string start = formatted("no frame {} is known", quoted_name(name));
  if (tree.frames().empty()) return start + ", nor any other";
  std::vector<std::string> names;
  std::size_t bytes = 0;
  for (const std::string& known : tree.frames() | std::views::keys) {
    // The search would hold up the other users of the buffer.
    bytes += known.size();
    if (bytes > 16384) return start;
    names.push_back(known);
  }
  std::ranges::sort(names);
  return formatted("{}; the nearest is {}", start, quoted_name(nearest(name, names)));
}

std::string reason_for(const Query& query, const Failure& failure, const Tree& tree) {
  const std::string link = link_name(failure.parent, failure.frame);
  const std::string gap = seconds_text(failure.gap);
  switch (failure.cause) {
    case Cause::UnknownFrame: return unknown_frame(failure.frame, tree);
    case Cause::NotConnected:
      return formatted(
          "a link is missing between the tree of {}, whose root is {}, and that of {}, "
          "whose root is {}",
          quoted_name(query.source), quoted_name(failure.frame), quoted_name(query.target),
          quoted_name(failure.parent));
    case Cause::Stale:
      return formatted("the link {} is stale by {} s: its newest transform is from {}{}", link, gap,
                       time_text(failure.time - failure.gap),
                       failure.other == nullptr
                           ? ""
                           : formatted(", and the oldest of {} from {}",
                                       link_name(failure.other->track.oldest().parent->name,
                                                 failure.other->name),
                                       time_text(failure.time)));
    case Cause::TooOld:
      return formatted("the link {} starts {} s too late: its oldest transform is from {}", link,
                       gap, time_text(failure.time + failure.gap));
    case Cause::Loop: return formatted("the link {} is part of a loop", link);
  }
  std::unreachable();
}

}  // namespace

LookupError explain(const Query& query, const Failure& failure, const Tree& tree,
                    const Refusals& refusals) {
  std::string text = formatted(
      "cannot transform from {} to {}{}: {}", quoted_name(query.source), quoted_name(query.target),
      query.time == latest ? "" : " at " + time_text(query.time), reason_for(query, failure, tree));
  for (const std::string_view name :
       {failure.frame, failure.cause == Cause::NotConnected ? failure.parent : ""}) {
    if (const auto found = refusals.find(name); !name.empty() && found != refusals.end()) {
      text += formatted(". Transforms of {} were refused ({} so far): {}", quoted_name(name),
                        found->second.count, found->second.reason);
    }
  }
  LookupError error(text);
  error.cause = failure.cause;
  error.frame = failure.frame;
  error.parent = failure.parent;
  error.gap = failure.gap;
  return error;
}

}  // namespace rozen::tf
