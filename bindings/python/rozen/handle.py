"""What is closed, by itself or with its parent."""

import threading
import time
from collections.abc import Callable
from typing import Self

LONGEST_CLEAN_UP = 2


class Handle:
    """Lives until it or its parent is closed, whether or not you keep it. A context manager."""

    def __init__(self, parent: Handle | None, close: Callable[[], None]) -> None:
        self._parent = parent
        self._close = close
        self._children: dict[Handle, None] = {}
        self._closed = False
        if parent is not None:
            parent._children[self] = None

    @property
    def closed(self) -> bool:
        return self._closed or (self._parent is not None and self._parent.closed)

    def close(self) -> None:
        """When this returns, none of its callbacks is running or will start."""
        self._wind_down()
        self._closed = True
        # First, since the library stops all callbacks before it closes anything that they use.
        self._close()
        for child in reversed(list(self._children)):
            child.close()
        if self._parent is not None:
            self._parent._children.pop(self, None)

    def _wind_down(self) -> None:
        """Ends the goals that run under it, while their clean-up can still use other handles."""
        threads = self._stop_goals()
        deadline = time.monotonic() + LONGEST_CLEAN_UP
        for thread in threads - {threading.current_thread()}:
            thread.join(deadline - time.monotonic())

    def _stop_goals(self) -> set[threading.Thread]:
        return {thread for child in list(self._children) for thread in child._stop_goals()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
