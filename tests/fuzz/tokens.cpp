// A liveliness token of rmw_zenoh or of a DDS bridge, with its QoS.

#include <algorithm>

#include "target.hpp"
#include "wire/dds_bridge.hpp"
#include "wire/key_format.hpp"
#include "wire/qos.hpp"

void rozen::fuzz::try_input(std::string_view input) {
  for (const Entity& entity : wire::parse_dds_bridge_token(input).value_or({}))
    require(!wire::ros2dds_format().data_key(entity).contains('*'), "a key has no wildcard", input);

  const wire::KeyFormat& format = wire::rmw_zenoh_format();
  const auto entity = format.parse_token(input);
  if (!entity) return;
  const std::string token = format.format_token(*entity);
  auto again = format.parse_token(token);
  require(again.has_value(), "a token reads back", input, token);
  // It is the hash of the text, of which there are several spellings.
  again->gid = entity->gid;
  // They are written in order.
  if (std::ranges::is_permutation(again->backends, entity->backends))
    again->backends = entity->backends;
  require(again == entity, "a token says the same when it is written again", input, token);
  format.parse_data_key(format.data_key(*entity));
  wire::qos_shortfall(entity->qos, Qos::rosout());
  wire::qos_shortfall(Qos::rosout(), entity->qos);
}
