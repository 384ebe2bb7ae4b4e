#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "inspect/lookup.hpp"
#include "output.hpp"
#include "rozen/registry.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  bool types = false;
  bool count = false;
  bool hidden = false;
  bool verbose = false;
  std::optional<std::string> only_type;
};

std::string with_types(const TopicInfo& topic) {
  return printable(formatted("{} [{}]", topic.name, join(topic.types, ", ")));
}

void print_section(std::string_view heading, const std::vector<TopicInfo>& topics,
                   std::size_t TopicInfo::* count, std::string_view noun) {
  print_line(heading);
  for (const TopicInfo& topic : topics) {
    if (topic.*count == 0) continue;
    print_line(formatted(" * {} {} {}{}", with_types(topic), topic.*count, noun,
                         topic.*count == 1 ? "" : "s"));
  }
  print_line("");
}

void keep_only(std::vector<TopicInfo>& topics, const std::string& type, const inspect::Link& link) {
  std::vector<std::string> in_use;
  std::erase_if(topics, [&](const TopicInfo& topic) {
    in_use.insert(in_use.end(), topic.types.begin(), topic.types.end());
    return std::ranges::none_of(topic.types, std::bind_front(inspect::names_type, type));
  });
  if (!topics.empty()) return;
  // That no topic has a real type is an answer. A type that nobody knows is a mistake.
  std::ranges::move(link.registry().interfaces(), std::back_inserter(in_use));
  if (std::ranges::none_of(in_use, std::bind_front(inspect::names_type, type)))
    fail(ErrorCode::UnknownType, "{} is not a known type; the nearest is {}", type,
         nearest(type, in_use));
}

Exit list(const Arguments& arguments, const Common& common) {
  const inspect::Inspector inspector(common.options);
  auto topics = inspector.topics(arguments.hidden);
  if (arguments.only_type) keep_only(topics, *arguments.only_type, inspector.link());
  if (arguments.count) {
    print_line(std::to_string(topics.size()));
  } else if (common.json) {
    for (const TopicInfo& topic : topics) {
      print_line(formatted(R"({{"name":{},"types":{},"publishers":{},"subscriptions":{}}})",
                           json_string(topic.name), json_array(topic.types), topic.publishers,
                           topic.subscriptions));
    }
  } else if (arguments.verbose) {
    print_section("Published topics:", topics, &TopicInfo::publishers, "publisher");
    print_section("Subscribed topics:", topics, &TopicInfo::subscriptions, "subscriber");
  } else {
    for (const TopicInfo& topic : topics)
      print_line(arguments.types ? with_types(topic) : printable(topic.name));
  }
  return Exit::Done;
}

}  // namespace

void declare_topic_list(Command& topic) {
  auto arguments = std::make_shared<Arguments>();
  const auto action = [arguments](const Common& common) { return list(*arguments, common); };
  topic.flag("--include-hidden-topics", &arguments->hidden, "For list and find: hidden ones too");
  topic.verb("list", "List the topics")
      .flag("-t,--show-types", &arguments->types, "With their types")
      .flag("-c,--count-topics", &arguments->count, "Only their number")
      .flag("-v,--verbose", &arguments->verbose, "With how many publish and subscribe")
      .flag("--include-hidden-topics", &arguments->hidden, "Hidden ones too")
      .example("rozen topic list -t")
      .runs(action);
  topic.verb("find", "List the topics of a type")
      .required("type", &arguments->only_type, "Such as sensor_msgs/msg/Image")
      .flag("-c,--count-topics", &arguments->count, "Only their number")
      .flag("--include-hidden-topics", &arguments->hidden, "Hidden ones too")
      .example("rozen topic find sensor_msgs/msg/Image")
      .runs(action);
}

}  // namespace rozen::cli
