"""Who is on the network."""

from collections.abc import Callable

from . import _native, _wakeups
from .handle import Handle
from .records import Entity, NameInfo


class Graph:
    """It fills in the background, so wait for what you expect. Names are fully qualified."""

    def __init__(self, native: _native.Graph, context: Handle) -> None:
        self._native = native
        self._context = context
        self._changed = _wakeups.Signal(native.when_changed)

    def nodes(self) -> list[str]:
        return [node.node for node in self._native.nodes()]

    def topics(self) -> list[NameInfo]:
        return self._native.topics()

    def services(self) -> list[NameInfo]:
        return self._native.services()

    def actions(self) -> list[NameInfo]:
        return self._native.actions()

    def endpoints(self, name: str) -> list[Entity]:
        return self._native.endpoints(name)

    def endpoints_of(self, node: str) -> list[Entity]:
        return self._native.endpoints_of(node)

    def wait_until(self, condition: Callable[[], object], timeout: float | None = None) -> bool:
        """Tests `condition` now and after each change. False on timeout or close."""
        return self._native.wait_until(condition, timeout)

    async def wait_until_async(
        self, condition: Callable[[], object], timeout: float | None = None
    ) -> bool:
        is_over = await self._changed.until(
            lambda: self._context.closed or bool(condition()), timeout
        )
        return is_over and not self._context.closed
