#include "loop.hpp"
#include "rozen/cache.hpp"
#include "rozen/lifecycle.hpp"
#include "rozen/synchronizer.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"

namespace rozen::python {
namespace {

using namespace nb::literals;

struct PyPublisher {
  void publish(nb::handle message) const {
    if (!message_class.get().is_none()) {
      const Encoded encoded(message_class.get(), message);
      return unlocked([&] { raw->publish(encoded.payload()); });
    }
    Py_buffer view;
    if (PyObject_GetBuffer(message.ptr(), &view, PyBUF_SIMPLE) != 0) throw nb::python_error();
    const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> release(&view, PyBuffer_Release);
    unlocked([&] { raw->publish(Bytes(static_cast<const std::uint8_t*>(view.buf), view.len)); });
  }

  Held<RawPublisher> raw;
  Kept message_class;
};

/// Makes samples into Python values. One that is malformed is counted, logged and passed over.
struct Reader {
  nb::object read(const Sample& sample) try {
    nb::object message = message_of(message_class->get(), sample.payload);
    return with_info ? nb::make_tuple(message, to_python(sample.info)) : message;
  } catch (const Error& error) {
    ++malformed;
    if (passed_milestone(malformed - 1, malformed))
      warn("passed over a message on {} ({} so far): {}", topic, malformed, error.what());
    return nb::none();
  }

  void learn(const TypePtr& layout) {
    if (!message_class) message_class.emplace(is_raw ? nb::none() : class_of(layout));
  }

  const std::string topic;
  const bool with_info;
  const bool is_raw;
  // Under the GIL.
  std::optional<Kept> message_class;
  std::uint64_t malformed = 0;
};

template <class Raw>
struct PySubscription {
  static constexpr bool is_dynamic = std::is_same_v<Raw, DynamicSubscription>;

  nb::object read(const std::optional<Sample>& sample) const {
    if (!sample) return nb::none();
    if constexpr (is_dynamic) {
      if (!reader->message_class)
        reader->learn(unlocked([&] { return raw->type(Duration::zero()); }));
    }
    return reader->read(*sample);
  }

  nb::object receive(Seconds timeout) const {
    const SteadyTime deadline = deadline_after(duration_of(timeout));
    for (;;) {
      const auto sample = wait(timeout, [&](Duration stretch) { return raw->receive(stretch); });
      if (nb::object message = read(sample); !sample || !message.is_none()) return message;
      if (timeout) timeout = to_seconds(deadline - SteadyClock::now());
    }
  }

  static void bind(nb::module_& module, const char* name) {
    using Self = PySubscription;
    nb::class_<Self> bound(module, name);
    if constexpr (!is_dynamic) {
      bound.def("publisher_count", [](const Self& self) {
        return unlocked([&] { return self.raw->publisher_count(); });
      });
    }
    bound.def("close", [](const Self& self) { self.raw.close(); })
        .def("receive", &Self::receive)
        .def("latest",
             [](const Self& self) {
               return self.read(unlocked([&] { return self.raw->latest(); }));
             })
        .def("when_ready",
             [](const Self& self, const Loop& loop, nb::handle callback) {
               unlocked([&, wake = loop.waker(callback)] { self.raw->when_ready(wake); });
             })
        .def("statistics", [](const Self& self) {
          SubscriptionStatistics counts = unlocked([&] { return self.raw->statistics(); });
          counts.malformed += self.reader->malformed;
          return to_python(counts);
        });
  }

  Held<Raw> raw;
  std::shared_ptr<Reader> reader;
};

using KnownSubscription = PySubscription<RawSubscription>;
using DynamicPySubscription = PySubscription<DynamicSubscription>;

PyPublisher open_publisher(const PyNode& node, std::string_view topic, const Typed& typed,
                           nb::handle qos, nb::handle on_event, const Group& group,
                           const Held<Lifecycle>* lifecycle) {
  PublisherOptions options{
      .qos = qos_of(qos), .on_event = event_callback(on_event), .group = group};
  if (lifecycle != nullptr) options = (*lifecycle)->gated(std::move(options));
  return {hold([&] { return node->publisher(topic, typed.type, std::move(options)); }),
          typed.message_class};
}

nb::object open_subscription(const PyNode& node, std::string_view topic, const Typed* typed,
                             nb::handle callback, nb::handle qos, std::string_view buffer_group,
                             nb::handle on_event, bool ignore_local, const Group& group,
                             bool with_info, bool is_raw) {
  SubscriptionOptions options{.qos = qos_of(qos),
                              .buffer_group = buffer_group_of(buffer_group),
                              .on_event = event_callback(on_event),
                              .ignore_local = ignore_local,
                              .group = group};
  const auto reader = std::make_shared<Reader>(
      Reader{node->resolve(topic), with_info, is_raw,
             typed != nullptr ? std::optional(typed->message_class) : std::nullopt});
  const auto deliver = [reader, kept = Kept(callback)](const Sample& sample,
                                                       const TypePtr& layout = {}) {
    const Locked locked;
    reader->learn(layout);
    if (const nb::object message = reader->read(sample); !message.is_none()) kept.run(message);
  };
  if (typed == nullptr) {
    DynamicCallback call = callback.is_none() ? DynamicCallback() : deliver;
    return nb::cast(DynamicPySubscription{
        hold([&] { return node->subscribe_dynamic(topic, std::move(call), std::move(options)); }),
        reader});
  }
  SampleCallback call = callback.is_none() ? SampleCallback() : deliver;
  return nb::cast(KnownSubscription{hold([&] {
                                      return node->subscribe(topic, typed->type, std::move(call),
                                                             std::move(options));
                                    }),
                                    reader});
}

struct PyCache {
  template <class Find>
  nb::object find(const Find& look) const {
    const std::optional<Sample> sample = unlocked(look);
    return sample ? message_of(message_class.get(), sample->payload) : nb::none();
  }

  Held<RawCache> raw;
  Kept message_class;
};

void bind_cache(nb::module_& module) {
  const auto by_time = [](std::optional<Sample> (RawCache::*look)(Time)) {
    return [look](const PyCache& self, std::int64_t time) {
      return self.find([&] { return ((*self.raw).*look)(time_of(time)); });
    };
  };
  nb::class_<PyCache>(module, "Cache")
      .def_static(
          "open",
          [](const PyNode& node, std::string topic, const Typed& typed, std::size_t capacity,
             bool by_stamp, nb::handle qos, std::string_view buffer_group) {
            const CacheOptions options{capacity,
                                       by_stamp ? CacheIndex::HeaderStamp : CacheIndex::ReceiveTime,
                                       qos_of(qos), buffer_group_of(buffer_group)};
            return PyCache{
                hold([&] { return RawCache(*node, Input(std::move(topic), typed.type), options); }),
                typed.message_class};
          })
      .def("close", [](const PyCache& self) { self.raw.close(); })
      .def("size", [](const PyCache& self) { return unlocked([&] { return self.raw->size(); }); })
      .def("before", by_time(&RawCache::before))
      .def("after", by_time(&RawCache::after))
      .def("nearest", by_time(&RawCache::nearest))
      .def("interval", [](const PyCache& self, std::int64_t from, std::int64_t to) {
        nb::list messages;
        for (const Sample& sample :
             unlocked([&] { return self.raw->interval(time_of(from), time_of(to)); }))
          messages.append(message_of(self.message_class.get(), sample.payload));
        return messages;
      });
}

using PySynchronizer = Held<RawSynchronizer>;

PySynchronizer open_synchronizer(const PyNode& node, const std::vector<std::string>& topics,
                                 const std::vector<Typed>& types, nb::handle callback,
                                 double tolerance, std::size_t capacity, nb::handle qos,
                                 std::string_view buffer_group) {
  std::vector<Input> inputs;
  const auto readers = std::make_shared<std::vector<Reader>>();
  for (std::size_t i = 0; i < topics.size(); ++i) {
    inputs.emplace_back(topics[i], types.at(i).type);
    readers->push_back({node->resolve(topics[i]), false, false, types[i].message_class});
  }
  const auto deliver = [readers, kept = Kept(callback)](std::span<const Sample> samples) {
    const Locked locked;
    nb::list messages;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const nb::object message = (*readers)[i].read(samples[i]);
      if (message.is_none()) return;
      messages.append(message);
    }
    kept.get()(*messages);
  };
  const SynchronizerOptions options{duration_of(tolerance), capacity, qos_of(qos),
                                    buffer_group_of(buffer_group)};
  return hold([&] { return RawSynchronizer(*node, std::move(inputs), deliver, options); });
}

}  // namespace

void bind_topics(nb::module_& module) {
  nb::class_<PyPublisher>(module, "Publisher")
      .def_static("open", open_publisher, "node"_a, "topic"_a, "type"_a, "qos"_a,
                  "on_event"_a.none(), "group"_a.none(), "lifecycle"_a.none())
      .def("close", [](const PyPublisher& self) { self.raw.close(); })
      .def("publish", &PyPublisher::publish, "message"_a.none())
      .def("entity", [](const PyPublisher& self) { return to_python(self.raw->entity()); })
      .def("assert_liveliness",
           [](const PyPublisher& self) { unlocked([&] { self.raw->assert_liveliness(); }); })
      .def("subscriber_count",
           [](const PyPublisher& self) {
             return unlocked([&] { return self.raw->subscriber_count(); });
           })
      .def("wait_for_subscribers", [](const PyPublisher& self, std::size_t count, Seconds timeout) {
        return wait(timeout, [&](Duration stretch) {
          return self.raw->wait_for_subscribers(count, stretch);
        });
      });

  module.def("subscribe", open_subscription, "node"_a, "topic"_a, "type"_a.none(),
             "callback"_a.none(), "qos"_a, "buffer_group"_a, "on_event"_a.none(), "ignore_local"_a,
             "group"_a.none(), "with_info"_a, "raw"_a);
  KnownSubscription::bind(module, "Subscription");
  DynamicPySubscription::bind(module, "DynamicSubscription");

  bind_cache(module);
  nb::class_<PySynchronizer>(module, "Synchronizer")
      .def_static("open", open_synchronizer)
      .def("close", &PySynchronizer::close)
      .def("stale_inputs", [](const PySynchronizer& self, double max_age) {
        return texts(unlocked([&] { return self->stale_inputs(duration_of(max_age)); }));
      });
}

}  // namespace rozen::python
