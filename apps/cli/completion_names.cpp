#include <algorithm>

#include "completion.hpp"
#include "inspect/lookup.hpp"
#include "rozen/lifecycle.hpp"
#include "rozen/registry.hpp"

namespace rozen::cli {
namespace {

using inspect::NameKind;
using Offer = std::function<void(const std::string&)>;

std::optional<NameKind> name_kind(std::string_view word) {
  for (const NameKind kind :
       {NameKind::Node, NameKind::Topic, NameKind::Service, NameKind::Action}) {
    if (word == to_string(kind)) return kind;
  }
  return std::nullopt;
}

std::string given(const NameRequest& request, std::string_view argument) {
  const auto found =
      std::ranges::find(request.given, argument, &std::pair<std::string, std::string>::first);
  return found == request.given.end() ? "" : found->second;
}

void find_types(const NameRequest& request, const Options& options, const Offer& offer) {
  const std::optional<NameKind> kind = name_kind(request.group);
  const std::string_view folder = !kind                       ? "/"
                                  : kind == NameKind::Topic   ? "/msg/"
                                  : kind == NameKind::Service ? "/srv/"
                                                              : "/action/";
  const auto offer_known = [&] {
    const Registry registry(
        {.distro = options.distro.value_or(Distro::Jazzy), .folders = options.interfaces});
    for (const std::string& type : registry.interfaces()) {
      if (type.find(folder) != std::string::npos) offer(type);
    }
  };
  if (!kind) return offer_known();
  if (const std::string name = given(request, request.group); !name.empty()) {
    try {
      return void(
          std::ranges::for_each(ends_of(inspect::Inspector(options), *kind, name).types, offer));
    } catch (const Error&) {
      return offer_known();
    }
  }
  offer_known();
  const inspect::Inspector inspector(options);
  const auto offer_in_use = [&](const auto& all) {
    for (const auto& one : all) std::ranges::for_each(one.types, offer);
  };
  if (kind == NameKind::Topic) return offer_in_use(inspector.topics(false));
  offer_in_use(kind == NameKind::Service ? inspector.graph().services()
                                         : inspector.graph().actions());
}

}  // namespace

bool has_live_names(std::string_view kind) {
  return name_kind(kind) || kind == "type" || kind == "parameter" || kind == "transition";
}

void find_live_names(const NameRequest& request, const Options& options, const Offer& offer) {
  if (request.kind == "type") return find_types(request, options, offer);
  inspect::Inspector inspector(options);
  if (const auto kind = name_kind(request.kind)) {
    const bool is_managed = request.group == "lifecycle";
    std::ranges::for_each(
        is_managed ? managed_nodes(inspector, false) : names_of(inspector, *kind, false), offer);
    return;
  }
  const std::string node = require(inspector, NameKind::Node, given(request, "node"));
  if (request.kind == "parameter") {
    std::ranges::for_each(inspector.node().parameter_client(node).list().names, offer);
    return;
  }
  for (const LifecycleTransition& way : LifecycleClient(inspector.node(), node).transitions())
    offer(way.transition.label);
}

}  // namespace rozen::cli
