#include "handles.hpp"
#include "rozen/registry.hpp"
#include "support/report.hpp"
#include "types/standard.hpp"

using namespace rozen;
using namespace rozen::c;

rozen::c::KnownType::KnownType(EndpointType type) : rozen_type{}, endpoint(std::move(type)) {
  const bool is_announced = !endpoint.name.empty();
  name = (is_announced ? endpoint.name : endpoint.layout->name).c_str();
  hash = (is_announced ? endpoint.hash : endpoint.layout->hash).c_str();
}

namespace {

template <class Container>
struct OwnedBytes : rozen_bytes {
  explicit OwnedBytes(Container bytes) : rozen_bytes{}, held(std::move(bytes)) {
    data = reinterpret_cast<const std::uint8_t*>(held.data());
    size = held.size();
  }

  Container held;
};

const TypePtr& layout_of(const rozen_type* type) {
  const TypePtr& layout = endpoint_type(type).layout;
  if (!layout) fail(ErrorCode::UnknownType, "the layout of {} is not known", type->name);
  return layout;
}

const TextCodec& codec_of_type(const rozen_type* type) {
  const TypePtr& layout = layout_of(type);
  const auto& known = static_cast<const KnownType&>(*type);
  std::call_once(known.compiled, [&] { known.codec.emplace(layout); });
  return *known.codec;
}

EndpointType topic_type(Node& node, std::string_view topic, Duration timeout) {
  const std::string name = node.resolve(topic);
  const Graph graph = node.graph();
  graph.wait_for_topic(name, timeout);
  for (const Entity& endpoint : graph.endpoints(name)) {
    if (endpoint.kind == EntityKind::Publisher) return node.type_of(endpoint);
  }
  fail(ErrorCode::NotFound, "nothing publishes {}", name);
}

}  // namespace

rozen_error* rozen_type_find(rozen_context* context, const char* name, rozen_type** type) {
  return giving(
      type, [&] { return make<KnownType>(GIVEN(context)->context.registry().get(GIVEN(name))); });
}

rozen_error* rozen_type_names(rozen_context* context, const char* package, rozen_value** names) {
  return giving(names, [&] {
    return make<Value>(
        GIVEN(context)->context.registry().interfaces(package != nullptr ? package : ""));
  });
}

rozen_error* rozen_type_parse(const char* name, const char* definition, rozen_type** type) {
  return giving(type, [&] {
    const std::string canonical = canonical_type_name(GIVEN(name));
    EndpointType parsed(definition != nullptr ? parse_concatenated(canonical, definition)
                                              : standard_type(canonical, Distro::Jazzy));
    if (!parsed.layout) fail(ErrorCode::UnknownType, "{} is no standard type", canonical);
    parsed.follows_distro = true;
    return make<KnownType>(std::move(parsed));
  });
}

rozen_error* rozen_type_announced(const char* name, const char* hash, rozen_type** type) {
  return giving(type, [&] {
    return make<KnownType>(EndpointType(canonical_type_name(GIVEN(name)), GIVEN(hash)));
  });
}

rozen_error* rozen_type_of(rozen_node* node, rozen_kind kind, const char* name, int64_t timeout,
                           rozen_type** type) {
  return giving(type, [&] {
    Node& asker = GIVEN(node)->node;
    const Duration patience = duration_of(timeout);
    switch (kind) {
      case ROZEN_PUBLISHER: return make<KnownType>(topic_type(asker, GIVEN(name), patience));
      case ROZEN_SERVICE: return make<KnownType>(asker.service_type(GIVEN(name), patience));
      case ROZEN_ACTION: return make<KnownType>(asker.action_type(GIVEN(name), patience));
      default:
        fail(ErrorCode::InvalidArgument, "the kind must be a publisher, a service or an action");
    }
  });
}

rozen_error* rozen_type_part(const rozen_type* whole, const char* part, rozen_type** type) {
  return giving(type, [&] {
    const std::string wanted = GIVEN(part);
    for (const Field& field : layout_of(whole)->fields) {
      if (field.nested && (field.name == wanted || field.name == wanted + "_message"))
        return make<KnownType>(field.nested);
    }
    fail(ErrorCode::InvalidArgument, "{} has no part '{}'", whole->name, wanted);
  });
}

rozen_error* rozen_to_json(const rozen_type* type, const rozen_payload* payload,
                           rozen_bytes** json) {
  return giving(json, [&] {
    const rozen_payload& cdr = *GIVEN(payload);
    const std::vector<Bytes> slices = slices_of(cdr.slices, cdr.slice_count);
    return make<OwnedBytes<std::string>>(codec_of_type(type).to_json(std::span(slices)));
  });
}

rozen_error* rozen_from_json(const rozen_type* type, const char* json, rozen_bytes** cdr) {
  return giving(cdr, [&] {
    return make<OwnedBytes<std::vector<std::uint8_t>>>(codec_of_type(type).encode(GIVEN(json)));
  });
}
