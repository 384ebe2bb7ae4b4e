"""`rozen graph`."""

import re

import pytest

import foreign
from foreign_types import ADD
from harness import json_lines, run, wait_until

NUMBER = "std_msgs/msg/UInt32"


def graph(endpoint, *flags, containing=""):
    def shown():
        out = run("graph", "--connect", endpoint, *flags).out
        return containing in out and out

    return wait_until(shown, containing)


@pytest.fixture
def pair(keep, router):
    talker, listener = (
        keep(foreign.Node(router.endpoint, name)) for name in ("talker", "listener")
    )
    talker.publisher("/count", NUMBER)
    talker.client("/add", ADD)
    listener.subscribe("/count", NUMBER)
    listener.subscribe("/silent", NUMBER)
    listener.serve("/add", ADD)
    wait_until(lambda: graph(router.endpoint).count("\n") == 7, "all of them")
    return router.endpoint


def test_text(pair):
    assert graph(pair).splitlines() == [
        "/listener",
        f"  subscribes /count [{NUMBER}] <- /talker",
        f"  subscribes /silent [{NUMBER}] (no publisher)",
        f"  serves     /add [{ADD}] <- /talker",
        "/talker",
        f"  publishes  /count [{NUMBER}] -> /listener",
        f"  calls      /add [{ADD}] -> /listener",
    ]


@pytest.mark.parametrize("format", ["dot", "mermaid"])
def test_arrows_follow_messages_and_requests(pair, format):
    text = graph(pair, "--format", format)
    labels = dict(re.findall(r'^  (\w+)[^"\n]*"([/\w]+)', text, re.MULTILINE))
    assert {(labels[a], labels[b]) for a, b in re.findall(r"(\w+) --?> (\w+)", text)} == {
        ("/talker", "/count"),
        ("/count", "/listener"),
        ("/silent", "/listener"),
        ("/talker", "/add"),
        ("/add", "/listener"),
    }


def test_what_every_node_has_is_left_out(robot):
    found = {line.pop("name"): line for line in json_lines(graph(robot, "--json"))}
    assert found["/demo_robot"] == {"kind": "node"}
    assert found["/scan"] == {
        "kind": "topic",
        "types": ["sensor_msgs/msg/LaserScan"],
        "publishers": ["/demo_robot"],
        "subscribers": [],
    }
    assert (found["/drive"]["kind"], found["/drive"]["servers"]) == ("action", ["/demo_robot"])
    assert found["/set_charging"]["kind"] == "service"
    everything = {line["name"] for line in json_lines(graph(robot, "--json", "--all"))}
    assert everything - found.keys() >= {
        "/rosout",
        "/parameter_events",
        "/demo_robot/get_parameters",
        "/demo_robot/get_type_description",
        "/drive/_action/feedback",
    }


def test_a_tool_shows_only_if_it_publishes(keep, router):
    keep(foreign.Node(router.endpoint, "_echo")).subscribe("/heard", NUMBER)
    keep(foreign.Node(router.endpoint, "_pub")).publisher("/sent", NUMBER)
    graph(router.endpoint, "--all", containing="/heard")
    assert graph(router.endpoint, containing="/sent") == f"/_pub\n  publishes  /sent [{NUMBER}]\n"


def test_a_name_that_two_nodes_have_is_marked(keep, router, stranger):
    keep(foreign.Node(router.endpoint))
    assert graph(router.endpoint, containing="2 nodes") == "/foreign (2 nodes)\n"


def test_names_stay_text(keep, router):
    name = 'a"]\\N<b>&lt;`\n\x1b'
    keep(foreign.Node(router.endpoint, name))
    shown = '/a"]\\N<b>&lt;`\\x0a\\x1b'
    assert graph(router.endpoint) == shown + "\n"
    assert json_lines(graph(router.endpoint, "--json"))[0]["name"] == "/" + name
    assert r'[label="/a\"]\\N<b>&amp;lt;`\\x0a\\x1b", ' in graph(router.endpoint, "--format", "dot")
    mermaid = graph(router.endpoint, "--format", "mermaid")
    label = re.fullmatch(r'flowchart LR\n  node0\(\["((?:[/\w]|#\d+;)+)"\]\)\n', mermaid)[1]
    assert re.sub(r"#(\d+);", lambda entity: chr(int(entity[1])), label) == shown


def test_watch_tells_what_comes_and_goes(tool, router, stranger):
    text, data = tool("graph", "--watch"), tool("graph", "--watch", "--json")
    for watcher in (text, data):
        watcher.expect("/foreign")
    stranger.publisher("/rosout", "rcl_interfaces/msg/Log")
    publisher = stranger.publisher("/count", NUMBER)
    for watcher in (text, data):
        watcher.expect("/count")
    publisher.token.undeclare()
    for watcher in (text, data):
        watcher.expect("/count", 2)
        watcher.interrupt()
    line = f"/foreign publishes /count [{NUMBER}]"
    assert text.out == ["+ /foreign", f"+ {line}", f"- {line}"]
    assert json_lines(data.out[-1])[0] == {
        "change": "removed",
        "kind": "topic",
        "node": "/foreign",
        "role": "publisher",
        "name": "/count",
        "type": NUMBER,
    }


@pytest.mark.parametrize("flag", ["--json", "--watch"])
def test_a_diagram_goes_with_neither(router, flag):
    assert flag in run("graph", "--format", "dot", flag, "--connect", router.endpoint, status=2).err
