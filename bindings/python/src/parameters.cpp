#include "support/report.hpp"
#include "values.hpp"

namespace rozen::python {
namespace {

using namespace nb::literals;
using PyParameters = Held<Parameters>;
using PyParameterClient = Held<ParameterClient>;

/// Without NumPy's arrays and numbers.
nb::object plain(nb::handle value) {
  if (PyByteArray_Check(value.ptr())) return nb::bytes(value);
  if (nb::hasattr(value, "tolist")) return value.attr("tolist")();
  if (!PyList_Check(value.ptr()) && !PyTuple_Check(value.ptr())) return nb::borrow(value);
  nb::list elements;
  for (const nb::handle element : value)
    elements.append(nb::hasattr(element, "tolist") ? element.attr("tolist")()
                                                   : nb::borrow(element));
  return elements;
}

/// An empty array keeps the type of its `dtype`.
ParameterType array_type(nb::handle value) {
  const auto kind =
      nb::hasattr(value, "dtype") ? nb::cast<std::string>(value.attr("dtype").attr("kind")) : "";
  return kind == "f"                  ? ParameterType::DoubleArray
         : kind == "b"                ? ParameterType::BoolArray
         : kind == "i" || kind == "u" ? ParameterType::IntegerArray
                                      : ParameterType::StringArray;
}

ParameterValue value_of(std::string_view name, nb::handle given) {
  const nb::object value = plain(given);
  if (value.is_none()) return {};
  if (nb::bytes bytes; nb::try_cast(value, bytes, false)) {
    const auto* const start = static_cast<const std::uint8_t*>(bytes.data());
    return std::vector(start, start + bytes.size());
  }
  std::optional<ParameterValue> found;
  const auto attempt = [&]<class T>(T held) {
    if (!found && nb::try_cast(value, held, false)) found = std::move(held);
  };
  // An empty list has no type of its own, and `adapted_to` gives it one.
  std::apply([&](const auto&... kinds) { (attempt(kinds), ...); },
             std::tuple<bool, std::int64_t, double, std::string, std::vector<std::string>,
                        std::vector<bool>, std::vector<std::int64_t>, std::vector<double>>());
  if (found) return found->adapted_to(array_type(given));
  fail(ErrorCode::BadValue,
       "the parameter '{}' takes a bool, 64-bit int, float, str, bytes, or a list of one of the "
       "first four; not {:.80}",
       name, nb::repr(value).c_str());
}

nb::object to_python(const ParameterValue& value) {
  return std::visit(
      []<class T>(const T& held) -> nb::object {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nb::none();
        } else if constexpr (std::is_same_v<T, std::string>) {
          return text(held);
        } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
          return texts(held);
        } else if constexpr (std::is_same_v<T, std::vector<std::uint8_t>>) {
          return nb::bytes(held.data(), held.size());
        } else {
          return nb::cast(held);
        }
      },
      value.variant());
}

nb::dict to_python(std::span<const Parameter> parameters) {
  nb::dict values;
  for (const auto& [name, value] : parameters) values[text(name)] = to_python(value);
  return values;
}

nb::object to_python(const ParameterDescriptor& descriptor) {
  const auto tuple_of = [](const auto& range) -> nb::object {
    return nb::make_tuple(range.from, range.to, range.step);
  };
  const nb::object range = descriptor.integer_range  ? tuple_of(*descriptor.integer_range)
                           : descriptor.double_range ? tuple_of(*descriptor.double_range)
                                                     : nb::none();
  return record("ParameterDescriptor", name_of(descriptor.type), text(descriptor.description),
                descriptor.read_only, descriptor.dynamic_typing, range);
}

/// With a dict of the new values, in which one that was undeclared is `None`.
ParameterCallback change_callback(nb::handle callback) {
  return [kept = Kept(callback)](const ParameterEvent& event) {
    const Locked locked;
    nb::dict values = to_python(event.declared);
    values.update(to_python(event.changed));
    for (const Parameter& gone : event.undeclared) values[text(gone.name)] = nb::none();
    kept.run(values);
  };
}

/// Gives each empty list the type that its parameter has.
template <class TypeOf>
void adapt(std::vector<Parameter>& parameters, TypeOf type_of) {
  for (auto& [name, value] : parameters) {
    if (value == ParameterValue(std::vector<std::string>()))
      value = value.adapted_to(type_of(name));
  }
}

nb::object declare(const PyParameters& self, const std::string& name, nb::handle standard,
                   std::string description, bool read_only, bool dynamic_typing, nb::handle range) {
  const ParameterValue value = value_of(name, standard);
  ParameterDescriptor descriptor{.description = std::move(description),
                                 .read_only = read_only,
                                 .dynamic_typing = dynamic_typing};
  if (!range.is_none() &&
      (value.type() == ParameterType::Integer || value.type() == ParameterType::IntegerArray)) {
    for (const nb::handle end : range) {
      if (!PyLong_Check(end.ptr()))
        fail(ErrorCode::InvalidArgument, "the range of the integer parameter '{}' must be integers",
             name);
    }
    descriptor.integer_range = {nb::cast<std::int64_t>(range[0]), nb::cast<std::int64_t>(range[1]),
                                nb::cast<std::uint64_t>(range[2])};
  } else if (!range.is_none()) {
    descriptor.double_range = {nb::cast<double>(range[0]), nb::cast<double>(range[1]),
                               nb::cast<double>(range[2])};
  }
  return to_python(unlocked([&] { return self->declare(name, value, descriptor); }));
}

void bind_own(nb::module_& module) {
  using Self = PyParameters;
  nb::class_<Self>(module, "Parameters")
      .def_static("of", [](const PyNode& node) { return Held(node->parameters()); })
      .def("declare", declare, "name"_a, "default"_a.none(), "description"_a, "read_only"_a,
           "dynamic_typing"_a, "range"_a.none())
      .def("undeclare", [](const Self& self,
                           const std::string& name) { unlocked([&] { self->undeclare(name); }); })

      .def("get",
           [](const Self& self, std::string_view name) {
             return to_python(unlocked([&] { return self->get(name); }));
           })
      .def("describe",
           [](const Self& self, std::string_view name) {
             return to_python(unlocked([&] { return self->describe(name); }));
           })
      .def("names",
           [](const Self& self) { return texts(unlocked([&] { return self->list().names; })); })
      .def("set",
           [](const Self& self, nb::handle values) {
             std::vector<Parameter> parameters = parameters_of(values);
             unlocked([&] {
               adapt(parameters, [&](const std::string& name) { return self->get(name).type(); });
               self->set_atomically(parameters);
             });
           })
      .def("on_change",
           [](const Self& self, nb::handle callback) {
             return hold([&, call = change_callback(callback)] { return self->on_change(call); });
           })
      .def("validate", [](const Self& self, nb::handle callback) {
        const auto call = [kept = Kept(callback)](std::span<const Parameter> proposed) {
          const Locked locked;
          return nb::cast<std::optional<std::string>>(kept.get()(to_python(proposed)));
        };
        return hold([&] { return self->validate(call); });
      });
}

void bind_remote(nb::module_& module) {
  using Self = PyParameterClient;
  nb::class_<Self>(module, "ParameterClient")
      .def_static("open",
                  [](const PyNode& node, std::string_view name, Seconds timeout,
                     Seconds discovery_timeout) {
                    return hold([&] {
                      return node->parameter_client(
                          name, {duration_of(timeout), duration_of(discovery_timeout)});
                    });
                  })
      .def("close", &Self::close)
      .def("get",
           [](const Self& self, const std::string& name) {
             return to_python(interruptible([&] { return self->get(name); }));
           })
      .def("get_all",
           [](const Self& self) {
             return to_python(interruptible([&] { return self->get_all(); }));
           })
      .def("describe",
           [](const Self& self, const std::string& name) {
             return to_python(interruptible([&] { return self->describe({name}).at(0); }));
           })
      .def(
          "names",
          [](const Self& self) { return texts(interruptible([&] { return self->list().names; })); })
      .def("set",
           [](const Self& self, nb::handle values) {
             std::vector<Parameter> parameters = parameters_of(values);
             interruptible([&] {
               adapt(parameters,
                     [&](const std::string& name) { return self->types({name}).at(0); });
               self->set_atomically(parameters);
             });
           })
      .def("on_change", [](const Self& self, nb::handle callback) {
        return hold([&, call = change_callback(callback)] { return self->on_change(call); });
      });
}

}  // namespace

std::vector<Parameter> parameters_of(nb::handle values) {
  std::vector<Parameter> parameters;
  for (const auto& [key, value] : nb::cast<nb::dict>(values)) {
    auto name = nb::cast<std::string>(key);
    ParameterValue converted = value_of(name, value);
    parameters.push_back({std::move(name), std::move(converted)});
  }
  return parameters;
}

void bind_parameters(nb::module_& module) {
  bind_own(module);
  bind_remote(module);
}

}  // namespace rozen::python
