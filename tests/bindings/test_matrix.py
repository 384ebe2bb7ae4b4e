"""Each language with each other one, and with itself."""

import pytest

from peers.nodes import OURS, Stack

ALL = [Stack(name) for name in OURS]
each_language = pytest.mark.parametrize("one", ALL, ids=str)


@each_language
def test_all_hear_its_messages(network, one):
    listeners = [network.listener(other, "joints", last=5) for other in ALL]
    network.talker(one, "joints", count=5, subscribers=len(ALL))
    for listener in listeners:
        listener.expect("^heard$")


@each_language
def test_all_call_its_service(network, one):
    network.server(one, "add_server")
    for caller in [network.play(other, "add_client", a=2**53 + 1, b=-8) for other in ALL]:
        assert caller.wait().out == [f"sum {2**53 - 7}"]


@each_language
def test_all_send_it_goals(network, one):
    network.server(one, "fibonacci_server")
    for order, transcript in {
        5: ["status 4 result 0 1 1 2 3 5"],
        -1: ["status 6 result 0 1"],
        47: ["rejected"],
        0: ["feedback 0 1", "canceling 1", "status 5 result 0 1"],
    }.items():
        for sender in [network.play(other, "fibonacci_client", order=order) for other in ALL]:
            assert sender.wait().out == transcript


@pytest.mark.parametrize("one", ["python", "go", "rust"])
def test_images_pass_to_and_from_cpp(network, one):
    for topic, ends in {"out": (one, "rozen"), "back": ("rozen", one)}.items():
        listener = network.listener(Stack(ends[1]), "image", last=3, delivery="all", topic=topic)
        network.talker(Stack(ends[0]), "image", count=3, delivery="all", topic=topic)
        listener.expect("^heard$")
