"""The row `bag`: reading and decoding a whole recording, and recording at 200 MB/s."""

import itertools
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from mcap.reader import make_reader
from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from mcap_ros2.decoder import DecoderFactory
from rosbags.rosbag2 import Reader, Writer

from bench.cases import MIB, WORK, standard_cases
from bench.contest import RATE, Contest, Entry, Figures, Settings
from bench.definitions import typestore
from bench.payload_rows import ENCODER
from bench.transport_rows import listening, running, watched
from peers.build import BUILD, PeerError
from peers.nodes import Stack
lazy import rozen

sys.path.append(str(BUILD / "python"))
ROZEN = str(BUILD / "bin" / "rozen")
PROGRAM = str(BUILD / "bench" / "bench_bag")

# How many messages of each case a second of a recording has.
ROBOT = {"Imu": 400, "JointState 7": 100, "TFMessage": 50, "Odometry": 50, "LaserScan": 20}
CAMERA = {"Image 1 MiB": 10}
BYTES_A_SECOND = 200e6


@dataclass(frozen=True)
class Recording:
    path: Path
    count: int


type Reading = Callable[[Recording], float]
"""Reads and decodes all of it, and gives the nanoseconds that this took."""


def write(folder: Path, rates: Mapping[str, int], seconds: int, form: str, seed: int) -> Recording:
    """By the peers' own writers, with their defaults but for the compression."""
    cases = [case for case in standard_cases(seed) if case.name in rates]
    messages = sorted(
        (tick * 10**9 // rates[case.name], index)
        for index, case in enumerate(cases)
        for tick in range(seconds * rates[case.name])
    )
    if form == "db3":
        with Writer(folder / "bag", version=9) as bag:
            connections = [
                bag.add_connection(f"/t{index}", case.type_name, typestore=typestore())
                for index, case in enumerate(cases)
            ]
            for stamp, index in messages:
                bag.write(connections[index], stamp, cases[index].payload)
        return Recording(folder / "bag" / "bag.db3", len(messages))

    with (folder / "bag.mcap").open("wb") as stream:
        compression = CompressionType.ZSTD if form == "zstd" else CompressionType.NONE
        writer = McapWriter(stream, compression=compression)
        writer.start("ros2")
        channels = []
        for index, case in enumerate(cases):
            definition, _ = typestore().generate_msgdef(case.type_name, ros_version=2)
            schema = writer.register_schema(case.type_name, "ros2msg", definition.encode())
            channels.append(writer.register_channel(f"/t{index}", "cdr", schema))
        for stamp, index in messages:
            writer.add_message(channels[index], stamp, cases[index].payload, stamp)
        writer.finish()  # type: ignore[no-untyped-call]
    return Recording(folder / "bag.mcap", len(messages))


def check(who: str, count: int, recording: Recording) -> None:
    if count != recording.count:
        raise PeerError(f"{who} read {count} of {recording.count} messages")


def timed(messages: Callable[[Path], Iterator[object]]) -> Reading:
    def reading(recording: Recording) -> float:
        start = time.perf_counter_ns()
        count = sum(1 for _ in messages(recording.path))
        taken = time.perf_counter_ns() - start
        check(messages.__name__, count, recording)
        return taken

    return reading


def by_python(path: Path) -> Iterator[object]:
    return iter(rozen.BagReader(path))


def by_rosbags(path: Path) -> Iterator[object]:
    decode = typestore().deserialize_cdr
    with Reader(path) as reader:
        for connection, _, data in reader.messages():
            yield decode(data, connection.msgtype)


def by_rosbags_as_json(path: Path) -> Iterator[object]:
    return map(ENCODER.encode, by_rosbags(path))


def by_mcap(path: Path) -> Iterator[object]:
    with path.open("rb") as stream:
        yield from make_reader(stream, decoder_factories=[DecoderFactory()]).iter_decoded_messages()


def by_cpp(recording: Recording) -> float:
    command = [PROGRAM, "role=read", f"path={recording.path}"]
    count, taken = subprocess.check_output(command, text=True).split()
    check("C++", int(count), recording)
    return float(taken)


@cache
def check_cat(recording: Recording) -> None:
    with subprocess.Popen(cat_command(recording), stdout=subprocess.PIPE) as process:
        check("bag cat", sum(1 for _ in process.stdout or ()), recording)


def cat_command(recording: Recording) -> list[str]:
    return [ROZEN, "bag", "cat", str(recording.path), "--json"]


def by_cat(recording: Recording) -> float:
    """With the start of the process. Its lines are thrown away, as the peer's are."""
    check_cat(recording)
    start = time.perf_counter_ns()
    subprocess.run(cat_command(recording), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter_ns() - start


def reading_contests(name: str, form: str, recording: Callable[[], Recording]) -> Iterator[Contest]:
    def entry(reading: Reading) -> Entry:
        return lambda: lambda: {"time": reading(recording()) / recording().count}

    peers = {"rosbags": entry(timed(by_rosbags))}
    if form != "db3":
        peers["mcap"] = entry(timed(by_mcap))
    yield Contest(f"{name} {form} Python", entry(timed(by_python)), peers)
    yield Contest(f"{name} {form} C++", entry(by_cpp), peers)
    if name != "camera":  # The row `json` has images.
        with_json = {"rosbags+json": entry(timed(by_rosbags_as_json))}
        yield Contest(f"{name} {form} bag cat", entry(by_cat), with_json)


def record_once(endpoint: str, size: int, seconds: float) -> dict[str, float]:
    """How many messages a second were published, and how many of them are in the recording."""
    environment = Stack("rozen").environment(endpoint) | {"ROZEN_LOG": "warn"}
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        record = [ROZEN, "bag", "record", "/image", "-o", f"{folder}/bag", "--json"]
        with running(record, environment) as recorder:
            load = [f"bytes={size}", f"rate={BYTES_A_SECOND / size}", f"seconds={seconds}"]
            output = subprocess.check_output([PROGRAM, "role=publish", *load], env=environment)
            recorder.terminate()
            with watched(recorder):
                recorded = json.loads(recorder.communicate()[0])["messages"]
        sent, taken = map(float, output.split())
        return {"sent": sent / taken * 1e9, "recorded": recorded / taken * 1e9}


def recording_contest(endpoint: str, name: str, size: int, seconds: float) -> Contest:
    """Both sides of a round give their figure for the same run, so 1 means that none was lost."""
    run = cache(lambda _round: record_once(endpoint, size, seconds))

    def side(figure: str) -> Entry:
        rounds = itertools.count()

        def turn() -> Figures:
            return {"rate": run(next(rounds))[figure]}

        return lambda: turn

    return Contest(
        f"record {name} at 200 MB/s", side("recorded"), {"publisher": side("sent")}, RATE
    )


def bag(settings: Settings) -> Iterator[Contest]:
    WORK.mkdir(parents=True, exist_ok=True)
    seconds = 10 if settings.quick else 30
    for name, rates, forms in (
        ("robot", ROBOT, ("mcap", "zstd", "db3")),
        ("camera", CAMERA, ("mcap", "db3")),
    ):
        for form in forms:
            with tempfile.TemporaryDirectory(dir=WORK) as folder:
                made = cache(partial(write, Path(folder), rates, seconds, form, settings.seed))
                yield from reading_contests(name, form, made)
    with listening("router", "--listen", "tcp/127.0.0.1:0") as endpoint:
        for name, size in {"1 MiB": MIB, "16 KiB": 16 << 10}.items():
            yield recording_contest(endpoint, name, size, 1 if settings.quick else 3)
