"""Makes sure that what an async callback starts is awaited, and ends with its handle."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from typing import Any
lazy import asyncio

from . import _wakeups
from .handle import Handle
lazy from .node import Node


def synchronous[**P, T](what: str, callback: Callable[P, T]) -> Callable[P, T]:
    """For a callback whose result nothing would await. As an answer, a coroutine would be a yes."""
    refusal = f"{what} cannot be async"
    if inspect.iscoroutinefunction(callback):
        raise TypeError(refusal)

    def run(*args: P.args, **keywords: P.kwargs) -> T:
        result = callback(*args, **keywords)
        if inspect.iscoroutine(result):
            result.close()
            raise TypeError(refusal)
        return result

    return run


class Tasks:
    """The running async callbacks of one handle. Their exceptions are those of any callback."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, coroutine: Coroutine[Any, Any, Any]) -> None:
        try:
            task = _wakeups.running_loop().create_task(coroutine)
        except BaseException:
            coroutine.close()
            raise
        for tasks in self._running, self._node._tasks:
            tasks.add(task)
            task.add_done_callback(tasks.discard)
        task.add_done_callback(self._report)

    def one_at_a_time[**P](self, callback: Callable[P, Any]) -> Callable[P, None]:
        """Passes over a call while the last one's task is still running."""

        def run(*args: P.args, **keywords: P.kwargs) -> None:
            if not self._running and inspect.iscoroutine(result := callback(*args, **keywords)):
                self.start(result)

        return run

    def ending_with[H: Handle](self, handle: H) -> H:
        Handle(handle, functools.partial(cancel, self._running))
        return handle

    def _report(self, task: asyncio.Task[Any]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self._node.executor._fail(error)


def cancel(tasks: set[asyncio.Task[Any]]) -> None:
    """From any thread. The task that asks goes on, and none is cut short in its clean-up."""
    for task in list(tasks):
        loop = task.get_loop()
        if loop is not asyncio._get_running_loop():
            if not loop.is_closed():
                loop.call_soon_threadsafe(cancel, {task})
        elif task is not asyncio.current_task() and not task.cancelling():
            task.cancel()
