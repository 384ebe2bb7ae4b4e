#include "rozen/context.hpp"

#include "endpoint/settings.hpp"
#include "loop.hpp"
#include "rozen/registry.hpp"
#include "support/report.hpp"

namespace rozen::python {
namespace {

using namespace nb::literals;
using PyContext = Held<Context>;

/// An executor that is spun in stretches, between which a request to stop must not get lost.
struct Spinner {
  explicit Spinner(Executor spun) : executor(std::move(spun)) {}

  bool spin(Seconds timeout, nb::handle until) {
    bool is_done = false;
    const std::function<bool()> should_end = [&] {
      if (!until.is_none()) {
        const Locked locked;
        is_done = static_cast<bool>(nb::bool_(until()));
      }
      return is_done || must_stop;
    };
    try {
      wait(timeout, [&](Duration stretch) { return executor.spin_until(should_end, stretch); });
    } catch (...) {
      must_stop = false;
      throw;
    }
    must_stop = false;
    return is_done;
  }

  void stop() {
    must_stop = true;
    unlocked([&] { executor.scheduler()->recheck(); });
  }

  Executor executor;
  std::atomic<bool> must_stop{false};
};

PyContext open_context(const std::vector<std::string>& args, std::vector<std::string> connect,
                       std::optional<std::uint32_t> domain,
                       const std::optional<std::string>& distro,
                       std::vector<std::string> interfaces,
                       const std::optional<std::string>& key_format, std::string_view mode,
                       bool require_router, bool shared_memory, bool use_environment) {
  std::vector<const char*> words{""};
  for (const std::string& word : args) words.push_back(word.c_str());
  Options options = Options::from_args(static_cast<int>(words.size()), words.data());
  if (!connect.empty()) options.connect = std::move(connect);
  if (domain) options.domain = domain;
  if (distro) options.distro = parse_distro(*distro);
  if (!interfaces.empty()) options.interfaces = std::move(interfaces);
  if (key_format) options.key_format = endpoint::parse_key_format(*key_format);
  if (mode != "auto" && mode != "peer" && mode != "client")
    fail(ErrorCode::InvalidArgument, "mode must be 'auto', 'peer' or 'client', not '{}'", mode);
  options.mode = mode == "auto" ? Mode::Auto : mode == "peer" ? Mode::Peer : Mode::Client;
  options.require_router = require_router;
  options.shared_memory = shared_memory;
  options.use_environment = use_environment;

  return hold([&] { return Context(options); });
}

template <class Info>
nb::list summaries(const std::vector<Info>& all) {
  nb::list list;
  for (const auto& [name, types, offering, using_it] : all)
    list.append(record("NameInfo", text(name), texts(types), offering, using_it));
  return list;
}

nb::list entities(const std::vector<Entity>& all) {
  nb::list list;
  for (const Entity& entity : all) list.append(to_python(entity));
  return list;
}

void bind_graph(nb::module_& module) {
  nb::class_<Graph>(module, "Graph")
      .def("nodes",
           [](const Graph& self) { return entities(unlocked([&] { return self.nodes(); })); })
      .def("topics",
           [](const Graph& self) { return summaries(unlocked([&] { return self.topics(); })); })
      .def("services",
           [](const Graph& self) { return summaries(unlocked([&] { return self.services(); })); })
      .def("actions",
           [](const Graph& self) { return summaries(unlocked([&] { return self.actions(); })); })
      .def("endpoints",
           [](const Graph& self, std::string_view name) {
             return entities(unlocked([&] { return self.endpoints(name); }));
           })
      .def("endpoints_of",
           [](const Graph& self, std::string_view node) {
             return entities(unlocked([&] { return self.endpoints_of(node); }));
           })
      .def("wait_until",
           [](const Graph& self, nb::handle condition, Seconds timeout) {
             const std::function<bool()> holds = [&] {
               const Locked locked;
               return static_cast<bool>(nb::bool_(condition()));
             };
             return wait(timeout,
                         [&](Duration stretch) { return self.wait_until(holds, stretch); });
           })
      .def("when_changed", [](const Graph& self, const Loop& loop, nb::handle callback) {
        unlocked([&, wake = loop.waker(callback)] { self.when_changed(wake); });
      });
}

}  // namespace

void bind_context(nb::module_& module) {
  bind_graph(module);
  const nb::class_<CallbackGroup> opaque(module, "CallbackGroup");
  nb::class_<PyHandle>(module, "Handle").def("close", &PyHandle::close);

  nb::class_<Spinner>(module, "Executor")
      .def("__init__",
           [](Spinner* self, std::size_t threads) { new (self) Spinner(Executor(threads)); })
      .def("spin", &Spinner::spin, "timeout"_a, "until"_a.none())
      .def("spin_some", [](Spinner& self) { unlocked([&] { self.executor.spin_some(); }); })
      .def("stop", &Spinner::stop)
      .def("take_stop", [](Spinner& self) { return self.must_stop.exchange(false); })
      .def("shut_down",
           [](const Spinner& self) {
             if (!is_unusable()) self.executor.scheduler()->shut_down();
           })
      .def("descriptor", [](Spinner& self) { return self.executor.descriptor(); })
      .def("group", [](const Spinner& self, bool reentrant) {
        return CallbackGroup(self.executor,
                             reentrant ? Concurrency::Reentrant : Concurrency::Exclusive);
      });

  nb::class_<Loop>(module, "Loop")
      .def(nb::init<>())
      .def("descriptor", [](Loop& self) { return self.executor.descriptor(); })
      .def("run", [](Loop& self) { self.executor.spin_some(); })
      .def_ro("group", &Loop::group);

  nb::class_<PyContext>(module, "Context")
      .def_static("open", open_context)
      .def("close", &PyContext::close)

      .def("graph", [](const PyContext& self) { return self->graph(); })
      .def("connected",
           [](const PyContext& self) { return unlocked([&] { return self->connected(); }); })
      .def("distro", [](const PyContext& self) { return to_string(self->distro()); })
      .def("find_class",
           [](const PyContext& self, std::string_view name) {
             return class_of(unlocked([&] { return self->registry().get(name); }));
           })
      .def("node", [](const PyContext& self, std::string_view name, std::string ns,
                      const Spinner& executor, const std::vector<std::string>& ros_args,
                      nb::handle overrides, bool allow_undeclared, bool declare_overrides,
                      bool standard_endpoints, bool console_logs, bool logger_services) {
        NodeOptions options = standard_endpoints ? NodeOptions() : NodeOptions::bare();
        options.ns = std::move(ns);
        options.executor = executor.executor;
        options.arguments = RosArguments::parse(ros_args);
        options.parameters.overrides = parameters_of(overrides);
        options.parameters.allow_undeclared = allow_undeclared;
        options.parameters.declare_overrides = declare_overrides;
        options.console_logs = console_logs;
        options.logger_services = logger_services;
        return hold([&] { return self->node(name, options); });
      });

  module.def("remaining_arguments", [](const std::vector<std::string>& args) {
    std::vector<const char*> words;
    words.reserve(args.size());
    for (const std::string& word : args) words.push_back(word.c_str());
    return texts(remaining_arguments(static_cast<int>(words.size()), words.data()));
  });
}

}  // namespace rozen::python
