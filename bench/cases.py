"""The messages of the rows `codec`, `view` and `json`, with values drawn from a seed."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from bench.corpus import corpus_folder, draw_types
from bench.definitions import Field, fields_of, typestore
from peers.build import BUILD

MIB = 1 << 20
DRAWN_TYPES = 12
WORK = BUILD / "bench" / "work"
WORDS = (
    "map",
    "odom",
    "base_link",
    "left_wheel",
    "Temperature",
    "shoulder_pan_joint",
    "camera_color_optical_frame",
    "All systems are within their limits",
)


@dataclass(frozen=True)
class Case:
    name: str
    type_name: str
    seed: int
    lengths: Mapping[str, int] | None = field(default=None, compare=False)
    """The lengths of sequences by field name; others are empty. With None, all are drawn."""

    @cached_property
    def payload(self) -> bytes:
        generator = np.random.default_rng([self.seed, *self.name.encode()])
        message = self.draw_message(self.type_name, generator)
        return bytes(typestore().serialize_cdr(message, self.type_name))

    @cached_property
    def file(self) -> Path:
        path = WORK / "payloads" / f"{self.name.replace('/', '.')}.cdr"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.payload)
        return path

    def draw_message(self, type_name: str, generator: np.random.Generator) -> object:
        values = {each.name: self.draw_field(each, generator) for each in fields_of(type_name)}
        return typestore().types[type_name](**values)

    def draw_field(self, definition: Field, generator: np.random.Generator) -> Any:
        if definition.fixed_length is not None:
            return self.draw_elements(definition, definition.fixed_length, generator)
        if definition.sequence_bound is None:
            element = self.draw_elements(definition, 1, generator)[0]
            return element.item() if isinstance(element, np.generic) else element
        if self.lengths is None:
            length = min(int(generator.integers(1, 9)), definition.sequence_bound or sys.maxsize)
        else:
            length = self.lengths.get(definition.name, 0)
        return self.draw_elements(definition, length, generator)

    def draw_elements(self, definition: Field, count: int, generator: np.random.Generator) -> Any:
        element = definition.element
        if definition.is_nested:
            return [self.draw_message(element, generator) for _ in range(count)]
        if element == "string":
            picks = generator.integers(len(WORDS), size=count)
            return [WORDS[pick][: definition.string_bound or None] for pick in picks]
        if element == "bool":
            return generator.random(count) < 0.5
        if element.startswith("float"):
            return generator.normal(0, 10, count).astype(element)
        # The peers disagree on whether `byte` and `char` have a sign.
        dtype = np.dtype("int8" if element in ("byte", "char") else element)
        return generator.integers(0, min(np.iinfo(dtype).max, 10**9), count, dtype, endpoint=True)


def standard_cases(seed: int) -> list[Case]:
    def case(type_name: str, detail: str = "", **lengths: int) -> Case:
        package, name = type_name.split("/")
        return Case(f"{name} {detail}".strip(), f"{package}/msg/{name}", seed, lengths)

    return [
        case("std_msgs/String"),
        case("sensor_msgs/Imu"),
        *(
            case("sensor_msgs/JointState", str(n), name=n, position=n, velocity=n, effort=n)
            for n in (7, 100)
        ),
        case("tf2_msgs/TFMessage", transforms=10),
        case("nav_msgs/Odometry"),
        case("sensor_msgs/LaserScan", ranges=1080, intensities=1080),
        case("nav_msgs/Path", "1000", poses=1000),
        case("visualization_msgs/MarkerArray", markers=20, points=10, colors=10),
        case("diagnostic_msgs/DiagnosticArray", status=10, values=8),
        *(case("sensor_msgs/Image", f"{n} MiB", data=n * MIB) for n in (1, 8)),
        *(case("sensor_msgs/PointCloud2", f"{n} MiB", fields=4, data=n * MIB) for n in (1, 8)),
    ]


@cache
def corpus_cases(seed: int) -> list[Case]:
    folder = corpus_folder()
    if folder is None:
        print("ROZEN_CORPUS is not set, so only standard types are measured", file=sys.stderr)
        return []
    names = draw_types(folder, seed, DRAWN_TYPES)
    return [Case(name.replace("/msg/", "/"), name, seed) for name in names]


@cache
def all_cases(seed: int) -> list[Case]:
    return standard_cases(seed) + corpus_cases(seed)
