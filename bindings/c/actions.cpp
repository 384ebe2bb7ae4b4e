#include <algorithm>

#include "calls.hpp"
#include "support/report.hpp"

using namespace rozen;
using namespace rozen::c;

struct rozen_action_client : Laned<RawActionClient> {
  using Laned::Laned;
};

namespace {

struct Task : rozen_task {
  explicit Task(RawServerGoal accepted) : rozen_task{}, raw(std::move(accepted)) {
    std::ranges::copy(raw.id(), id);
    goal = slices.hold(raw.goal());
  }

  RawServerGoal raw;
  Slices slices;
};

struct Goal : rozen_goal {
  explicit Goal(RawClientGoal followed) : rozen_goal{}, raw(std::move(followed)) {
    std::ranges::copy(raw.id(), id);
  }

  RawClientGoal raw;
};

RawServerGoal& raw_of(rozen_task* task) { return static_cast<Task*>(GIVEN(task))->raw; }
RawClientGoal& raw_of(rozen_goal* goal) { return static_cast<Goal*>(GIVEN(goal))->raw; }

RawActionHandlers handlers_of(const rozen_action_handlers& chosen, const User& user) {
  RawActionHandlers handlers;
  handlers.on_accepted = [on_accepted = GIVEN(chosen.on_accepted), user](RawServerGoal goal) {
    on_accepted(user.get(), make<Task>(std::move(goal)));
  };
  if (chosen.on_goal != nullptr) {
    handlers.on_goal = [on_goal = chosen.on_goal, user](const Payload& goal) {
      return lend(on_goal, user, goal) ? GoalResponse::Execute : GoalResponse::Reject;
    };
  }
  if (chosen.on_cancel != nullptr) {
    handlers.on_cancel = [on_cancel = chosen.on_cancel, user](const GoalId& id) {
      return on_cancel(user.get(), id.data());
    };
  }
  return handlers;
}

GoalCallbacks<Payload> callbacks_of(rozen_on_feedback* on_feedback, const User& user) {
  if (on_feedback == nullptr) return {};
  return {.on_feedback = [on_feedback, user](const Payload& feedback) {
    lend(on_feedback, user, feedback);
  }};
}

rozen_future* cancel_future(const Future<CancelResult>& future) {
  return make<rozen_future>(
      future.map([](const CancelResult& result) { return Answer{static_cast<int>(result.code)}; }));
}

}  // namespace

rozen_error* rozen_action_server_open(rozen_node* node, const char* name, const rozen_type* type,
                                      const rozen_action_handlers* handlers,
                                      rozen_handle** server) {
  return giving(server, or_defaults(handlers).user, [&](const User& user) {
    return make<rozen_handle>(GIVEN(node)->is_threaded, [&](auto group) {
      return node->node.action_server(GIVEN(name), endpoint_type(type),
                                      handlers_of(*GIVEN(handlers), user),
                                      {.group = std::move(group)});
    });
  });
}

rozen_error* rozen_task_wait(rozen_task* task, int64_t timeout, rozen_goal_status* status) {
  return giving(status, [&] {
    raw_of(task).wait_for_stop(duration_of(timeout));
    return static_cast<rozen_goal_status>(raw_of(task).status());
  });
}

rozen_error* rozen_task_feedback(rozen_task* task, const uint8_t* cdr, size_t size) {
  return guarded([&] { raw_of(task).publish_feedback(borrowed(cdr, size)); });
}

rozen_error* rozen_task_end(rozen_task* task, rozen_goal_status status, const uint8_t* cdr,
                            size_t size) {
  return guarded([&] {
    const auto result = cdr != nullptr ? std::optional(borrowed(cdr, size)) : std::nullopt;
    switch (status) {
      case ROZEN_GOAL_SUCCEEDED: return raw_of(task).succeed(result);
      case ROZEN_GOAL_CANCELED: return raw_of(task).canceled(result);
      case ROZEN_GOAL_ABORTED: return raw_of(task).abort(result);
      default: fail(ErrorCode::InvalidArgument, "a goal ends as succeeded, canceled or aborted");
    }
  });
}

rozen_error* rozen_action_client_open(rozen_node* node, const char* name, const rozen_type* type,
                                      const rozen_client_options* options,
                                      rozen_action_client** client) {
  return giving(client, [&] {
    const rozen_client_options chosen = or_defaults(options);
    auto settings = with_timeouts<ActionClientOptions>(chosen);
    settings.feedback_qos = qos_of(chosen.feedback_qos);
    settings.buffer_group = buffer_group_of(chosen.buffer_group);
    return make<rozen_action_client>(GIVEN(node)->is_threaded, [&](auto group) {
      settings.group = std::move(group);
      return node->node.action_client(GIVEN(name), endpoint_type(type), settings);
    });
  });
}

rozen_error* rozen_wait_for_action(rozen_action_client* client, int64_t timeout, bool* reached) {
  return giving(reached, [&] { return GIVEN(client)->raw.wait_for_server(duration_of(timeout)); });
}

rozen_error* rozen_goal_send(rozen_action_client* client, const uint8_t* cdr, size_t size,
                             rozen_on_feedback* on_feedback, rozen_user user, rozen_goal** goal) {
  return giving(goal, user, [&](const User& kept) {
    return make<Goal>(
        GIVEN(client)->raw.send_goal(borrowed(cdr, size), callbacks_of(on_feedback, kept)));
  });
}

rozen_error* rozen_goal_attach(rozen_action_client* client, const uint8_t* id,
                               rozen_on_feedback* on_feedback, rozen_user user, rozen_goal** goal) {
  return giving(goal, user, [&](const User& kept) {
    GoalId wanted;
    std::copy_n(GIVEN(id), wanted.size(), wanted.begin());
    return make<Goal>(GIVEN(client)->raw.attach(wanted, callbacks_of(on_feedback, kept)));
  });
}

rozen_error* rozen_goal_status_get(rozen_goal* goal, rozen_goal_status* status) {
  return giving(status, [&] { return static_cast<rozen_goal_status>(raw_of(goal).status()); });
}

rozen_error* rozen_goal_accepted(rozen_goal* goal, rozen_future** future) {
  return giving(future, [&] {
    return make<rozen_future>(
        raw_of(goal).accepted().map([](bool accepted) { return Answer{accepted ? 1 : 0}; }));
  });
}

rozen_error* rozen_goal_result(rozen_goal* goal, rozen_future** future) {
  return giving(future, [&] {
    return make<rozen_future>(raw_of(goal).result().map([](GoalResult<Payload> end) {
      return Answer{static_cast<int>(end.status), std::move(end.result)};
    }));
  });
}

rozen_error* rozen_goal_cancel(rozen_goal* goal, rozen_future** future) {
  return giving(future, [&] { return cancel_future(raw_of(goal).cancel()); });
}

rozen_error* rozen_cancel_all(rozen_action_client* client, rozen_future** future) {
  return giving(future, [&] { return cancel_future(GIVEN(client)->raw.cancel({})); });
}
