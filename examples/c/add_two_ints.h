// Both ends of /add_two_ints.

#pragma once

#include <stdckdint.h>

#include "common.h"

static inline void add(void* type, const rozen_payload* request, rozen_responder* responder) {
  char json[128];
  decode(type, "request", request, json, sizeof json);
  long long sum = 0;
  if (ckd_add(&sum, number_after(json, "\"a\":"), number_after(json, "\"b\":"))) {
    check(rozen_refuse(responder, "the sum does not fit in 64 bits"));
  } else {
    snprintf(json, sizeof json, "{\"sum\": %lld}", sum);
    rozen_bytes* cdr = encode(type, "response", json);
    check(rozen_respond(responder, cdr->data, cdr->size));
    rozen_free(cdr);
  }
  rozen_free(responder);
}

static inline void serve_sums(program self) {
  rozen_handle* service = nullptr;
  check(rozen_service_open(self.node, "add_two_ints", self.type, add,
                           (rozen_user){.data = self.type}, &service));
  puts("ready");
  check(rozen_spin_until_signal(self.context));
  rozen_free(service);
}

static inline long long ask_for_sum(program self, long long a, long long b) {
  const rozen_client_options patient = {.discovery_timeout = ROZEN_FOREVER};
  rozen_client* client = nullptr;
  check(rozen_client_open(self.node, "add_two_ints", self.type, &patient, &client));
  char json[128];
  snprintf(json, sizeof json, "{\"a\": %lld, \"b\": %lld}", a, b);
  rozen_bytes* request = encode(self.type, "request", json);
  rozen_future* future = nullptr;
  check(rozen_call(client, request->data, request->size, 0, &future));
  rozen_reply* reply = await(future);
  decode(self.type, "response", &reply->payload, json, sizeof json);
  rozen_free(reply);
  rozen_free(request);
  rozen_free(client);
  return number_after(json, "\"sum\":");
}
