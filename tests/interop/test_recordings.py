"""Recording a peer's talker, and playing that to its listener."""

import pytest

from harness import ROZEN, wait_until
from interop.samples import sample
from recordings import by_rosbags, info

COUNT = 5


@pytest.mark.parametrize("kind", ["joints", "image"])
def test_a_peer_hears_what_was_recorded_of_it(network, peer, kind, tmp_path):
    folder = tmp_path / "bag"
    recorder = network.start(ROZEN, "bag", "record", "/sample", "-o", folder)
    recorder.expect("recording to")
    network.talker(peer, kind, count=COUNT, delivery="all")
    wait_until(lambda: info(folder, status=1)["messages"] == COUNT, "all messages")
    recorder.interrupt()
    recorded = enumerate(by_rosbags(folder), 1)
    assert [message == sample(kind, n) for n, (_, _, message) in recorded] == [True] * COUNT

    listener = network.listener(peer, kind, last=COUNT, delivery="all")
    network.tool("bag", "play", folder, "-w", 1)
    listener.expect("^heard$")
