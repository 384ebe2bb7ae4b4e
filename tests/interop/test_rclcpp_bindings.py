"""A rozen node in Python, Go or Rust and an rclcpp node, each way."""

import pytest

from peers.nodes import Stack


@pytest.fixture(params=["python", "go", "rust"])
def ours(request):
    return Stack(request.param)


@pytest.fixture(params=["rozen-offers", "rclcpp-offers"])
def ends(request, ours):
    stacks = ours, Stack("rclcpp")
    return stacks if request.param == "rozen-offers" else stacks[::-1]


@pytest.mark.parametrize(
    ("kind", "delivery"), [("string", "default"), ("joints", "default"), ("image", "all")]
)
def test_every_message_arrives(network, ends, kind, delivery):
    listener = network.listener(ends[1], kind, last=5, delivery=delivery)
    network.talker(ends[0], kind, count=5, delivery=delivery)
    listener.expect("^heard$")


def test_a_late_listener_gets_the_latched_history(network, ends):
    network.talker(ends[0], "joints", count=5, subscribers=0, delivery="latched").expect("^sent$")
    network.listener(ends[1], "joints", first=3, last=5, delivery="latched").expect("^heard$")


def test_images_pass_through_shared_memory(network, ends):
    assert network.pools_that_carry_images(*ends)


def test_a_call_is_answered(network, ends):
    network.server(ends[0], "add_server")
    assert network.transcript(ends[1], "add_client", a=2**53 + 1, b=-8) == [f"sum {2**53 - 7}"]


@pytest.mark.parametrize(
    ("order", "transcript"),
    [
        (5, ["status 4 result 0 1 1 2 3 5"]),
        (-1, ["status 6 result 0 1"]),
        (47, ["rejected"]),
        (0, ["feedback 0 1", "canceling 1", "status 5 result 0 1"]),
    ],
)
def test_a_goal_ends(network, ends, order, transcript):
    network.server(ends[0], "fibonacci_server")
    assert network.transcript(ends[1], "fibonacci_client", order=order) == transcript
