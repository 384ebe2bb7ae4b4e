// What the C examples share. They make and read messages as JSON.

#pragma once

#include <rozen/rozen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check(rozen_error* error) {
  if (error == nullptr) return;
  fprintf(stderr, "%s\n", error->message);
  exit(1);
}

typedef struct program {
  rozen_context* context;
  rozen_node* node;
  rozen_type* type;
} program;

static inline program start(int argc, char** argv, const char* name, const char* type) {
  const rozen_context_options options = {.args = (const char* const*)argv + 1,
                                         .arg_count = argc - 1};
  program self = {};
  setvbuf(stdout, nullptr, _IOLBF, 0);
  check(rozen_context_open(&options, &self.context));
  check(rozen_node_open(self.context, name, &self.node));
  check(rozen_type_find(self.context, type, &self.type));
  return self;
}

static inline void finish(program self) {
  rozen_free(self.type);
  rozen_free(self.node);
  rozen_free(self.context);
}

/// `part` is that of a service or an action, or null for a message. Free the result.
static inline rozen_bytes* encode(const rozen_type* whole, const char* part, const char* json) {
  rozen_type* type = nullptr;
  if (part != nullptr) check(rozen_type_part(whole, part, &type));
  rozen_bytes* cdr = nullptr;
  check(rozen_from_json(type != nullptr ? type : whole, json, &cdr));
  rozen_free(type);
  return cdr;
}

/// The other way. It gives `{}` for a payload that is not of the type.
static inline void decode(const rozen_type* whole, const char* part, const rozen_payload* payload,
                          char* json, size_t size) {
  rozen_type* type = nullptr;
  if (part != nullptr) check(rozen_type_part(whole, part, &type));
  rozen_bytes* text = nullptr;
  rozen_error* error = rozen_to_json(type != nullptr ? type : whole, payload, &text);
  if (error != nullptr) fprintf(stderr, "%s\n", error->message);
  snprintf(json, size, "%s", error == nullptr ? (const char*)text->data : "{}");
  rozen_free(error);
  rozen_free(text);
  rozen_free(type);
}

/// The number after a key such as `"sum":`, or 0.
static inline long long number_after(const char* json, const char* key) {
  const char* found = strstr(json, key);
  return found != nullptr ? strtoll(found + strlen(key), nullptr, 10) : 0;
}

/// Waits for the future, and frees it. Free the result.
static inline rozen_reply* await(rozen_future* future) {
  rozen_reply* reply = nullptr;
  check(rozen_future_get(future, &reply));
  rozen_free(future);
  return reply;
}
