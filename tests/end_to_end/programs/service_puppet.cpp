// A rozen node with services, actions and a dynamic subscription, which a test steers as it does
// puppet.cpp. Callbacks run between the commands. A command that throws answers with its `error`.

#include "service_puppet.hpp"

#include <poll.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <rozen/example_interfaces/srv/add_two_ints.hpp>
#include <rozen/registry.hpp>
#include <rozen/text.hpp>

namespace puppet {
namespace {

using rozen::example_interfaces::srv::AddTwoInts;

constexpr std::chrono::seconds patience{30};

rozen::Introspection introspection_from(const Json& command) {
  const std::string mode = command.value("introspection", "off");
  if (mode == "off") return rozen::Introspection::Off;
  return mode == "metadata" ? rozen::Introspection::Metadata : rozen::Introspection::Contents;
}

const char* name_of(rozen::ErrorCode code) {
  using enum rozen::ErrorCode;
  const std::map<rozen::ErrorCode, const char*> names{
      {BadPayload, "BadPayload"},     {NoServer, "NoServer"},      {Refused, "Refused"},
      {ServerLost, "ServerLost"},     {Timeout, "Timeout"},        {UnknownGoal, "UnknownGoal"},
      {TypeMismatch, "TypeMismatch"}, {UnknownType, "UnknownType"}};
  return names.contains(code) ? names.at(code) : "other";
}

Json json_of(const rozen::TypePtr& type, const rozen::Payload& payload) {
  return Json::parse(rozen::TextCodec(type).to_json(payload));
}

/// One server and one client of AddTwoInts.
class Services {
 public:
  Services(rozen::Node& node, Futures& futures) : node_(node), futures_(futures) {}

  /// It throws at an `a` of 13, and keeps a request whose `a` is 0 for `reply`.
  Json serve(const Json& command) {
    auto handler = [this](const AddTwoInts::Request& request, rozen::Responder<AddTwoInts> to) {
      if (request.a == 13) throw std::runtime_error("an unlucky number");
      if (request.a != 0) return to.send({request.a + request.b});
      held_.emplace(request.b, std::move(to));
    };
    server_ = node_.service<AddTwoInts>(command["name"].get<std::string>(), handler,
                                        {.introspection = introspection_from(command)});
    return server_.entity().gid;
  }

  /// False until the request with that `b` is held. Without a `sum` it is dropped.
  Json reply(const Json& command) {
    auto held = held_.extract(command["b"].get<std::int64_t>());
    if (held && command.contains("sum")) {
      std::vector<std::uint8_t> padded = rozen::encode(AddTwoInts::Response{command["sum"]});
      padded.resize(command.value("size", padded.size()));
      held.mapped().RawResponder::send(std::move(padded));
    }
    return !held.empty();
  }

  Json failed() const { return server_.statistics().failed; }

  Json client(const Json& command) {
    client_ = node_.client<AddTwoInts>(
        command["name"].get<std::string>(),
        {.introspection = introspection_from(command),
         .discovery_timeout = seconds_from(command, "discovery_timeout", patience)});
    return client_.entity().gid;
  }

  Json wait(const Json& command) const {
    return client_.wait_for_service(seconds_from(command, "timeout", patience));
  }

  /// A `size` pads the request, which servers allow.
  Json call(const Json& command) {
    const AddTwoInts::Request request{command["a"], command["b"]};
    const rozen::Duration timeout = seconds_from(command, "timeout", patience);
    if (!command.contains("size")) {
      return futures_.add(client_.call_async(request, timeout),
                          [](const AddTwoInts::Response& response) { return response.sum; });
    }
    std::vector<std::uint8_t> padded = rozen::encode(request);
    padded.resize(command["size"]);
    return futures_.add(client_.RawClient::call_async(std::move(padded), timeout),
                        [](const rozen::Payload& response) {
                          return rozen::decode<AddTwoInts::Response>(response).sum;
                        });
  }

  /// With the type that the server has.
  Json call_unknown(const Json& command) {
    const std::string name = command["name"];
    const rozen::EndpointType type = node_.service_type(name, patience);
    const auto& parts = type.layout->fields;
    const rozen::TextCodec request(parts.at(0).nested);
    return json_of(parts.at(1).nested,
                   node_.client(name, type).call(request.encode(command["request"].dump())));
  }

 private:
  rozen::Node& node_;
  Futures& futures_;
  std::map<std::int64_t, rozen::Responder<AddTwoInts>> held_;
  rozen::Service server_;
  rozen::Client<AddTwoInts> client_;
};

Json obey(const Verbs& verbs, const Json& command) try {
  return verbs.at(command["do"])(command);
} catch (const rozen::Error& error) {
  return {{"error", name_of(error.code())}, {"what", error.what()}};
}

void obey_until_input_ends(const Verbs& verbs, rozen::Executor& executor) {
  std::setvbuf(stdin, nullptr, _IONBF, 0);  // So that `poll` sees all that is unread.
  std::array<pollfd, 2> sources{{{STDIN_FILENO, POLLIN, 0}, {executor.descriptor(), POLLIN, 0}}};
  for (std::string line;;) {
    if (poll(sources.data(), sources.size(), -1) < 0) continue;
    executor.spin_some();
    if (sources[0].revents == 0) continue;
    if (!std::getline(std::cin, line)) return;
    std::cout << obey(verbs, Json::parse(line)) << '\n' << std::flush;
  }
}

void run(const Json& settings) {
  rozen::Context context(options_from(settings));
  rozen::Node node = context.node(settings.value("name", "puppet"));
  Futures futures;
  Services services(node, futures);
  rozen::DynamicSubscription subscription;
  rozen::RawPublisher publisher;
  Json received = Json::array();

  Verbs verbs = action_verbs(node, futures);
  verbs["serve"] = std::bind_front(&Services::serve, &services);
  verbs["reply"] = std::bind_front(&Services::reply, &services);
  verbs["client"] = std::bind_front(&Services::client, &services);
  verbs["wait"] = std::bind_front(&Services::wait, &services);
  verbs["call"] = std::bind_front(&Services::call, &services);
  verbs["call_unknown"] = std::bind_front(&Services::call_unknown, &services);
  verbs["failed"] = [&](const Json&) { return services.failed(); };
  verbs["outcome"] = [&](const Json& command) { return futures.outcome(command["future"]); };
  verbs["connected"] = [&](const Json&) { return context.connected(); };
  verbs["advertise"] = [&](const Json& command) {
    publisher = node.publisher("topic", context.registry().get(command["type"].get<std::string>()));
    return true;
  };
  verbs["subscribe"] = [&](const Json& command) {
    subscription = node.subscribe_dynamic(
        command["topic"].get<std::string>(),
        [&](const rozen::Sample& sample, const rozen::TypePtr& type) {
          received.push_back(json_of(type, sample.payload));
        },
        subscription_options_from(command));
    return true;
  };
  verbs["type"] = [&](const Json&) { return subscription.type(patience)->hash; };
  verbs["received"] = [&](const Json&) { return received; };
  verbs["dropped"] = [&](const Json&) { return subscription.statistics().dropped; };
  obey_until_input_ends(verbs, context.executor());
}

}  // namespace
}  // namespace puppet

int main(int /*argc*/, char** argv) try {
  puppet::run(puppet::Json::parse(argv[1]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
