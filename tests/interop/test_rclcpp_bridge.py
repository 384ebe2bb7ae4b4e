"""`rozen bridge` with rclcpp on its modern side, and rozen in Humble's format on the other."""

from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from bridges import LATCHED, Bridge, HumbleNode
from foreign_types import serialize
from harness import Router, wait_until
from interop.samples import sample
from interop.test_rclcpp_parameters import TRANSCRIPT
from network import Network
from peers.nodes import Stack

STRING = "std_msgs/msg/String"


@dataclass(frozen=True)
class Humble(Stack):
    def environment(self, router):
        return super().environment(router) | {"ROS_DISTRO": "humble", "AMENT_PREFIX_PATH": ""}


@dataclass(frozen=True)
class End:
    network: Network
    stack: Stack


@pytest.fixture
def bridged(network, keep):
    """The two ends, and a function that starts a bridge between them."""
    robot = Network(Router(), keep(ExitStack()))
    ends = {"humble": End(robot, Humble("rozen")), "modern": End(network, Stack("rclcpp"))}
    flags = ("--humble", robot.endpoint, "--modern", network.endpoint)
    return ends, lambda: keep(Bridge(*flags)).ready()


@pytest.fixture(params=["from-humble", "from-rclcpp"])
def way(request, bridged):
    """The talker's or server's end, and the other, with two bridges between them."""
    ends, start_bridge = bridged
    start_bridge()
    start_bridge()
    first, second = ends.values()
    return (first, second) if request.param == "from-humble" else (second, first)


# On Lyrical, rclcpp writes images only to the buffer group.
@pytest.mark.parametrize("kind", ["joints", "image"])
def test_every_message_arrives_once_from_the_first(way, kind):
    source, sink = way
    listener = sink.network.listener(sink.stack, kind, last=10, delivery="all")
    source.network.talker(source.stack, kind, count=10, delivery="all")
    listener.expect("^heard$")


def test_a_late_listener_gets_the_latched_history(way):
    source, sink = way
    talker = source.network.talker(source.stack, "joints", 5, subscribers=0, delivery="latched")
    talker.expect("^sent$")
    sink.network.listener(sink.stack, "joints", first=3, last=5, delivery="latched").expect(
        "^heard"
    )


def test_services_and_actions_cross(way):
    source, sink = way
    source.network.server(source.stack, "add_server")
    source.network.server(source.stack, "fibonacci_server")

    def transcript(role, **arguments):
        lines = sink.network.transcript(sink.stack, role, **arguments)
        # A history may overtake the status that it replaces, which Zenoh notes on stdout.
        return [line for line in lines if "Sample missed" not in line]

    assert transcript("add_client", a=2, b=3) == ["sum 5"]
    assert transcript("fibonacci_client", order=5) == ["status 4 result 0 1 1 2 3 5"]
    assert transcript("fibonacci_client", order=0) == [
        "feedback 0 1",
        "canceling 1",
        "status 5 result 0 1",
    ]


def test_parameters_cross(way):
    source, sink = way
    source.network.server(source.stack, "parameter_server")
    node = f"/{source.stack}_parameter_server"
    assert sink.network.transcript(sink.stack, "parameter_client", node=node) == TRANSCRIPT


def test_rclcpp_gets_no_history_twice_after_a_restart(bridged, keep):
    ends, start_bridge = bridged
    humble, modern = ends.values()
    bridge = start_bridge()
    node = keep(HumbleNode(humble.network.endpoint))
    publisher = node.publisher("/sample", STRING, history=3, qos=LATCHED)
    publisher.put(serialize(STRING, sample("string", 1)))
    # It fails at any message that is not the next.
    listener = modern.network.listener(modern.stack, "string", last=3, delivery="latched")
    wait_until(lambda: bridge.route("/sample")["messages"], "the history")
    bridge.kill()
    publisher.put(serialize(STRING, sample("string", 2)))
    bridge = start_bridge()
    wait_until(lambda: bridge.route("/sample")["messages"] >= 2, "the history")
    publisher.put(serialize(STRING, sample("string", 3)))
    listener.expect("^heard$")
