"""Where callbacks run."""

import contextlib
import sys
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any
lazy import asyncio
lazy import concurrent.futures

from . import _native, _wakeups

CallbackGroup = _native.CallbackGroup


class Executor:
    """Runs callbacks while a thread or an event loop spins it.

    An exception from a callback leaves through the spin, and the executor can be spun again.
    """

    def __init__(self, threads: int = 1) -> None:
        self._native = _native.Executor(threads)
        self._threads = threads
        self._is_shut_down = False
        self._failure: BaseException | None = None
        self._hosts: list[asyncio.Task[Any]] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._stop_async: Callable[[], object] | None = None

    def group(self, *, reentrant: bool = False) -> CallbackGroup:
        """Unless it is reentrant, one callback of a group runs at a time."""
        return self._native.group(reentrant)

    def spin(
        self, timeout: float | None = None, *, until: Callable[[], object] | None = None
    ) -> bool:
        """Until `stop`, the timeout, or `until()`, which is asked after each callback and reply.

        Returns whether it was `until()`.
        """
        if self._is_shut_down:
            return False
        if self._threads > 1 and threading.current_thread() is threading.main_thread():
            # Pausing to look for Ctrl-C would make all its threads wait for the slowest.
            with concurrent.futures.ThreadPoolExecutor(1) as pool:
                spinning = pool.submit(self.spin, timeout, until=until)
                try:
                    return spinning.result()
                finally:
                    if not spinning.done():
                        self.stop()
        is_done = self._native.spin(timeout, until)
        self._raise_failure()
        return is_done

    def spin_some(self) -> None:
        """Runs what is ready now, and waits for nothing."""
        self._native.spin_some()
        self._raise_failure()

    def stop(self) -> None:
        """Ends the current spin, or else the next. From any thread."""
        (self._stop_async or self._native.stop)()

    def fileno(self) -> int:
        """A descriptor that is readable when `spin_some` has work."""
        return self._native.descriptor()

    async def spin_async(self) -> None:
        """Runs callbacks on the event loop, until `stop` or cancellation."""
        loop = asyncio.get_running_loop()
        stopped = loop.create_future()
        self._stop_async = lambda: loop.call_soon_threadsafe(_wakeups.resolve, stopped)
        try:
            async with self.running():
                if not self._is_shut_down:
                    await stopped
        finally:
            self._stop_async = None

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Runs callbacks on the event loop during the block, which an exception from one ends."""
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None
        self._raise_failure()
        self._hosts.append(task)
        loop.add_reader(self.fileno(), self._run_ready)
        try:
            yield
        except asyncio.CancelledError:
            if self._failure is None:
                raise
            task.uncancel()
        finally:
            self._hosts.remove(task)
            if not self._hosts:
                loop.remove_reader(self.fileno())
        self._raise_failure()

    def _run_ready(self) -> None:
        try:
            if self._failure is None:
                self._native.spin_some()
        except Exception as error:
            self._fail(error)

    def _start(self, coroutine: Callable[[], Coroutine[Any, Any, None]]) -> asyncio.Task[None]:
        """Runs an async callback, whose exception is that of any callback."""

        def on_done(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                self._fail(error)

        task = _wakeups.running_loop().create_task(coroutine())
        self._tasks.add(task)
        task.add_done_callback(on_done)
        return task

    def _fail(self, error: BaseException) -> None:
        """For an exception that cannot leave through the library."""
        is_reported = self._failure is None and (self._hosts or not isinstance(error, Exception))
        if not is_reported:
            sys.excepthook(type(error), error, error.__traceback__)
            return
        self._failure = error
        if self._hosts:
            self._hosts[-1].cancel()
        else:
            self._native.stop()

    def _raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def _shut_down(self) -> None:
        self._is_shut_down = True
        self._native.shut_down()
        if self._stop_async:
            self._stop_async()
