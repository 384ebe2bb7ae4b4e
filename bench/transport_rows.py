"""The rows that send messages: round trips, rates and calls."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial

from bench.contest import RATE, Contest, Entry, Figures, Settings, Turn
from peers.build import BUILD, PeerError
from peers.nodes import SHARED_MEMORY_VARIANTS, Stack, memory_pools, own_environment

ROZEN = Stack("rozen")
BASELINE = Stack("baseline")
PEERS = (
    BASELINE,
    Stack("hiroz"),
    Stack("hiroz", "callback"),
    Stack("rclcpp"),
    Stack("rclcpp", "events"),
)
# Copies take the time of a large message, so the peers' faster ways to wake a thread are left out.
LARGE_PEERS = (
    *(peer for peer in PEERS if peer.variant is None),
    Stack("hiroz", deep_queue=True),
    Stack("rclcpp", deep_queue=True),
)
SMALL = {"kind": "header", "bytes": 64}
LARGE = {f"{size} MiB": {"kind": "image", "bytes": size << 20} for size in (1, 8)}
PATIENCE_SECONDS = 10
PEER_ATTEMPTS = 3


class MessageLost(PeerError):
    pass


@contextmanager
def running(command: list[str], environment: Mapping[str, str]) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE_SECONDS)
            finally:
                process.kill()


@contextmanager
def watched(process: subprocess.Popen[str]) -> Iterator[None]:
    """Kills a process that takes too long, so that reading from it needs no timeout."""
    watchdog = threading.Timer(PATIENCE_SECONDS, process.kill)
    watchdog.start()
    try:
        yield
    finally:
        watchdog.cancel()


@contextmanager
def listening(*arguments: str) -> Iterator[str]:
    """The endpoint of a `rozen` command that runs a router."""
    command = [str(BUILD / "bin" / "rozen"), *arguments, "--json"]
    with running(command, own_environment()) as process:
        if process.stdout is None or not (line := process.stdout.readline()):
            raise PeerError("the router did not start")
        yield json.loads(line)["listening"][0]


def play(
    stack: Stack, endpoint: str, roles: tuple[str, ...], arguments: Mapping[str, object]
) -> Figures:
    """Starts a process for each role. The last one measures, and fails if a message is missing."""
    with ExitStack() as processes:
        *others, measurer = (
            processes.enter_context(
                running(stack.command(role=role, **arguments), stack.environment(endpoint))
            )
            for role in roles
        )
        try:
            output, _ = measurer.communicate(timeout=PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            raise MessageLost(f"{stack} lost a message or hangs as `{roles[-1]}`") from None
        if measurer.returncode != 0:
            raise MessageLost(f"{stack} lost a message or failed as `{roles[-1]}`")
        # Every stack falls back to TCP. The other end maps its own pool and the measurer's.
        if stack.variant in SHARED_MEMORY_VARIANTS and len(memory_pools(others[0].pid)) < 2:
            raise PeerError(f"{stack} did not use shared memory: see `ulimit -l` and /dev/shm")
    figures: Figures = json.loads(output.splitlines()[-1])
    return figures


def until_nothing_is_lost(turn: Turn) -> Figures:
    """On a busy machine a peer's keep-last or shared memory drops messages. That turn is void."""
    for _ in range(PEER_ATTEMPTS - 1):
        try:
            return turn()
        except MessageLost as loss:
            print(f"{loss}; it takes the turn again", file=sys.stderr)
    return turn()


@contextmanager
def contests(
    settings: Settings, roles: tuple[str, ...], ours: Stack, peers: tuple[Stack, ...]
) -> Iterator[Callable[..., Contest]]:
    """Makes contests that share a router."""
    seconds = 0.2 if settings.quick else 1.0
    with listening("router", "--listen", "tcp/127.0.0.1:0") as endpoint:

        def entry(stack: Stack, message: Mapping[str, object], figures: tuple[str, ...]) -> Entry:
            def turn() -> Figures:
                measured = play(stack, endpoint, roles, {**message, "seconds": seconds})
                return {figure: measured[figure] for figure in figures}

            def prepare() -> Turn:
                stack.program()
                return turn if stack == ours else partial(until_nothing_is_lost, turn)

            return prepare

        def contest(case: str, message: Mapping[str, object], *figures: str) -> Contest:
            side = partial(entry, message=message, figures=figures)
            entries = {str(peer): side(peer) if peer.is_installed() else None for peer in peers}
            return Contest(case, side(ours), entries, RATE if "rate" in figures else "ns")

        yield contest


def rtt(settings: Settings) -> Iterator[Contest]:
    with contests(settings, ("pong", "ping"), ROZEN, PEERS) as contest:
        yield contest("64 B", SMALL, "p50", "p99")


def rtt_low(settings: Settings) -> Iterator[Contest]:
    with contests(settings, ("pong", "ping"), Stack("rozen", "low"), PEERS) as contest:
        yield contest("64 B", SMALL, "p50", "p99")


def rate(settings: Settings) -> Iterator[Contest]:
    with contests(settings, ("flood", "drain"), ROZEN, PEERS) as contest:
        yield contest("64 B", SMALL, "rate")


def large(settings: Settings) -> Iterator[Contest]:
    with contests(settings, ("pong", "ping"), ROZEN, LARGE_PEERS) as contest:
        yield from (contest(case, image, "p50") for case, image in LARGE.items())


def large_shm(settings: Settings) -> Iterator[Contest]:
    peers = (Stack("hiroz", "shm"), Stack("rclcpp", "shm"))
    with contests(settings, ("pong", "ping"), Stack("rozen", "loan"), peers) as contest:
        yield from (contest(case, image, "p50") for case, image in LARGE.items())


def local(settings: Settings) -> Iterator[Contest]:
    with contests(settings, ("local",), ROZEN, (BASELINE,)) as contest:
        yield contest("64 B", SMALL, "p50")
        yield contest("8 MiB moved", LARGE["8 MiB"], "p50")


def service(settings: Settings) -> Iterator[Contest]:
    roles = ("answer", "call")
    # hiroz's callback server hands over Zenoh's bare query, so it is no service interface.
    small = tuple(peer for peer in PEERS if peer.variant != "callback")
    with contests(settings, roles, ROZEN, small) as contest:
        yield contest("64 B", {"kind": "echo", "bytes": 64}, "p50", "p99")
    with contests(settings, roles, ROZEN, LARGE_PEERS) as contest:
        yield contest("1 MiB", {"kind": "echo", "bytes": 1 << 20}, "p50")
