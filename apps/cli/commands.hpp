#pragma once

#include "command.hpp"

namespace rozen::cli {

void declare_acl(Command& root);
void declare_action(Command& root);
void declare_bag(Command& root);
void declare_bridge(Command& root);
void declare_cdr(Command& root);
void declare_completion(Command& root);
void declare_demo(Command& root);
void declare_doctor(Command& root);
void declare_gen(Command& root);
void declare_graph(Command& root);
void declare_interface(Command& root);
void declare_lifecycle(Command& root);
void declare_log(Command& root);
void declare_mcp(Command& root);
void declare_node(Command& root);
void declare_param(Command& root);
void declare_router(Command& root);
void declare_service(Command& root);
void declare_tf(Command& root);
void declare_top(Command& root);
void declare_topic_echo(Command& topic);
void declare_topic_info(Command& topic);
void declare_topic_list(Command& topic);
void declare_topic_meters(Command& topic);
void declare_topic_pub(Command& topic);

}  // namespace rozen::cli
