#include "node/clock_core.hpp"
#include "rozen/lifecycle.hpp"
#include "support/report.hpp"
#include "values.hpp"

namespace rozen::python {
namespace {

using namespace nb::literals;
using PyLifecycle = Held<Lifecycle>;

Typed typed(EndpointType type) {
  const nb::object message_class = type.layout ? class_of(type.layout) : nb::none();
  return {std::move(type), Kept(message_class)};
}

void bind_types(nb::module_& module) {
  nb::class_<Typed>(module, "EndpointType")
      .def_static("of",
                  [](nb::handle message_class) {
                    EndpointType type(layout_of(message_class));
                    type.follows_distro = true;
                    return Typed{std::move(type), Kept(message_class)};
                  })
      .def_static("announced",
                  [](std::string name, std::string hash) {
                    return typed({std::move(name), std::move(hash)});
                  })
      .def("as_bytes", [](const Typed& self) { return Typed{self.type, Kept(nb::none())}; })
      .def_prop_ro("message_class",
                   [](const Typed& self) { return nb::borrow(self.message_class.get()); });
}

void bind_time_and_logs(nb::module_& module) {
  nb::class_<Clock>(module, "Clock")
      .def_static("system", &Clock::system)
      .def_static("steady", &Clock::steady)
      .def("now", [](const Clock& self) { return nanoseconds_of(self.now()); })
      .def("jumps", [](const Clock& self) { return self.core()->read().jumps; })
      .def("await_time",
           [](const Clock& self, std::int64_t time, std::uint64_t jumps) {
             const auto outcome = wait(std::nullopt, [&](Duration stretch) {
               return self.core()->try_sleep(time_of(time), jumps, stretch);
             });
             return outcome.value_or(false);
           })
      .def("is_simulated",
           [](const Clock& self) { return unlocked([&] { return self.is_simulated(); }); });

  nb::class_<Logger>(module, "Logger")
      .def("name", &Logger::name)
      .def("child", &Logger::child)
      .def("throttled",
           [](const Logger& self, Seconds pause) { return self.throttled(duration_of(pause)); })
      .def("enabled",
           [](const Logger& self, int level) { return self.enabled(static_cast<LogLevel>(level)); })
      .def("write", [](const Logger& self, int level, const nb::bytes& line, const nb::bytes& file,
                       std::string_view function, std::uint32_t number) {
        unlocked([&] {
          self.write(static_cast<LogLevel>(level), {line.c_str(), line.size()},
                     {{file.c_str(), file.size()}, function, number});
        });
      });
  module.def("set_log_level", [](std::string_view logger, const std::optional<std::string>& level) {
    set_log_level(logger, level ? std::optional(parse_log_level(*level)) : std::nullopt);
  });
}

PyLifecycle open_lifecycle(const PyNode& node, const nb::list& callbacks, const Group& group) {
  const auto handler = [&](std::size_t index) {
    return [callback = Kept(callbacks[index])](LifecycleState from) {
      const Locked locked;
      return static_cast<TransitionResult>(nb::cast<int>(callback.get()(to_string(from))));
    };
  };
  const LifecycleHandlers handlers{handler(0), handler(1), handler(2),
                                   handler(3), handler(4), handler(5)};
  return hold([&] { return Lifecycle(*node, handlers, group); });
}

void bind_lifecycle(nb::module_& module) {
  nb::class_<PyLifecycle>(module, "Lifecycle")
      .def_static("open", open_lifecycle)
      .def("close", &PyLifecycle::close)
      .def("state", [](const PyLifecycle& self) { return to_string(self->state()); })
      .def("change", [](const PyLifecycle& self, std::string_view transition) {
        return unlocked([&] { return self->change(transition); });
      });

  nb::class_<LifecycleClient>(module, "LifecycleClient")
      .def(
          "__init__",
          [](LifecycleClient* self, const PyNode& node, std::string_view managed, double timeout) {
            new (self) LifecycleClient(*node, managed, {.timeout = duration_of(timeout)});
          },
          nb::keep_alive<1, 2>())
      .def("state",
           [](const LifecycleClient& self) {
             return text(interruptible([&] { return self.state(); }).label);
           })
      .def("change",
           [](const LifecycleClient& self, std::string_view transition) {
             return interruptible([&] { return self.change(transition); });
           })
      .def("transitions", [](const LifecycleClient& self) {
        nb::list labels;
        for (const auto& available : interruptible([&] { return self.transitions(); }))
          labels.append(text(available.transition.label));
        return labels;
      });
}

}  // namespace

void bind_node(nb::module_& module) {
  bind_types(module);
  bind_time_and_logs(module);
  nb::class_<PyNode>(module, "Node")
      .def("close", &PyNode::close)
      .def("full_name", [](const PyNode& self) { return self->full_name(); })
      .def("resolve", [](const PyNode& self, std::string_view name) { return self->resolve(name); })
      .def("clock", [](const PyNode& self) { return self->clock(); })
      .def("logger", [](const PyNode& self) { return Logger(self->logger()); })
      .def("service_type",
           [](const PyNode& self, std::string_view name, double timeout) {
             return typed(
                 interruptible([&] { return self->service_type(name, duration_of(timeout)); }));
           })
      .def("action_type",
           [](const PyNode& self, std::string_view name, double timeout) {
             return typed(
                 interruptible([&] { return self->action_type(name, duration_of(timeout)); }));
           })
      .def("timer",
           [](const PyNode& self, double period, nb::handle callback,
              const std::optional<Clock>& clock, const Group& group) {
             const auto call = [kept = Kept(callback)] { kept.call(); };
             return hold([&]() -> Handle {
               return self->timer(duration_of(period), call, {clock, group});
             });
           })
      .def("on_time_jump",
           [](const PyNode& self, nb::handle callback) {
             const auto call = [kept = Kept(callback)](const TimeJump& jump) {
               kept.call(nanoseconds_of(jump.before), nanoseconds_of(jump.after),
                         jump.source_changed);
             };
             return hold([&] { return self->on_time_jump(call); });
           })
      .def("watch_graph", [](const PyNode& self, nb::handle callback) {
        const auto call = [kept = Kept(callback)](const Entity& entity, bool present) {
          const Locked locked;
          kept.run(to_python(entity), present);
        };
        return hold([&] { return self->watch_graph(call); });
      });
  bind_lifecycle(module);
}

}  // namespace rozen::python
