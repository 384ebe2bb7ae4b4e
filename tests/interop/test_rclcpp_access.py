"""Real rclcpp nodes under the rules of `rozen acl write`, on each router."""

import contextlib

import pytest

from certificates import Authority
from guarded import write_rules
from harness import ROZEN, Process, free_port, run
from interop.conftest import ROUTERS, is_open
from network import Network
from peers.build import ros_prefix
from peers.nodes import Stack, own_environment

RCLCPP = Stack("rclcpp")
ROLES = """
roles:
  robot:
    nodes: /**
    publish: /sample
    serve: /add_two_ints
    serve_actions: /fibonacci
  operator:
    nodes: /**
    subscribe: [/sample, /secret, /parameter_events]
    call: [/add_two_ints, /rclcpp_parameter_server/*]
    call_actions: /fibonacci
  local:
    interfaces: lo
    all: /allowed
"""


class Guard(Process):
    """Either router, with nothing but the written file."""

    def __init__(self, kind, folder):
        self.authority = Authority(folder)
        ports = free_port(), free_port()
        self.endpoint, self.secured = f"tcp/127.0.0.1:{ports[0]}", f"tls/127.0.0.1:{ports[1]}"
        flags = ("--listen", self.endpoint, "--listen", self.secured)
        # TLS on loopback has that interface too, so `local` is kept to names of its own.
        config = write_rules(folder, ROLES, *flags, *self.authority.issue("router").flags)
        if kind == "rozen-router":
            super().__init__(ROZEN, "router", "--config", config)
        else:
            program = ros_prefix() / "lib" / "rmw_zenoh_cpp" / "rmw_zenohd"
            super().__init__(
                program, env=own_environment() | {"ZENOH_ROUTER_CONFIG_URI": str(config)}
            )
        self.wait_until(lambda: is_open(ports[1]), "it listened")


class Member(Network):
    """Starts nodes with one certificate, on the file of `rozen acl client`."""

    def __init__(self, guard, processes, name):
        self.endpoint, self._processes = guard.secured, processes
        self.session = guard.authority.folder / f"{name}.json5"
        identity = guard.authority.issue(name)
        self.session.write_text(
            run("acl", "client", "--connect", self.endpoint, *identity.flags).out
        )

    def start(self, *command, stack=None):
        env = stack.environment(self.endpoint) | {"ZENOH_SESSION_CONFIG_URI": str(self.session)}
        env.pop("ZENOH_CONFIG_OVERRIDE", None)
        return self._keep(Process(*command, env=env))


@pytest.fixture(params=ROUTERS)
def site(request, tmp_path):
    """Plain peers on the router's machine, then the robot's nodes and the operator's."""
    with contextlib.ExitStack() as processes:
        guard = Guard(request.param, tmp_path)
        plain = Network(guard, processes)
        yield plain, Member(guard, processes, "robot"), Member(guard, processes, "operator")


@pytest.mark.parametrize("listener", ["rclcpp", "rozen"])
def test_images_and_history_pass(site, listener):
    _, robot, operator = site
    heard = operator.listener(Stack(listener), "image", last=5, delivery="all")
    robot.talker(RCLCPP, "image", count=5, delivery="all")
    heard.expect("^heard$")
    robot.talker(RCLCPP, "joints", count=5, subscribers=0, delivery="latched").expect("^sent$")
    operator.listener(Stack(listener), "joints", first=3, last=5, delivery="latched").expect(
        "^heard$"
    )


def test_services_actions_and_parameters_pass(site):
    _, robot, operator = site
    for role in ("add_server", "fibonacci_server", "parameter_server"):
        robot.server(RCLCPP, role)
    assert operator.transcript(RCLCPP, "add_client", a=2, b=3) == ["sum 5"]
    assert operator.transcript(RCLCPP, "fibonacci_client", order=0)[-1] == "status 5 result 0 1"
    parameters = operator.transcript(RCLCPP, "parameter_client", node="/rclcpp_parameter_server")
    assert parameters[-1] == "events 2.5 4"


def test_what_is_not_allowed_reaches_nobody_not_even_a_peer(site):
    plain, robot, operator = site
    deaf = [
        network.listener(RCLCPP, "image", last=1, topic="secret") for network in (plain, operator)
    ]
    for network in (plain, robot):
        network.talker(RCLCPP, "image", count=1, subscribers=2, topic="secret").expect("^sent$")
    heard = plain.listener(RCLCPP, "image", last=5, delivery="all", topic="allowed")
    plain.talker(RCLCPP, "image", count=5, delivery="all", topic="allowed")
    heard.expect("^heard$")
    assert [listener.lines("^heard$") for listener in deaf] == [[], []]
