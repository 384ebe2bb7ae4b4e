"""The row `tf`."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np

from bench.contest import Contest, Entry, Settings, Turn
from bench.payload_rows import seconds_a_turn
from peers.build import BUILD, ROOT, PeerError, build_cmake_project, command_line

# A name, the operation, the target, the source, the links' rate and how many seconds ago.
CASES = [
    ("latest, 1 link", "latest", "odom", "base_link", 100, 0),
    ("latest, 11 links", "latest", "map", "left_tool", 100, 0),
    ("5 ms ago, 3 links", "at", "map", "laser", 100, 0.005),
    ("55 ms ago, 16 links", "at", "right_tool", "left_tool", 100, 0.055),
    ("1 s ago at 1 kHz, 11 links", "at", "map", "left_tool", 1000, 1.0005),
    ("across 0.5 s, 3 links", "across", "base_link", "laser", 100, 0.505),
    ("set 16 links, look up 1", "set", "odom", "base_link", 100, 0),
]


def our_program() -> Path:
    return BUILD / "bench" / "bench_frames"


def has_tf2() -> bool:
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    return any((Path(prefix) / "share" / "tf2").is_dir() for prefix in prefixes)


@cache
def tf2_program() -> Path:
    return build_cmake_project(ROOT / "peers" / "tf2", "tf2", "tf2_frames")


def run(program: Path, **arguments: object) -> tuple[list[float], dict[str, float]]:
    """The transform that it found, and its time."""
    command = command_line(program, **arguments)
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    if result.returncode != 0:
        raise PeerError(f"{' '.join(command)} failed: {result.stderr}")
    transform, figures = map(json.loads, result.stdout.splitlines())
    return transform, figures


def entry(settings: Settings, program: Callable[[], Path], **arguments: object) -> Entry:
    def prepare() -> Turn:
        found = [run(side, seconds=0, **arguments)[0] for side in (program(), our_program())]
        if not np.allclose(found[0], found[1], rtol=0, atol=1e-9):
            raise PeerError(f"{program().name} and rozen disagree on {arguments}: {found}")
        return lambda: run(program(), seconds=seconds_a_turn(settings), **arguments)[1]

    return prepare


def tf(settings: Settings) -> Iterator[Contest]:
    for name, operation, target, source, hz, ago in CASES:
        side = partial(
            entry, settings, operation=operation, target=target, source=source, hz=hz, ago=ago
        )
        yield Contest(name, side(our_program), {"tf2": side(tf2_program) if has_tf2() else None})
