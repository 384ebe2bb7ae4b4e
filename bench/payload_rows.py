"""The rows that work on a payload within one process: `codec`, `view` and `json`."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from bench.cases import MIB, Case, all_cases, standard_cases
from bench.contest import Contest, Entry, Figures, Settings, Turn
from bench.definitions import fields_of, typestore
from bench.typed_programs import cpp_codec, interfaces, rust_codec
from peers.build import BUILD, PeerError, command_line, has_cargo

Program = Callable[[], Path]
TCP_SLICE_BYTES = 49_100  # What Zenoh hands over at a time on loopback.


def bulk_program() -> Path:
    return BUILD / "bench" / "bench_bulk"


def seconds_a_turn(settings: Settings) -> float:
    return 0.01 if settings.quick else 0.05


def run_operation(program: Path, **arguments: object) -> Figures:
    command = command_line(program, **arguments)
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    if result.returncode != 0:
        raise PeerError(f"{' '.join(command)} failed: {result.stderr}")
    figures: Figures = json.loads(result.stdout)
    return figures


def is_right(case: Case, operation: str, produced: bytes) -> bool:
    if operation != "json":
        return produced == case.payload
    return produced == expected_json(case) or json.loads(produced) == json.loads(
        expected_json(case)
    )


def entry(
    settings: Settings, case: Case, program: Program, operation: str, **more: object
) -> Entry:
    """A side is timed only once it has produced the bytes or the values that rosbags does."""

    def prepare() -> Turn:
        run = partial(
            run_operation,
            program(),
            operation=operation,
            type=case.type_name,
            input=case.file,
            **more,
        )
        with tempfile.NamedTemporaryFile() as output:
            run(seconds=0, output=output.name)
            if not is_right(case, operation, output.read()):
                raise PeerError(f"{program().name} gets `{operation}` of {case.name} wrong")
        return partial(run, seconds=seconds_a_turn(settings))

    return prepare


def codec(settings: Settings) -> Iterator[Contest]:
    rozen = partial(cpp_codec, "rozen", settings.seed)
    fast_cdr = partial(cpp_codec, "fast_cdr", settings.seed)
    hiroz = partial(rust_codec, settings.seed)
    for case in all_cases(settings.seed):
        side = partial(entry, settings, case)
        bulk = {"memcpy": side(bulk_program, "memcpy")} if "MiB" in case.name else {}
        # hiroz-cdr cannot decode into an existing message, so it meets us on new ones.
        by_operation: dict[str, dict[str, Entry | None]] = {
            "encode": {
                "fast-cdr": side(fast_cdr, "encode"),
                "hiroz-cdr": side(hiroz, "encode") if has_cargo() else None,
                **bulk,
            },
            "decode": {"fast-cdr": side(fast_cdr, "decode"), **bulk},
            "decode-new": {"hiroz-cdr": side(hiroz, "decode-new") if has_cargo() else None},
        }
        for operation, peers in by_operation.items():
            yield Contest(f"{case.name} {operation}", side(rozen, operation), peers)


def view(settings: Settings) -> Iterator[Contest]:
    cloud = next(case for case in standard_cases(settings.seed) if case.name == "PointCloud2 8 MiB")
    for arrival, slice_bytes in {"contiguous": 16 * MIB, "sliced": TCP_SLICE_BYTES}.items():
        side = partial(entry, settings, cloud, bulk_program, slice=slice_bytes)
        yield Contest(f"{cloud.name} {arrival}", side("view"), {"copy": side("copy")})


def as_json_value(value: Any) -> object:
    if isinstance(value, np.ndarray):
        return value.tolist()
    attributes = vars(value)  # The constants are among them.
    return {field.name: attributes[field.name] for field in fields_of(value.__msgtype__)}


ENCODER = json.JSONEncoder(default=as_json_value, separators=(",", ":"), check_circular=False)


def rosbags_json(case: Case) -> str:
    return ENCODER.encode(typestore().deserialize_cdr(case.payload, case.type_name))


@cache
def expected_json(case: Case) -> bytes:
    return rosbags_json(case).encode()


def rosbags_entry(settings: Settings, case: Case) -> Entry:
    def turn() -> Figures:
        times: list[float] = []
        end = time.monotonic() + seconds_a_turn(settings)
        while not times or time.monotonic() < end:
            start = time.perf_counter_ns()
            rosbags_json(case)
            times.append(time.perf_counter_ns() - start)
        return {"time": statistics.median(times)}

    return lambda: turn


def to_json(settings: Settings) -> Iterator[Contest]:
    serde = partial(rust_codec, settings.seed)
    folder = interfaces(settings.seed)
    for case in all_cases(settings.seed):
        side = partial(entry, settings, case, operation="json")
        yield Contest(
            case.name,
            side(lambda: BUILD / "bench" / "bench_json", interfaces=folder),
            {
                "serde": side(serde) if has_cargo() else None,
                "rosbags": rosbags_entry(settings, case),
            },
        )
