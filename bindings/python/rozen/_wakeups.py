"""Lets a coroutine wait for the library, through one descriptor for each event loop."""

import functools
import threading
from collections.abc import Callable
lazy import asyncio

from . import _native
from .errors import InvalidArgument

_bridges: dict[asyncio.AbstractEventLoop, _native.Loop] = {}
_bridges_lock = threading.Lock()


def running_loop() -> asyncio.AbstractEventLoop:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        raise InvalidArgument(
            "an async callback needs a running event loop: "
            "use `async with node`, or `await node.spin_async()`"
        ) from None


def bridge() -> _native.Loop:
    loop = asyncio.get_running_loop()
    if loop not in _bridges:
        with _bridges_lock:
            # The library may still hold a closed loop's descriptor, so the next loop takes it over.
            closed = next((other for other in _bridges if other.is_closed()), None)
            made = _bridges[loop] = _bridges.pop(closed) if closed else _native.Loop()
        loop.add_reader(made.descriptor(), made.run)
    return _bridges[loop]


def resolve(future: asyncio.Future[None]) -> None:
    if not future.done():
        future.set_result(None)


def resolve_soon(future: asyncio.Future[None]) -> None:
    """From any thread."""
    if not future.get_loop().is_closed():
        future.get_loop().call_soon_threadsafe(resolve, future)


class Signal:
    """Something that the library tells once for each time it is asked."""

    def __init__(self, ask: Callable[[_native.Loop, Callable[[], None]], None]) -> None:
        self._ask = ask
        # Shared, so that waits which time out leave no pile of requests in the library.
        self._waiting: dict[_native.Loop, set[asyncio.Future[None]]] = {}

    def _next(self) -> asyncio.Future[None]:
        loop = bridge()
        if loop not in self._waiting:
            self._ask(loop, functools.partial(self._fire, loop))
            self._waiting[loop] = set()
        future = asyncio.get_running_loop().create_future()
        self._waiting[loop].add(future)
        future.add_done_callback(self._waiting[loop].discard)
        return future

    def _fire(self, loop: _native.Loop) -> None:
        for future in list(self._waiting.pop(loop)):
            resolve(future)

    async def until[T](self, check: Callable[[], T], timeout: float | None) -> T:
        """Returns what `check` gives, once that is neither None nor False or the time is over."""
        loop = asyncio.get_running_loop()
        deadline = None if timeout is None else loop.time() + timeout
        while True:
            # Before the check, or a change in between would be missed.
            changed = self._next()
            alarm = None if deadline is None else loop.call_at(deadline, resolve, changed)
            try:
                value = check()
                if (value is not None and value is not False) or (
                    deadline is not None and loop.time() >= deadline
                ):
                    return value
                await changed
            finally:
                changed.cancel()
                if alarm is not None:
                    alarm.cancel()
