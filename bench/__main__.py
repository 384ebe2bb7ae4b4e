"""The command line of `./run bench`."""

import argparse
import sys
from collections.abc import Callable, Iterator

from bench import (
    bag_rows,
    bridge_rows,
    frame_rows,
    language_rows,
    payload_rows,
    python_rows,
    tool_rows,
    transport_rows,
)
from bench.contest import Contest, Filter, Settings, hold
from bench.report import JsonReport, MarkdownReport, Report
from peers.build import PeerError

ROWS: dict[str, Callable[[Settings], Iterator[Contest]]] = {
    "codec": payload_rows.codec,
    "view": payload_rows.view,
    "json": payload_rows.to_json,
    "rtt": transport_rows.rtt,
    "rtt-low": transport_rows.rtt_low,
    "rate": transport_rows.rate,
    "large": transport_rows.large,
    "large-shm": transport_rows.large_shm,
    "local": transport_rows.local,
    "service": transport_rows.service,
    "python": python_rows.python,
    "go": language_rows.go,
    "rust": language_rows.rust,
    "tools": tool_rows.tools,
    "bridge": bridge_rows.bridge,
    "bag": bag_rows.bag,
    "tf": frame_rows.tf,
}


def main() -> None:
    parser = argparse.ArgumentParser("./run bench", description="Measure rozen beside its peers.")
    parser.add_argument(
        "filter",
        nargs="?",
        type=Filter.parse,
        default=Filter(),
        help="ROWS[/PEERS[/CASES]], such as rtt,rate/baseline or codec//imu. "
        f"Rows: {', '.join(ROWS)}",
    )
    parser.add_argument("--quick", action="store_true", help="five short rounds")
    parser.add_argument("--seed", type=int, default=1, help="draws the values and the corpus types")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="one JSON object a line")
    formats.add_argument("--markdown", action="store_true", help="tables for docs/performance.md")
    options = parser.parse_args()
    if unknown := [row for row in options.filter.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; there are {', '.join(ROWS)}")

    settings = Settings(options.quick, options.seed)
    report = JsonReport() if options.json else MarkdownReport() if options.markdown else Report()
    peers: set[str] = set()
    for row in options.filter.rows or ROWS:
        for contest in ROWS[row](settings):
            peers.update(contest.peers)
            for outcome in hold(row, contest, options.filter, settings.rounds):
                report.add(outcome)
    if not report.results and not report.absent:
        parser.error(f"the filter selects nothing; the peers are {', '.join(sorted(peers))}")
    report.finish()


if __name__ == "__main__":
    try:
        main()
    except PeerError as error:
        sys.exit(f"bench: {error}")
