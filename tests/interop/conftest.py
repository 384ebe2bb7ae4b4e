"""Gives each test a network of its own, for each peer and router that is installed."""

import contextlib
import socket
from dataclasses import replace

import pytest

from harness import Process, Router, free_port, run, wait_until
from peers.build import ros_distro, ros_prefix
from peers.nodes import Stack, own_environment, zenoh_override

PEERS = ["hiroz", "rclcpp"] if ros_distro() else ["hiroz"]
ROUTERS = ["rozen-router", "rmw_zenohd"] if ros_distro() else ["rozen-router"]

collect_ignore_glob = (
    [] if ros_distro() else ["test_buffer_group.py", "test_rclcpp_*.py", "test_tool_verbs.py"]
)


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(
        f"Peers: hiroz, and rclcpp of {ros_distro()}"
        if ros_distro()
        else "Peers: hiroz only. No ROS 2 with rmw_zenoh_cpp is sourced, so the cases with rclcpp "
        "and rmw_zenohd were not collected"
    )


class RosRouter(Process):
    """`rmw_zenohd`, ready when this returns."""

    def __init__(self):
        self.port = free_port()
        self.endpoint = f"tcp/127.0.0.1:{self.port}"
        override = {"ZENOH_CONFIG_OVERRIDE": zenoh_override({"listen/endpoints": [self.endpoint]})}
        program = ros_prefix() / "lib" / "rmw_zenoh_cpp" / "rmw_zenohd"
        super().__init__(program, env=own_environment() | override)
        self.wait_until(self.accepts_connections, "it listened")

    def accepts_connections(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Network:
    """Starts programs on one router. They end with the test."""

    def __init__(self, router, processes):
        self.endpoint = router.endpoint
        self._processes = processes
        self._keep(router)

    def _keep(self, process):
        self._processes.callback(print, process)  # pytest shows it if the test fails.
        return self._processes.enter_context(process)

    def start(self, *command, stack=None):
        return self._keep(
            Process(*command, env=(stack or Stack("rozen")).environment(self.endpoint))
        )

    def node(self, stack, role, kind, delivery="default", topic="sample", **arguments):
        command = stack.command(role=role, kind=kind, delivery=delivery, topic=topic, **arguments)
        node = self.start(*command, stack=stack)
        node.expect("^ready$")
        return node

    def talker(self, stack, kind, count, subscribers=1, **options):
        return self.node(stack, "talk", kind, count=count, subscribers=subscribers, **options)

    def listener(self, stack, kind, last, first=1, **options):
        """It prints `heard` after exactly those samples, and fails at any other message."""
        return self.node(stack, "listen", kind, first=first, last=last, **options)

    def play(self, stack, role, **arguments):
        """Starts a role of peers/common/whole_node_roles.hpp."""
        stack = replace(stack, whole_node=True)
        return self.start(*stack.command(role=role, **arguments), stack=stack)

    def server(self, stack, role, **arguments):
        server = self.play(stack, role, **arguments)
        server.expect("^ready$")
        return server

    def transcript(self, stack, role, **arguments):
        """The lines of a role that ends by itself."""
        return self.play(stack, role, **arguments).wait().out

    def wait_for_node(self, name):
        wait_until(lambda: f'"{name}"' in self.tool("node", "list").out, f"the node {name}")

    def tool(self, *arguments):
        return run(*arguments, "--json", "--connect", self.endpoint)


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
