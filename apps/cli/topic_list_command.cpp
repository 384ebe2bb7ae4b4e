#include <memory>

#include "commands.hpp"
#include "inspect/inspector.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  bool types = false;
  bool count = false;
  bool hidden = false;
  bool verbose = false;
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

Exit list(const Arguments& arguments, const Common& common) {
  const auto topics = inspect::Inspector(common.options).topics(arguments.hidden);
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
  topic.verb("list", "List the topics")
      .flag("-t,--show-types", &arguments->types, "With their types")
      .flag("-c,--count-topics", &arguments->count, "Only their number")
      .flag("-v,--verbose", &arguments->verbose, "With how many publish and subscribe")
      .flag("--include-hidden-topics", &arguments->hidden, "Hidden ones too")
      .example("rozen topic list -t")
      .runs([arguments](const Common& common) { return list(*arguments, common); });
}

}  // namespace rozen::cli
