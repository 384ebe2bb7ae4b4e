"""Coordinate frames, as in tf2."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from . import _native, _wakeups
from ._transforms import Stamped, apply, as_matrix, from_rpy, inverse, moved, to_rpy
from .errors import InvalidArgument, NotFound
from .handle import Handle
from .msgs.builtin_interfaces.msg import Time
from .msgs.geometry_msgs.msg import TransformStamped
from .msgs.tf2_msgs.msg import TFMessage
lazy from .node import Node

__all__ = [
    "Broadcaster",
    "Buffer",
    "FrameInfo",
    "Listener",
    "LookupFailed",
    "Refusal",
    "StaticBroadcaster",
    "apply",
    "as_matrix",
    "from_rpy",
    "inverse",
    "to_rpy",
]

type When = Time | int | None
"""A stamp, nanoseconds, or None for the newest time at which all links on the way are known."""

_HISTORY, _MOST_FRAMES, _MOST_TRANSFORMS = 10, 10_000, 1_000_000


class LookupFailed(NotFound):
    """A link between two frames is missing, or is not known at that time."""

    cause: Literal["unknown_frame", "not_connected", "stale", "too_old", "loop"]
    frame: str
    """The unknown frame, the root of the source's tree, or the child of the link at fault."""
    parent: str
    """The root of the target's tree, or the parent of that link."""
    gap: float
    """The seconds by which a link misses the time."""


@dataclass(frozen=True, slots=True)
class FrameInfo:
    name: str
    parent: str
    """The newest. Empty for a root."""
    is_static: bool
    oldest_ns: int
    newest_ns: int


@dataclass(frozen=True, slots=True)
class Refusal:
    """The transforms of one child frame that were passed over, and the last one's reason."""

    frame: str
    count: int
    reason: str


def _nanoseconds(time: When) -> int:
    if time is None:
        return 0
    if isinstance(time, Time):
        return time.sec * 10**9 + time.nanosec
    try:
        return operator.index(time)
    except TypeError:
        raise TypeError(f"a time is a stamp, whole nanoseconds or None, not {time!r}") from None


def _request(
    target: str, source: str, time: When, fixed: str | None, target_time: When
) -> tuple[str, str, int, str | None, int]:
    if fixed is None and target_time is not None:
        raise InvalidArgument("a lookup across time needs a `fixed` frame, which does not move")
    return target, source, _nanoseconds(time), fixed, _nanoseconds(target_time)


class Buffer:
    """Where frames are, and were in the last `history` seconds. Thread-safe."""

    def __init__(
        self,
        *,
        history: float = _HISTORY,
        most_frames: int = _MOST_FRAMES,
        most_transforms: int = _MOST_TRANSFORMS,
    ) -> None:
        self._open(None, history, most_frames, most_transforms)

    def _open(self, node: _native.Node | None, history: float, *bounds: *tuple[int, int]) -> None:
        self._native = _native.FrameBuffer.open(node, history, *bounds)
        self._changed = _wakeups.Signal(self._native.when_changed)

    def set(self, transform: TransformStamped, *, static: bool = False) -> None:
        """In any order of time. Raises `BadValue` if it is malformed, or older than the history."""
        self._native.set(transform, static)

    def add(self, message: TFMessage, *, static: bool = False) -> None:
        """Takes /tf or /tf_static, in the order of sending. What is bad is counted and logged."""
        self._native.add(message, static)

    def clear(self) -> None:
        """Forgets all but the static transforms."""
        self._native.clear()

    def lookup(
        self,
        target: str,
        source: str,
        time: When = None,
        timeout: float | None = 0,
        *,
        fixed: str | None = None,
        target_time: When = None,
    ) -> TransformStamped:
        """The transform that takes coordinates in `source` to `target`. Raises `LookupFailed`.

        With a `fixed` frame, it is from `source` at `time` to `target` at `target_time`.
        """
        return self._native.lookup(*_request(target, source, time, fixed, target_time), timeout)

    async def lookup_async(
        self,
        target: str,
        source: str,
        time: When = None,
        timeout: float | None = 0,
        *,
        fixed: str | None = None,
        target_time: When = None,
    ) -> TransformStamped:
        request = _request(target, source, time, fixed, target_time)
        if not self._native.is_settled(*request, 0):
            await self._changed.until(lambda: self._native.is_settled(*request, 0), timeout)
        return self._native.lookup(*request, 0)

    def can_transform(
        self,
        target: str,
        source: str,
        time: When = None,
        timeout: float | None = 0,
        *,
        fixed: str | None = None,
        target_time: When = None,
    ) -> bool:
        request = _request(target, source, time, fixed, target_time)
        return self._native.can_transform(*request, timeout)

    def transform[S: Stamped](self, stamped: S, target: str, timeout: float | None = 0) -> S:
        """A copy in `target`, at the time of its header."""
        header = stamped.header
        return moved(stamped, self.lookup(target, header.frame_id, header.stamp, timeout))

    async def transform_async[S: Stamped](
        self, stamped: S, target: str, timeout: float | None = 0
    ) -> S:
        header = stamped.header
        way = await self.lookup_async(target, header.frame_id, header.stamp, timeout)
        return moved(stamped, way)

    def frames(self) -> list[FrameInfo]:
        return [FrameInfo(*fields) for fields in self._native.frames()]

    def refusals(self) -> list[Refusal]:
        return [Refusal(*fields) for fields in self._native.refusals()]


class Listener(Buffer, Handle):
    """A buffer that /tf and /tf_static fill, with no spin. A jump in the node's time clears it."""

    def __init__(
        self,
        node: Node,
        *,
        history: float = _HISTORY,
        most_frames: int = _MOST_FRAMES,
        most_transforms: int = _MOST_TRANSFORMS,
    ) -> None:
        self._open(node._native, history, most_frames, most_transforms)
        Handle.__init__(self, node, self._native.close)


class Broadcaster(Handle):
    """Sends transforms on /tf."""

    _IS_STATIC = False

    def __init__(self, node: Node) -> None:
        self._native = _native.Broadcaster.open(node._native, self._IS_STATIC)
        super().__init__(node, self._native.close)

    def send(self, transforms: TransformStamped | Iterable[TransformStamped]) -> None:
        """Raises `BadValue`, and sends none of them, if one is malformed."""
        listed = list(transforms) if isinstance(transforms, Iterable) else [transforms]
        self._native.send(TFMessage(transforms=listed))


class StaticBroadcaster(Broadcaster):
    """Keeps the newest transform of each child frame on /tf_static, for as long as it is open."""

    _IS_STATIC = True
