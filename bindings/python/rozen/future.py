"""The end of a call."""

from collections.abc import Callable, Generator
from typing import Any

from . import _native, _wakeups
from .errors import Timeout


class Future[T]:
    """Ends with a value or an error, and needs no spin for that. It can be awaited.

    Dropping it, or cancelling a wait for it, does not take the request back.
    """

    def __init__(
        self, native: _native.Future, convert: Callable[[Any], T] = lambda value: value
    ) -> None:
        self._native = native
        self._convert = convert

    def done(self) -> bool:
        return self._native.ready()

    def result(self, timeout: float | None = None) -> T:
        """Raises the call's error, or `Timeout` if it is still open after `timeout`."""
        if not self._native.wait(timeout):
            raise Timeout(f"it has not ended within {timeout} s, and goes on")
        return self._convert(self._native.value())

    def add_done_callback(self, callback: Callable[[Future[T]], object]) -> None:
        """Calls back on the executor, unless the client closes first."""
        self._native.then(lambda: callback(self))

    def __await__(self) -> Generator[Any, None, T]:
        yield from _wakeups.Signal(self._native.when_ready).until(self.done, None).__await__()
        return self.result()
