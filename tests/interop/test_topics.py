"""A rozen node and a peer's, each way. Listeners check every value of every message."""

import pytest

from harness import BUILD


@pytest.mark.parametrize("kind", ["string", "joints", "image"])
def test_every_message_arrives_from_the_first(network, ends, kind):
    sender, receiver = ends
    # With keep-last, a busy machine may drop an image.
    delivery = "all" if kind == "image" else "default"
    listener = network.listener(receiver, kind, last=5, delivery=delivery)
    network.talker(sender, kind, count=5, delivery=delivery)
    listener.expect("^heard$")


@pytest.mark.parametrize("kind", ["joints", "image"])
def test_a_late_listener_gets_the_latched_history(network, ends, kind):
    sender, receiver = ends
    network.talker(sender, kind, count=5, subscribers=0, delivery="latched").expect("^sent$")
    network.listener(receiver, kind, first=3, last=5, delivery="latched").expect("^heard$")


def test_images_pass_through_shared_memory(network, ends):
    assert network.pools_that_carry_images(*ends)


def test_the_example_listener_hears_a_peer(network, peer):
    listener = network.start(BUILD / "bin" / "listener")
    network.talker(peer, "string", count=2, topic="chatter")
    heard = listener.expect("I heard", count=2)
    assert [line.split("I heard: ")[1] for line in heard] == [
        "[Hello World: 1]",
        "[Hello World: 2]",
    ]


def test_a_peer_hears_the_example_talker(network, peer):
    listener = network.listener(peer, "string", last=1, topic="chatter")
    network.start(BUILD / "bin" / "talker")
    listener.expect("^heard$")
