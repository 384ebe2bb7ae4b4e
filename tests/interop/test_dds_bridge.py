"""rclcpp on Cyclone DDS, behind a real zenoh-bridge-ros2dds.

DDS and the bridge listen on every interface, so all runs in a network namespace with only loopback.
"""

import contextlib
import os
from pathlib import Path

import pytest

from harness import ROZEN, Process, json_lines, wait_until
from hosts import Host
from interop.namespaces import PORT
from interop.samples import TYPES, sample
from interop.test_rclcpp_parameters import TRANSCRIPT
from network import Network
from peers.nodes import Stack, own_environment

OURS, RCLCPP = Stack("rozen"), Stack("rclcpp")
WAIT = ("--timeout", 40)
ON_DDS = {"RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp", "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}


class Bridge(Process):
    endpoint = f"tcp/127.0.0.1:{PORT}"

    def __init__(self, host):
        program = os.environ["ZENOH_BRIDGE_ROS2DDS"]
        flags = ("--listen", self.endpoint, "--no-multicast-scouting")
        super().__init__(*host.enter, program, *flags, env=own_environment() | ON_DDS)
        sockets = Path(f"/proc/{host.popen.pid}/net/tcp")
        self.wait_until(
            lambda: f":{PORT:04X} 00000000:0000 0A" in sockets.read_text(), "it listened"
        )


class DdsNetwork(Network):
    """rclcpp's nodes run on DDS, and rozen's connect to the bridge."""

    def __init__(self, processes):
        self.host = processes.enter_context(Host())
        self.bridge = Bridge(self.host)
        super().__init__(self.bridge, processes)

    def start(self, *command, stack=OURS):
        extra = ON_DDS if stack.name == "rclcpp" else {"ROZEN_KEY_FORMAT": "ros2dds"}
        environment = stack.environment(self.endpoint) | extra
        return self._keep(Process(*self.host.enter, *command, env=environment))

    def start_tool(self, *arguments):
        return self._keep(Process(*self.host.enter, ROZEN, "--key-format", "ros2dds", *arguments))

    def ask(self, *arguments):
        return json_lines("\n".join(self.start_tool(*arguments, "--json").wait().out))

    def await_name(self, kind, name):
        wait_until(
            lambda: f'"{name}"' in str(self.start_tool(kind, "list", "--json").wait().out), name
        )

    def restart_bridge(self):
        self.bridge.kill()
        self.bridge = self._keep(Bridge(self.host))


@pytest.fixture
def dds():
    with contextlib.ExitStack() as processes:
        yield DdsNetwork(processes)


@pytest.mark.parametrize("kind", ["joints", "image"])
def test_every_message_arrives(dds, rclcpp_ends, kind):
    sender, receiver = rclcpp_ends
    listener = dds.listener(receiver, kind, last=5, delivery="all")
    dds.talker(sender, kind, count=5, delivery="all")
    listener.expect("^heard$")


def test_a_late_listener_gets_the_latched_history(dds, rclcpp_ends):
    sender, receiver = rclcpp_ends
    dds.talker(sender, "joints", count=3, subscribers=0, delivery="latched").expect("^sent$")
    dds.listener(receiver, "joints", last=3, delivery="latched").expect("^heard$")


def test_each_subscription_in_turn_gets_what_is_latched_now(dds):
    # It keeps the topic's route, and so what the bridge has cached.
    dds.talker(RCLCPP, "string", count=0, subscribers=0, delivery="latched")
    for count in (1, 5):
        talker = dds.talker(RCLCPP, "string", count=count, subscribers=0, delivery="latched")
        talker.expect("^sent$")
        kept = [sample("string", number) for number in range(1, count + 1)][-3:]
        assert dds.ask("topic", "echo", "/sample", "--count", len(kept)) == kept
        talker.interrupt()


def test_a_service_is_called(dds, rclcpp_ends):
    server, client = rclcpp_ends
    dds.server(server, "add_server")
    assert dds.transcript(client, "add_client", a=2**40, b=-3) == [f"sum {2**40 - 3}"]


def test_goals_end_in_every_way(dds, rclcpp_ends):
    server, client = rclcpp_ends
    dds.server(server, "fibonacci_server")

    def send(order):
        return dds.transcript(client, "fibonacci_client", order=order)

    assert send(4) == ["status 4 result 0 1 1 2 3"]
    assert send(47) == ["rejected"]
    assert send(0) == ["feedback 0 1", "canceling 1", "status 5 result 0 1"]


def test_parameters_are_read_and_set(dds, rclcpp_ends):
    server, client = rclcpp_ends
    dds.server(server, "parameter_server")
    node = f"/{server}_parameter_server"
    assert dds.transcript(client, "parameter_client", node=node) == TRANSCRIPT


def test_calls_go_on_after_the_bridge_restarts(dds):
    dds.server(OURS, "add_server")
    for _ in range(2):
        assert dds.transcript(RCLCPP, "add_client", a=1, b=2) == ["sum 3"]
        dds.restart_bridge()


def test_tools_take_types_from_the_bridge(dds):
    dds.server(RCLCPP, "add_server")
    dds.server(RCLCPP, "fibonacci_server")
    dds.talker(RCLCPP, "joints", count=1)
    assert dds.ask("topic", "echo", "/sample", "--once") == [sample("joints", 1)]
    assert dds.ask("service", "call", "/add_two_ints", "{a: -2, b: 7}", *WAIT) == [{"sum": 5}]
    steps = dds.ask("action", "send_goal", "/fibonacci", "order: 4", *WAIT)
    assert steps[-2]["result"] == {"sequence": [0, 1, 1, 2, 3]}
    assert not dds.ask("doctor")


def test_a_type_that_only_a_dds_node_knows_is_fetched(dds):
    dds.server(RCLCPP, "idle")
    dds.server(RCLCPP, "gadget")
    dds.await_name("service", "/rclcpp_gadget/get_type_description")
    [gadget] = dds.ask("topic", "echo", "/gadget", "--once")
    assert gadget["gears"] == [{"teeth": 12, "worn": True}, {"teeth": 40, "worn": True}]


def test_parameters_and_lifecycles_are_reached(dds):
    dds.server(RCLCPP, "parameter_server")
    dds.server(RCLCPP, "managed")
    node = "/rclcpp_parameter_server"
    dds.ask("param", "set", node, "arm.gains", "[-1]", *WAIT)
    assert dds.start_tool("param", "get", node, "arm.gains").wait().out == [
        "Integer values are: [-1]"
    ]
    dds.await_name("service", "/managed/get_available_transitions")
    dds.ask("lifecycle", "set", "/managed", "configure", *WAIT)
    assert dds.ask("lifecycle", "get") == [
        {"node": "/managed", "state": {"id": 2, "label": "inactive"}}
    ]


def test_a_message_of_another_type_does_not_reach_dds(dds):
    # It fails at any message but its first sample.
    listener = dds.listener(RCLCPP, "string", last=1)
    dds.await_name("topic", "/sample")
    wrong = ("topic", "pub", "/sample", "std_msgs/msg/Header", "{stamp: {sec: 1}}", "-w", 0)
    assert dds.start_tool(*wrong, "--times", 3, "--rate", 20).wait().lines("no data flows")
    dds.ask("topic", "pub", "/sample", TYPES["string"], "data: 'Hello World: 1'", "--once")
    listener.expect("^heard$")
