"""The rows `go` and `rust`."""

from collections.abc import Iterator
from functools import partial

from bench.cases import standard_cases
from bench.contest import Contest, Settings
from bench.payload_rows import entry
from bench.transport_rows import LARGE, ROZEN, SMALL, contests
from bench.typed_programs import cpp_codec
from peers.nodes import Stack


def row(settings: Settings, ours: Stack, peers: tuple[Stack, ...]) -> Iterator[Contest]:
    for case in standard_cases(settings.seed):
        for operation in "encode", "decode":
            side = partial(entry, settings, case, operation=operation)
            others = {
                str(peer): side(peer.program) if peer.is_installed() else None for peer in peers
            }
            others["rozen"] = side(partial(cpp_codec, "rozen", settings.seed))
            yield Contest(f"{case.name} {operation}", side(ours.program), others)
    with contests(settings, ("flood", "drain"), ours, (*peers, ROZEN)) as contest:
        yield contest("64 B rate", SMALL, "rate")
    with contests(settings, ("pong", "ping"), ours, (*peers, ROZEN)) as contest:
        for size, message in {"64 B": SMALL, **LARGE}.items():
            yield contest(f"{size} round trip", message, "p50")


def go(settings: Settings) -> Iterator[Contest]:
    return row(settings, Stack("go"), (Stack("hiroz-go"),))


def rust(settings: Settings) -> Iterator[Contest]:
    return row(settings, Stack("rust"), ())
