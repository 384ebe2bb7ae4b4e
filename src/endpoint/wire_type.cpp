#include "endpoint/wire_type.hpp"

#include <algorithm>

#include "rozen/codec.hpp"
#include "support/report.hpp"
#include "types/adapt.hpp"
#include "types/hash.hpp"

namespace rozen {

EndpointType EndpointType::generated(std::string_view name, std::string_view definition) {
  EndpointType type(parse_concatenated(name, definition));
  type.follows_distro = true;
  return type;
}

EndpointType EndpointType::of(const Codec& codec) {
  EndpointType type = generated(codec.name, codec.definition);
  type.codec = &codec;
  return type;
}

namespace endpoint {
namespace {

void check_announced(const EndpointType& type, const std::string& subject) {
  if (type.layout && type.hash != no_type_hash && type.hash != type.layout->hash) {
    fail(ErrorCode::TypeMismatch, "the layout given for {} has the hash {}, not {}", subject,
         type.layout->hash, type.hash);
  }
  if (type.name.empty() || type.hash.find('/') != std::string::npos ||
      (type.name + type.hash).find('*') != std::string::npos) {
    fail(ErrorCode::InvalidArgument, "'{}' and '{}' are not a type name and hash", type.name,
         type.hash);
  }
}

}  // namespace

const TypePtr& part_of(const TypePtr& type, std::string_view field) {
  const auto found = std::ranges::find(type->fields, field, &Field::name);
  if (found == type->fields.end() || !found->nested) {
    fail(ErrorCode::InvalidArgument, "{} is not the kind of type that is needed here: it has no {}",
         type->name, field);
  }
  return found->nested;
}

WireType::WireType(ContextCore& context, const EndpointType& type, const std::string& subject)
    : name(type.name),
      hash(type.hash),
      layout(type.layout),
      own_layout(layout),
      limits(context.limits) {
  if (!hash.empty() && !(hash == unknown_type_hash && layout)) {
    check_announced(type, subject);
  } else if (!layout) {
    fail(ErrorCode::InvalidArgument, "{} needs a layout, or a type name and hash", subject);
  } else {
    if (type.follows_distro) layout = adapt_standard_types(layout, context.registry);
    name = layout->name;
    hash = context.distro == Distro::Humble ? no_type_hash : layout->hash;
  }
  if (!layout) return;
  if (hash == no_type_hash) check_fit_for_humble(*layout);
  context.note_in_use(layout);
}

std::optional<Converter> WireType::converter(Flow flow, std::string_view field) const {
  if (!layout) return std::nullopt;
  const TypePtr& wire = field.empty() ? layout : part_of(layout, field);
  const TypePtr& own = field.empty() ? own_layout : part_of(own_layout, field);
  if (wire->hash == own->hash) return std::nullopt;
  Converter result =
      flow == Flow::Outward ? Converter(own, wire, limits) : Converter(wire, own, limits);
  for (const std::string& dropped : result.dropped())
    debug("{} is converted for the context's distro, without its field {}", wire->name, dropped);
  return result;
}

}  // namespace endpoint
}  // namespace rozen
