"""Recordings in the format of rosbag2. Reading and writing them needs no network."""

import functools
import os
from collections.abc import Buffer, Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, Self

from . import _native
from ._native import Message
from .errors import InvalidArgument, TypeMismatch
from .messages import type_hash, type_name
from .records import Qos

type _Path = str | os.PathLike[str]

# In the order of the C++ library's `BagCompression`.
_COMPRESSIONS = (None, "lz4", "zstd", "zstd_small")


class BagTopic(NamedTuple):
    name: str
    type: str
    hash: str
    """As recorded; empty if none was."""
    messages: int
    offered: list[Qos]
    message_class: Any
    """None if no definition is at hand."""


class BagReader:
    """Reads a rosbag2 folder, or one .mcap or .db3 file.

    `interfaces` and `distro` are for types whose definitions the recording lacks.
    """

    def __init__(
        self, path: _Path, *, interfaces: _Path | Iterable[_Path] = (), distro: str | None = None
    ) -> None:
        folders = [interfaces] if isinstance(interfaces, str | os.PathLike) else interfaces
        self._reader = _native.BagReader.open(
            os.fsencode(path), [os.fspath(folder) for folder in folders], distro
        )
        start, end, count, recorded_on, custom_data, damage = self._reader.summary()
        self.start_ns: int = start
        self.end_ns: int = end
        """The time of the last message."""
        self.message_count: int = count
        self.distro: str | None = recorded_on or None
        self.custom_data: dict[str, str] = custom_data
        self.damage: str | None = damage or None
        """What opening found to be cut short or corrupt. Reading may find more."""

    @functools.cached_property
    def topics(self) -> list[BagTopic]:
        """Sorted by name. One that was recorded with two types is there twice."""
        return [BagTopic(*topic) for topic in self._reader.topics()]

    def messages(
        self,
        topics: str | Iterable[str] | None = None,
        *,
        start_ns: int = -(2**63),
        end_ns: int = 2**63 - 1,
        raw: bool = False,
    ) -> Iterator[tuple[str, int, Any]]:
        """`(topic, time_ns, message)` in time order, from `start_ns` until just before `end_ns`.

        With `raw`, a message is its bytes. Otherwise one that cannot be decoded raises
        `UnknownType` or `BadPayload`, after which the iterator goes on with the next. If the
        recording is damaged, `DamagedBag` comes after all that could be read.
        """
        names = [topics] if isinstance(topics, str) else list(topics or ())
        if topics is not None and not names:
            return iter(())
        return self._reader.messages(names, start_ns, end_ns, raw)

    def __iter__(self) -> Iterator[tuple[str, int, Any]]:
        return self.messages()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Its files close when neither it nor one of its iterators is left."""


class BagWriter:
    """Writes a rosbag2 folder of MCAP files. Raises `Refused` if the folder exists.

    A new file starts before one would pass `file_bytes` or `file_seconds`.
    """

    def __init__(
        self,
        path: _Path,
        *,
        compression: Literal["lz4", "zstd", "zstd_small"] | None = None,
        file_bytes: int | None = None,
        file_seconds: float | None = None,
        distro: str | None = None,
        custom_data: Mapping[str, str] | None = None,
    ) -> None:
        if compression not in _COMPRESSIONS:
            raise InvalidArgument(f"compression is one of {_COMPRESSIONS}, not {compression!r}")
        self._writer = _native.BagWriter.open(
            os.fsencode(path), _COMPRESSIONS.index(compression), file_bytes, file_seconds, distro
        )
        self._topics: dict[str, tuple[int, type | None]] = {}
        for key, value in (custom_data or {}).items():
            self._writer.set_custom_data(key, value)

    def add_topic(self, topic: str, message_class: type[Message], qos: Qos | None = None) -> None:
        """Needed only to give a QoS, or to write bytes."""
        self._add(topic, message_class, "", "", [qos] if qos else [])

    def copy_topic(self, topic: BagTopic) -> None:
        """Adds a topic of another recording, with or without its definition."""
        self._add(topic.name, topic.message_class, topic.type, topic.hash, topic.offered)

    def write(self, topic: str, time_ns: int, message: Message | Buffer) -> None:
        """A message or its CDR, in any order of time. A topic keeps the type of its first."""
        if not isinstance(message, Message):
            if topic not in self._topics:
                raise InvalidArgument(f"bytes on {topic} need its type: call add_topic first")
            self._writer.write(self._topics[topic][0], time_ns, bytes(memoryview(message)))
            return
        if topic not in self._topics:
            self.add_topic(topic, type(message))
        self._writer.write(self._id_of(topic, type(message)), time_ns, message)

    def flush(self) -> None:
        """Hands what has been written to the operating system, so that it outlives this process."""
        self._writer.flush()

    def close(self) -> None:
        """Writes the index and metadata.yaml, and waits for the disk."""
        self._writer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _add(self, topic: str, cls: type | None, name: str, hash: str, offered: list[Qos]) -> None:
        if topic in self._topics:
            self._id_of(topic, cls)
        else:
            self._topics[topic] = self._writer.add_topic(topic, cls, name, hash, offered), cls

    def _id_of(self, topic: str, cls: type | None) -> int:
        id, known = self._topics[topic]
        if cls is not known and not (cls and known and type_hash(cls) == type_hash(known)):
            has = type_name(known) if known else "a type without a definition"
            raise TypeMismatch(f"{topic} already has {has}, and this layout is another")
        return id
