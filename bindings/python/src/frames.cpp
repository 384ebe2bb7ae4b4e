#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>

#include "loop.hpp"
#include "rozen/tf2_msgs/msg/tf_message.hpp"
#include "tf/buffer_core.hpp"
#include "tf/rules.hpp"

namespace rozen::python {
namespace {

using tf::Transform;
using tf::TransformStamped;
using tf2_msgs::msg::TFMessage;

template <GeneratedMessage T>
nb::handle class_for() {
  static const nb::handle message_class = class_of(type_of<T>());
  return message_class;
}

template <GeneratedMessage T>
T from_python(nb::handle message) {
  return rozen::decode<T>(Encoded(class_for<T>(), message).payload());
}

template <GeneratedMessage T>
nb::object as_python(const T& message) {
  return decode(class_for<T>(), codec_of<T>.encode(&message));
}

[[noreturn]] void raise_lookup_error(const tf::LookupError& error) {
  constexpr std::array causes{"unknown_frame", "not_connected", "stale", "too_old", "loop"};
  const nb::object failure =
      nb::module_::import_("rozen.tf").attr("LookupFailed")(text(error.what()));
  failure.attr("cause") = causes.at(static_cast<std::size_t>(error.cause));
  failure.attr("frame") = text(error.frame);
  failure.attr("parent") = text(error.parent);
  failure.attr("gap") = to_seconds(error.gap);
  PyErr_SetObject(failure.type().ptr(), failure.ptr());
  throw nb::python_error();
}

/// No holder of a buffer's lock needs the GIL, so only a wait gives that up.
struct PyBuffer {
  tf::BufferCore& contents() const {
    // A forked child's listener hears nothing any more.
    if (listener) check_usable();
    return buffer.contents();
  }

  tf::Buffer buffer;
  std::optional<Held<tf::Listener>> listener{};
};

/// `act(contents, request, timeout)` as a method that takes the parts of a request.
template <class Act>
auto with_request(Act act) {
  return [act](const PyBuffer& self, std::string_view target, std::string_view source,
               std::int64_t time, const std::optional<std::string_view>& fixed,
               std::int64_t target_time, Seconds timeout) {
    const tf::Request request =
        fixed ? tf::Request(target, time_of(target_time), source, time_of(time), *fixed)
              : tf::Request(target, source, time_of(time));
    return act(self.contents(), request, duration_of(timeout));
  };
}

bool can_transform(tf::BufferCore& contents, const tf::Request& request, Duration timeout) {
  if (timeout == Duration::zero()) return contents.can_transform(request, timeout);
  return interruptible([&] { return contents.can_transform(request, timeout); });
}

nb::object lookup(tf::BufferCore& contents, const tf::Request& request, Duration timeout) try {
  if (timeout == Duration::zero() || contents.is_settled(request))
    return as_python(contents.lookup(request, {}));
  return as_python(interruptible([&] { return contents.lookup(request, timeout); }));
} catch (const tf::LookupError& error) {
  raise_lookup_error(error);
}

void bind_buffer(nb::module_& module) {
  nb::class_<PyBuffer>(module, "FrameBuffer")
      .def_static(
          "open",
          [](const PyNode* node, double history, std::size_t most_frames,
             std::size_t most_transforms) {
            // `duration_of` would take a negative history for none.
            const tf::BufferOptions options{history < 0 ? Duration(-1) : duration_of(history),
                                            most_frames, most_transforms};
            if (node == nullptr) return PyBuffer{tf::Buffer(options)};
            auto listener = hold([&] { return tf::Listener(**node, options); });
            return PyBuffer{tf::Buffer(*listener), std::move(listener)};
          },
          nb::arg().none(), nb::arg(), nb::arg(), nb::arg())
      .def("close", [](const PyBuffer& self) { self.listener.value().close(); })
      .def("set",
           [](const PyBuffer& self, nb::handle transform, bool is_static) {
             self.contents().set(from_python<TransformStamped>(transform), is_static);
           })
      .def("add",
           [](const PyBuffer& self, nb::handle message, bool is_static) {
             self.contents().add(from_python<TFMessage>(message).transforms, is_static);
           })
      .def("clear", [](const PyBuffer& self) { self.contents().clear(); })
      .def("lookup", with_request(lookup))
      .def("can_transform", with_request(can_transform))
      .def("is_settled", with_request([](tf::BufferCore& contents, const tf::Request& request,
                                         Duration) { return contents.is_settled(request); }))
      .def("when_changed",
           [](const PyBuffer& self, const Loop& loop, nb::handle callback) {
             self.contents().when_changed(loop.waker(callback));
           })
      .def("frames",
           [](const PyBuffer& self) {
             nb::list all;
             for (const tf::FrameInfo& frame : self.contents().frames()) {
               all.append(nb::make_tuple(text(frame.name), text(frame.parent), frame.is_static,
                                         nanoseconds_of(frame.oldest),
                                         nanoseconds_of(frame.newest)));
             }
             return all;
           })
      .def("refusals", [](const PyBuffer& self) {
        nb::list all;
        for (const tf::Refusal& refusal : self.contents().refusals())
          all.append(nb::make_tuple(text(refusal.frame), refusal.count, text(refusal.reason)));
        return all;
      });
}

template <class Value>
nb::object apply(nb::handle transform, nb::handle value) {
  return as_python(
      tf::apply(tf::normalised(from_python<Transform>(transform)), from_python<Value>(value)));
}

template <class Number>
void move_points(nb::handle transform,
                 const nb::ndarray<Number, nb::shape<-1, 3>, nb::c_contig>& points) {
  const auto way = from_python<Transform>(transform);
  const nb::gil_scoped_release released;
  tf::move_points(way, {reinterpret_cast<std::array<Number, 3>*>(points.data()), points.shape(0)});
}

void bind_arithmetic(nb::module_& module) {
  module.def("apply_to_point", apply<tf::Point>);
  module.def("apply_to_vector", apply<tf::Vector3>);
  module.def("apply_to_quaternion", apply<tf::Quaternion>);
  module.def("apply_to_pose", apply<tf::Pose>);
  module.def("apply_to_transform", apply<Transform>);
  module.def("move_points", move_points<float>, nb::arg(), nb::arg().noconvert());
  module.def("move_points", move_points<double>, nb::arg(), nb::arg().noconvert());
  module.def("inverse", [](nb::handle transform) {
    return as_python(tf::inverse(tf::normalised(from_python<Transform>(transform))));
  });
  module.def("from_rpy", [](double roll, double pitch, double yaw) {
    return as_python(tf::from_rpy({roll, pitch, yaw}));
  });
  module.def("to_rpy", [](nb::handle rotation) {
    const auto [roll, pitch, yaw] = tf::to_rpy(from_python<tf::Quaternion>(rotation));
    return std::tuple(roll, pitch, yaw);
  });
}

}  // namespace

void bind_frames(nb::module_& module) {
  bind_buffer(module);
  bind_arithmetic(module);
  using PyBroadcaster = Held<tf::Broadcaster>;
  nb::class_<PyBroadcaster>(module, "Broadcaster")
      .def_static("open",
                  [](const PyNode& node, bool is_static) {
                    return hold([&]() -> tf::Broadcaster {
                      if (is_static) return tf::StaticBroadcaster(*node);
                      return tf::Broadcaster(*node);
                    });
                  })
      .def("close", &PyBroadcaster::close)
      .def("send", [](const PyBroadcaster& self, nb::handle message) {
        const auto transforms = from_python<TFMessage>(message).transforms;
        unlocked([&] { self->send(transforms); });
      });
}

}  // namespace rozen::python
