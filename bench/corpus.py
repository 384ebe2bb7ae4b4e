"""Draws message types that nobody has tuned for from the folder that ROZEN_CORPUS names."""

import keyword
import os
import random
from contextlib import suppress
from pathlib import Path

from rosbags.interfaces.typing import Typesdict
from rosbags.typesys import TypesysError, get_types_from_msg

from bench.definitions import Field, fields_of, typestore, with_nested

WIDTHS = {"byte": 1, "float32": 4, "float64": 8} | {
    f"{sign}int{bits}": bits // 8 for sign in ("", "u") for bits in (8, 16, 32, 64)
}


def corpus_folder() -> Path | None:
    corpus = os.environ.get("ROZEN_CORPUS")
    return Path(corpus).resolve() / "corpus" / "interfaces" if corpus else None


def number_widths(fields: list[Field]) -> set[int] | None:
    """The widths of the numbers in fields that are nothing but a fixed run of numbers."""
    widths: set[int] = set()
    for field in fields:
        if field.sequence_bound is not None:
            return None
        if field.element in WIDTHS:
            widths.add(WIDTHS[field.element])
        elif field.is_nested and (nested := number_widths(fields_of(field.element))):
            widths |= nested
        else:
            return None
    return widths


def hiroz_can_compile(fields: list[Field]) -> bool:
    """Its generator needs array elements that are `Copy`, and overlooks padding by nested types."""
    if any(f.fixed_length and (f.is_nested or f.element == "string") for f in fields):
        return False
    own_widths = {WIDTHS.get(field.element) for field in fields if not field.is_nested}
    return len(own_widths) > 1 or len(number_widths(fields) or ()) <= 1


def every_peer_handles(type_name: str) -> bool:
    try:
        layouts = [fields_of(name) for name in set(with_nested([type_name]))]
    except KeyError:
        return False
    return all(map(hiroz_can_compile, layouts)) and not any(
        field.element == "wstring"
        or field.name == "structure_needs_at_least_one_member"  # hiroz leaves that byte out.
        or keyword.iskeyword(field.name.removesuffix("_"))  # rosbags renames the field.
        for fields in layouts
        for field in fields
    )


def draw_types(folder: Path, seed: int, count: int) -> list[str]:
    """The packages take turns, or the largest would fill the draw."""
    definitions: Typesdict = {}
    for path in sorted(folder.glob("*/msg/*.msg")):
        name = f"{path.parts[-3]}/msg/{path.stem}"
        with suppress(TypesysError):
            definitions |= get_types_from_msg(path.read_text(encoding="utf-8-sig"), name)
    typestore().register(definitions)

    names = list(definitions)
    generator = random.Random(seed)
    generator.shuffle(names)
    by_package: dict[str, list[str]] = {}
    for name in filter(every_peer_handles, names):
        by_package.setdefault(name.split("/")[0], []).append(name)
    drawn = sorted(
        (turn, generator.random(), name)
        for package in by_package.values()
        for turn, name in enumerate(package)
    )
    return sorted(name for _, _, name in drawn[:count])
