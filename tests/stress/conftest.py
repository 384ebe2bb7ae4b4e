import time
from contextlib import contextmanager

import pytest

FIGURES = []


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="the largest loads, not a tenth of them")


def pytest_terminal_summary(terminalreporter):
    for line in FIGURES:
        terminalreporter.write_line(line)


@pytest.fixture
def scale(request):
    """Gives a full-size amount, or a tenth of it."""
    return lambda amount: amount if request.config.getoption("--full") else amount // 10


@pytest.fixture(params=["peer", "client"])
def mode(request):
    """Variables that make a node one."""
    return {"ZENOH_CONFIG_OVERRIDE": f'mode="{request.param}"'}


@pytest.fixture
def figure(request):
    """Notes a measurement for the summary. No test is judged by one."""
    return lambda text: FIGURES.append(f"{request.node.name}: {text}")


@pytest.fixture
def timed(figure):
    """Notes the longest of the blocks that it times under one label."""
    longest = {}

    @contextmanager
    def measure(label):
        start = time.monotonic()
        yield
        longest[label] = max(longest.get(label, 0), time.monotonic() - start)

    yield measure
    for label, seconds in longest.items():
        figure(f"{label} in {seconds:.2f} s at most")
