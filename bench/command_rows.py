"""The command line's part of the row `tools`."""

import itertools
import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from functools import cache, partial

from bench.contest import RATE, Contest, Entry, Figures, Settings
from bench.transport_rows import listening, running, watched
from peers.build import BUILD, PeerError
from peers.nodes import Stack

ROZEN = str(BUILD / "bin" / "rozen")


def answer_time(command: list[str], endpoint: str, expected: str, to_exit: bool) -> int:
    """From the start of the process to the line that holds `expected`, or else to its end."""
    environment = Stack("rozen").environment(endpoint)
    start = time.perf_counter_ns()
    with running(command, environment) as process, watched(process):
        lines = process.stdout or ()
        if not any(expected in line for line in lines):
            raise PeerError(f"{' '.join(command)} did not print {expected}")
        if to_exit and process.wait() != 0:
            raise PeerError(f"{' '.join(command)} failed")
        return time.perf_counter_ns() - start


def rates_of_one_flood(endpoint: str) -> dict[str, float]:
    environment = Stack("rozen").environment(endpoint)
    with running([str(BUILD / "bench" / "bench_flood")], environment) as flood, watched(flood):
        hz = [ROZEN, "topic", "hz", "/flood", "--json", "--window", "9000000", "--timeout", "3.2"]
        result = subprocess.run(hz, env=environment, capture_output=True, text=True, check=False)
        if result.returncode != 0 or not flood.stdout or not (own := flood.stdout.readline()):
            raise PeerError(f"the flood was not measured: {result.stderr}")
        report = json.loads(result.stdout.splitlines()[-1])
        return {"received": report["received_hz"], "sent": report["sent_hz"], "own": float(own)}


def hz_contest(endpoint: str) -> Contest:
    """Both sides of a round give their figure for the same flood."""

    @cache
    def flood(_round: int) -> dict[str, float]:
        return rates_of_one_flood(endpoint)

    def side(received: str, sent: str) -> Entry:
        rounds = itertools.count()

        def turn() -> Figures:
            rates = flood(next(rounds))
            return {"received": rates[received], "sent": rates[sent]}

        return lambda: turn

    return Contest("topic hz", side("received", "sent"), {"publisher": side("own", "own")}, RATE)


def commands(settings: Settings) -> Iterator[Contest]:
    count = 5 if settings.quick else 21
    hu = shutil.which("hu")

    with listening("demo", "--serve", "--port", "0") as endpoint:

        def entry(command: list[str], expected: str, to_exit: bool) -> Entry:
            measure = partial(answer_time, command, endpoint, expected, to_exit)
            return lambda: lambda: {"p50": statistics.median(measure() for _ in range(count))}

        bare = [str(BUILD / "bench" / "bench_client_open"), endpoint]
        meter = [hu or "", "--connect", endpoint, "meter"]
        # The topic is latched, so that no time goes to waiting for the next message.
        latched = "/robot_description"
        for case, ours, theirs, expected, to_exit in (
            ("topic list", ["list"], ["list", "topics"], "/scan", True),
            ("topic echo, first message", ["echo", latched], ["echo", latched], "data", False),
        ):
            peers = {
                "client-open": entry(bare, "", to_exit),
                "hu": entry(meter + theirs, expected, to_exit) if hu else None,
            }
            yield Contest(case, entry([ROZEN, "topic", *ours], expected, to_exit), peers)

    with listening("router", "--listen", "tcp/127.0.0.1:0") as endpoint:
        yield hz_contest(endpoint)
