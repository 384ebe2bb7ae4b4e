#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <rozen/rozen.hpp>

namespace puppet {

using Json = nlohmann::json;

rozen::Options options_from(const Json& settings);
rozen::PublisherOptions publisher_options_from(const Json& settings);
rozen::SubscriptionOptions subscription_options_from(const Json& settings);
rozen::Duration seconds_from(const Json& settings, const char* name, rozen::Duration standard);

struct Writer {
  rozen::RawPublisher* handle = nullptr;
  /// Publishes the message that a command describes, as the `number`th of a series.
  std::function<void(const Json& command, std::uint32_t number)> publish;
};

struct Reader {
  rozen::RawSubscription* handle = nullptr;
  /// Null on timeout.
  std::function<Json(rozen::Duration timeout)> receive;
};

// `settings["as"]` picks the API: "text" is untyped, "opaque" has no layout, "typed" is a generated
// type, and "image" and "view" carry a pattern that shows corruption.
Writer make_writer(rozen::Context& context, rozen::Node& node, const Json& settings,
                   rozen::PublisherOptions options);
Reader make_reader(rozen::Context& context, rozen::Node& node, const Json& settings,
                   rozen::SubscriptionOptions options);

}  // namespace puppet
