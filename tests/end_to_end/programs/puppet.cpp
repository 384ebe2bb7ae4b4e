// A rozen node that a test steers: one JSON command a line on stdin, one JSON answer a line on
// stdout.

#include "puppet.hpp"

#include <iostream>
#include <map>

namespace puppet {
namespace {

constexpr std::chrono::seconds patience{30};

class Puppet {
 public:
  explicit Puppet(const Json& settings)
      : context_(options_from(settings)),
        node_(context_.node(settings.value("name", "puppet"), rozen::NodeOptions::bare())) {}

  Json obey(const Json& command) {
    const std::string verb = command["do"];
    const rozen::Duration timeout = seconds_from(command, "timeout", patience);
    if (verb == "status") return status();
    const int id = command["id"];
    if (verb == "publisher") {
      writers_[id] =
          make_writer(context_, node_, command, with_events(id, publisher_options_from(command)));
      return writers_[id].handle->entity().gid;
    }
    if (verb == "subscribe") {
      readers_[id] = make_reader(context_, node_, command,
                                 with_events(id, subscription_options_from(command)));
      return readers_[id].handle->entity().gid;
    }
    if (verb == "publish") return publish(writers_.at(id), command);
    if (verb == "receive") return receive(readers_.at(id), command["count"], timeout);
    if (verb == "statistics") return statistics(readers_.at(id).handle->statistics());
    if (verb == "events") return context_.executor().spin_some(), events_[id];
    if (verb == "assert_liveliness") return writers_.at(id).handle->assert_liveliness(), nullptr;
    if (verb == "close") return readers_.at(id).handle->close(), nullptr;
    if (verb == "drop") return readers_.erase(id) + writers_.erase(id);
    if (writers_.contains(id))
      return writers_[id].handle->wait_for_subscribers(command["count"], timeout);
    return readers_.at(id).handle->wait_for_publishers(command["count"], timeout);
  }

 private:
  template <class Options>
  Options with_events(int id, Options options) {
    events_[id] = Json::array();
    options.on_event = [this, id](const rozen::Event& event) {
      constexpr std::array kinds{"matched", "type", "qos", "lost", "deadline", "liveliness"};
      events_[id].push_back({{"kind", kinds.at(static_cast<std::size_t>(event.kind))},
                             {"count", event.count},
                             {"change", event.change},
                             {"detail", event.detail}});
    };
    return options;
  }

  Json status() const {
    constexpr std::array modes{"auto", "peer", "client"};
    Json nodes = Json::array();
    for (const rozen::Entity& node : context_.graph().nodes()) nodes.push_back(node.node());
    return {{"mode", modes.at(static_cast<std::size_t>(context_.mode()))},
            {"connected", context_.connected()},
            {"nodes", nodes},
            {"malformed_tokens", context_.graph().malformed_tokens()}};
  }

  static Json publish(const Writer& writer, const Json& command) {
    std::uint32_t sent = 0;
    try {
      for (; sent < command["count"]; ++sent)
        writer.publish(command, command["first"].get<std::uint32_t>() + sent);
    } catch (const rozen::Error& error) {
      return {{"sent", sent},
              {"error", error.what()},
              {"timeout", error.code() == rozen::ErrorCode::Timeout}};
    }
    return {{"sent", sent}};
  }

  static Json receive(const Reader& reader, std::size_t count, rozen::Duration timeout) {
    Json messages = Json::array();
    while (messages.size() < count) {
      Json message = reader.receive(timeout);
      if (message.is_null()) break;
      messages.push_back(std::move(message));
    }
    return messages;
  }

  static Json statistics(const rozen::SubscriptionStatistics& counts) {
    return {
        {"received", counts.received},   {"dropped", counts.dropped},
        {"lost", counts.lost},           {"expired", counts.expired},
        {"malformed", counts.malformed}, {"malformed_attachments", counts.malformed_attachments}};
  }

  rozen::Context context_;
  rozen::Node node_;
  std::map<int, Json> events_;
  std::map<int, Writer> writers_;
  std::map<int, Reader> readers_;
};

}  // namespace
}  // namespace puppet

int main(int /*argc*/, char** argv) try {
  puppet::Puppet puppet(puppet::Json::parse(argv[1]));
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << puppet.obey(puppet::Json::parse(line)) << '\n' << std::flush;
  }
} catch (const rozen::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
