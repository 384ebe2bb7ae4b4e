"""Both ends of an action on the foreign node, as rclcpp_action has them. Goal ids are 16 bytes."""

import threading
import time
import uuid
from dataclasses import dataclass, field

from foreign_types import FIBONACCI, serialize
from harness import wait_until

UNKNOWN, ACCEPTED, EXECUTING, CANCELING, SUCCEEDED, CANCELED, ABORTED = range(7)
CANCEL_NONE, CANCEL_REJECTED, CANCEL_UNKNOWN, CANCEL_TERMINATED = range(4)
NO_ID = bytes(16)
CANCEL = "action_msgs/srv/CancelGoal"
STATUSES = "action_msgs/msg/GoalStatusArray"
STATUS_QOS = ":1:,1:,:,:,,"


def goal_info(id, time_ns):
    sec, nanosec = divmod(time_ns, 10**9)
    return {"goal_id": {"uuid": id}, "stamp": {"sec": sec, "nanosec": nanosec}}


def id_in(message):
    return bytes(message["goal_id"]["uuid"])


def time_in(message):
    return message["stamp"]["sec"] * 10**9 + message["stamp"]["nanosec"]


class ActionClient:
    def __init__(self, node, name, type_name=FIBONACCI):
        base = f"{name}/_action"
        self._feedback = node.values(f"{base}/feedback", f"{type_name}_FeedbackMessage")
        self.statuses = node.values(f"{base}/status", STATUSES, history=1, qos=STATUS_QOS)
        self.goals = node.client(f"{base}/send_goal", f"{type_name}_SendGoal")
        self.results = node.client(f"{base}/get_result", f"{type_name}_GetResult")
        self.cancels = node.client(f"{base}/cancel_goal", CANCEL)

    def send(self, id=None, **goal):
        """The goal's id, or None if it is rejected."""
        id = id or uuid.uuid4().bytes
        return id if self.goals.call({"goal_id": {"uuid": id}, "goal": goal})["accepted"] else None

    def ask_result(self, id):
        return self.results.matched().start({"goal_id": {"uuid": id}})

    def result(self, id):
        """The status and the result."""
        response = self.ask_result(id).response()
        return response["status"], response["result"]

    def cancel(self, id=NO_ID, time_ns=0):
        """The return code, and the ids of the goals that now cancel."""
        response = self.cancels.call({"goal_info": goal_info(id, time_ns)})
        return response["return_code"], {id_in(info) for info in response["goals_canceling"]}

    def feedback(self, id):
        return [message["feedback"] for message in self._feedback if id_in(message) == id]

    def listed(self):
        """The entries of the last status message, by goal id."""
        entries = self.statuses[-1]["status_list"] if self.statuses else []
        return {id_in(entry["goal_info"]): entry for entry in entries}

    def wait_for_status(self, id, status):
        """Returns when the goal was accepted."""

        def reached():
            entry = self.listed().get(id)
            return entry if entry and entry["status"] == status else None

        return time_in(wait_until(reached, f"status {status}")["goal_info"])


@dataclass
class Goal:
    id: bytes
    value: dict
    accepted_ns: int = field(default_factory=time.time_ns)
    status: int = EXECUTING
    result: dict | None = None


class ActionServer:
    """Accepts goals and cancels as told. The test sends the feedback and ends each goal."""

    def __init__(self, node, name, type_name=FIBONACCI, accept=lambda goal: True):
        base, self.type_name = f"{name}/_action", type_name
        self.accept, self.allows_cancel = accept, True
        self.goals, self._lock = {}, threading.RLock()
        self._feedback = node.publisher(f"{base}/feedback", f"{type_name}_FeedbackMessage")
        self._status = node.publisher(f"{base}/status", STATUSES, history=1, qos=STATUS_QOS)
        self._answered = set()
        with self._lock:  # A request may come before `serve` returns.
            self.results = node.serve(
                f"{base}/get_result", f"{type_name}_GetResult", lambda _: self._answer_results()
            )
        self.cancels = node.serve(f"{base}/cancel_goal", CANCEL, self._on_cancel)
        node.serve(f"{base}/send_goal", f"{type_name}_SendGoal", self._on_goal)

    def goal(self, index=0):
        wait_until(lambda: len(self.goals) > index, f"goal {index}")
        return list(self.goals.values())[index]

    def feedback(self, goal, **values):
        message = {"goal_id": {"uuid": goal.id}, "feedback": values}
        self._feedback.matched().put(serialize(f"{self.type_name}_FeedbackMessage", message))

    def end(self, goal, status=SUCCEEDED, **result):
        with self._lock:
            goal.status, goal.result = status, result
            self._publish_status()
            self._answer_results()

    def _publish_status(self):
        entries = [
            {"goal_info": goal_info(goal.id, goal.accepted_ns), "status": goal.status}
            for goal in self.goals.values()
        ]
        self._status.put(serialize(STATUSES, {"status_list": entries}))

    def _on_goal(self, request):
        goal = Goal(id_in(request), request["goal"])
        if not self.accept(goal.value):
            return {"accepted": False}
        with self._lock:
            self.goals[goal.id] = goal
            self._publish_status()
        return {"accepted": True}

    def _answer_results(self):
        with self._lock:
            for request in set(self.results.requests) - self._answered:
                goal = self.goals.get(id_in(request.value), Goal(NO_ID, {}, status=UNKNOWN))
                if goal.status not in (EXECUTING, CANCELING):
                    self._answered.add(request)
                    request.reply({"status": goal.status, "result": goal.result})

    def _on_cancel(self, request):
        id, until = id_in(request["goal_info"]), time_in(request["goal_info"])
        with self._lock:
            chosen = [
                goal
                for goal in self.goals.values()
                if goal.status == EXECUTING
                and (goal.id == id or goal.accepted_ns <= until or (id, until) == (NO_ID, 0))
            ]
            if not chosen and id != NO_ID and not until:
                return {"return_code": CANCEL_TERMINATED if id in self.goals else CANCEL_UNKNOWN}
            if chosen and not self.allows_cancel:
                return {"return_code": CANCEL_REJECTED}
            for goal in chosen:
                goal.status = CANCELING
            self._publish_status()
        return {"goals_canceling": [goal_info(goal.id, goal.accepted_ns) for goal in chosen]}
