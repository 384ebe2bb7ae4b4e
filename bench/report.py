"""Prints results as text, JSON lines or Markdown."""

import json
import statistics
from dataclasses import asdict, dataclass

from bench.contest import RATE, Absent, Result


@dataclass(frozen=True)
class Summary:
    row: str
    peer: str
    mean: float
    worst: Result


def summarise(results: list[Result]) -> list[Summary]:
    groups: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        groups.setdefault((result.row, result.peer), []).append(result)
    return [
        Summary(
            row,
            peer,
            statistics.geometric_mean(result.speedup for result in group),
            min(group, key=lambda result: result.speedup),
        )
        for (row, peer), group in groups.items()
    ]


def quantity(value: float, unit: str) -> str:
    units = ("/s", "k/s", "M/s") if unit == RATE else ("ns", "µs", "ms")
    step = sum(value >= limit for limit in (1e3, 1e6))
    scaled = value / 1000**step
    return f"{scaled:.{0 if scaled >= 100 else 1 if scaled >= 10 else 2}f} {units[step]}"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.2f}x"


def result_cells(result: Result) -> list[str]:
    return [
        result.row,
        result.case,
        result.peer,
        quantity(result.ours, result.unit),
        quantity(result.theirs, result.unit),
        times(result.speedup),
        " to ".join(map(times, result.spread)),
    ]


def summary_cells(summary: Summary) -> list[str]:
    worst = summary.worst
    return [summary.row, summary.peer, times(summary.mean), times(worst.speedup), worst.case]


class Report:
    """A table of results as they come, then one that sums up each row and peer."""

    RESULT_COLUMNS = ("Row", "Case", "Peer", "rozen", "Theirs", "Speed-up", "Spread")
    SUMMARY_COLUMNS = ("Row", "Peer", "Geometric mean", "Worst", "Worst case")

    def __init__(self) -> None:
        self.results: list[Result] = []
        self.absent: list[Absent] = []

    def add(self, outcome: Result | Absent) -> None:
        if isinstance(outcome, Result):
            self.results.append(outcome)
            self.show_result(outcome)
        elif outcome not in self.absent:
            self.absent.append(outcome)

    def show_result(self, result: Result) -> None:
        if len(self.results) == 1:
            self.show_heading(self.RESULT_COLUMNS)
        self.show_cells(result_cells(result))

    def finish(self) -> None:
        print()
        self.show_heading(self.SUMMARY_COLUMNS)
        for summary in summarise(self.results):
            self.show_cells(summary_cells(summary))
        for absent in self.absent:
            self.show_cells([absent.row, absent.peer, "absent", "", ""])

    def show_heading(self, columns: tuple[str, ...]) -> None:
        self.show_cells(list(columns))

    def show_cells(self, cells: list[str]) -> None:
        result_layout = "{:<10}{:<56} {:<15}{:>10}{:>10}{:>10}  {}"
        summary_layout = "{:<10}{:<15}{:>15}{:>10}  {}"
        layout = result_layout if len(cells) == len(self.RESULT_COLUMNS) else summary_layout
        print(layout.format(*cells).rstrip(), flush=True)


class MarkdownReport(Report):
    """Waits for the end, because a reader wants the summary first."""

    def show_result(self, result: Result) -> None:
        pass

    def finish(self) -> None:
        super().finish()
        print()
        self.show_heading(self.RESULT_COLUMNS)
        for result in self.results:
            self.show_cells(result_cells(result))

    def show_heading(self, columns: tuple[str, ...]) -> None:
        super().show_heading(columns)
        print("|---" * len(columns) + "|")

    def show_cells(self, cells: list[str]) -> None:
        print(f"| {' | '.join(cells)} |")


class JsonReport(Report):
    """Every line has the same keys, so the summary is left to the reader."""

    def show_result(self, result: Result) -> None:
        print(json.dumps(asdict(result)), flush=True)

    def finish(self) -> None:
        blank = dict.fromkeys(Result.__annotations__)
        for absent in self.absent:
            print(json.dumps(blank | asdict(absent) | {"case": "absent"}))
