"""One connection to one ROS network."""

import atexit
import os
import sys
import threading
from collections.abc import Sequence
from typing import Literal, TypedDict, Unpack

from . import _native
from .executor import Executor
from .graph import Graph
from .handle import Handle

type Distro = Literal["humble", "jazzy", "kilted", "lyrical"]


class ContextOptions(TypedDict, total=False):
    """What is left out comes from `args`, then the environment, as for the command line."""

    connect: str | Sequence[str] | None
    domain: int | None
    distro: Distro | None
    interfaces: str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
    key_format: Literal["rmw_zenoh", "ros2dds"] | None
    mode: Literal["auto", "peer", "client"]
    require_router: bool
    shared_memory: bool
    use_environment: bool
    threads: int
    args: Sequence[str]


def remaining_arguments(args: Sequence[str] | None = None) -> list[str]:
    """`args`, by default `sys.argv[1:]`, without `--ros-args`, `--connect` and the like."""
    return _native.remaining_arguments(["", *(sys.argv[1:] if args is None else args)])[1:]


_LONGEST_EXIT = 10
_process = Handle(None, lambda: None)


@atexit.register
def _leave() -> None:
    # A daemon thread may be in a callback that never ends.
    closing = threading.Thread(target=_process.close, daemon=True)
    try:
        closing.start()
        closing.join(_LONGEST_EXIT)
    finally:
        _native.leave()


class Context(Handle):
    """A router, a domain and a distro. If no router answers, it warns and joins when one appears.

    `args` is by default the part of `sys.argv` from `--ros-args` on.
    """

    def __init__(self, **options: Unpack[ContextOptions]) -> None:
        known = ContextOptions.__optional_keys__
        if unknown := options.keys() - known:
            raise TypeError(
                f"unknown option {min(unknown)!r}; there are {', '.join(sorted(known))}"
            )
        connect, folders = options.get("connect") or (), options.get("interfaces", ())
        ros_args = sys.argv[sys.argv.index("--ros-args") :] if "--ros-args" in sys.argv else []
        self.executor = Executor(options.get("threads", 1))
        self._native = _native.Context.open(
            list(options.get("args", ros_args)),
            [connect] if isinstance(connect, str) else list(connect),
            options.get("domain"),
            options.get("distro"),
            [
                os.fspath(folder)
                for folder in ([folders] if isinstance(folders, str | os.PathLike) else folders)
            ],
            options.get("key_format"),
            options.get("mode", "auto"),
            options.get("require_router", False),
            options.get("shared_memory", False),
            options.get("use_environment", True),
        )
        super().__init__(_process, self._shut_down)
        self.graph = Graph(self._native.graph(), self)

    @property
    def connected(self) -> bool:
        return self._native.connected()

    @property
    def distro(self) -> str:
        return self._native.distro()

    def _shut_down(self) -> None:
        self._native.close()
        self.executor._shut_down()
