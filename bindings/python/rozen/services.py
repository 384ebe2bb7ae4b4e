"""Service servers and clients."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from . import _native
from ._callbacks import Tasks
from .future import Future
from .handle import Handle
lazy from .node import Node

Introspection = Literal["off", "metadata", "contents"]


class Responder[Response]:
    """Answers one request, once, from any thread. Dropping it unused refuses the request."""

    def __init__(self, native: _native.Responder) -> None:
        self._native = native

    def send(self, response: Response) -> None:
        self._native.send(response)

    def refuse(self, reason: str) -> None:
        self._native.refuse(reason.encode(errors="backslashreplace"))


def request_handler(
    node: Node, name: str, handler: Callable[..., Any], tasks: Tasks | None
) -> Callable[[Any, _native.Responder], None]:
    """Without `tasks`, the handler takes the responder."""

    def refuse(responder: _native.Responder, error: BaseException) -> None:
        Responder[Any](responder).refuse(f"{type(error).__name__}: {error}")
        node._report(f"the handler of {name}", error)

    async def finish(response: Awaitable[Any], responder: _native.Responder) -> None:
        try:
            responder.send(await response)
        except Exception as error:
            refuse(responder, error)

    def handle(request: Any, responder: _native.Responder) -> None:
        try:
            if tasks is None:
                handler(request, Responder(responder))
            elif inspect.iscoroutine(response := handler(request)):
                tasks.start(finish(response, responder))
            else:
                responder.send(response)
        except BaseException as error:
            refuse(responder, error)

    return handle


class Client[Request, Response](Handle):
    """Every call ends with the reply, or with an `Error` that says why there is none."""

    def __init__(self, node: Node, native: _native.Client, service_type: type[Any]) -> None:
        super().__init__(node, native.close)
        self.type = service_type
        self._native = native
        self._graph = node.graph

    def call(self, request: Request, timeout: float | None = None) -> Response:
        """Needs no spin, and works from a callback. The timeout is by default the client's."""
        future = self._native.call(request, timeout)
        future.wait(None)
        response: Response = future.value()
        return response

    def call_async(self, request: Request, timeout: float | None = None) -> Future[Response]:
        return Future(self._native.call(request, timeout))

    def wait_for_service(self, timeout: float | None = None) -> bool:
        return self._native.wait_for_service(timeout)

    async def wait_for_service_async(self, timeout: float | None = None) -> bool:
        return await self._graph.wait_until_async(lambda: self.wait_for_service(0), timeout)
