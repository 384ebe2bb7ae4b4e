import sys
import textwrap
import threading

import pytest

import rozen
from harness import PATIENCE, Process


@pytest.fixture
def make_node(keep, router):
    """Opens nodes in the test's process, each with a context of its own."""
    return lambda name="tester", **options: keep(
        rozen.Node(name, connect=router.endpoint, use_environment=False, **options)
    )


@pytest.fixture
def node(make_node):
    return make_node()


@pytest.fixture
def server(make_node):
    """A node that spins on a thread of its own."""
    node = make_node("server")
    thread = threading.Thread(target=node.spin)
    thread.start()
    yield node
    node.close()
    thread.join(PATIENCE)
    assert not thread.is_alive()


@pytest.fixture
def script(keep, router):
    """Starts a program that has `node`, `rozen` and `String`."""
    start = (
        "import rozen\nfrom rozen.msgs.std_msgs.msg import String\nnode = rozen.Node('script')\n"
    )
    return lambda text: keep(
        Process(
            sys.executable,
            "-u",
            "-X",
            "dev",
            "-c",
            start + textwrap.dedent(text),
            env={"ZENOH_CONNECT": router.endpoint},
        )
    )
