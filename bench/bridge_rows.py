"""The row `bridge`: the same two rozen nodes, each on its router, joined by either relay."""

import json
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial

from bench.contest import RATE, Contest, Figures, Settings, Turn
from bench.transport_rows import LARGE, ROZEN, SMALL, listening, running, watched
from peers.build import BUILD, PeerError, command_line
from peers.nodes import own_environment

PROGRAM = BUILD / "bin" / "rozen"
TYPES = {"header": "std_msgs/msg/Header", "image": "sensor_msgs/msg/Image"}
ROLES = {"p50": ("pong", "ping"), "rate": ("flood", "drain")}


def plain_relay(humble: str, modern: str, type_name: str) -> list[str]:
    hashing = [str(PROGRAM), "interface", "hash", type_name, "--distro", "jazzy"]
    package, _, name = type_name.split("/")
    return command_line(
        BUILD / "bench" / "bench_baseline_relay",
        humble=humble,
        modern=modern,
        type=f"{package}::msg::dds_::{name}_",
        hash=subprocess.check_output(hashing, text=True).split()[1],
    )


def turn(
    relay: list[str], routers: Mapping[str, str], figure: str, arguments: Mapping[str, object]
) -> Figures:
    """The node on the modern side measures, and fails if a message is missing."""
    with ExitStack() as processes:
        relaying = processes.enter_context(running(relay, own_environment()))
        with watched(relaying):
            if relaying.stdout is None or not relaying.stdout.readline():
                raise PeerError(f"{relay[0]} did not start")
        _, measurer = (
            processes.enter_context(
                running(
                    ROZEN.command(role=role, **arguments),
                    ROZEN.environment(router) | {"ROS_DISTRO": distro},
                )
            )
            for role, (distro, router) in zip(ROLES[figure], routers.items(), strict=True)
        )
        with watched(measurer):
            output, _ = measurer.communicate()
        if measurer.returncode != 0:
            raise PeerError(f"{relay[0]} lost a message or hangs")
    return {figure: json.loads(output.splitlines()[-1])[figure]}


def bridge(settings: Settings) -> Iterator[Contest]:
    router = partial(listening, "router", "--listen", "tcp/127.0.0.1:0")
    with router() as humble, router() as modern:
        routers = {"humble": humble, "jazzy": modern}

        def entry(is_ours: bool, figure: str, message: Mapping[str, object]) -> Turn:
            relay = (
                [str(PROGRAM), "bridge", "--humble", humble, "--modern", modern]
                if is_ours
                else plain_relay(humble, modern, TYPES[str(message["kind"])])
            )
            arguments = {**message, "seconds": 0.2 if settings.quick else 1.0}
            return partial(turn, relay, routers, figure, arguments)

        for size, message in {"64 B": SMALL, "1 MiB": LARGE["1 MiB"]}.items():
            for figure, case, unit in (("p50", "round trip", "ns"), ("rate", "rate", RATE)):
                ours, plain = (partial(entry, side, figure, message) for side in (True, False))
                yield Contest(f"{size} {case}", ours, {"relay": plain}, unit)
