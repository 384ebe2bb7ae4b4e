"""`rozen log`, with the demo robot and with a node that is not ours."""

import re

import pytest

import foreign
from foreign_types import serialize
from harness import json_lines, run

LOG = "rcl_interfaces/msg/Log"


def log(endpoint, *arguments, **options):
    return run("--connect", endpoint, "log", *arguments, **options)


def test_the_robots_log_is_followed(robot):
    assert re.fullmatch(
        r"\[INFO\] \[\d+\.\d{9}\] \[demo_robot\]: driven .*\n", log(robot, "--once").out
    )
    assert not log(robot, "/", "--once").err
    entries = json_lines(log(robot, "/demo_robot", "--count", 2, "--json").out)
    assert [(entry["logger"], entry["level"]) for entry in entries] == [("demo_robot", "INFO")] * 2


@pytest.mark.parametrize("hash", [None, foreign.HUMBLE_HASH])
def test_kept_lines_are_chosen_by_node_and_level(keep, router, tool, hash):
    node = keep(foreign.Node(router.endpoint, hash=hash))
    rosout = node.publisher("/rosout", LOG, history=10, qos=":1:,10:,:,:,,")
    for name, level, text in [
        ("arm", 20, "too low"),
        ("armour", 40, "of another node"),
        ("arm.driver", 30, "hot\x1b[2J\n[FATAL]"),
        ("leg", 50, "off"),
    ]:
        entry = {"stamp": {"sec": 5, "nanosec": 7}, "name": name, "level": level, "msg": text}
        rosout.put(serialize(LOG, entry))
    assert tool("log", "/arm", "leg", "--level", "warn", "--count", 2).wait().out == [
        r"[WARN] [5.000000007] [arm.driver]: hot\x1b[2J\x0a[FATAL]",
        "[FATAL] [5.000000007] [leg]: off",
    ]


def test_a_level_is_set_and_read(robot):
    assert log(robot, "get", "/demo_robot").out == "demo_robot: UNSET\n"
    log(robot, "set", "/demo_robot", "error")
    log(robot, "set", "/demo_robot", "DEBUG", "--logger", "arm")
    assert json_lines(log(robot, "get", "/demo_robot", "--json").out) == [
        {"logger": "demo_robot", "level": "ERROR"}
    ]
    assert log(robot, "get", "/demo_robot", "--logger", "arm").out == "arm: DEBUG\n"
    log(robot, "set", "/demo_robot", "unset")
    assert log(robot, "get", "/demo_robot").out == "demo_robot: UNSET\n"


def test_mistakes_are_explained(robot):
    silent = log(robot, "/demo_robt", "--timeout", 0.1, status=1)
    assert "nearest is /demo_robot" in silent.err
    assert "no matching lines within 0.1 s" in silent.err
    assert "not a log level" in log(robot, "--level", "loud", status=2).err
    assert "not a log level" in log(robot, "set", "/demo_robot", "", status=2).err
    log(robot, "get", "/demo_robot", "debug", status=2)
    assert "enable its logger services" in log(robot, "get", "/camera", status=1).err
