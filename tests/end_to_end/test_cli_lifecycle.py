"""`rozen lifecycle`, with the demo robot and with a managed node that is not ours."""

import pytest

import foreign
from harness import json_lines, run

TYPES = "lifecycle_msgs/srv"


def lifecycle(endpoint, *arguments, **options):
    return run("--connect", endpoint, "lifecycle", *arguments, **options)


def test_nodes_states_and_transitions_are_shown(robot):
    assert lifecycle(robot, "nodes").out == "/camera\n"
    assert lifecycle(robot, "nodes", "-c").out == "1\n"
    assert json_lines(lifecycle(robot, "nodes", "--json").out) == [{"name": "/camera"}]
    assert lifecycle(robot, "get").out == "/camera: active [3]\n"
    assert lifecycle(robot, "list", "camera").out == (
        "- deactivate [4]\n\tStart: active\n\tGoal: deactivating\n"
        "- shutdown [7]\n\tStart: active\n\tGoal: shuttingdown\n"
    )
    assert {
        "transition": {"id": 1, "label": "configure"},
        "start": {"id": 1, "label": "unconfigured"},
        "goal": {"id": 10, "label": "configuring"},
    } in json_lines(lifecycle(robot, "list", "/camera", "--all", "--json").out)


def test_a_transition_is_made_by_label_or_number(robot):
    assert lifecycle(robot, "set", "/camera", "deactivate").out == "Transitioning successful\n"
    assert lifecycle(robot, "get", "/camera").out == "inactive [2]\n"
    assert json_lines(lifecycle(robot, "set", "/camera", 3, "--json").out) == [
        {"node": "/camera", "successful": True}
    ]
    assert json_lines(lifecycle(robot, "get", "/camera", "--json").out) == [
        {"node": "/camera", "state": {"id": 3, "label": "active"}}
    ]


def test_mistakes_say_what_there_is(robot):
    assert "deactivate, shutdown" in lifecycle(robot, "set", "/camera", "activate", status=1).err
    assert "nearest is /camera" in lifecycle(robot, "get", "/camra", status=1).err
    assert "has no lifecycle" in lifecycle(robot, "list", "/demo_robot", status=1).err


@pytest.mark.parametrize("hash", [None, foreign.HUMBLE_HASH])
def test_a_failed_transition_tells_the_state(keep, router, hash):
    node = keep(foreign.Node(router.endpoint, hash=hash))
    available = {"available_transitions": [{"transition": {"id": 1, "label": "configure"}}]}
    state = {"current_state": {"id": 1, "label": "stuck\x1b[2J"}}
    change = node.serve("/foreign/change_state", f"{TYPES}/ChangeState", lambda _: {})
    node.serve(
        "/foreign/get_available_transitions",
        f"{TYPES}/GetAvailableTransitions",
        lambda _: available,
    )
    node.serve("/foreign/get_state", f"{TYPES}/GetState", lambda _: state)
    failed = lifecycle(router.endpoint, "set", "/foreign", "configure", status=1)
    assert "Transitioning failed" in failed.err
    assert r"is now stuck\x1b[2J" in failed.err
    assert change.request().value["transition"]["id"] == 1
    assert lifecycle(router.endpoint, "get").out == "/foreign: stuck\\x1b[2J [1]\n"
