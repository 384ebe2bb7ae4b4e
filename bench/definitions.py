"""Message definitions as rosbags holds them, so that no case depends on the code under test."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore


@dataclass(frozen=True)
class Field:
    name: str
    element: str
    """A primitive such as `float64`, or `pkg/msg/T`."""
    string_bound: int = 0
    fixed_length: int | None = None
    sequence_bound: int | None = None
    """0 for an unbounded sequence."""

    @property
    def is_nested(self) -> bool:
        return "/" in self.element

    def __str__(self) -> str:
        text = self.element.replace("/msg/", "/")
        if self.string_bound:
            text += f"<={self.string_bound}"
        if self.fixed_length is not None:
            text += f"[{self.fixed_length}]"
        if self.sequence_bound is not None:
            text += f"[<={self.sequence_bound}]" if self.sequence_bound else "[]"
        return f"{text} {self.name}"


@cache
def typestore() -> Typestore:
    return get_typestore(Stores.ROS2_JAZZY)


@cache
def fields_of(type_name: str) -> list[Field]:
    """Raises KeyError for an unknown type."""
    fields = []
    for name, description in typestore().fielddefs[type_name][1]:
        fixed_length = sequence_bound = None
        if description[0] == Nodetype.ARRAY:
            element, fixed_length = description[1]
        elif description[0] == Nodetype.SEQUENCE:
            element, sequence_bound = description[1]
        else:
            element = description
        kind, bound = (element[1], 0) if element[0] == Nodetype.NAME else element[1]
        fields.append(Field(name, kind, bound, fixed_length, sequence_bound))
    return fields


def with_nested(type_names: Iterable[str]) -> Iterator[str]:
    """The types and all that they nest, with repeats."""
    for name in type_names:
        yield name
        yield from with_nested(field.element for field in fields_of(name) if field.is_nested)
