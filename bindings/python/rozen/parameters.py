"""A node's own parameters, and those of another."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from . import _native as _native_module
from ._callbacks import synchronous
from .errors import InvalidArgument
from .handle import Handle
from .records import ParameterDescriptor, ParameterValue
lazy from .node import Node

type ChangeCallback = Callable[[dict[str, Any]], object]


class _UnknownParameter(InvalidArgument, KeyError):
    __str__ = InvalidArgument.__str__


class _ParameterMapping(Mapping[str, Any]):
    """An unknown name raises a `KeyError` that is an `InvalidArgument`."""

    _native: _native_module._ParameterSource

    def __getitem__(self, name: str) -> Any:
        try:
            return self._native.get(name)
        except InvalidArgument as error:
            raise _UnknownParameter(str(error)) from None

    def __setitem__(self, name: str, value: ParameterValue) -> None:
        self.update({name: value})

    def __iter__(self) -> Iterator[str]:
        return iter(self._native.names())

    def __len__(self) -> int:
        return len(self._native.names())

    def update(self, values: Mapping[str, ParameterValue]) -> None:
        """Sets all or none."""
        self._native.set(dict(values))

    def describe(self, name: str) -> ParameterDescriptor:
        return self._native.describe(name)


class Parameters(_ParameterMapping):
    _native: _native_module.Parameters

    def __init__(self, node: Node) -> None:
        self._native = _native_module.Parameters.of(node._native)
        self._node = node

    def declare[Value: ParameterValue](
        self,
        name: str,
        default: Value,
        *,
        description: str = "",
        read_only: bool = False,
        dynamic_typing: bool = False,
        range: tuple[float, float] | tuple[float, float, float] | None = None,
    ) -> Value:
        """Returns the value in effect, which may be an override. `range` may end with a step."""
        bounds = None if range is None else (*range, 0)
        try:
            value: Value = self._native.declare(
                name, default, description, read_only, dynamic_typing, bounds
            )
        finally:
            self._node.executor._raise_interrupt()
        return value

    def update(self, values: Mapping[str, ParameterValue]) -> None:
        try:
            super().update(values)
        finally:
            self._node.executor._raise_interrupt()

    def undeclare(self, name: str) -> None:
        self._native.undeclare(name)

    def validate(self, validator: Callable[[dict[str, Any]], str | None]) -> Handle:
        """Asks before each later change. It returns the reason to refuse, or None."""
        what = "a parameter validator"
        plain = synchronous(what, validator)

        def reason_against(values: dict[str, Any]) -> str | None:
            if isinstance(reason := plain(values), str | None):
                return reason
            raise TypeError(f"{what} returns a reason or None, not {reason!r}")

        guarded = self._node._guarded(what, reason_against, "the validator raised an exception")
        return Handle(self._node, self._native.validate(guarded).close)

    def on_change(self, callback: ChangeCallback) -> Handle:
        """Calls back with the new values, on the thread that made the change."""
        what = "a parameter callback"
        guarded = self._node._guarded(what, synchronous(what, callback), None)
        return Handle(self._node, self._native.on_change(guarded).close)


class ParameterClient(_ParameterMapping, Handle):
    """Each access is a call to the other node, which waits for the reply."""

    _native: _native_module.ParameterClient
    __hash__ = Handle.__hash__
    __eq__ = Handle.__eq__

    def __init__(self, node: Node, native: _native_module.ParameterClient) -> None:
        Handle.__init__(self, node, native.close)
        self._native = native

    def get_all(self) -> dict[str, Any]:
        return self._native.get_all()

    def on_change(self, callback: ChangeCallback) -> Handle:
        """Calls back on the executor with the new values."""
        return Handle(self, self._native.on_change(callback).close)
