"""Where callbacks run."""

import contextlib
import sys
import threading
from collections.abc import AsyncIterator, Callable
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
        self._is_spinning = False
        self._failure: BaseException | None = None
        self._hosts: list[asyncio.Task[Any]] = []
        self._interrupted: asyncio.Task[Any] | None = None
        self._async_spins: set[asyncio.Future[None]] = set()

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
        was_spinning, self._is_spinning = self._is_spinning, True
        try:
            self._raise_failure()
            is_done = self._native.spin(timeout, until)
        finally:
            self._is_spinning = was_spinning
        self._raise_failure()
        return is_done

    def spin_some(self) -> None:
        """Runs what is ready now, and waits for nothing."""
        self._native.spin_some()
        self._raise_failure()

    def stop(self) -> None:
        """Ends the current spin, or else the next. From any thread."""
        if not self._stop_async_spins():
            self._native.stop()

    def fileno(self) -> int:
        """A descriptor that is readable when `spin_some` has work."""
        return self._native.descriptor()

    async def spin_async(self) -> None:
        """Runs callbacks on the event loop, until `stop` or cancellation."""
        stopped = asyncio.get_running_loop().create_future()
        self._async_spins.add(stopped)
        try:
            async with self.running():
                if not self._is_shut_down and not self._native.take_stop():
                    await stopped
        finally:
            self._async_spins.remove(stopped)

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
        finally:
            self._hosts.remove(task)
            if self._hosts:
                loop.add_reader(self.fileno(), self._run_ready)
            else:
                loop.remove_reader(self.fileno())
            if self._interrupted is task:
                self._interrupted = None
                task.uncancel()
            if self._interrupted is None:
                self._raise_failure()

    def _run_ready(self) -> None:
        try:
            self._native.spin_some()
        except Exception as error:
            self._fail(error)

    def _fail(self, error: BaseException) -> None:
        """For an exception that cannot leave through the library. From any thread."""
        if self._failure is not None or (isinstance(error, Exception) and not self._hosts):
            sys.excepthook(type(error), error, error.__traceback__)
            return
        self._failure = error
        if self._hosts:
            self._hosts[-1].get_loop().call_soon_threadsafe(self._interrupt_host)
        elif self._is_spinning:
            self._native.stop()

    def _interrupt_host(self) -> None:
        if self._failure is not None and self._hosts:
            self._interrupted = self._hosts[-1]
            self._interrupted.get_loop().remove_reader(self.fileno())
            self._interrupted.cancel()

    def _raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def _raise_interrupt(self) -> None:
        """After a call that ran handlers on this thread, where Ctrl-C may have struck."""
        if not self._hosts and threading.current_thread() is threading.main_thread():
            self._raise_failure()

    def _stop_async_spins(self) -> bool:
        spins = list(self._async_spins)
        for stopped in spins:
            _wakeups.resolve_soon(stopped)
        return bool(spins)

    def _shut_down(self) -> None:
        self._is_shut_down = True
        self._native.shut_down()
        self._stop_async_spins()
