"""The service, action, param, lifecycle and log commands on real rclcpp nodes: on one host, and
from another network namespace through the router."""

import contextlib

import pytest

from harness import ROZEN, Process, Router, json_lines
from interop.conftest import ROUTERS, Network, RosRouter
from interop.namespaces import RemoteNetwork
from peers.nodes import Stack

RCLCPP = Stack("rclcpp")
SERVER = "/rclcpp_parameter_server"
# A node is ready before its tokens have reached the router.
WAIT = ("--timeout", 40)


class LocalNetwork(Network):
    def __init__(self, router_kind, processes):
        super().__init__(Router() if router_kind == "rozen-router" else RosRouter(), processes)

    def start_tool(self, *arguments):
        return self._keep(Process(ROZEN, *arguments, "--connect", self.endpoint))


@pytest.fixture(params=ROUTERS)
def router_kind(request):
    return request.param


@pytest.fixture(params=[LocalNetwork, RemoteNetwork])
def site(request, router_kind):
    with contextlib.ExitStack() as processes:
        yield request.param(router_kind, processes)


def ask(site, *arguments):
    return json_lines(site.tool(*arguments).out)


def test_a_service_is_called_and_echoed(site):
    site.server(RCLCPP, "add_server", introspect=True)
    call = ("service", "call", "/add_two_ints", "{a: -2, b: 7}", *WAIT)
    assert ask(site, *call) == [{"sum": 5}]
    assert ask(site, "service", "type", "/add_two_ints") == ["example_interfaces/srv/AddTwoInts"]
    site.start_tool(*call, "--rate", 20)
    events = ask(site, "service", "echo", "/add_two_ints", "--count", 2)
    assert [part for event in events for part in event["request"]] == [{"a": -2, "b": 7}]
    assert [part for event in events for part in event["response"]] == [{"sum": 5}]


def test_goals_end_in_every_way(site):
    site.server(RCLCPP, "fibonacci_server")

    def send(order):
        return site.start_tool("action", "send_goal", "/fibonacci", f"order: {order}", "-f", *WAIT)

    steps = ask(site, "action", "send_goal", "/fibonacci", "order: 4", *WAIT)
    assert steps[-2]["result"] == {"sequence": [0, 1, 1, 2, 3]}
    assert send(47).wait(status=1).out[-1] == "Goal was rejected."
    assert send(-1).wait(status=1).out[-1] == "Goal finished with status: ABORTED"
    endless = send(0)
    endless.expect("Feedback:")
    assert endless.interrupt(status=1).out[-1] == "Goal finished with status: CANCELED"


def test_parameters_are_set_dumped_and_loaded(site, tmp_path):
    site.server(RCLCPP, "parameter_server")

    def param(verb, *arguments, status=0):
        return site.start_tool("param", verb, SERVER, *arguments, *WAIT).wait(status)

    file = tmp_path / "arm.yaml"
    dump = param("dump").out
    file.write_text("\n".join(dump))
    assert param("list", "--filter", "arm").out == ["  arm.gains", "  arm.serial", "  arm.speed"]
    assert "    Max value: 10.0" in param("describe", "arm.speed").out
    param("set", "arm.gains", "[-1]")
    assert param("get", "arm.gains").out == ["Integer values are: [-1]"]
    assert param("set", "arm.speed", 7, status=1).lines("failed: resonance")
    assert param("get", "arm.sped", status=1).lines("nearest is 'arm.speed'")
    param("delete", "arm.speed", status=1)
    param("load", file)
    assert param("dump").out == dump

    for line, reason in [
        ("speed: 7", "resonance.*arm.yaml:5"),
        ("speed: 11", "arm.yaml:5.*range"),
        ("sped: 1.0", "arm.yaml:5.*not declared"),
    ]:
        file.write_text(f"{SERVER}:\n ros__parameters:\n  arm:\n   gains: [8]\n   {line}\n")
        assert param("load", file, status=1).lines(reason)
    assert param("dump").out == dump


def test_a_managed_node_is_brought_up(site):
    site.server(RCLCPP, "managed")
    ask(site, "lifecycle", "set", "/managed", "configure", *WAIT)
    failed = site.start_tool("lifecycle", "set", "/managed", "activate").wait(status=1)
    assert failed.lines("is now inactive")
    ask(site, "lifecycle", "set", "/managed", "activate")
    assert ask(site, "lifecycle", "get") == [
        {"node": "/managed", "state": {"id": 3, "label": "active"}}
    ]
    steps = ask(site, "lifecycle", "list", "/managed")
    assert [step["transition"]["label"] for step in steps] == ["deactivate", "shutdown"]


def test_a_kept_log_line_is_shown(site):
    site.server(RCLCPP, "idle", warning="overheated")
    site.wait_for_node("/rclcpp_idle")
    [entry] = ask(site, "log", "/rclcpp_idle", "--level", "warn", "--once")
    assert (entry["level"], entry["text"]) == ("WARN", "overheated")
