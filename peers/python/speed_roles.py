"""The roles of speed_roles.hpp. Each message is made anew, as Python programs do."""

import json
import os
import signal
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

from peers.python.stacks import Stack

WARM_UP_LAPS = 10
POSES = 100


class Probe:
    """A numbered message of the kind `header`, `poses` or `image`."""

    def __init__(self, stack: Stack, kind: str, size: int) -> None:
        self.stack, self.is_header = stack, kind == "header"
        self.time = stack.message_class("builtin_interfaces/msg/Time")
        self.header = stack.message_class("std_msgs/msg/Header")
        self.count = 0
        self.rest: dict[str, Any]
        if kind == "header":
            self.type, self.rest = "std_msgs/msg/Header", {"frame_id": "x" * (size - 17)}
        elif kind == "poses":
            pose, point, quaternion = (
                stack.message_class(f"geometry_msgs/msg/{name}")
                for name in ("Pose", "Point", "Quaternion")
            )
            poses = [
                pose(
                    position=point(x=n / 3, y=1.5, z=0.0),
                    orientation=quaternion(x=0.0, y=0.0, z=0.6, w=0.8),
                )
                for n in range(POSES)
            ]
            self.type, self.rest = "geometry_msgs/msg/PoseArray", {"poses": poses}
        else:
            self.type = "sensor_msgs/msg/Image"
            self.rest = dict.fromkeys(("height", "width", "is_bigendian", "step"), 0)
            self.rest |= {"encoding": "mono8", "data": stack.pixels(size)}

    def sender(self, topic: str, keep_all: bool) -> Callable[[int], None]:
        publish, rest = self.stack.publisher(topic, self.type, keep_all), self.rest
        stamp, header = self.time, self.header
        if self.is_header:
            return lambda number: publish(stamp=stamp(sec=number, nanosec=0), **rest)
        return lambda number: publish(
            header=header(stamp=stamp(sec=number, nanosec=0), frame_id=""), **rest
        )

    def is_last(self, message: Any) -> bool:
        """Ends the program at a message that is missing or out of order."""
        number: int = (message if self.is_header else message.header).stamp.sec
        self.count += 1
        if abs(number) != self.count:
            print(f"message {self.count} did not arrive in its turn", file=sys.stderr)
            os._exit(1)
        return number < 0


def ping(stack: Stack, probe: Probe, seconds: float) -> None:
    send = probe.sender("/ping", keep_all=False)
    times: list[int] = []
    start = 0

    def on_echo(message: Any) -> None:
        nonlocal start
        times.append(time.perf_counter_ns() - start)
        if probe.is_last(message):
            return stack.stop()
        is_last = probe.count > 2 * WARM_UP_LAPS and time.monotonic() > end
        start = time.perf_counter_ns()
        send(-probe.count - 1 if is_last else probe.count + 1)

    stack.subscribe("/pong", probe.type, False, on_echo)
    stack.wait_for_subscriber()
    end = time.monotonic() + seconds
    send(1)
    stack.spin()
    print(json.dumps({"p50": statistics.median(times[WARM_UP_LAPS:])}))


def pong(stack: Stack, probe: Probe, seconds: float) -> None:
    publish = stack.publisher("/pong", probe.type, False)
    names = ["stamp" if probe.is_header else "header", *probe.rest]

    def on_ping(message: Any) -> None:
        publish(**{name: getattr(message, name) for name in names})
        probe.is_last(message)

    stack.wait_for_subscriber()
    stack.subscribe("/ping", probe.type, False, on_ping)
    stack.spin()


def flood(stack: Stack, probe: Probe, seconds: float) -> None:
    send = probe.sender("/flood", keep_all=True)
    stack.wait_for_subscriber()
    end, number = time.monotonic() + seconds, 1
    while number % 64 != 0 or time.monotonic() < end:
        send(number)
        number += 1
    send(-number)
    signal.pause()


def drain(stack: Stack, probe: Probe, seconds: float) -> None:
    first = 0.0

    def on_message(message: Any) -> None:
        nonlocal first
        if probe.count == 0:
            first = time.perf_counter()
        if probe.is_last(message):
            print(json.dumps({"rate": (probe.count - 1) / (time.perf_counter() - first)}))
            stack.stop()

    stack.subscribe("/flood", probe.type, True, on_message)
    stack.spin()


ROLES = {role.__name__: role for role in (ping, pong, flood, drain)}
