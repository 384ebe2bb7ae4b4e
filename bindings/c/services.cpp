#include "calls.hpp"
#include "endpoint/outcome.hpp"

using namespace rozen;
using namespace rozen::c;

struct rozen_client {
  void close() { raw.close(); }

  RawClient raw;
};

struct rozen_responder {
  RawResponder raw;
};

namespace {

struct Reply : rozen_reply {
  explicit Reply(Answer answer) : rozen_reply{{}, answer.code} {
    payload = slices.hold(std::move(answer.payload));
  }

  Slices slices;
};

}  // namespace

rozen_error* rozen_service_open(rozen_node* node, const char* name, const rozen_type* type,
                                void (*on_request)(void*, const rozen_payload*, rozen_responder*),
                                rozen_user user, rozen_handle** service) {
  return giving(service, user, [&](const User& kept) {
    const auto handler = [on_request = GIVEN(on_request), kept](const Sample& request,
                                                                RawResponder responder) {
      lend(on_request, kept, request.payload, make<rozen_responder>(std::move(responder)));
    };
    return make<rozen_handle>(GIVEN(node)->is_threaded, [&](auto group) {
      return node->node.service(GIVEN(name), endpoint_type(type), handler,
                                {.group = std::move(group)});
    });
  });
}

rozen_error* rozen_respond(rozen_responder* responder, const uint8_t* cdr, size_t size) {
  return guarded([&] { GIVEN(responder)->raw.send(borrowed(cdr, size)); });
}

rozen_error* rozen_refuse(rozen_responder* responder, const char* reason) {
  return guarded([&] { GIVEN(responder)->raw.refuse(GIVEN(reason)); });
}

rozen_error* rozen_client_open(rozen_node* node, const char* name, const rozen_type* type,
                               const rozen_client_options* options, rozen_client** client) {
  return giving(client, [&] {
    return make<rozen_client>(GIVEN(node)->node.client(
        GIVEN(name), endpoint_type(type), with_timeouts<ClientOptions>(or_defaults(options))));
  });
}

rozen_error* rozen_wait_for_service(rozen_client* client, int64_t timeout, bool* reached) {
  return giving(reached, [&] { return GIVEN(client)->raw.wait_for_service(duration_of(timeout)); });
}

rozen_error* rozen_call(rozen_client* client, const uint8_t* cdr, size_t size, int64_t timeout,
                        rozen_future** future) {
  return giving(future, [&] {
    const auto limit = timeout != 0 ? std::optional(duration_of(timeout)) : std::nullopt;
    return make<rozen_future>(
        GIVEN(client)->raw.call_async(borrowed(cdr, size), limit).map([](Payload response) {
          return Answer{0, std::move(response)};
        }));
  });
}

rozen_error* rozen_future_wait(rozen_future* future, int64_t timeout, bool* ended) {
  return giving(ended, [&] { return GIVEN(future)->future.wait(duration_of(timeout)); });
}

rozen_error* rozen_when_ended(rozen_future* future, rozen_wake* wake, rozen_user user) {
  return guarded([&] {
    auto call = caller(wake, keep(user));
    GIVEN(future)->future.outcome()->observe(std::move(call));
  });
}

rozen_error* rozen_future_get(rozen_future* future, rozen_reply** reply) {
  return giving(reply, [&] { return make<Reply>(GIVEN(future)->future.get()); });
}
