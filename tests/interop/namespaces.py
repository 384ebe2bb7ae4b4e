"""A robot and a laptop: two network namespaces with a cable between them, and no other way out.

A test module gets the fixture with `pytest_plugins = ["interop.namespaces"]`.
"""

import contextlib
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness import ROZEN, Process
from hosts import Cable, Host
from interop.conftest import ROUTERS, Network
from peers.build import ros_prefix
from peers.nodes import own_environment, zenoh_override

ROBOT, LAPTOP = "10.0.0.1", "10.0.0.2"
PORT = 7447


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
        self.robot = processes.enter_context(Host())
        self.laptop = processes.enter_context(Host(beside=self.robot))
        Cable("cable", {self.robot: ROBOT, self.laptop: LAPTOP})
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
