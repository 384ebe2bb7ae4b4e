// The roles of peers/common on the C interface: topics of the kind `joints`, and the examples'
// service and action.

#include <unistd.h>

#include "../../examples/c/add_two_ints.h"
#include "../../examples/c/fibonacci.h"

static char** words;

/// `name` ends in `=`.
static const char* argument(const char* name) {
  for (char** word = words; *word != nullptr; ++word) {
    if (strncmp(*word, name, strlen(name)) == 0) return *word + strlen(name);
  }
  return "";
}

static long long integer(const char* name) { return strtoll(argument(name), nullptr, 10); }

static rozen_bytes* sample(const rozen_type* type, long long number) {
  char json[512];
  snprintf(
      json, sizeof json,
      "{header: {stamp: {sec: %lld, nanosec: 999999999}, frame_id: base},"
      " name: [shoulder, '', Ellbogengelenk über], position: [%f, -1e-300, 0.1], effort: [%f]}",
      number, 0.5 * (double)number, -2.25 * (double)number);
  return encode(type, nullptr, json);
}

static void talk(program self) {
  rozen_publisher* publisher = nullptr;
  check(rozen_publisher_open(self.node, argument("topic="), self.type, nullptr, &publisher));
  puts("ready");
  bool reached = false;
  check(rozen_wait_for_subscribers(publisher, integer("subscribers="), ROZEN_FOREVER, &reached));
  for (long long number = 1; number <= integer("count="); ++number) {
    rozen_bytes* cdr = sample(self.type, number);
    check(rozen_publish(publisher, cdr->data, cdr->size));
    rozen_free(cdr);
  }
  puts("sent");
}

static void listen(program self) {
  rozen_subscription* subscription = nullptr;
  check(rozen_subscription_open(self.node, argument("topic="), self.type, nullptr, &subscription));
  rozen_batch* batch = nullptr;
  check(rozen_batch_new(4, &batch));
  puts("ready");
  for (long long number = integer("first="); number <= integer("last=");) {
    check(rozen_take(subscription, ROZEN_FOREVER, batch));
    for (size_t i = 0; i < batch->count; ++i) {
      rozen_bytes* cdr = sample(self.type, number++);
      char expected[512];
      char heard[512];
      decode(self.type, nullptr, &(rozen_payload){cdr, 1, cdr->size}, expected, sizeof expected);
      decode(self.type, nullptr, &batch->samples[i].payload, heard, sizeof heard);
      rozen_free(cdr);
      if (strcmp(expected, heard) != 0) exit(1);
    }
  }
  puts("heard");
}

int main(int, char** argv) {
  alarm(120);  // It ends even if whoever started it is gone.
  words = argv;
  const char* role = argument("role=");
  const bool is_server = strstr(role, "server") != nullptr;
  if (strstr(role, "add") != nullptr) {
    const program self = start(1, argv, "c_add", "example_interfaces/srv/AddTwoInts");
    is_server ? serve_sums(self)
              : (void)printf("sum %lld\n", ask_for_sum(self, integer("a="), integer("b=")));
    finish(self);
  } else if (strstr(role, "fibonacci") != nullptr) {
    const program self = start(1, argv, "c_fibonacci", "example_interfaces/action/Fibonacci");
    is_server ? serve_fibonacci(self) : ask_for_sequence(self, integer("order="));
  } else {
    const program self = start(1, argv, "c_topic", "sensor_msgs/msg/JointState");
    strcmp(role, "talk") == 0 ? talk(self) : listen(self);
    check(rozen_spin_until_signal(self.context));
    finish(self);
  }
}
