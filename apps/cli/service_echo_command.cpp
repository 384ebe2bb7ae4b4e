#include <array>
#include <memory>

#include "log_listening.hpp"
#include "output.hpp"
#include "service_request.hpp"

namespace rozen::cli {
namespace {

struct Arguments : Listening {
  std::string service;
  std::string type;
  bool full_length = false;
  std::optional<std::size_t> truncate_length;
};

/// The number is the first field of an event.
std::string with_event_named(std::string yaml) {
  constexpr std::array names{"REQUEST_SENT", "REQUEST_RECEIVED", "RESPONSE_SENT",
                             "RESPONSE_RECEIVED"};
  for (std::size_t number = 0; number < names.size(); ++number) {
    const std::string start = formatted("info:\n  event_type: {}\n", number);
    if (yaml.starts_with(start)) yaml.replace(start.size() - 2, 1, names.at(number));
  }
  return yaml;
}

Exit echo(Arguments& arguments, const Common& common) {
  inspect::Inspector inspector(common.options);
  const std::string service =
      arguments.type.empty() ? require(inspector, inspect::NameKind::Service, arguments.service)
                             : inspect::Inspector::resolve(arguments.service);
  const std::string type =
      arguments.type.empty()
          ? ""
          : inspect::full_type_name(arguments.type, inspect::NameKind::Service) + "_Event";
  const YamlOptions yaml{.truncate_length =
                             arguments.full_length ? 0 : arguments.truncate_length.value_or(128)};
  inspect::Tap tap(
      inspector, service + "/_service_event", {.type = type},
      [&](const Sample& sample, const TextCodec* codec) {
        print_line(common.json ? codec->to_json(sample.payload)
                               : with_event_named(codec->to_yaml(sample.payload, yaml)) + "---");
        ++arguments.shown;
      });
  if (inspector.others(tap.topic(), EntityKind::Publisher).empty()) {
    warn(
        "nothing publishes {} yet: the server or a client has to enable introspection, which "
        "Humble lacks",
        tap.topic());
  }
  return arguments.listen(inspector, tap, "events");
}

}  // namespace

void declare_service_echo(Command& service) {
  auto arguments = std::make_shared<Arguments>();
  Command command = service.verb("echo", "Print the calls of a service that has introspection");
  command.required("service", &arguments->service, "Its name")
      .argument("type", &arguments->type, "May be left out [that of the server]");
  arguments->declare(command);
  command.flag("-f,--full-length", &arguments->full_length, "Cut no array or string")
      .argument("-l,--truncate-length", &arguments->truncate_length, "Cut them here [128]")
      .example("rozen service echo /set_charging")
      .runs([arguments](const Common& common) { return echo(*arguments, common); });
}

}  // namespace rozen::cli
