"""A node, and all that it makes."""

import builtins
import contextlib
import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Self, Unpack, get_args
lazy import asyncio

from . import _native, _wakeups
from ._callbacks import Tasks, cancel, synchronous
from ._native import Message
from .actions import ActionClient, ActionServer, ServerGoal
from .clock import Clock
from .context import Context, ContextOptions
from .errors import Closed, InvalidArgument
from .executor import CallbackGroup, Executor
from .handle import LONGEST_CLEAN_UP, Handle
from .lifecycle import Lifecycle
from .logger import Logger
from .messages import ActionType, ServiceType, type_name
from .parameters import ParameterClient, Parameters
from .records import BufferGroup, Entity, Event, MessageInfo, ParameterValue, Qos, TimeJump
from .services import Client, Introspection, Responder, request_handler
from .topics import Cache, Publisher, Subscription, Synchronizer

_TYPE_TIMEOUT = 5


class Node(Handle):
    """Makes endpoints and timers, which live until they or the node are closed.

    Without a `context` it opens one of its own, with the other keywords. Within `async with`, its
    callbacks run on the event loop. Wherever a type is taken, its name will do.
    """

    def __init__(
        self,
        name: str,
        *,
        namespace: str = "/",
        context: Context | None = None,
        executor: Executor | None = None,
        ros_args: Sequence[str] = (),
        parameters: Mapping[str, ParameterValue] | None = None,
        allow_undeclared: bool = False,
        declare_overrides: bool = False,
        standard_endpoints: bool = True,
        console_logs: bool = True,
        logger_services: bool = False,
        **options: Unpack[ContextOptions],
    ) -> None:
        if context is not None and options:
            raise TypeError(f"{min(options)!r} is an option of the context, which is open already")
        self.context = context or Context(**options)
        self.executor = executor or self.context.executor
        self.graph = self.context.graph
        self._owns_context = context is None
        switches = (
            allow_undeclared,
            declare_overrides,
            standard_endpoints,
            console_logs,
            logger_services,
        )
        try:
            self._native = self.context._native.node(
                name,
                namespace,
                self.executor._native,
                list(ros_args),
                dict(parameters or {}),
                *switches,
            )
        except BaseException:
            if self._owns_context:
                self.context.close()
            raise
        super().__init__(self.context, self._native.close)
        self.name = self._native.full_name()
        self.clock = Clock(self._native.clock())
        self.logger = Logger(self._native.logger())
        self.parameters = Parameters(self)
        self._running = contextlib.AsyncExitStack()
        self._tasks: set[asyncio.Task[Any]] = set()

    def close(self) -> None:
        super().close()
        if self._owns_context and not self.context._closed:
            self.context.close()

    async def __aenter__(self) -> Self:
        self._running.push_async_callback(self._close_async)
        await self._running.enter_async_context(self.executor.running())
        return self

    async def __aexit__(self, *details: Any) -> bool | None:
        return await self._running.__aexit__(*details)

    async def _close_async(self) -> None:
        """Lets async callbacks clean up while their handles are open."""
        try:
            self._wind_down()
            if tasks := self._tasks - {asyncio.current_task()}:
                cancel(self._tasks)
                await asyncio.wait(tasks, timeout=LONGEST_CLEAN_UP)
        finally:
            self.close()

    def spin(
        self, timeout: float | None = None, *, until: Callable[[], object] | None = None
    ) -> bool:
        """See `Executor.spin`."""
        return self.executor.spin(timeout, until=until)

    async def spin_async(self) -> None:
        await self.executor.spin_async()

    def resolve(self, topic: str) -> str:
        return self._native.resolve(topic)

    # Topics

    def publisher[M: Message](
        self,
        topic: str,
        type: builtins.type[M] | str,
        *,
        qos: Qos | int = 10,
        on_event: Callable[[Event], object] | None = None,
        group: CallbackGroup | None = None,
        lifecycle: Lifecycle | None = None,
    ) -> Publisher[M]:
        """With a `lifecycle`, it is heard only while that is active."""
        gate = lifecycle._native if lifecycle else None
        return Publisher(
            self,
            _native.Publisher.open(
                self._native, topic, self._topic_type(type), Qos.of(qos), on_event, group, gate
            ),
        )

    def raw_publisher(
        self,
        topic: str,
        type: builtins.type[Message] | str,
        *,
        hash: str | None = None,
        qos: Qos | int = 10,
    ) -> Publisher[bytes]:
        """Publishes CDR from any buffer. With a `hash`, the type's name needs no definition."""
        return Publisher(
            self,
            _native.Publisher.open(
                self._native, topic, self._raw_type(type, hash), Qos.of(qos), None, None, None
            ),
        )

    def subscribe[M: Message](
        self,
        topic: str,
        type: builtins.type[M] | str | None = None,
        callback: Callable[[M], object] | None = None,
        *,
        qos: Qos | int = 10,
        buffer_group: BufferGroup = "auto",
        on_event: Callable[[Event], object] | None = None,
        ignore_local: bool = False,
        group: CallbackGroup | None = None,
    ) -> Subscription[M]:
        """Without a type, it takes the first publisher's. An async callback never overlaps."""
        typed = None if type is None else self._topic_type(type)
        return self._subscribe(
            topic, typed, callback, qos, buffer_group, on_event, ignore_local, group
        )

    def subscribe_with_info[M: Message](
        self,
        topic: str,
        type: builtins.type[M] | str | None = None,
        callback: Callable[[tuple[M, MessageInfo]], object] | None = None,
        *,
        qos: Qos | int = 10,
        buffer_group: BufferGroup = "auto",
    ) -> Subscription[tuple[M, MessageInfo]]:
        """Gives each message in a pair with its sender, number and times."""
        typed = None if type is None else self._topic_type(type)
        return self._subscribe(topic, typed, callback, qos, buffer_group, with_info=True)

    def subscribe_raw(
        self,
        topic: str,
        type: builtins.type[Message] | str | None = None,
        callback: Callable[[bytes], object] | None = None,
        *,
        hash: str | None = None,
        qos: Qos | int = 10,
        buffer_group: BufferGroup = "auto",
    ) -> Subscription[bytes]:
        """Gives CDR. With a `hash`, the type's name needs no definition."""
        typed = None if type is None else self._raw_type(type, hash)
        return self._subscribe(topic, typed, callback, qos, buffer_group, raw=True)

    def _subscribe[T](
        self,
        topic: str,
        type: _native.EndpointType | None,
        callback: Callable[[T], Any] | None,
        qos: Qos | int,
        buffer_group: BufferGroup,
        on_event: Callable[[Event], object] | None = None,
        ignore_local: bool = False,
        group: CallbackGroup | None = None,
        with_info: bool = False,
        raw: bool = False,
    ) -> Subscription[T]:
        is_async = inspect.iscoroutinefunction(callback)
        if is_async:
            _wakeups.running_loop()
        elif callback is not None and not callable(callback):
            raise TypeError(f"the callback is {callback!r}; give QoS as qos=")
        settings = (Qos.of(qos), buffer_group, on_event, ignore_local, group, with_info, raw)
        native = _native.subscribe(
            self._native, topic, type, None if is_async else callback, *settings
        )
        subscription: Subscription[T] = Subscription(self, self.resolve(topic), native)

        if is_async and callback:
            tasks = Tasks(self)
            tasks.start(tasks.ending_with(subscription)._deliver(callback, self.executor))
        return subscription

    def cache[M: Message](
        self,
        topic: str,
        type: builtins.type[M] | str,
        capacity: int = 100,
        *,
        by_stamp: bool = False,
        qos: Qos | int = 10,
        buffer_group: BufferGroup = "auto",
    ) -> Cache[M]:
        """It goes by the time of arrival, or with `by_stamp` by each message's own."""
        return Cache(
            self,
            _native.Cache.open(
                self._native, topic, self._type(type), capacity, by_stamp, Qos.of(qos), buffer_group
            ),
        )

    def synchronize(
        self,
        topics: Mapping[str, type[Message] | str],
        callback: Callable[..., object],
        *,
        tolerance: float = 0,
        capacity: int = 30,
        qos: Qos | int = 10,
        buffer_group: BufferGroup = "auto",
    ) -> Synchronizer:
        """Calls back with one message of each topic, once their stamps are within `tolerance`."""
        types = [self._type(type) for type in topics.values()]
        settings = (tolerance, capacity, Qos.of(qos), buffer_group)
        tasks = Tasks(self)
        native = _native.Synchronizer.open(
            self._native, list(topics), types, tasks.one_at_a_time(callback), *settings
        )
        return tasks.ending_with(Synchronizer(self, native))

    # Services and actions

    def service[Request: Message, Response: Message](
        self,
        name: str,
        type: builtins.type[ServiceType[Request, Response]] | str,
        handler: Callable[[Request], Response | Awaitable[Response]],
        *,
        introspection: Introspection = "off",
        group: CallbackGroup | None = None,
    ) -> Handle:
        """An exception from the handler is logged, and refuses that request."""
        tasks = Tasks(self)
        handle = request_handler(self, name, handler, tasks)
        return tasks.ending_with(self._serve(name, type, handle, introspection, group))

    def deferred_service[Request: Message, Response: Message](
        self,
        name: str,
        type: builtins.type[ServiceType[Request, Response]] | str,
        handler: Callable[[Request, Responder[Response]], object],
        *,
        introspection: Introspection = "off",
        group: CallbackGroup | None = None,
    ) -> Handle:
        """The handler may keep the responder, and answer later."""
        handle = request_handler(self, name, synchronous("a deferred handler", handler), None)
        return self._serve(name, type, handle, introspection, group)

    def _serve(
        self,
        name: str,
        type: builtins.type[Any] | str,
        handle: Callable[[Any, _native.Responder], None],
        introspection: Introspection,
        group: CallbackGroup | None,
    ) -> Handle:
        return Handle(
            self,
            _native.serve(
                self._native, name, self._type(type), handle, _number_of(introspection), group
            ).close,
        )

    def client[Request: Message, Response: Message](
        self,
        name: str,
        type: builtins.type[ServiceType[Request, Response]] | str | None = None,
        *,
        timeout: float | None = 30,
        discovery_timeout: float | None = 2,
        introspection: Introspection = "off",
        group: CallbackGroup | None = None,
    ) -> Client[Request, Response]:
        """Without a type, it waits up to 5 s for a server, and takes its type as `client.type`."""
        typed = self._native.service_type(name, _TYPE_TIMEOUT) if type is None else self._type(type)
        native = _native.Client.open(
            self._native, name, typed, timeout, discovery_timeout, _number_of(introspection), group
        )
        return Client(self, native, typed.message_class)

    def action_server[Goal: Message, Result: Message, Feedback: Message](
        self,
        name: str,
        type: builtins.type[ActionType[Goal, Result, Feedback]] | str,
        execute: Callable[
            [ServerGoal[Goal, Result, Feedback]], Result | Awaitable[Result | None] | None
        ],
        *,
        on_goal: Callable[[Goal], bool] | None = None,
        on_cancel: Callable[[ServerGoal[Goal, Result, Feedback]], bool] | None = None,
        result_timeout: float | None = None,
        group: CallbackGroup | None = None,
    ) -> ActionServer:
        """Runs `execute` for each goal, on a thread of its own or, if it is async, as a task.

        When it returns the goal succeeds with that result, or is canceled if a cancel was accepted.
        An exception is logged, and aborts the goal. By default every goal and cancel is accepted.
        """
        return ActionServer(
            self, name, self._type(type), execute, on_goal, on_cancel, result_timeout, group
        )

    def action_client[Goal: Message, Result: Message, Feedback: Message](
        self,
        name: str,
        type: builtins.type[ActionType[Goal, Result, Feedback]] | str | None = None,
        *,
        timeout: float | None = 30,
        discovery_timeout: float | None = 2,
        feedback_qos: Qos | int = 10,
        buffer_group: BufferGroup = "auto",
        group: CallbackGroup | None = None,
    ) -> ActionClient[Goal, Result, Feedback]:
        """Without a type, it takes the server's, as `client` does."""
        typed = self._native.action_type(name, _TYPE_TIMEOUT) if type is None else self._type(type)
        settings = (timeout, discovery_timeout, Qos.of(feedback_qos), buffer_group, group)
        return ActionClient(
            self,
            _native.ActionClient.open(self._native, name, typed, *settings),
            typed.message_class,
        )

    def parameter_client(
        self, node: str, *, timeout: float | None = 10, discovery_timeout: float | None = 2
    ) -> ParameterClient:
        return ParameterClient(
            self, _native.ParameterClient.open(self._native, node, timeout, discovery_timeout)
        )

    # Time and the graph

    def timer(
        self,
        period: float,
        callback: Callable[[], object],
        *,
        clock: Clock | None = None,
        group: CallbackGroup | None = None,
    ) -> Handle:
        """On the node's clock by default. Calls that were missed are not made up."""
        tasks = Tasks(self)
        native = self._native.timer(
            period, tasks.one_at_a_time(callback), (clock or self.clock)._native, group
        )
        return tasks.ending_with(Handle(self, native.close))

    async def sleep_async(self, seconds: float) -> None:
        """By the node's clock. It ends early if the node closes."""
        # Counted from zero, it would end with the first word from the simulation.
        while self.clock.now_ns() == 0 and not self.closed:
            await self._next_tick(1e-9)
        if not self.closed:
            await self._next_tick(max(seconds, 1e-9))

    async def _next_tick(self, period: float) -> None:
        ended = asyncio.get_running_loop().create_future()
        clock, group = self.clock._native, _wakeups.bridge().group
        timer = self._native.timer(period, lambda: _wakeups.resolve(ended), clock, group)
        with Handle(self, timer.close) as waiting:
            Handle(waiting, lambda: _wakeups.resolve_soon(ended))
            await ended

    def on_time_jump(self, callback: Callable[[TimeJump], object]) -> Handle:
        return Handle(
            self, self._native.on_time_jump(lambda *jump: callback(TimeJump(*jump))).close
        )

    def watch_graph(self, callback: Callable[[Entity, bool], object]) -> Handle:
        """Calls back for each node and endpoint that is there or comes (True), or goes (False)."""
        return Handle(self, self._native.watch_graph(callback).close)

    def _type(self, type: builtins.type[Any] | str) -> _native.EndpointType:
        return _native.EndpointType.of(
            self.context._native.find_class(type) if isinstance(type, str) else type
        )

    def _topic_type(self, type: builtins.type[Any] | str) -> _native.EndpointType:
        typed = self._type(type)
        if not issubclass(typed.message_class, Message):
            raise TypeError(
                f"a topic carries messages, and {type_name(typed.message_class)} is none"
            )
        return typed

    def _raw_type(self, type: builtins.type[Any] | str, hash: str | None) -> _native.EndpointType:
        if hash is None:
            return self._topic_type(type).as_bytes()
        if not isinstance(type, str):
            raise TypeError("a hash goes with a type's name, not with a class")
        return _native.EndpointType.announced(type, hash)

    def _guarded[T, **P](self, what: str, handler: Callable[P, T], on_error: T) -> Callable[P, T]:
        """For a handler whose failure must not take the node down."""

        def run(*args: P.args, **keywords: P.kwargs) -> T:
            try:
                return handler(*args, **keywords)
            except BaseException as error:
                self._report(what, error)
                return on_error

        return run

    def _report(self, what: str, error: BaseException) -> None:
        """Called while it is being handled. Ctrl-C and `sys.exit` still end the spin."""
        if not isinstance(error, Exception):
            self.executor._fail(error)
        elif not (self.closed and isinstance(error, Closed)):
            with contextlib.suppress(Closed):
                self.logger.exception(f"{what} failed:")


def _number_of(introspection: Introspection) -> int:
    choices: tuple[str, ...] = get_args(Introspection)
    if introspection not in choices:
        raise InvalidArgument(f"introspection must be one of {choices}, not {introspection!r}")
    return choices.index(introspection)
