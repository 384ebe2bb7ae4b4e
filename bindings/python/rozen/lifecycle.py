"""Managed nodes."""

from collections.abc import Callable

from . import _native
from ._callbacks import synchronous
from .handle import Handle
lazy from .node import Node

type Handler = Callable[[str], bool | None]
_SUCCESS, _FAILURE, _ERROR = range(3)


class Lifecycle(Handle):
    """Makes a node a managed one, which starts unconfigured.

    A handler gets the state that its transition started from. It succeeds unless it returns False;
    an exception is logged, and leads to `on_error`.
    """

    def __init__(
        self,
        node: Node,
        *,
        on_configure: Handler | None = None,
        on_cleanup: Handler | None = None,
        on_activate: Handler | None = None,
        on_deactivate: Handler | None = None,
        on_shutdown: Handler | None = None,
        on_error: Handler | None = None,
        group: _native.CallbackGroup | None = None,
    ) -> None:
        def guarded(handler: Handler | None) -> Callable[[str], int]:
            plain = handler and synchronous("a lifecycle handler", handler)

            def run(start: str) -> int:
                return _FAILURE if plain and plain(start) is False else _SUCCESS

            return node._guarded("a lifecycle handler", run, _ERROR)

        handlers = (on_configure, on_cleanup, on_activate, on_deactivate, on_shutdown, on_error)
        self._native = _native.Lifecycle.open(
            node._native, [guarded(handler) for handler in handlers], group
        )
        super().__init__(node, self._native.close)
        self._executor = node.executor

    @property
    def state(self) -> str:
        return self._native.state()

    def change(self, transition: str) -> bool:
        """Runs a transition, such as "configure", on this thread. Returns whether it succeeded."""
        has_succeeded = self._native.change(transition)
        self._executor._raise_interrupt()
        return has_succeeded


class LifecycleClient:
    """Manages another node. Each call waits for the reply."""

    def __init__(self, node: Node, managed: str, *, timeout: float = 30) -> None:
        self._native = _native.LifecycleClient(node._native, managed, timeout)

    def state(self) -> str:
        return self._native.state()

    def transitions(self) -> list[str]:
        return self._native.transitions()

    def change(self, transition: str) -> bool:
        return self._native.change(transition)
