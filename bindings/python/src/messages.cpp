#include "messages.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <deque>

#include "message_values.hpp"
#include "rozen/cdr/writer.hpp"
#include "rozen/registry.hpp"
#include "support/report.hpp"

namespace rozen::python {
namespace {

/// The bytes of a Python object, held for as long as this exists. It must end with the GIL.
class Buffer {
 public:
  explicit Buffer(nb::handle object) {
    if (PyObject_GetBuffer(object.ptr(), &view_, PyBUF_SIMPLE) < 0) throw nb::python_error();
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { PyBuffer_Release(&view_); }

  Bytes bytes() const {
    return {static_cast<const std::uint8_t*>(view_.buf), static_cast<std::size_t>(view_.len)};
  }
  bool is_read_only() const { return view_.readonly != 0; }

 private:
  Py_buffer view_{};
};

nb::object from_slices(nb::handle message_class, nb::handle pieces) {
  const auto buffers = std::make_shared<std::deque<Buffer>>();
  std::vector<Bytes> slices;
  bool read_only = true;
  for (const nb::handle piece : pieces) {
    const Buffer& buffer = buffers->emplace_back(piece);
    slices.push_back(buffer.bytes());
    read_only = read_only && buffer.is_read_only();
  }
  return decode(message_class,
                Payload(std::span<const Bytes>(slices), read_only ? buffers : nullptr));
}

nb::object from_cdr(nb::handle message_class, nb::handle data) {
  if (PyList_Check(data.ptr())) return from_slices(message_class, data);
  const Buffer buffer(data);
  const bool viewed = buffer.bytes().size() >= cdr::bulk_bytes && buffer.is_read_only();
  if (!viewed) return decode(message_class, buffer.bytes());
  const auto kept = std::make_shared<Buffer>(data);
  return decode(message_class, Payload(kept->bytes(), kept));
}

nb::handle class_of_message(nb::handle message) {
  if (!is_message(message)) refuse_type("a message", message, {});
  return reinterpret_cast<PyObject*>(class_behind(message).python_type);
}

nb::object to_cdr(nb::handle message) {
  const Encoded encoded(class_of_message(message), message);
  const Payload& payload = encoded.payload();
  nb::object bytes =
      own(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(payload.size())));
  payload.copy_to(reinterpret_cast<std::uint8_t*>(PyBytes_AS_STRING(bytes.ptr())));
  return bytes;
}

const TextCodec& text_codec(nb::handle message_class) {
  const MessageClass& found = message_class_of(message_class);
  if (!found.text) found.text.emplace(found.plan.type(), found.plan.limits());
  return *found.text;
}

std::string to_json(nb::handle message) {
  const nb::handle message_class = class_of_message(message);
  return text_codec(message_class).to_json(Encoded(message_class, message).payload());
}

nb::object from_json(nb::handle message_class, std::string_view text) {
  return decode(message_class, text_codec(message_class).encode(text));
}

/// A message of exactly these values, which are checked only when it is encoded.
nb::object assemble(nb::handle message_class, const nb::tuple& values) {
  const MessageClass& found = message_class_of(message_class);
  if (values.size() != found.slots.size()) {
    fail(ErrorCode::BadValue, "{} has {} fields, not {}", found.type().name, found.slots.size(),
         values.size());
  }
  nb::object message = blank_instance(found);
  PyObject** next = values_of(message);
  for (const nb::handle value : values) *next++ = Py_NewRef(value.ptr());
  return as_instance_of(message_class, std::move(message));
}

nb::tuple describe(nb::handle python_class) {
  const TypePtr type = layout_of(python_class);
  nb::dict fields;
  for (const Field& field : type->fields) fields[field.name.c_str()] = type_text(field);
  return nb::make_tuple(type->name, type->hash, to_python(concatenated_definition(*type)), fields,
                        class_of(type));
}

void bind_registry(nb::module_& module) {
  nb::class_<Registry>(module, "Registry")
      .def("__init__",
           [](Registry* self, std::vector<std::string> folders, std::string_view distro) {
             new (self) Registry({.distro = parse_distro(distro), .folders = std::move(folders)});
           })
      .def("get",
           [](const Registry& self, std::string_view name) { return class_of(self.get(name)); })
      .def("interfaces", &Registry::interfaces);
}

}  // namespace

void bind_messages(nb::module_& module) {
  bind_registry(module);
  module.attr("Message") = nb::handle(reinterpret_cast<PyObject*>(message_base()));
  module.def("to_cdr", to_cdr, "The message as it is sent: CDR, with its header.");
  module.def("from_cdr", from_cdr,
             "A message of that class from CDR, in one buffer or a list of them.");
  module.def("to_json", to_json, "The message as `rozen topic echo --json` prints it.");
  module.def("from_json", from_json, "A message of that class from JSON or YAML.");
  module.def("assemble", assemble);
  module.def("describe", describe);
  module.def("class_from_definition", [](std::string_view name, std::string_view definition) {
    return class_of(parse_concatenated(name, definition));
  });
}

}  // namespace rozen::python
