"""The row `python`."""

import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial

from bench.cases import Case, all_cases
from bench.contest import Contest, Entry, Settings, Turn
from bench.definitions import typestore
from bench.payload_rows import seconds_a_turn
from bench.transport_rows import LARGE, ROZEN, SMALL, contests
from bench.typed_programs import interfaces
from peers.build import BUILD, PeerError
from peers.nodes import Stack
lazy import rozen

sys.path.append(str(BUILD / "python"))
PYTHON = Stack("python")
PEERS = (Stack("hiroz-py"), Stack("zenoh-ros2-sdk"))

type Codec = tuple[Callable[[bytes], object], Callable[..., bytes]]


def our_codec(case: Case) -> Codec:
    message_class = rozen.Interfaces(interfaces(case.seed))[case.type_name]
    return lambda payload: rozen.from_cdr(message_class, payload), lambda message: rozen.to_cdr(
        message
    )


def sdk_codec(case: Case) -> Codec:
    """The calls of rosbags that zenoh-ros2-sdk makes."""
    store, name = typestore(), case.type_name
    return lambda payload: store.deserialize_cdr(payload, name), lambda message: bytes(
        store.serialize_cdr(message, name)
    )


def entry(settings: Settings, case: Case, operation: str, codec: Callable[[Case], Codec]) -> Entry:
    def prepare() -> Turn:
        decode, encode = codec(case)
        message = decode(case.payload)
        if encode(message) != case.payload:
            raise PeerError(f"{codec.__name__} gets {case.name} wrong")
        timer = timeit.Timer(
            partial(encode, message) if operation == "encode" else partial(decode, case.payload)
        )
        count = max(1, round(seconds_a_turn(settings) / (timer.timeit(10) / 10)))
        return lambda: {"time": timer.timeit(count) / count * 1e9}

    return prepare


def python(settings: Settings) -> Iterator[Contest]:
    for case in all_cases(settings.seed):
        for operation in "encode", "decode":
            side = partial(entry, settings, case, operation)
            yield Contest(f"{case.name} {operation}", side(our_codec), {"rosbags": side(sdk_codec)})
    with contests(settings, ("flood", "drain"), PYTHON, PEERS) as contest:
        yield contest("64 B rate", SMALL, "rate")
        yield contest("100 poses rate", {"kind": "poses", "bytes": 0}, "rate")
    with contests(settings, ("pong", "ping"), PYTHON, (*PEERS, ROZEN)) as contest:
        for size, message in {"64 B": SMALL, **LARGE}.items():
            yield contest(f"{size} round trip", message, "p50")
