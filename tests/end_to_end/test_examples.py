"""The examples that stand in for ROS's demos, each with its other half."""

import pytest

from harness import BUILD, Process


@pytest.fixture
def example(keep, router):
    return lambda name: keep(Process(BUILD / "bin" / name, "--connect", router.endpoint))


def test_add_two_ints(example):
    client = example("add_two_ints_client")
    server = example("add_two_ints_server")
    assert client.wait().lines("Result of add_two_ints: 5")
    assert server.interrupt().lines("a: 2 b: 3")


def test_fibonacci(example):
    example("fibonacci_server")
    client = example("fibonacci_client").wait()
    assert client.lines("Feedback: 0 1 1 2$")
    assert client.lines("SUCCEEDED: 0 1 1 2 3 5 8 13 21 34 55$")
