#include "bridge/mirrors.hpp"

#include <limits>

#include "bridge/descriptions.hpp"
#include "graph/twins.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/qos.hpp"

namespace rozen::bridge {

struct Mirrors::Announced {
  Announced(Mirrors& mirrors, const std::string& token) : owner(mirrors), key(token) {}
  Announced(const Announced&) = delete;
  ~Announced() { owner.nodes_.erase(key); }

  Mirrors& owner;
  const std::string key;
  Declared node, descriptions, descriptions_token;
};

Mirrors::Mirrors(Networks networks, std::string prefix, Registry modern_types, bool share_graph)
    : networks_(std::move(networks)),
      prefix_(std::move(prefix)),
      modern_types_(std::move(modern_types)),
      share_graph_(share_graph) {}

Entity Mirrors::node_image(const Entity& original, Side origin) const {
  Entity image{.domain = networks_[opposite(origin)]->domain,
               .node_id = original.node_id,
               .id = original.node_id,
               .enclave = std::string(graph::mirror_enclave),
               .node_namespace = original.node_namespace,
               .node_name = original.node_name};
  // Every bridge makes the same token, so that GIDs outlast a restart and no node shows twice.
  const Gid session = format().gid_of(formatted("{} {}", original.session, prefix_));
  image.session = "b" + to_hex(session).substr(1);

  std::string& ns = image.node_namespace;
  if (origin == Side::Humble && !prefix_.empty()) {
    ns = prefix_ + (ns == "/" ? "" : ns);
  } else if (!prefix_.empty() && (ns + "/").starts_with(prefix_ + "/")) {
    ns = ns == prefix_ ? "/" : ns.substr(prefix_.size());
  }
  // A hidden name, where the original's is taken by the original.
  if (share_graph_ && ns == original.node_namespace) image.node_name.insert(0, graph::twin_prefix);
  return image;
}

Mirrors::Node Mirrors::node(const Entity& original, Side origin) {
  const Entity image = node_image(original, origin);
  const std::string token = format().format_token(image);
  if (const auto known = nodes_.find(token); known != nodes_.end()) return known->second.lock();

  Network& network = *networks_[opposite(origin)];
  auto announced = std::make_shared<Announced>(*this, token);
  announced->node = network.relay.declare_token(token);
  if (origin == Side::Humble && is_full_name(image.node())) {
    Entity service = description_service(image);
    // No endpoint of the original has it.
    service.id = std::numeric_limits<std::int64_t>::max() - image.node_id;
    announced->descriptions = serve_descriptions(network, service, modern_types_);
    announced->descriptions_token = network.relay.declare_token(format().format_token(service));
  }
  nodes_[token] = announced;
  return announced;
}

Mirrors::Endpoint Mirrors::endpoint(const Entity& original, Side origin, const Entity& model) {
  Entity image = node_image(original, origin);
  image.kind = original.kind;
  image.id = original.id;
  image.name = model.name;
  image.type = model.type;
  image.hash = model.hash;
  image.backends = model.backends;
  image.qos =
      origin == Side::Modern ? wire::actual_qos(original.qos, Distro::Humble) : original.qos;
  const std::string token = format().format_token(image);
  return {node(original, origin), format().gid_of(token),
          networks_[opposite(origin)]->relay.declare_token(token)};
}

void MirrorSet::follow(const Originals& originals) {
  for (const auto& [gid, original] : originals) {
    if (!endpoints_.contains(gid))
      endpoints_.emplace(gid, mirrors_.endpoint(original, origin_, model_));
  }
  std::erase_if(endpoints_, [&](const auto& entry) { return !originals.contains(entry.first); });
}

}  // namespace rozen::bridge
