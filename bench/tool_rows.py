"""The row `tools`: how long an agent waits for `rozen mcp`, against the demo robot."""

import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from bench.command_rows import commands
from bench.contest import Contest, Entry, Settings
from bench.transport_rows import listening, watched
from peers.build import BUILD, PeerError
from peers.nodes import Stack

Ask = Callable[[str], str]
GREETING = {
    "protocolVersion": "2025-03-26",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}


@dataclass(frozen=True)
class ToolCall:
    command: tuple[str, ...]
    tool: str
    arguments: Mapping[str, str]
    # What a right answer holds.
    expected: str


def message(method: str, **fields: Any) -> str:
    return json.dumps({"jsonrpc": "2.0", "method": method, **fields}) + "\n"


@contextmanager
def started(command: tuple[str, ...], endpoint: str) -> Iterator[Ask]:
    """Yields a function that sends a text and returns the program's next line."""
    pipe, environment = subprocess.PIPE, Stack("rozen").environment(endpoint)
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment, text=True
    ) as process:

        def ask(text: str) -> str:
            print(text, end="", file=process.stdin, flush=True)
            if process.stdout is None or not (line := process.stdout.readline()):
                raise PeerError(f"{command[0]} ended or hangs")
            return str(line)

        try:
            with watched(process):
                yield ask
        finally:
            process.kill()


def answer_times(call: ToolCall, endpoint: str, count: int) -> list[int]:
    """The first is from the start of the process, and each other from its own request."""
    times = []
    start = time.perf_counter_ns()
    with started(call.command, endpoint) as ask:
        ask(message("initialize", id=0, params=GREETING))
        before = message("notifications/initialized")
        for number in range(1, count + 1):
            params = {"name": call.tool, "arguments": call.arguments}
            answer = ask(before + message("tools/call", id=number, params=params))
            times.append(time.perf_counter_ns() - start)
            if call.expected not in answer:
                raise PeerError(f"{call.command[0]} answers {call.tool} with {answer[:300]}")
            before, start = "", time.perf_counter_ns()
    return times


def open_time(endpoint: str, with_start: bool) -> int:
    start = time.perf_counter_ns()
    with started((str(BUILD / "bench" / "bench_client_open"), endpoint), endpoint) as ask:
        inside = int(ask(""))
        return time.perf_counter_ns() - start if with_start else inside


def median_of(measure: Callable[[], list[int]]) -> Entry:
    return lambda: lambda: {"p50": statistics.median(measure())}


def tools(settings: Settings) -> Iterator[Contest]:
    count = 5 if settings.quick else 21
    ours = (str(BUILD / "bin" / "rozen"), "mcp")
    theirs = os.environ.get("ZENOH_MCP") or shutil.which("zenoh-mcp")
    graph = ToolCall(ours, "ros_graph", {}, "/joint_states")
    # zenoh-mcp has no graph tool, and its `zenoh_list_keys` listens for a second or more. So it
    # gets less to do: one query that the router itself answers.
    query = ToolCall((theirs or "",), "zenoh_get", {"selector": "@/*/router"}, "locators")

    with listening("demo", "--serve", "--port", "0") as endpoint:

        def warm(call: ToolCall) -> Entry:
            return median_of(lambda: answer_times(call, endpoint, count + 1)[1:])

        def repeated(measure: Callable[[], int]) -> Entry:
            return median_of(lambda: [measure() for _ in range(count)])

        def cold(call: ToolCall) -> Entry:
            return repeated(lambda: answer_times(call, endpoint, 1)[0])

        for case, entry, with_start in (("warm graph", warm, False), ("first graph", cold, True)):
            peers = {
                "client-open": repeated(partial(open_time, endpoint, with_start)),
                "zenoh-mcp": entry(query) if theirs else None,
            }
            yield Contest(f"MCP {case} call", entry(graph), peers)
    yield from commands(settings)
