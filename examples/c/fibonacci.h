// Both ends of /fibonacci. A goal of order 0 repeats its feedback until it is canceled.

#pragma once

#include <threads.h>

#include "common.h"

constexpr int highest_order_in_32_bits = 46;
constexpr int64_t step_time = 50'000'000;

static const rozen_type* fibonacci;

static inline long long order_of(const rozen_payload* goal) {
  char json[64];
  decode(fibonacci, "goal", goal, json, sizeof json);
  return number_after(json, "\"order\":");
}

static inline rozen_bytes* encode_sequence(const char* part, long long order) {
  char json[1024] = "{\"sequence\": [0, 1";
  size_t length = strlen(json);
  for (long long at = 2, before = 0, last = 1; at <= order; ++at) {
    last += before;
    before = last - before;
    length += snprintf(json + length, sizeof json - length, ", %lld", last);
  }
  snprintf(json + length, sizeof json - length, "]}");
  return encode(fibonacci, part, json);
}

static inline int execute(void* data) {
  rozen_task* task = data;
  const long long order = order_of(&task->goal);
  rozen_goal_status status = ROZEN_GOAL_EXECUTING;
  long long reached = 1;
  while (status < ROZEN_GOAL_CANCELING && (order == 0 || reached < order)) {
    rozen_bytes* feedback = encode_sequence("feedback", order == 0 ? reached : ++reached);
    check(rozen_task_feedback(task, feedback->data, feedback->size));
    rozen_free(feedback);
    check(rozen_task_wait(task, step_time, &status));
  }
  status = status == ROZEN_GOAL_CANCELING ? ROZEN_GOAL_CANCELED
           : order < 0                    ? ROZEN_GOAL_ABORTED
                                          : ROZEN_GOAL_SUCCEEDED;
  rozen_bytes* result = encode_sequence("result", reached);
  check(rozen_task_end(task, status, result->data, result->size));
  rozen_free(result);
  rozen_free(task);
  return 0;
}

static inline void begin(void*, rozen_task* task) {
  thrd_t thread;
  if (thrd_create(&thread, execute, task) == thrd_success) {
    thrd_detach(thread);
  } else {
    rozen_free(task);  // That aborts it.
  }
}

static inline bool judge(void*, const rozen_payload* goal) {
  return order_of(goal) <= highest_order_in_32_bits;
}

/// The type stays, since a goal's thread may still be using it.
static inline void serve_fibonacci(program self) {
  fibonacci = self.type;
  const rozen_action_handlers handlers = {.on_accepted = begin, .on_goal = judge};
  rozen_handle* server = nullptr;
  check(rozen_action_server_open(self.node, "fibonacci", self.type, &handlers, &server));
  puts("ready");
  check(rozen_spin_until_signal(self.context));
  rozen_free(server);
  rozen_close(self.context);
}

static inline void show_sequence(const char* label, const char* part,
                                 const rozen_payload* payload) {
  char json[1024];
  decode(fibonacci, part, payload, json, sizeof json);
  printf("%s", label);
  strtok(json, "[");
  for (const char* number; (number = strtok(nullptr, ",]}")) != nullptr;) printf(" %s", number);
  puts("");
}

static inline void show_first(void* has_heard, const rozen_payload* feedback) {
  if (!*(bool*)has_heard) show_sequence("feedback", "feedback", feedback);
  *(bool*)has_heard = true;
}

/// Cancels a goal of order 0 at its first feedback.
static inline void ask_for_sequence(program self, long long order) {
  fibonacci = self.type;
  rozen_action_client* client = nullptr;
  check(rozen_action_client_open(self.node, "fibonacci", self.type, nullptr, &client));
  bool is_there = false;
  check(rozen_wait_for_action(client, ROZEN_FOREVER, &is_there));
  char text[64];
  snprintf(text, sizeof text, "{\"order\": %lld}", order);
  rozen_bytes* cdr = encode(self.type, "goal", text);
  bool has_heard = false;
  rozen_goal* goal = nullptr;
  check(rozen_goal_send(client, cdr->data, cdr->size, show_first, (rozen_user){.data = &has_heard},
                        &goal));
  rozen_free(cdr);

  rozen_future* future = nullptr;
  check(rozen_goal_accepted(goal, &future));
  rozen_reply* reply = await(future);
  if (reply->code == 0) {
    puts("rejected");
  } else {
    if (order == 0) {
      while (!has_heard) check(rozen_spin(self.context, step_time));
      check(rozen_goal_cancel(goal, &future));
      rozen_free(reply);
      reply = await(future);
      printf("canceling %d\n", reply->code == ROZEN_CANCEL_ACCEPTED);
    }
    check(rozen_goal_result(goal, &future));
    rozen_free(reply);
    reply = await(future);
    snprintf(text, sizeof text, "status %d result", reply->code);
    show_sequence(text, "result", &reply->payload);
  }
  rozen_free(reply);
  rozen_free(goal);
  rozen_free(client);
  finish(self);
}
