"""rozen and rosbags, which share no code, agree on random types and values."""

import json
import math
import random
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import yaml
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from harness import run

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
# rosbags has no wstring.
PRIMITIVES = [*INTEGERS, "bool", "byte", "char", "float32", "float64", "string"]
PIECES = ["a", "base_link", " ", "\n", "\t", "'", '"', "\\", ": ", "#", "1", "no", "é", "🤖"]


@dataclass(frozen=True)
class Field:
    element: str
    suffix: str  # Such as `[<=3]`.
    lengths: range | None


class RandomMessages:
    """Draws types into a package's folder, and values of them as plain Python data."""

    def __init__(self, seed: int, folder: Path) -> None:
        self.random = random.Random(seed)
        self.folder = folder
        self.store = get_typestore(Stores.EMPTY)
        self.fields: dict[str, dict[str, Field]] = {}

    def draw_type(self, depth: int, field_count: int) -> str:
        fields = {f"f{i}": self.draw_field(depth) for i in range(field_count)}
        name = f"random_msgs/msg/Type{len(self.fields)}"
        self.fields[name] = fields
        text = "".join(
            f"{field.element.replace('/msg/', '/')}{field.suffix} {key}\n"
            for key, field in fields.items()
        )
        path = self.folder / f"{name}.msg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        self.store.register(get_types_from_msg(text, name))
        return name

    def draw_field(self, depth: int) -> Field:
        if depth > 1 and self.random.random() < 0.3:
            element = self.draw_type(depth - 1, self.random.randrange(5))
        else:
            element = self.random.choice(PRIMITIVES)
        size = self.random.randint(1, 4)
        lists = [
            (f"[{size}]", range(size, size + 1)),
            (f"[<={size}]", range(size + 1)),
            ("[]", range(4)),
        ]
        return Field(
            element, *(self.random.choice(lists) if self.random.random() < 0.5 else ("", None))
        )

    def draw_value(self, element: str) -> Any:
        choice = self.random.choice
        if element in self.fields:
            return {
                key: self.draw_value(field.element)
                if field.lengths is None
                else [self.draw_value(field.element) for _ in range(choice(field.lengths))]
                for key, field in self.fields[element].items()
            }
        if element == "string":
            return "".join(self.random.choices(PIECES, k=self.random.randrange(6)))
        if element == "bool":
            return choice([False, True])
        if element.startswith("float"):
            code = "f" if element == "float32" else "d"
            (bits,) = struct.unpack(code, self.random.randbytes(struct.calcsize(code)))
            measured = np.dtype(element).type(self.random.gauss(0, 10)).item()
            return choice(
                [measured, measured, 0.0, -math.inf, math.nan if math.isnan(bits) else bits]
            )
        # rosbags gives `byte` a sign in places, so stay where that makes no difference.
        limits = np.iinfo(
            "int8" if element == "byte" else "uint8" if element == "char" else element
        )
        lowest = 0 if element == "byte" else limits.min
        return choice([lowest, limits.max, self.random.randint(lowest, limits.max)])

    def for_rosbags(self, element: str, value: Any) -> Any:
        if isinstance(value, list):
            if element in self.fields or element == "string":
                return [self.for_rosbags(element, each) for each in value]
            return np.array(value, "uint8" if element in ("byte", "char") else element)
        if element not in self.fields:
            return value
        fields = self.fields[element].items()
        return self.store.types[element](
            **{key: self.for_rosbags(field.element, value[key]) for key, field in fields}
        )


def as_rozen_json(value: object) -> str:
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    # No drawn string holds these words.
    for word in ("NaN", "-Infinity"):
        text = text.replace(word, f'"{word}"')
    return text


def cdr(verb: str, name: str, folder: Path, stdin: bytes) -> bytes:
    value = ["-"] if verb == "encode" else []
    return run("cdr", verb, name, *value, "--interfaces", folder, stdin=stdin).stdout


@pytest.mark.parametrize("seed", range(30))
def test_both_ways(seed: int, tmp_path: Path) -> None:
    messages = RandomMessages(seed, tmp_path)
    name = messages.draw_type(depth=3, field_count=20)
    value = messages.draw_value(name)
    message = messages.for_rosbags(name, value)
    payload = bytes(messages.store.serialize_cdr(message, name))
    big_endian = bytes(messages.store.serialize_cdr(message, name, little_endian=False))
    expected = as_rozen_json(value)

    assert cdr("decode", name, tmp_path, payload).decode() == expected + "\n"
    assert cdr("decode", name, tmp_path, big_endian).decode() == expected + "\n"
    assert cdr("encode", name, tmp_path, expected.encode()) == payload
    assert cdr("encode", name, tmp_path, yaml.safe_dump(value).encode()) == payload
