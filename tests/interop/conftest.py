"""Gives each test a network of its own, for each peer and router that is installed."""

import contextlib
import os
import socket

import pytest

from harness import Process, Router, free_port
from network import Network
from peers.build import ros_distro, ros_prefix
from peers.nodes import Stack, own_environment, zenoh_override

PEERS = ["hiroz", "rclcpp"] if ros_distro() else ["hiroz"]
ROUTERS = ["rozen-router", "rmw_zenohd"] if ros_distro() else ["rozen-router"]

collect_ignore_glob = (
    [] if ros_distro() else ["test_buffer_group.py", "test_rclcpp_*.py", "test_tool_verbs.py"]
)
HAS_DDS_BRIDGE = ros_distro() and "ZENOH_BRIDGE_ROS2DDS" in os.environ
collect_ignore = [] if HAS_DDS_BRIDGE else ["test_dds_bridge.py"]


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(
        f"Peers: hiroz, and rclcpp of {ros_distro()}"
        if ros_distro()
        else "Peers: hiroz only. No ROS 2 with rmw_zenoh_cpp is sourced, so the cases with rclcpp "
        "and rmw_zenohd were not collected"
    )
    if not HAS_DDS_BRIDGE:
        terminalreporter.write_line(
            "The cases with DDS were not collected: they need ROS 2 with rmw_cyclonedds_cpp too, "
            "and ZENOH_BRIDGE_ROS2DDS naming that program"
        )


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class RosRouter(Process):
    """`rmw_zenohd`, ready when this returns."""

    def __init__(self):
        self.port = free_port()
        self.endpoint = f"tcp/127.0.0.1:{self.port}"
        override = {"ZENOH_CONFIG_OVERRIDE": zenoh_override({"listen/endpoints": [self.endpoint]})}
        program = ros_prefix() / "lib" / "rmw_zenoh_cpp" / "rmw_zenohd"
        super().__init__(program, env=own_environment() | override)
        self.wait_until(lambda: is_open(self.port), "it listened")


@pytest.fixture(params=ROUTERS)
def network(request):
    with contextlib.ExitStack() as processes:
        yield Network(Router() if request.param == "rozen-router" else RosRouter(), processes)


@pytest.fixture(params=PEERS, scope="session")
def peer(request):
    stack = Stack(request.param)
    stack.program()
    return stack


@pytest.fixture(params=["from-rozen", "to-rozen"])
def ends(request, peer):
    """The talker's stack and the listener's, or the server's and the client's."""
    return (Stack("rozen"), peer) if request.param == "from-rozen" else (peer, Stack("rozen"))


@pytest.fixture(params=["rozen-serves", "rclcpp-serves"])
def rclcpp_ends(request):
    """The server's stack and the client's."""
    stacks = Stack("rozen"), Stack("rclcpp")
    return stacks if request.param == "rozen-serves" else stacks[::-1]
