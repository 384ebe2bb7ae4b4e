// Publishes "Hello World: N" on /chatter each second.

#include "common.h"

static program self;

static void say(void* publisher) {
  static int count = 0;
  char json[64];
  snprintf(json, sizeof json, "{\"data\": \"Hello World: %d\"}", ++count);
  rozen_bytes* cdr = encode(self.type, nullptr, json);
  check(rozen_publish(publisher, cdr->data, cdr->size));
  rozen_free(cdr);
}

int main(int argc, char** argv) {
  self = start(argc, argv, "talker", "std_msgs/msg/String");
  rozen_publisher* chatter = nullptr;
  check(rozen_publisher_open(self.node, "chatter", self.type, nullptr, &chatter));
  rozen_handle* timer = nullptr;
  check(rozen_timer_open(self.node, 1'000'000'000, false, say, (rozen_user){chatter, rozen_free},
                         &timer));
  check(rozen_spin_until_signal(self.context));
  rozen_free(timer);
  finish(self);
}
