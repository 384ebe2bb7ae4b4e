"""Plain values of the API. Durations are in seconds, and times in nanoseconds."""

import enum
from dataclasses import dataclass
from typing import Literal, NamedTuple

type BufferGroup = Literal["auto", "cpu", "off"]
type ParameterValue = (
    bool | int | float | str | bytes | list[bool] | list[int] | list[float] | list[str] | None
)


@dataclass(frozen=True)
class Qos:
    """ROS's quality of service. A depth of None keeps all, and a duration of None has no end."""

    depth: int | None = 10
    reliability: Literal["reliable", "best_effort", "best_available"] = "reliable"
    durability: Literal["volatile", "transient_local", "best_available"] = "volatile"
    deadline: float | None = None
    lifespan: float | None = None
    liveliness: Literal["automatic", "manual_by_topic", "best_available"] = "automatic"
    lease: float | None = None

    def __post_init__(self) -> None:
        if self.depth is not None and (not isinstance(self.depth, int) or self.depth < 0):
            raise ValueError(f"a depth is a whole number from 0 up, or None, not {self.depth!r}")
        for name in "deadline", "lifespan", "lease":
            if not isinstance(time := getattr(self, name), int | float | None):
                raise TypeError(f"a {name} is a number of seconds, or None, not {time!r}")

    @classmethod
    def sensor_data(cls) -> Qos:
        return cls(5, "best_effort")

    @classmethod
    def latched(cls, depth: int = 1) -> Qos:
        return cls(depth, durability="transient_local")

    @classmethod
    def keep_all(cls) -> Qos:
        return cls(None)

    @classmethod
    def of(cls, qos: Qos | int) -> Qos:
        """A number stands for that depth."""
        return qos if isinstance(qos, Qos) else cls(qos)


class MessageInfo(NamedTuple):
    publisher: bytes
    sequence: int
    source_time_ns: int
    receive_time_ns: int


class Statistics(NamedTuple):
    received: int
    dropped: int
    lost: int
    expired: int
    malformed: int


class Event(NamedTuple):
    kind: Literal[
        "matched",
        "incompatible_type",
        "incompatible_qos",
        "message_lost",
        "deadline_missed",
        "liveliness",
    ]
    total: int
    change: int
    detail: str


class Entity(NamedTuple):
    """A node or an endpoint, as it announces itself."""

    kind: Literal["node", "publisher", "subscription", "service", "client"]
    node: str
    name: str
    type: str
    hash: str
    qos: Qos
    gid: bytes


class NameInfo(NamedTuple):
    """A topic, service or action, with how many publish or serve it, and how many use it."""

    name: str
    types: list[str]
    offering: int
    using: int


class TimeJump(NamedTuple):
    before_ns: int
    after_ns: int
    source_changed: bool


class ParameterDescriptor(NamedTuple):
    type: str
    description: str
    read_only: bool
    dynamic_typing: bool
    range: tuple[float, float, float] | None


class GoalStatus(enum.IntEnum):
    UNKNOWN = 0
    ACCEPTED = 1
    EXECUTING = 2
    CANCELING = 3
    SUCCEEDED = 4
    CANCELED = 5
    ABORTED = 6


class GoalInfo(NamedTuple):
    id: bytes
    accepted_ns: int
    status: GoalStatus


@dataclass(frozen=True)
class GoalResult[Result]:
    status: GoalStatus
    result: Result


class CancelResult(NamedTuple):
    code: Literal["accepted", "rejected", "unknown_goal", "already_ended"]
    canceling: list[bytes]
