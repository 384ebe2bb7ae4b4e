"""The `rozen` program against a peer's nodes."""

import json

import pytest

from harness import json_lines, wait_until
from interop.samples import TYPES, sample

pytest_plugins = ["interop.namespaces"]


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


def check_topic_and_node_commands(network, peer):
    def ask(*arguments):
        return json_lines(network.tool(*arguments).out)

    network.talker(peer, "joints", count=1, subscribers=0, delivery="latched").expect("^sent$")
    listener = network.listener(peer, "string", first=7, last=7, topic="back")
    wait_until(lambda: {"/sample", "/back"} <= {topic["name"] for topic in ask("topic", "list")})

    assert ask("topic", "type", "/sample") == [TYPES["joints"]]
    assert [topic["name"] for topic in ask("topic", "find", TYPES["joints"])] == ["/sample"]
    [publisher] = ask("topic", "info", "/sample")[0]["publishers"]
    assert publisher["node"] == f"/{peer}_talk"
    assert publisher["qos"]["durability"] == "transient_local"
    [node] = ask("node", "info", f"/{peer}_talk")
    assert {"name": "/sample", "types": [TYPES["joints"]]} in node["publishers"]
    assert ask("topic", "echo", "/sample", "--once", "--field", "name") == [
        sample("joints", 1)["name"]
    ]

    network.tool("topic", "pub", "--once", "/back", json.dumps(sample("string", 7)))
    listener.expect("^heard$")

    for verb in ("hz", "bw", "delay"):
        network.talker(peer, "joints", count=5, delivery="all", topic=verb)
        [report] = ask("topic", verb, f"/{verb}", "--once")
        assert report["count"] > 0 and report["lost"] == 0
        assert report["size_bytes"]["min"] > 0 and report["stamp_age_s"] and report["latency_s"]


def test_topic_and_node_commands(network, peer):
    check_topic_and_node_commands(network, peer)


def test_topic_and_node_commands_from_another_host(remote_network, peer):
    check_topic_and_node_commands(remote_network, peer)
