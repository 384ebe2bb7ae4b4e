"""`rozen graph` and `rozen top` on a peer's nodes."""

from harness import ROZEN, json_lines, wait_until
from interop.samples import TYPES, sample
from terminal import Terminal


def test_graph_shows_a_peers_own_endpoints_only(network, peer):
    network.talker(peer, "joints", count=1, topic="arm")
    network.listener(peer, "image", last=1, topic="camera")

    def ends():
        lines = json_lines(network.tool("graph").out)
        found = {line.pop("name"): line for line in lines if line["kind"] != "node"}
        return {"/arm", "/camera"} <= found.keys() and found

    found = wait_until(ends, "both topics")
    assert found.keys() == {"/arm", "/camera"}
    assert found["/arm"]["types"] == [TYPES["joints"]]
    assert found["/arm"]["publishers"] == [f"/{peer}_talk"]
    assert found["/camera"]["subscribers"] == [f"/{peer}_listen"]


def test_top_measures_a_peers_topic(network, peer):
    network.talker(peer, "joints", count=5, delivery="all")
    top = network.start(ROZEN, "top", "--json", "--connect", network.endpoint)
    [line] = json_lines(top.expect('"hz":[1-9]')[0])
    assert (line["topic"], line["publishers"], line["lost"]) == ("/sample", 1, 0)


def test_top_shows_a_peers_latched_message(network, peer):
    network.talker(peer, "joints", count=1, subscribers=0, delivery="latched").expect("^sent$")
    with Terminal("top", "--connect", network.endpoint, columns=200, rows=50) as screen:
        screen.expect(f"/{peer}_talk +pub", f"- {sample('joints', 1)['name'][0]}")
