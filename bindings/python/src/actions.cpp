#include <cstring>

#include "future.hpp"
#include "support/report.hpp"

namespace rozen::python {
namespace {

using namespace nb::literals;

struct Classes {
  explicit Classes(const Typed& typed)
      : goal(typed.part("Goal")), result(typed.part("Result")), feedback(typed.part("Feedback")) {}

  Kept goal;
  Kept result;
  Kept feedback;
};

GoalId id_of(const nb::bytes& bytes) {
  GoalId id;
  if (bytes.size() != id.size())
    fail(ErrorCode::InvalidArgument, "a goal's id is 16 bytes, not {}", bytes.size());
  std::memcpy(id.data(), bytes.data(), id.size());
  return id;
}

int number_of(GoalStatus status) {
  return status > GoalStatus::Aborted || status < GoalStatus::Unknown ? 0
                                                                      : static_cast<int>(status);
}

nb::list listed(const std::vector<GoalInfo>& goals) {
  nb::list list;
  for (const GoalInfo& goal : goals)
    list.append(
        nb::make_tuple(bytes_of(goal.id), nanoseconds_of(goal.accepted), number_of(goal.status)));
  return list;
}

struct PyServerGoal {
  void end(int status, nb::handle result) const {
    std::optional<Encoded> encoded;
    if (!result.is_none()) encoded.emplace(classes.result.get(), result);
    const auto payload = encoded ? std::optional(encoded->payload()) : std::nullopt;
    const auto wanted = static_cast<GoalStatus>(status);
    unlocked([&] {
      wanted == GoalStatus::Succeeded  ? raw->succeed(payload)
      : wanted == GoalStatus::Canceled ? raw->canceled(payload)
                                       : raw->abort(payload);
    });
  }

  Held<RawServerGoal> raw;
  Classes classes;
};

using PyActionServer = Held<ActionServer>;

PyActionServer open_server(const PyNode& node, std::string_view name, const Typed& typed,
                           nb::handle on_goal, nb::handle on_accepted, nb::handle on_cancel,
                           Seconds result_timeout, const Group& group) {
  const Classes classes(typed);
  RawActionHandlers handlers{[classes, kept = Kept(on_goal)](const Payload& goal) {
                               const Locked locked;
                               return nb::cast<bool>(kept.get()(decode(classes.goal.get(), goal)))
                                          ? GoalResponse::Execute
                                          : GoalResponse::Reject;
                             },
                             [classes, kept = Kept(on_accepted)](RawServerGoal goal) {
                               const Locked locked;
                               const nb::object message = decode(classes.goal.get(), goal.goal());
                               kept.get()(PyServerGoal{Held(std::move(goal)), classes}, message);
                             },
                             [kept = Kept(on_cancel)](const GoalId& id) {
                               const Locked locked;
                               return nb::cast<bool>(kept.get()(bytes_of(id)));
                             }};
  const ActionServerOptions options{
      .result_timeout = result_timeout ? std::optional(duration_of(result_timeout)) : std::nullopt,
      .group = group};
  return hold([&] { return node->action_server(name, typed.type, std::move(handlers), options); });
}

PyFuture cancel_future(const Future<CancelResult>& future) {
  return {future, [](const CancelResult& answer) {
            nb::list ids;
            for (const GoalId& id : answer.canceling) ids.append(bytes_of(id));
            return nb::make_tuple(static_cast<int>(answer.code), ids);
          }};
}

struct PyClientGoal {
  RawClientGoal raw;
  Kept result_class;
};

struct PyActionClient {
  GoalCallbacks<Payload> callbacks(nb::handle on_feedback, nb::handle on_status) const {
    GoalCallbacks<Payload> both;
    if (!on_feedback.is_none()) {
      both.on_feedback = [kept = Kept(on_feedback),
                          message_class = classes.feedback](const Payload& feedback) {
        const Locked locked;
        kept.run(decode(message_class.get(), feedback));
      };
    }
    if (!on_status.is_none())
      both.on_status = [kept = Kept(on_status)](GoalStatus status) {
        kept.call(number_of(status));
      };
    return both;
  }

  Held<RawActionClient> raw;
  Classes classes;
};

void bind_server(nb::module_& module) {
  using Goal = PyServerGoal;
  nb::class_<Goal>(module, "ServerGoal")
      .def("id", [](const Goal& self) { return bytes_of(self.raw->id()); })
      .def("status", [](const Goal& self) { return number_of(self.raw->status()); })
      .def("end", &Goal::end, "status"_a, "result"_a.none())
      .def("wait_for_stop",
           [](const Goal& self, Seconds timeout) {
             return wait(timeout,
                         [&](Duration stretch) { return self.raw->wait_for_stop(stretch); });
           })
      .def(
          "publish_feedback",
          [](const Goal& self, nb::handle feedback) {
            const Encoded encoded(self.classes.feedback.get(), feedback);
            unlocked([&] { self.raw->publish_feedback(encoded.payload()); });
          },
          "feedback"_a.none());
  nb::class_<PyActionServer>(module, "ActionServer")
      .def_static("open", open_server)
      .def("close", &PyActionServer::close)
      .def("goals", [](const PyActionServer& self) {
        return listed(unlocked([&] { return self->goals(); }));
      });
}

void bind_client(nb::module_& module) {
  using Goal = PyClientGoal;
  nb::class_<Goal>(module, "ClientGoal")
      .def("id", [](const Goal& self) { return bytes_of(self.raw.id()); })
      .def("status", [](const Goal& self) { return number_of(self.raw.status()); })
      .def("accepted",
           [](const Goal& self) {
             return PyFuture(self.raw.accepted(),
                             [](bool accepted) { return nb::bool_(accepted); });
           })
      .def("cancel",
           [](const Goal& self) {
             return cancel_future(unlocked([&] { return self.raw.cancel(); }));
           })
      .def("result", [](const Goal& self) {
        return PyFuture(
            self.raw.result(), [kept = self.result_class](const GoalResult<Payload>& end) {
              return nb::make_tuple(number_of(end.status), decode(kept.get(), end.result));
            });
      });

  using Self = PyActionClient;
  nb::class_<Self>(module, "ActionClient")
      .def_static(
          "open",
          [](const PyNode& node, std::string_view name, const Typed& typed, Seconds timeout,
             Seconds discovery_timeout, nb::handle feedback_qos, std::string_view buffer_group,
             const Group& group) {
            const ActionClientOptions options{duration_of(timeout), duration_of(discovery_timeout),
                                              qos_of(feedback_qos), buffer_group_of(buffer_group),
                                              group};
            return Self{hold([&] { return node->action_client(name, typed.type, options); }),
                        Classes(typed)};
          })
      .def("close", [](const Self& self) { self.raw.close(); })
      .def("goals",
           [](const Self& self) { return listed(unlocked([&] { return self.raw->goals(); })); })
      .def("wait_for_server",
           [](const Self& self, Seconds timeout) {
             return wait(timeout,
                         [&](Duration stretch) { return self.raw->wait_for_server(stretch); });
           })
      .def(
          "send_goal",
          [](const Self& self, nb::handle goal, nb::handle on_feedback, nb::handle on_status) {
            const Encoded encoded(self.classes.goal.get(), goal);
            const auto callbacks = self.callbacks(on_feedback, on_status);
            return Goal{unlocked([&] { return self.raw->send_goal(encoded.payload(), callbacks); }),
                        self.classes.result};
          },
          "goal"_a.none(), "on_feedback"_a.none(), "on_status"_a.none())
      .def(
          "attach",
          [](const Self& self, const nb::bytes& id, nb::handle on_feedback, nb::handle on_status) {
            const auto callbacks = self.callbacks(on_feedback, on_status);
            return Goal{
                unlocked([&, known = id_of(id)] { return self.raw->attach(known, callbacks); }),
                self.classes.result};
          },
          "id"_a, "on_feedback"_a.none(), "on_status"_a.none())
      .def("cancel", [](const Self& self, const std::optional<nb::bytes>& id,
                        std::optional<std::int64_t> until) {
        const CancelRequest request{id ? std::optional(id_of(*id)) : std::nullopt,
                                    until ? std::optional(time_of(*until)) : std::nullopt};
        return cancel_future(unlocked([&] { return self.raw->cancel(request); }));
      });
}

}  // namespace

void bind_actions(nb::module_& module) {
  bind_server(module);
  bind_client(module);
}

}  // namespace rozen::python
