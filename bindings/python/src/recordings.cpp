// These need no Zenoh, so they work in a forked child too, such as a data loader's worker.

#include <mutex>

#include "message_class.hpp"
#include "python_error.hpp"
#include "rozen/bag.hpp"
#include "values.hpp"

namespace rozen::python {
namespace {

/// An iterator of `(topic, time_ns, message)`.
class Messages {
 public:
  Messages(const BagReader& reader, const BagFilter& filter, bool is_raw)
      : first_topic_(reader.topics().data()),
        topics_(reader.topics().size()),
        messages_(reader.messages(filter)),
        is_raw_(is_raw) {}
  Messages(const Messages&) = delete;

  /// Null at the end.
  PyObject* next() {
    if (is_busy_) throw nb::value_error("another thread is reading these messages");
    if (taken_ == batch_.size() && !read_batch()) return nullptr;
    const BagMessage message = std::move(batch_[taken_++]);
    const Topic& topic = topic_of(*message.topic);
    // A view of a small message would keep its whole chunk alive.
    constexpr std::size_t viewed_bytes = std::size_t{128} << 10;
    const nb::object body = message.payload.size() >= viewed_bytes
                                ? message_of(topic.message_class, message.payload)
                                : message_of(topic.message_class, message.payload.slices().front());
    const nb::object time = own(PyLong_FromInt64(nanoseconds_of(message.time)));
    return own(PyTuple_Pack(3, topic.name.ptr(), time.ptr(), body.ptr())).release().ptr();
  }

 private:
  struct Topic {
    nb::object name;
    nb::object message_class;
  };

  const Topic& topic_of(const BagTopic& recorded) {
    Topic& topic = topics_[static_cast<std::size_t>(&recorded - first_topic_)];
    if (!topic.name.is_valid()) {
      const nb::object message_class = is_raw_ ? nb::none() : class_of(recorded.known_layout());
      if (!topic.name.is_valid()) topic = {text(recorded.name), message_class};
    }
    return topic;
  }

  /// Several at a time, since giving up the GIL for each would cost more than reading it.
  bool read_batch() {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    batch_.clear();
    taken_ = 0;
    if (!failure_) {
      is_busy_ = true;
      fill_batch();
      is_busy_ = false;
    }
    if (batch_.empty() && failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return !batch_.empty();
  }

  void fill_batch() noexcept try {
    constexpr std::size_t most_messages = 256;
    constexpr std::size_t most_bytes = std::size_t{128} << 10;
    const nb::gil_scoped_release released;
    for (std::size_t bytes = 0; batch_.size() < most_messages && bytes < most_bytes;) {
      const BagMessage* const message = messages_.next();
      if (message == nullptr) break;
      bytes += batch_.emplace_back(*message).payload.size();
    }
  } catch (...) {
    failure_ = std::current_exception();
  }

  const BagTopic* const first_topic_;
  std::vector<Topic> topics_;
  BagMessages messages_;
  const bool is_raw_;
  std::vector<BagMessage> batch_;
  std::size_t taken_ = 0;
  std::exception_ptr failure_;
  bool is_busy_ = false;
};

// nanobind's own call would take as long as decoding a small message does.
PyObject* next_message(PyObject* self) noexcept try {
  return nb::inst_ptr<Messages>(self)->next();
} catch (...) {
  set_python_error();
  return nullptr;
}

void translate(const std::exception_ptr& exception, void* /*context*/) try {
  std::rethrow_exception(exception);
} catch (const DamagedBag& damage) {
  PyErr_SetObject(nb::module_::import_("rozen.errors").attr("DamagedBag").ptr(),
                  text(damage.what()).ptr());
}

std::string path_of(const nb::bytes& path) { return {path.c_str(), path.size()}; }

std::optional<Distro> distro_of(const std::optional<std::string>& name) {
  return name ? std::optional(parse_distro(*name)) : std::nullopt;
}

nb::list topics_of(const BagReader& reader) {
  nb::list all;
  for (const BagTopic& topic : reader.topics()) {
    nb::list offered;
    for (const Qos& qos : topic.offered) offered.append(to_python(qos));
    all.append(nb::make_tuple(text(topic.name), text(topic.type), text(topic.hash), topic.count,
                              offered, topic.layout ? class_of(topic.layout) : nb::none()));
  }
  return all;
}

nb::tuple summary_of(const BagReader& reader) {
  const BagSummary& summary = reader.summary();
  nb::dict custom_data;
  for (const auto& [key, value] : summary.custom_data) custom_data[text(key)] = text(value);
  return nb::make_tuple(nanoseconds_of(summary.start), nanoseconds_of(summary.end), summary.count,
                        text(summary.distro), custom_data, text(summary.damage));
}

void bind_reader(nb::module_& module) {
  static const std::array slots{PyType_Slot{Py_tp_iter, reinterpret_cast<void*>(PyObject_SelfIter)},
                                PyType_Slot{Py_tp_iternext, reinterpret_cast<void*>(next_message)},
                                PyType_Slot{}};
  const nb::class_<Messages> messages(module, "BagMessages", nb::type_slots(slots.data()));
  nb::class_<BagReader>(module, "BagReader")
      .def_static(
          "open",
          [](const nb::bytes& path, std::vector<std::string> interfaces,
             const std::optional<std::string>& distro) {
            const std::string name = path_of(path);
            const nb::gil_scoped_release released;
            return BagReader(name, {std::move(interfaces), distro_of(distro)});
          },
          nb::arg(), nb::arg(), nb::arg().none())
      .def("topics", topics_of)
      .def("summary", summary_of)
      .def("messages", [](const BagReader& self, std::vector<std::string> topics,
                          std::int64_t start, std::int64_t end, bool is_raw) {
        return new Messages(self, {std::move(topics), time_of(start), time_of(end)}, is_raw);
      });
}

/// Any thread may write, and waits for the disk without the GIL.
struct Writer {
  auto use(const auto& work) {
    const nb::gil_scoped_release released;
    const std::lock_guard lock(mutex);
    return work(writer);
  }

  BagWriter writer;
  std::mutex mutex{};
};

void bind_writer(nb::module_& module) {
  nb::class_<Writer>(module, "BagWriter")
      .def_static(
          "open",
          [](const nb::bytes& path, int compression, std::optional<std::uint64_t> file_bytes,
             Seconds file_seconds, const std::optional<std::string>& distro) {
            return new Writer{
                BagWriter(path_of(path),
                          {static_cast<BagCompression>(compression), file_bytes,
                           file_seconds ? std::optional(duration_of(file_seconds)) : std::nullopt,
                           distro_of(distro)})};
          },
          nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none())
      .def(
          "add_topic",
          [](Writer& self, std::string name, nb::handle message_class, std::string type,
             std::string hash, const nb::list& offered) {
            BagTopic topic{std::move(name), std::move(type), std::move(hash)};
            if (!message_class.is_none())
              topic.layout = message_class_of(message_class).plan.type();
            for (const nb::handle qos : offered) topic.offered.push_back(qos_of(qos));
            return std::to_underlying(
                self.use([&](BagWriter& writer) { return writer.add_topic(topic); }));
          },
          nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg())
      .def("write",
           [](Writer& self, std::size_t topic, std::int64_t time, nb::handle message) {
             const auto write = [&](const Payload& payload) {
               self.use([&](BagWriter& writer) {
                 writer.write(BagWriter::TopicId{topic}, time_of(time), payload);
               });
             };
             if (is_message(message)) return write(Encoded(message.type(), message).payload());
             const auto cdr = nb::cast<nb::bytes>(message);
             write(Bytes(static_cast<const std::uint8_t*>(cdr.data()), cdr.size()));
           })
      .def("set_custom_data",
           [](Writer& self, const std::string& key, const std::string& value) {
             self.use([&](BagWriter& writer) { writer.set_custom_data(key, value); });
           })
      .def("flush", [](Writer& self) { self.use(std::mem_fn(&BagWriter::flush)); })
      .def("close", [](Writer& self) { self.use(std::mem_fn(&BagWriter::close)); });
}

}  // namespace

void bind_recordings(nb::module_& module) {
  nb::register_exception_translator(translate);
  bind_reader(module);
  bind_writer(module);
}

}  // namespace rozen::python
