"""The method: rozen and its peers take turns, and each round gives one ratio."""

import statistics
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

Figures = Mapping[str, float]
"""What one turn measured, such as {"p50": ..., "p99": ...}, in nanoseconds or a second."""

Turn = Callable[[], Figures]
Entry = Callable[[], Turn]
"""Builds and checks one side. It is called only if the filter selects that side."""

RATE = "msg/s"


@dataclass(frozen=True)
class Settings:
    quick: bool
    seed: int

    @property
    def rounds(self) -> int:
        return 5 if self.quick else 9


@dataclass(frozen=True)
class Contest:
    case: str
    ours: Entry
    peers: Mapping[str, Entry | None]
    """None stands for a peer that is not installed."""
    unit: str = "ns"


@dataclass(frozen=True)
class Result:
    row: str
    case: str
    peer: str
    unit: str
    ours: float
    theirs: float
    speedup: float
    spread: tuple[float, float]


@dataclass(frozen=True)
class Absent:
    row: str
    peer: str


@dataclass(frozen=True)
class Filter:
    """`ROWS/PEERS/CASES`, each a list with commas. An empty or missing part selects all."""

    rows: tuple[str, ...] = ()
    peers: tuple[str, ...] = ()
    cases: tuple[str, ...] = ()

    @staticmethod
    def parse(text: str) -> Filter:
        parts = text.lower().split("/", 2)
        return Filter(*(tuple(filter(None, part.split(","))) for part in parts))

    def has_peer(self, peer: str) -> bool:
        return not self.peers or peer in self.peers

    def has_case(self, case: str) -> bool:
        return not self.cases or any(part in case.lower() for part in self.cases)


def take_turns(sides: list[Turn], rounds: int) -> list[list[Figures]]:
    """Each side's figures, by round. Who starts rotates, so that no side always follows another."""
    figures: list[list[Figures]] = [[] for _ in sides]
    for first in range(rounds):
        for offset in range(len(sides)):
            side = (first + offset) % len(sides)
            figures[side].append(sides[side]())
    return figures


def compare(
    row: str, contest: Contest, peer: str, ours: list[Figures], theirs: list[Figures]
) -> Iterator[Result]:
    for figure in ours[0]:
        our_values = [turn[figure] for turn in ours]
        their_values = [turn[figure] for turn in theirs]
        ratios = [
            our / their if contest.unit == RATE else their / our
            for our, their in zip(our_values, their_values, strict=True)
        ]
        yield Result(
            row,
            f"{contest.case} {figure}" if len(ours[0]) > 1 else contest.case,
            peer,
            contest.unit,
            statistics.median(our_values),
            statistics.median(their_values),
            statistics.median(ratios),
            (min(ratios), max(ratios)),
        )


def hold(row: str, contest: Contest, selection: Filter, rounds: int) -> Iterator[Result | Absent]:
    if not selection.has_case(contest.case):
        return
    selected = {peer: entry for peer, entry in contest.peers.items() if selection.has_peer(peer)}
    yield from (Absent(row, peer) for peer, entry in selected.items() if entry is None)
    present = {peer: entry() for peer, entry in selected.items() if entry}
    if present:
        ours, *others = take_turns([contest.ours(), *present.values()], rounds)
        for peer, theirs in zip(present, others, strict=True):
            yield from compare(row, contest, peer, ours, theirs)
