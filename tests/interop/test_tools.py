"""The `rozen` program against a peer's nodes."""

import json

import pytest

from harness import json_lines, wait_until
from interop.samples import TYPES, sample


@pytest.mark.parametrize("kind", ["string", "joints", "image"])
def test_echo_shows_a_peers_values(network, peer, kind):
    network.talker(peer, kind, count=3, delivery="all")
    shown = json_lines(network.tool("topic", "echo", "/sample", "--count", 3).out)
    # Compared apart from `assert`, which would take minutes to explain a million differing pixels.
    matches = [message == sample(kind, number) for number, message in enumerate(shown, 1)]
    assert matches == [True] * 3, str(shown)[:1000]


def test_echo_shows_a_latched_message(network, peer):
    network.talker(peer, "joints", count=1, subscribers=0, delivery="latched").expect("^sent$")
    assert json_lines(network.tool("topic", "echo", "/sample", "--once").out) == [
        sample("joints", 1)
    ]


@pytest.mark.parametrize("kind", ["string", "joints"])
def test_a_peer_hears_pub(network, peer, kind):
    listener = network.listener(peer, kind, first=7, last=7)
    network.tool("topic", "pub", "--once", "/sample", TYPES[kind], json.dumps(sample(kind, 7)))
    listener.expect("^heard$")


def test_lists_show_a_peers_nodes_and_topics(network, peer):
    network.talker(peer, "joints", count=1, topic="arm/joints")
    network.listener(peer, "image", last=1, topic="camera")

    # A node is ready before its tokens have reached the router.
    def both_topics():
        topics = {
            topic.pop("name"): topic for topic in json_lines(network.tool("topic", "list").out)
        }
        return {"/arm/joints", "/camera"} <= topics.keys() and topics

    topics = wait_until(both_topics, "both topics")
    assert topics["/arm/joints"] == {
        "types": [TYPES["joints"]],
        "publishers": 1,
        "subscriptions": 0,
    }
    assert topics["/camera"] == {"types": [TYPES["image"]], "publishers": 0, "subscriptions": 1}
    nodes = [node["name"] for node in json_lines(network.tool("node", "list").out)]
    assert nodes == [f"/{peer}_listen", f"/{peer}_talk"]
