#include "endpoint/outcome.hpp"
#include "future.hpp"
#include "loop.hpp"

namespace rozen::python {
namespace {

using namespace nb::literals;

struct PyResponder {
  Held<RawResponder> raw;
  Kept response_class;
};

struct PyClient {
  PyFuture call(nb::handle request, Seconds timeout) const {
    const Encoded encoded(request_class.get(), request);
    const auto limit = timeout ? std::optional(duration_of(timeout)) : std::nullopt;
    return {
        unlocked([&] { return raw->call_async(encoded.payload(), limit); }),
        [kept = response_class](const Payload& response) { return decode(kept.get(), response); }};
  }

  Held<RawClient> raw;
  Kept request_class;
  Kept response_class;
};

Introspection introspection_of(int number) { return static_cast<Introspection>(number); }

PyHandle serve(const PyNode& node, std::string_view name, const Typed& typed, nb::handle handler,
               int introspection, const Group& group) {
  const auto on_request = [kept = Kept(handler), request_class = typed.part("Request"),
                           response_class = typed.part("Response")](const Sample& request,
                                                                    RawResponder responder) {
    const Locked locked;
    const nb::object message = decode(request_class.get(), request.payload);
    kept.get()(message, PyResponder{Held(std::move(responder)), response_class});
  };
  return hold([&]() -> Handle {
    return node->service(name, typed.type, on_request,
                         {.introspection = introspection_of(introspection), .group = group});
  });
}

PyClient open_client(const PyNode& node, std::string_view name, const Typed& typed, Seconds timeout,
                     Seconds discovery_timeout, int introspection, const Group& group) {
  const ClientOptions options{.introspection = introspection_of(introspection),
                              .timeout = duration_of(timeout),
                              .discovery_timeout = duration_of(discovery_timeout),
                              .group = group};
  return {hold([&] { return node->client(name, typed.type, options); }), typed.part("Request"),
          typed.part("Response")};
}

}  // namespace

void bind_services(nb::module_& module) {
  nb::class_<PyFuture>(module, "Future")
      .def("ready", [](const PyFuture& self) { return self.base.ready(); })
      .def("wait",
           [](const PyFuture& self, Seconds timeout) {
             return wait(timeout, [&](Duration stretch) { return self.base.wait(stretch); });
           })
      .def("value", [](const PyFuture& self) { return self.value(); })
      .def("then",
           [](const PyFuture& self, nb::handle callback) {
             unlocked([&, kept = Kept(callback)] {
               self.base.outcome()->post_when_ended([kept] { kept.call(); });
             });
           })
      .def("when_ready", [](const PyFuture& self, const Loop& loop, nb::handle callback) {
        unlocked([&, wake = loop.waker(callback)] { self.base.outcome()->observe(wake); });
      });

  nb::class_<PyResponder>(module, "Responder")
      .def(
          "send",
          [](const PyResponder& self, nb::handle response) {
            const Encoded encoded(self.response_class.get(), response);
            unlocked([&] { self.raw->send(encoded.payload()); });
          },
          "response"_a.none())
      .def("refuse", [](const PyResponder& self, const nb::bytes& reason) {
        unlocked([&] { self.raw->refuse({reason.c_str(), reason.size()}); });
      });
  module.def("serve", serve);

  nb::class_<PyClient>(module, "Client")
      .def_static("open", open_client)
      .def("close", [](const PyClient& self) { self.raw.close(); })
      .def("call", &PyClient::call, "request"_a.none(), "timeout"_a.none())
      .def("wait_for_service", [](const PyClient& self, Seconds timeout) {
        return wait(timeout, [&](Duration stretch) { return self.raw->wait_for_service(stretch); });
      });
}

}  // namespace rozen::python
