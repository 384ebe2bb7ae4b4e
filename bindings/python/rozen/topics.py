"""Publishers, subscriptions, and what looks messages up by time."""

import itertools
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
lazy import asyncio

from . import _native, _wakeups
from .errors import Closed
from .executor import Executor
from .handle import Handle
from .records import Entity, Statistics
lazy from .node import Node

_FOREVER_NS = 2**63 - 1


class Publisher[T](Handle):
    """`publish(message)` is done with the message, and its arrays, when it returns."""

    def __init__(self, node: Node, native: _native.Publisher) -> None:
        super().__init__(node, native.close)
        self._native = native
        self._graph = node.graph
        # A method's frame would add a tenth to a small message's time.
        self.publish: Callable[[T], None] = native.publish

    @property
    def entity(self) -> Entity:
        return self._native.entity()

    @property
    def subscriber_count(self) -> int:
        return self._native.subscriber_count()

    def wait_for_subscribers(self, count: int = 1, timeout: float | None = None) -> bool:
        return self._native.wait_for_subscribers(count, timeout)

    async def wait_for_subscribers_async(
        self, count: int = 1, timeout: float | None = None
    ) -> bool:
        # The route follows its announcement within moments.
        return await self._graph.wait_until_async(
            lambda: self.subscriber_count >= count, timeout
        ) and await asyncio.to_thread(self.wait_for_subscribers, count, 2)

    def assert_liveliness(self) -> None:
        self._native.assert_liveliness()


class Subscription[T](Handle):
    """Without a callback it is read by `receive`, `latest`, `for` or `async for`, with no spin."""

    def __init__(
        self, node: Node, topic: str, native: _native.Subscription | _native.DynamicSubscription
    ) -> None:
        super().__init__(node, native.close)
        self.topic = topic
        self._native = native
        self._graph = node.graph
        self._ready = _wakeups.Signal(native.when_ready)

    def receive(self, timeout: float | None = None) -> T | None:
        """The oldest waiting message. None on timeout, or if the subscription closes meanwhile."""
        message: T | None = self._native.receive(timeout)
        return message

    async def receive_async(self, timeout: float | None = None) -> T | None:
        message = self.receive(0)
        if message is not None:
            return message
        arrived = await self._ready.until(lambda: (None,) if self.closed else self._take(), timeout)
        return arrived[0] if arrived else None

    def _take(self) -> tuple[T | None] | None:
        message = self.receive(0)
        return None if message is None else (message,)

    def latest(self) -> T | None:
        """The newest message so far, again and again. It discards those that wait."""
        message: T | None = self._native.latest()
        return message

    def __iter__(self) -> Iterator[T]:
        """Ends when the subscription closes."""
        receive = self._native.receive
        try:
            while (message := receive(None)) is not None:
                yield message
        except Closed:
            if not self.closed:
                raise

    async def __aiter__(self) -> AsyncIterator[T]:
        for count in itertools.count():
            # A backlog would otherwise keep the event loop to itself.
            if count % 16 == 0:
                await asyncio.sleep(0)
            if self.closed or (message := await self.receive_async()) is None:
                return
            yield message

    async def _deliver(
        self, callback: Callable[[T], Awaitable[object]], executor: Executor
    ) -> None:
        """If its task is cancelled, as when the event loop ends, nothing could read it any more."""
        task = asyncio.current_task()
        assert task is not None
        with self:
            async for message in self:
                try:
                    await callback(message)
                except asyncio.CancelledError as stray:
                    if task.cancelling():
                        raise
                    failure = RuntimeError(f"the callback of {self.topic} let a CancelledError out")
                    failure.__cause__ = stray
                    executor._fail(failure)
                except Exception as error:
                    if not (self.closed and isinstance(error, Closed)):
                        executor._fail(error)

    @property
    def statistics(self) -> Statistics:
        return self._native.statistics()

    @property
    def publisher_count(self) -> int:
        if isinstance(self._native, _native.Subscription):
            return self._native.publisher_count()
        # It takes whatever type the topic has.
        return sum(other.kind == "publisher" for other in self._graph.endpoints(self.topic))

    def wait_for_publishers(self, count: int = 1, timeout: float | None = None) -> bool:
        return self._graph.wait_until(lambda: self.publisher_count >= count, timeout)

    async def wait_for_publishers_async(self, count: int = 1, timeout: float | None = None) -> bool:
        return await self._graph.wait_until_async(lambda: self.publisher_count >= count, timeout)


class Cache[T](Handle):
    """A topic's recent messages, looked up by time in nanoseconds. It fills with no spin."""

    def __init__(self, node: Node, native: _native.Cache[T]) -> None:
        super().__init__(node, native.close)
        self._native = native

    def before(self, time_ns: int) -> T | None:
        return self._native.before(time_ns)

    def after(self, time_ns: int) -> T | None:
        return self._native.after(time_ns)

    def nearest(self, time_ns: int) -> T | None:
        return self._native.nearest(time_ns)

    def newest(self) -> T | None:
        return self.before(_FOREVER_NS)

    def interval(self, start_ns: int, end_ns: int) -> list[T]:
        """Oldest first, both ends included."""
        return self._native.interval(start_ns, end_ns)

    @property
    def size(self) -> int:
        return self._native.size()


class Synchronizer(Handle):
    def __init__(self, node: Node, native: _native.Synchronizer) -> None:
        super().__init__(node, native.close)
        self._native = native

    def stale_inputs(self, max_age: float) -> list[str]:
        """The topics that hold the sets up: silent for that long, or trailing another by more."""
        return self._native.stale_inputs(max_age)
