"""A robot and a laptop: two network namespaces with a cable between them, and no other way out.

A test module gets the fixture with `pytest_plugins = ["interop.namespaces"]`. It needs no root,
only user namespaces, util-linux and iproute2.
"""

import contextlib
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness import ROZEN, Process
from interop.conftest import ROUTERS, Network
from peers.build import ros_prefix
from peers.nodes import own_environment, zenoh_override

ROBOT, LAPTOP = "10.0.0.1", "10.0.0.2"
PORT = 7447


class Host(Process):
    """Holds a network namespace until its stdin closes. `enter` goes before a command."""

    def __init__(self, *unshare):
        super().__init__(*unshare, "--net", "sh", "-c", "echo ready && exec cat")
        self.expect("^ready$")
        self.enter = ("nsenter", "-t", self.popen.pid, "--user", "--net", "--preserve-credentials")
        self.ip("link set lo up")

    def ip(self, command):
        program = shutil.which("ip", path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
        assert program, "iproute2 is not installed"
        with Process(*self.enter, program, *command.split()) as ip:
            ip.wait()


class RobotRouter(Process):
    """Listens on all the robot's addresses. Its `endpoint` is the one for the robot's nodes."""

    endpoint = f"tcp/127.0.0.1:{PORT}"

    def __init__(self, robot, kind):
        listen = f"tcp/0.0.0.0:{PORT}"
        if kind == "rozen-router":
            super().__init__(*robot.enter, ROZEN, "router", "--listen", listen)
        else:
            override = {"ZENOH_CONFIG_OVERRIDE": zenoh_override({"listen/endpoints": [listen]})}
            program = ros_prefix() / "lib" / "rmw_zenoh_cpp" / "rmw_zenohd"
            super().__init__(*robot.enter, program, env=own_environment() | override)
        sockets = Path(f"/proc/{robot.popen.pid}/net/tcp")
        self.wait_until(lambda: f":{PORT:04X} " in sockets.read_text(), "it listened")


class RemoteNetwork(Network):
    """Its nodes run on the robot, and its tools on the laptop, knowing only the robot's address."""

    def __init__(self, router_kind, processes):
        self.robot = processes.enter_context(Host("unshare", "--user", "--map-root-user"))
        self.laptop = processes.enter_context(Host(*self.robot.enter, "unshare"))
        self.robot.ip(f"link add cable type veth peer name cable netns {self.laptop.popen.pid}")
        for host, address in ((self.robot, ROBOT), (self.laptop, LAPTOP)):
            host.ip(f"address add {address}/24 dev cable")
            host.ip("link set cable up")
        super().__init__(RobotRouter(self.robot, router_kind), processes)

    def start(self, *command, stack=None):
        return super().start(*self.robot.enter, *command, stack=stack)

    def start_tool(self, *arguments):
        return self._keep(Process(*self.laptop.enter, ROZEN, *arguments, "--connect", ROBOT))

    def tool(self, *arguments):
        """Runs to its end, with `--json`. As from `run`, `.out` and `.err` are text."""
        ended = self.start_tool(*arguments, "--json").wait()
        out, err = ("".join(f"{line}\n" for line in lines) for lines in (ended.out, ended.err))
        return SimpleNamespace(out=out, err=err)


@pytest.fixture(params=ROUTERS)
def remote_network(request):
    with contextlib.ExitStack() as processes:
        yield RemoteNetwork(request.param, processes)
