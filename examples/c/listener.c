// Prints what it hears on /chatter.

#include "common.h"

static void hear(void* type, const rozen_sample* sample) {
  char json[1024];
  decode(type, nullptr, &sample->payload, json, sizeof json);
  printf("I heard: %s\n", json);
}

int main(int argc, char** argv) {
  const program self = start(argc, argv, "listener", "std_msgs/msg/String");
  const rozen_topic_options options = {.on_sample = hear, .user = {.data = self.type}};
  rozen_subscription* chatter = nullptr;
  check(rozen_subscription_open(self.node, "chatter", self.type, &options, &chatter));
  check(rozen_spin_until_signal(self.context));
  rozen_free(chatter);
  finish(self);
}
