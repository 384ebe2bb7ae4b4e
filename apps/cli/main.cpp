#include <csignal>

#include "commands.hpp"

int main(int argc, char** argv) {
  using namespace rozen::cli;
  // A closed pipe is then an error from `write`, after which a command still leaves the graph.
  std::signal(SIGPIPE, SIG_IGN);
  return static_cast<int>(run(argc, argv, [](Command& root) {
    declare_demo(root);
    declare_router(root);
    declare_bridge(root);
    declare_acl(root);
    Command topic = root.verb("topic", "List, read and write topics");
    declare_topic_list(topic);
    declare_topic_info(topic);
    declare_topic_echo(topic);
    declare_topic_pub(topic);
    declare_topic_meters(topic);
    declare_node(root);
    declare_service(root);
    declare_action(root);
    declare_param(root);
    declare_lifecycle(root);
    declare_log(root);
    declare_tf(root);
    declare_bag(root);
    declare_graph(root);
    declare_top(root);
    declare_doctor(root);
    declare_interface(root);
    declare_gen(root);
    declare_cdr(root);
    declare_mcp(root);
    declare_completion(root);
  }));
}
