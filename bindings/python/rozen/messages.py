"""Message classes, which are made at run time, and what can be done with any message.

These are functions and not methods, so that no field's name can hide one.
"""

import functools
import keyword
import os
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from . import _native
from ._native import Message

_SHOWN_ELEMENTS = 16


class ServiceType[Request: Message, Response: Message]:
    """The base of every service's class."""

    Request: type[Request]
    Response: type[Response]
    Event: type[Message]

    def __init__(self) -> None:
        raise TypeError(f"a service has no instances: use {type(self).__name__}.Request")


class ActionType[Goal: Message, Result: Message, Feedback: Message]:
    """The base of every action's class."""

    Goal: type[Goal]
    Result: type[Result]
    Feedback: type[Feedback]

    def __init__(self) -> None:
        raise TypeError(f"an action has no instances: use {type(self).__name__}.Goal")


class Interfaces:
    """The classes of the .msg, .srv, .action and .idl files in some folders, by name.

    A folder is a package, a workspace or an install prefix. The standard types are always there.
    With no folder, ROZEN_INTERFACE_PATH and AMENT_PREFIX_PATH are read.
    """

    def __init__(self, *folders: str | os.PathLike[str], distro: str | None = None) -> None:
        self._registry = _native.Registry(
            [os.fspath(folder) for folder in folders],
            distro or os.environ.get("ROS_DISTRO") or "jazzy",
        )

    def __getitem__(self, name: str) -> Any:
        """The class of `pkg/msg/T`, `pkg/srv/T` or `pkg/action/T`. Raises `UnknownType`."""
        return self._registry.get(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names())

    def names(self, package: str = "") -> list[str]:
        """The messages, services and actions of one package, or of all."""
        return self._registry.interfaces(package)


@functools.lru_cache(maxsize=1024)
def class_from_definition(name: str, definition: str) -> Any:
    """The class for a definition followed by those it depends on, as recordings hold it."""
    return _native.class_from_definition(name, definition)


class _Description(NamedTuple):
    name: str
    hash: str
    definition: str
    fields: dict[str, str]
    made_class: type  # Not one that a user derived from it.


@functools.lru_cache(maxsize=1024)
def _describe_class(cls: type) -> _Description:
    return _Description(*_native.describe(cls))


def _describe(subject: Message | type) -> _Description:
    cls: Any = subject if isinstance(subject, type) else type(subject)
    return _describe_class(cls)


def type_name(subject: Message | type) -> str:
    """Such as `std_msgs/msg/String`, for a message or a class."""
    return _describe(subject).name


def type_hash(subject: Message | type) -> str:
    """The RIHS01 hash of the layout."""
    return _describe(subject).hash


def definition_of(subject: Message | type) -> str:
    """What `class_from_definition` takes."""
    return _describe(subject).definition


def fields_of(subject: Message | type) -> dict[str, str]:
    """The name of each field, in order, with its type as a .msg file writes it."""
    return dict(_describe(subject).fields)


def to_dict(message: Message) -> dict[str, Any]:
    """The fields as dicts, lists, numbers and strings that share nothing with the message."""
    if not isinstance(message, Message):
        raise TypeError(f"expected a message, got {type(message).__name__}")
    return {name: _plain(getattr(message, name)) for name in _describe(message).fields}


def from_dict[M: Message](cls: type[M], values: Mapping[str, Any]) -> M:
    """A message of that class. Fields that are left out take their default."""
    _describe(cls)
    return cls(**values)


def _plain(value: Any) -> Any:
    if isinstance(value, Message):
        return to_dict(value)
    if isinstance(value, list):
        return [_plain(element) for element in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _shown(value: Any) -> str:
    if not isinstance(value, list) and not getattr(value, "ndim", 0):
        return repr(value)
    start = value[:_SHOWN_ELEMENTS]
    elements = [repr(one) for one in (start if isinstance(start, list) else start.tolist())]
    if len(value) > _SHOWN_ELEMENTS:
        elements.append(f"... {len(value) - _SHOWN_ELEMENTS} more")
    return f"[{', '.join(elements)}]"


def _repr(message: Message) -> str:
    fields = (
        f"{name}{'_' * keyword.iskeyword(name)}={_shown(getattr(message, name))}"
        for name in _describe(message).fields
    )
    return f"{type(message).__name__}({', '.join(fields)})"


def _reduce(message: Message) -> tuple[Any, ...]:
    """Serves `copy` too. The definition goes along, for a process that does not have it."""
    described = _describe(message)
    values = tuple(getattr(message, name) for name in described.fields)
    if type(message) is described.made_class:
        return _restore, (described.name, described.definition, values)
    return _restore_derived, (type(message), values), getattr(message, "__dict__", None)


def _restore(name: str, definition: str, values: tuple[Any, ...]) -> Message:
    return _restore_derived(class_from_definition(name, definition), values)


def _restore_derived(cls: type[Message], values: tuple[Any, ...]) -> Message:
    return _native.assemble(cls, values)


def _interface_class(path: str, parts: dict[str, type]) -> type:
    """Called by `_native` for each service and action."""
    module, _, name = path.rpartition(".")
    base = ServiceType if "Request" in parts else ActionType
    return type(name, (base,), {"__module__": module, **parts})


Message.__repr__ = _repr  # type: ignore[method-assign, assignment]
Message.__reduce__ = _reduce  # type: ignore[method-assign, assignment]
