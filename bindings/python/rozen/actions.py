"""Action servers and clients."""

import inspect
import threading
from collections.abc import Callable
from typing import Any
lazy import asyncio

from . import _native, _wakeups
from ._callbacks import Tasks, synchronous
from .future import Future
from .handle import Handle
from .records import CancelResult, GoalInfo, GoalResult, GoalStatus
lazy from .node import Node


def _goal_infos(listed: list[tuple[bytes, int, int]]) -> list[GoalInfo]:
    return [GoalInfo(id, accepted, GoalStatus(status)) for id, accepted, status in listed]


class ServerGoal[Goal, Result, Feedback]:
    """An accepted goal. Once it has ended, calls change nothing."""

    def __init__(self, native: _native.ServerGoal, goal: Goal) -> None:
        self.goal = goal
        self.id = native.id()
        self._native = native
        self._stopping: asyncio.Future[None] | None = None

    @property
    def status(self) -> GoalStatus:
        return GoalStatus(self._native.status())

    @property
    def should_stop(self) -> bool:
        """Whether a cancel was accepted, or the goal or its server has ended."""
        return self.status >= GoalStatus.CANCELING

    def wait_for_stop(self, timeout: float | None = None) -> bool:
        return self._native.wait_for_stop(timeout)

    async def wait_for_stop_async(self, timeout: float | None = None) -> bool:
        if self._stopping is None:
            self._stopping = asyncio.get_running_loop().create_future()
        if not self.should_stop:
            await asyncio.wait([self._stopping], timeout=timeout)
        return self.should_stop

    def publish_feedback(self, feedback: Feedback) -> None:
        self._native.publish_feedback(feedback)

    def succeed(self, result: Result | None = None) -> None:
        self._end(GoalStatus.SUCCEEDED, result)

    def abort(self, result: Result | None = None) -> None:
        self._end(GoalStatus.ABORTED, result)

    def canceled(self, result: Result | None = None) -> None:
        self._end(GoalStatus.CANCELED, result)

    def _end(self, status: GoalStatus, result: Result | None) -> None:
        self._native.end(status, result)
        self._wake()

    def _finish(self, result: Result | None) -> None:
        (self.canceled if self.status == GoalStatus.CANCELING else self.succeed)(result)

    def _wake(self) -> None:
        if self._stopping is not None:
            _wakeups.resolve_soon(self._stopping)


class ActionServer(Handle):
    """Closing it aborts the goals that are left, and gives each `execute` a moment to end."""

    def __init__(
        self,
        node: Node,
        name: str,
        type: _native.EndpointType,
        execute: Callable[[ServerGoal[Any, Any, Any]], Any],
        on_goal: Callable[[Any], bool] | None,
        on_cancel: Callable[[ServerGoal[Any, Any, Any]], bool] | None,
        result_timeout: float | None,
        group: _native.CallbackGroup | None,
    ) -> None:
        self._node, self._name, self._execute = node, name, execute
        on_goal = on_goal and synchronous("on_goal", on_goal)
        self._on_cancel = on_cancel and synchronous("on_cancel", on_cancel)
        self._tasks = Tasks(node)
        self._threads: set[threading.Thread] = set()
        self._running: dict[bytes, ServerGoal[Any, Any, Any]] = {}
        judge = node._guarded(
            f"on_goal of {name}", lambda goal: bool(not on_goal or on_goal(goal)), False
        )
        may_cancel = node._guarded(f"on_cancel of {name}", self._may_cancel, False)
        start = node._guarded(f"the goal of {name}", self._start, None)
        self._native = _native.ActionServer.open(
            node._native, name, type, judge, start, may_cancel, result_timeout, group
        )
        super().__init__(node, self._native.close)
        self._tasks.ending_with(self)

    def goals(self) -> list[GoalInfo]:
        return _goal_infos(self._native.goals())

    def _may_cancel(self, id: bytes) -> bool:
        goal = self._running.get(id)
        if goal is not None and self._on_cancel and not self._on_cancel(goal):
            return False
        if goal is not None:
            goal._wake()
        return True

    def _start(self, native: _native.ServerGoal, message: Any) -> None:
        goal = self._running[native.id()] = ServerGoal(native, message)
        try:
            if inspect.iscoroutinefunction(self._execute):
                self._tasks.start(self._run_async(goal))
            else:
                thread = threading.Thread(target=self._run, args=(goal,), daemon=True)
                thread.start()
                self._threads = {other for other in self._threads if other.is_alive()} | {thread}
        except BaseException:
            self._let_go(goal)
            raise

    def _run(self, goal: ServerGoal[Any, Any, Any]) -> None:
        try:
            goal._finish(self._execute(goal))
        except BaseException as error:
            self._node._report(f"the goal of {self._name}", error)
        finally:
            self._let_go(goal)

    async def _run_async(self, goal: ServerGoal[Any, Any, Any]) -> None:
        try:
            goal._finish(await self._execute(goal))
        except Exception as error:
            self._node._report(f"the goal of {self._name}", error)
        finally:
            self._let_go(goal)

    def _let_go(self, goal: ServerGoal[Any, Any, Any]) -> None:
        self._running.pop(goal.id, None)
        if not self.closed:
            goal.abort()

    def _stop_goals(self) -> set[threading.Thread]:
        self._native.close()
        for goal in list(self._running.values()):
            goal._wake()
        threads, self._threads = self._threads, set()
        return threads


def _cancel_future(native: _native.Future) -> Future[CancelResult]:
    def convert(answer: tuple[int, list[bytes]]) -> CancelResult:
        match answer[0]:
            case 0:
                return CancelResult("accepted", answer[1])
            case 2:
                return CancelResult("unknown_goal", [])
            case 3:
                return CancelResult("already_ended", [])
        return CancelResult("rejected", [])

    return Future(native, convert)


class ClientGoal[Result]:
    """Only `cancel` cancels it: not dropping it, nor Ctrl-C, nor closing its client."""

    def __init__(self, native: _native.ClientGoal) -> None:
        self.id = native.id()
        self._native = native

    @property
    def status(self) -> GoalStatus:
        return GoalStatus(self._native.status())

    def accepted(self, timeout: float | None = None) -> bool:
        return self.accepted_async().result(timeout)

    def accepted_async(self) -> Future[bool]:
        return Future(self._native.accepted())

    def result(self, timeout: float | None = None) -> GoalResult[Result]:
        """Raises `Refused` if the goal was rejected, `ServerLost`, or `UnknownGoal`."""
        return self.result_async().result(timeout)

    def result_async(self) -> Future[GoalResult[Result]]:
        return Future(self._native.result(), lambda end: GoalResult(GoalStatus(end[0]), end[1]))

    def cancel(self) -> CancelResult:
        return self.cancel_async().result()

    def cancel_async(self) -> Future[CancelResult]:
        return _cancel_future(self._native.cancel())


class ActionClient[Goal, Result, Feedback](Handle):
    """Its callbacks run while the executor spins."""

    def __init__(self, node: Node, native: _native.ActionClient, action_type: type[Any]) -> None:
        super().__init__(node, native.close)
        self.type = action_type
        self._native = native
        self._graph = node.graph

    def send_goal(
        self,
        goal: Goal,
        *,
        on_feedback: Callable[[Feedback], object] | None = None,
        on_status: Callable[[GoalStatus], object] | None = None,
    ) -> ClientGoal[Result]:
        """Never waits."""
        return ClientGoal(self._native.send_goal(goal, on_feedback, _with_status(on_status)))

    def attach(
        self,
        id: bytes,
        *,
        on_feedback: Callable[[Feedback], object] | None = None,
        on_status: Callable[[GoalStatus], object] | None = None,
    ) -> ClientGoal[Result]:
        """Follows a goal that anyone sent."""
        return ClientGoal(self._native.attach(id, on_feedback, _with_status(on_status)))

    def cancel_async(
        self, id: bytes | None = None, *, until_ns: int | None = None
    ) -> Future[CancelResult]:
        """The goal with that id, and those accepted by that time. With neither, all goals."""
        return _cancel_future(self._native.cancel(id, until_ns))

    def goals(self) -> list[GoalInfo]:
        """Those of every client, as the server last listed them."""
        return _goal_infos(self._native.goals())

    def wait_for_server(self, timeout: float | None = None) -> bool:
        return self._native.wait_for_server(timeout)

    async def wait_for_server_async(self, timeout: float | None = None) -> bool:
        return await self._graph.wait_until_async(lambda: self.wait_for_server(0), timeout)


def _with_status(callback: Callable[[GoalStatus], object] | None) -> Callable[[int], object] | None:
    return None if callback is None else lambda number: callback(GoalStatus(number))
