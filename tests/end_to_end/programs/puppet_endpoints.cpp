#include <algorithm>
#include <cstring>
#include <rozen/registry.hpp>
#include <rozen/sensor_msgs/msg/image.hpp>
#include <rozen/sensor_msgs/msg/joint_state.hpp>
#include <rozen/sensor_msgs/msg/range.hpp>
#include <rozen/std_msgs/msg/string.hpp>
#include <rozen/text.hpp>

#include "puppet.hpp"

namespace puppet {
namespace {

using rozen::sensor_msgs::msg::Image;

template <class Use>
auto with_generated_type(const std::string& type, Use use) {
  if (type == "sensor_msgs/msg/JointState") return use(rozen::sensor_msgs::msg::JointState());
  if (type == "sensor_msgs/msg/Range") return use(rozen::sensor_msgs::msg::Range());
  return use(rozen::std_msgs::msg::String());
}

/// The command's value, or else the number as the `data` of a std_msgs type.
std::string value_of(const Json& command, std::uint32_t number) {
  return command.contains("value") ? command["value"].dump() : "data: " + std::to_string(number);
}

std::uint8_t pixel_of(std::uint32_t number) { return static_cast<std::uint8_t>(number % 251 + 1); }

template <class Handle, class Publish>
Writer writer_of(Handle handle, const Publish& publish) {
  auto shared = std::make_shared<Handle>(std::move(handle));
  return {shared.get(), [shared, publish](const Json& command, std::uint32_t number) {
            publish(*shared, command, number);
          }};
}

/// `describe` gets the sample as the subscription's own type hands it out.
template <class Describe>
Reader reader_of(rozen::RawSubscription handle, const Describe& describe) {
  auto shared = std::make_shared<rozen::RawSubscription>(std::move(handle));
  return {shared.get(), [shared, describe](rozen::Duration timeout) -> Json {
            const auto sample = shared->receive(timeout);
            if (!sample) return nullptr;
            return {{"value", describe(*sample)},
                    {"sequence", sample->info.sequence},
                    {"gid", sample->info.publisher},
                    {"source_time", sample->info.source_time.time_since_epoch().count()},
                    {"receive_time", sample->info.receive_time.time_since_epoch().count()},
                    {"slices", sample->payload.slices().size()}};
          }};
}

template <class T>
Json describe_image(const rozen::Sample& sample) {
  const T& image = rozen::object_of<T>(sample);
  const std::vector<std::uint8_t> expected(image.data.size(), pixel_of(image.height));
  const rozen::Bytes payload = sample.payload.slices().front();
  const std::uint8_t* pixels = image.data.data();
  return {
      {"number", image.height},
      {"size", image.data.size()},
      {"intact", expected.empty() || std::memcmp(expected.data(), pixels, expected.size()) == 0},
      {"in_place", pixels >= payload.data() && pixels < payload.data() + payload.size()}};
}

}  // namespace

Writer make_writer(rozen::Context& context, rozen::Node& node, const Json& settings,
                   rozen::PublisherOptions options) {
  const std::string topic = settings["topic"];
  const std::string as = settings["as"];
  if (as == "image") {
    return writer_of(node.publisher<Image>(topic, options),
                     [](auto& publisher, const Json& command, std::uint32_t number) {
                       Image image{.height = number};
                       image.data.resize(command["size"]);
                       std::memset(image.data.data(), pixel_of(number), image.data.size());
                       publisher.publish(image);
                     });
  }
  if (as == "view") {
    return writer_of(node.publisher<Image::View>(topic, options),
                     [](auto& publisher, const Json& command, std::uint32_t number) {
                       rozen::Loan loan = publisher.loan(Image::View{
                           .height = number,
                           .data = rozen::SharedArray<std::uint8_t>::placeholder(command["size"])});
                       std::memset(loan.bytes().data(), pixel_of(number), loan.bytes().size());
                       publisher.publish(std::move(loan));
                     });
  }
  if (as == "typed") {
    return with_generated_type(settings["type"], [&]<class T>(const T&) {
      return writer_of(node.publisher<T>(topic, options), [](auto& publisher, const Json& command,
                                                             std::uint32_t number) {
        publisher.publish(rozen::decode<T>(
            rozen::TextCodec(rozen::type_of<T>()).encode(value_of(command, number))));
      });
    });
  }
  const rozen::TextCodec codec(context.registry().get(settings["type"].get<std::string>()));
  return writer_of(node.publisher(topic, codec.type(), std::move(options)),
                   [codec](auto& publisher, const Json& command, std::uint32_t number) {
                     publisher.publish(codec.encode(value_of(command, number)));
                   });
}

Reader make_reader(rozen::Context& context, rozen::Node& node, const Json& settings,
                   rozen::SubscriptionOptions options) {
  const std::string topic = settings["topic"];
  const std::string as = settings["as"];
  if (as == "image") return reader_of(node.subscribe<Image>(topic, options), describe_image<Image>);
  if (as == "view")
    return reader_of(node.subscribe<Image::View>(topic, options), describe_image<Image::View>);
  if (as == "typed") {
    return with_generated_type(settings["type"], [&]<class T>(const T&) {
      return reader_of(node.subscribe<T>(topic, options), [](const rozen::Sample& sample) {
        const T& message = rozen::object_of<T>(sample);
        return Json::parse(rozen::TextCodec(rozen::type_of<T>()).to_json(rozen::encode(message)));
      });
    });
  }
  const rozen::TypePtr type = context.registry().get(settings["type"].get<std::string>());
  if (as == "opaque") {
    return reader_of(node.subscribe(topic, {type->name, type->hash}, nullptr, options),
                     [](const rozen::Sample& sample) { return sample.payload.to_vector(); });
  }
  return reader_of(node.subscribe(topic, type, nullptr, std::move(options)),
                   [codec = rozen::TextCodec(type)](const rozen::Sample& sample) {
                     return Json::parse(codec.to_json(sample.payload));
                   });
}

}  // namespace puppet
