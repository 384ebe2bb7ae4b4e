"""The MCP tools that can move a robot, and what holds them back."""

import signal
import threading

import pytest

import foreign
from foreign_actions import CANCELING, ActionServer
from foreign_types import ADD, deserialize
from harness import PATIENCE, Router, run, wait_until
from mcp_client import Mcp

TWIST = "geometry_msgs/msg/Twist"
EVERYTHING = ("--allow-write", "/**")


@pytest.fixture
def demo(keep, robot):
    return lambda *flags, **options: keep(Mcp(robot, *flags, **options))


@pytest.fixture
def base(keep, router, stranger):
    """Starts a server beside a foreign subscription to /cmd_vel, whose speeds are in .speeds()."""
    heard = stranger.subscribe("/cmd_vel", TWIST)

    def start(*flags, **options):
        mcp = keep(Mcp(router.endpoint, *flags, **options))
        wait_until(lambda: "/cmd_vel" in mcp.call("ros_graph")["topics"], "/cmd_vel")
        mcp.speeds = lambda: [
            deserialize(TWIST, s.payload.to_bytes())["linear"]["x"] for s in heard
        ]
        return mcp

    return start


def forward(speed, **more):
    return {"topic": "/cmd_vel", "message": {"linear": {"x": speed}}, **more}


ACTS = [
    ("ros_publish", forward(0.1), "/cmd_vel"),
    ("ros_call_service", {"service": "/set_charging", "request": {"data": True}}, "/set_charging"),
    ("ros_call_service", {"service": "/camera/change_state"}, "/camera/change_state"),
    (
        "ros_set_parameters",
        {"node": "demo_robot", "parameters": {"speed": 1}},
        "/demo_robot/set_parameters",
    ),
    ("ros_change_state", {"node": "/camera", "transition": "deactivate"}, "/camera/change_state"),
    ("ros_send_goal", {"action": "/drive", "goal": {"distance": 9}}, "/drive"),
    ("ros_cancel_goal", {"action": "/drive", "goal_id": "all"}, "/drive"),
]


@pytest.mark.parametrize(
    "flags", [(), ("--read-only",), ("--allow-write", "/cmd", "--allow-write", "/drive/*")]
)
def test_nothing_acts_without_its_flag(demo, flags):
    mcp = demo(*flags)
    for tool, arguments, name in ACTS:
        assert f"--allow-write {name}" in mcp.error(tool, **arguments)
    acting = {name for name, tool in mcp.tools().items() if not tool["annotations"]["readOnlyHint"]}
    assert {name for name in acting if name.startswith("ros_")} == {tool for tool, *_ in ACTS}

    state = mcp.call("ros_call_service", service="/camera/get_state")["response"]
    assert state["current_state"]["label"] == "active"
    assert mcp.call("ros_get_parameters", node="/demo_robot")["parameters"]["speed"] == 0.45
    assert not mcp.call("ros_read_topic", topic="/battery")["messages"][0]["message"]["charging"]
    assert mcp.call("ros_follow_goal", action="/drive") == {"goals": []}
    assert not mcp.close().lines("rozen.write")


@pytest.mark.parametrize(
    ("pattern", "allowed"),
    [
        ("cmd_vel", True),
        ("/cmd_*", True),
        ("/*", True),
        ("/**", True),
        ("/*/cmd_vel", False),
        ("/cmd_vel2", False),
    ],
)
def test_patterns(base, pattern, allowed):
    mcp = base("--allow-write", pattern)
    assert mcp.result(mcp.start("ros_publish", **forward(0.1)))["isError"] != allowed
    nested = mcp.error("ros_publish", topic="/cmd_a/b/c", message={})
    assert ("--allow-write" in nested) == (pattern != "/**")


def test_publishing_is_logged_and_bounded(base):
    mcp = base("--allow-write", "/cmd_vel", env={"ROZEN_LOG": "error"})
    assert mcp.call("ros_publish", **forward(0.25))["sent"] == 1
    sent = mcp.call(
        "ros_publish", topic="cmd_vel", message="{linear: {x: 0.5}}", duration=1, rate=20
    )["sent"]
    assert 1 < sent <= 21
    wait_until(lambda: mcp.speeds() == [0.25] + [0.5] * sent, "every message")
    mcp.expect(r"rozen.write.*/cmd_vel.*0\.(25|5)", count=2)
    mcp.call("ros_publish", topic="/cmd_vel", message=" " * 2000 + "{}")
    mcp.expect(r"rozen.write.*\(2002 bytes in all\)")
    assert "60" in mcp.error("ros_publish", **forward(1, duration=61))
    assert "linear" in mcp.error("ros_publish", topic="/cmd_vel", message={"liner": {}})
    assert "empty" in mcp.error("ros_publish", topic="/cmd_vel", message="")


@pytest.mark.parametrize("end", ["cancel", "exit"])
def test_repeated_publishing_stops(base, stranger, end):
    mcp, tokens = base(*EVERYTHING), stranger.watch()
    call = mcp.start("ros_publish", **forward(1, duration=60))
    wait_until(lambda: len(mcp.speeds()) > 1 and any("/MP/" in t for t in tokens.copy()), "repeats")
    mcp.cancel(call) if end == "cancel" else mcp.close()
    wait_until(lambda: not any("/MP/" in token for token in tokens.copy()), "the publisher to go")


def test_a_limit_holds_and_refuses_nan(base):
    mcp = base(*EVERYTHING, "--limit", "/cmd_*:linear.x=-0.1..0.5", "--limit", "/cmd_vel:angular=1")
    for speed in (0.51, -0.2, "NaN", "Infinity", 1e308):
        assert "--limit /cmd_*:linear.x" in mcp.error("ros_publish", **forward(speed))
    for text in (
        "{linear: {x: .nan}}",
        "{angular: {z: -1.5}}",
        "{angular: &a {x: 0.9}, linear: *a}",
    ):
        assert "--limit" in mcp.error("ros_publish", topic="/cmd_vel", message=text)
    for speed in (-0.1, 0.5):
        mcp.call("ros_publish", **forward(speed))
    assert wait_until(lambda: len(mcp.speeds()) >= 2 and mcp.speeds()) == [-0.1, 0.5]


def test_a_limit_covers_arrays_and_is_never_without_effect(base, stranger):
    stranger.subscribe("/joints", "sensor_msgs/msg/JointState")
    mcp = base(*EVERYTHING, "--limit", "/joints:velocity=2", "--limit", "/cmd_vel:twist.linear.x=1")
    joints = {"topic": "/joints", "type": "sensor_msgs/JointState"}
    assert "velocity[2] is 3" in mcp.error("ros_publish", message={"velocity": [0, 1, 3]}, **joints)
    assert (
        mcp.call("ros_publish", message={"velocity": [2], "position": [9]}, **joints)["sent"] == 1
    )
    assert "has no number 'twist.linear.x'" in mcp.error("ros_publish", **forward(0))


@pytest.mark.parametrize(
    "flags",
    [
        ("--limit", "linear.x=1"),
        ("--limit", "/a:x=2..1"),
        ("--limit", "/a:x=nan"),
        ("--limit", "/a:x=0,5"),
        ("--limit", "/a:x[0]=1"),
        ("--limit", "/cmdvel:x=1", "--allow-write", "/cmd_vel"),
        ("--limit", "/*/cmd_vel:x=1", "--allow-write", "/cmd_vel"),
        ("--allow-write", "/a,/b"),
        ("--allow-write", ""),
        ("--allow-write", "/a", "--read-only"),
    ],
)
def test_a_flag_that_could_not_work_stops_the_start(flags):
    assert flags[0] in run("mcp", *flags, status=2).err


def test_no_tool_is_a_way_around_a_limit(demo):
    mcp = demo(
        *EVERYTHING,
        "--limit",
        "/drive:speed=0.5",
        "--limit",
        "/demo_robot/set_parameters:speed=0..0.5",
    )
    assert "speed is 1" in mcp.error("ros_send_goal", action="/drive", goal={"distance": 1})
    assert "ros_send_goal" in mcp.error("ros_call_service", service="/drive/_action/send_goal")
    for value in (0.6, "NaN"):
        assert "--limit" in mcp.error(
            "ros_set_parameters", node="/demo_robot", parameters={"speed": value}
        )
    for service in ("set_parameters", "set_parameters_atomically"):
        assert "ros_set_parameters" in mcp.error(
            "ros_call_service", service=f"/demo_robot/{service}"
        )
    assert mcp.call("ros_follow_goal", action="/drive") == {"goals": []}


def test_leave_to_write_does_not_reach_another_robot(keep, router, base):
    other = keep(Router())
    heard = keep(foreign.Node(other.endpoint)).subscribe("/cmd_vel", TWIST)
    mcp = base(*EVERYTHING)
    assert "--allow-connect" in mcp.error(
        "ros_publish", **forward(1, connect=other.endpoint, type=TWIST)
    )
    assert "own domain" in mcp.error("ros_publish", **forward(1, domain=1))
    assert mcp.call("ros_publish", **forward(1, domain=0, connect=router.endpoint))["sent"] == 1
    allowed = base(*EVERYTHING, "--allow-connect", other.endpoint)
    allowed.call("ros_publish", **forward(2, connect=other.endpoint, type=TWIST))
    allowed.expect(f"rozen.write.*/cmd_vel at {other.endpoint}")
    assert deserialize(TWIST, wait_until(lambda: heard)[0].payload.to_bytes())["linear"]["x"] == 2


def test_services_parameters_and_states(demo):
    mcp = demo(*EVERYTHING)
    called = mcp.call("ros_call_service", service="/set_charging", request={"data": True})
    assert called["response"] == {"success": True, "message": "charging"}
    assert "/set_charging" in mcp.error("ros_call_service", service="/set_chargin")

    wanted = {"speed": 1, "nickname": "5"}
    assert mcp.call("ros_set_parameters", node="/demo_robot", parameters=wanted) == {"set": wanted}
    assert "serial" in mcp.error(
        "ros_set_parameters", node="/demo_robot", parameters={"speed": 0, "serial": "x"}
    )
    assert (
        mcp.call("ros_get_parameters", node="/demo_robot", names=list(wanted))["parameters"]
        == wanted
    )

    assert mcp.call("ros_change_state", node="/camera", transition="deactivate") == {
        "state": "inactive"
    }
    assert "cleanup, activate" in mcp.error(
        "ros_change_state", node="/camera", transition="configure"
    )


def test_a_humble_service_is_called_and_a_silent_one_times_out(base, stranger):
    stranger.serve(
        "/add", ADD, lambda request: {"sum": request["a"] + 1}, hash="TypeHashNotSupported"
    )
    stranger.serve("/mute", ADD)
    mcp = base(*EVERYTHING)
    wait_until(lambda: "/mute" in mcp.call("ros_graph")["services"], "the services")
    assert mcp.call("ros_call_service", service="/add", request={"a": 2**53})["response"] == {
        "sum": 2**53 + 1
    }
    assert "may have been carried out" in mcp.error(
        "ros_call_service", service="/mute", timeout=0.3
    )


def test_a_goal_is_sent_followed_and_canceled(demo):
    mcp, onlooker = demo("--allow-write", "/drive"), demo()
    done = mcp.call("ros_send_goal", action="/drive", goal={"distance": 0.3}, wait=30)
    assert (done["status"], done["ended"]) == ("SUCCEEDED", True)
    assert done["result"]["driven"] >= 0.3
    assert "rejected" in mcp.error("ros_send_goal", action="/drive", goal={"speed": 9})

    running = mcp.call("ros_send_goal", action="/drive", goal={"distance": 999}, wait=0)
    goal = {"action": "/drive", "goal_id": running["goal_id"]}
    assert not running["ended"]
    seen = wait_until(lambda: onlooker.call("ros_follow_goal", wait=0.1, **goal).get("feedback"))
    assert 900 < seen["remaining"] < 999
    assert (
        onlooker.call("ros_follow_goal", action="/drive")["goals"][-1]["goal_id"] == goal["goal_id"]
    )
    assert mcp.call("ros_cancel_goal", **goal)["canceling"] == [goal["goal_id"]]
    for client in (mcp, onlooker):
        assert client.call("ros_follow_goal", wait=30, **goal)["status"] == "CANCELED"
    assert "knows no goal" in mcp.error("ros_follow_goal", action="/drive", goal_id="1" * 32)
    assert "32 hex digits" in mcp.error("ros_cancel_goal", action="/drive", goal_id="")


@pytest.mark.parametrize("end", ["cancel", "exit"])
def test_a_goal_that_nobody_could_cancel_any_more_is_canceled(demo, end):
    mcp, onlooker = demo("--allow-write", "/drive"), demo()
    call = mcp.start(
        "ros_send_goal", action="/drive", goal={"distance": 999}, wait=300 if end == "cancel" else 0
    )
    [listed] = wait_until(lambda: onlooker.call("ros_follow_goal", action="/drive")["goals"])
    mcp.cancel(call) if end == "cancel" else (mcp.finish(call), mcp.close())
    followed = onlooker.call("ros_follow_goal", action="/drive", goal_id=listed["goal_id"], wait=30)
    assert followed["status"] == "CANCELED"


def test_a_limit_on_a_nodes_name_bounds_its_parameter(demo):
    mcp = demo(*EVERYTHING, "--limit", "/demo_robot:speed=0.5")
    node = {"node": "/demo_robot"}
    assert "--limit" in mcp.error("ros_set_parameters", parameters={"speed": 1.5}, **node)
    assert mcp.call("ros_set_parameters", parameters={"speed": 0.5}, **node)["set"]["speed"] == 0.5


def test_strings_in_a_parameters_array_are_sent_as_they_are(base, stranger):
    def serve(name, type_name, response):
        return stranger.serve(
            f"/foreign/{name}", f"rcl_interfaces/srv/{type_name}", lambda _: response
        )

    serve("get_parameter_types", "GetParameterTypes", {"types": [9]})
    serve("list_parameters", "ListParameters", {"result": {"names": ["words"]}})
    accepted = {"result": {"successful": True}}
    server = serve("set_parameters_atomically", "SetParametersAtomically", accepted)
    words = ["a\x85b", "\x7f", "1"]
    base(*EVERYTHING).call("ros_set_parameters", node="/foreign", parameters={"words": words})
    assert server.request().value["parameters"][0]["value"]["string_array_value"] == words


def test_a_cancelled_transition_is_not_requested(base, stranger):
    listing = stranger.serve(
        "/foreign/get_available_transitions", "lifecycle_msgs/srv/GetAvailableTransitions"
    )
    changes = stranger.serve("/foreign/change_state", "lifecycle_msgs/srv/ChangeState")
    mcp = base(*EVERYTHING)
    call = mcp.start("ros_change_state", node="/foreign", transition="activate")
    question = listing.request()
    mcp.cancel(call)
    mcp.call("zenoh_subscribe", key="nothing", duration_secs=1)
    question.reply({"available_transitions": [{"transition": {"id": 3, "label": "activate"}}]})
    mcp.close()
    assert not changes.requests


FIBONACCI = {"action": "/fibonacci", "goal": {"order": 1}}


def test_a_closed_terminal_cancels_goals(base, stranger):
    server, mcp = ActionServer(stranger, "/fibonacci"), base(*EVERYTHING)
    mcp.call("ros_send_goal", wait=0, **FIBONACCI)
    mcp.popen.send_signal(signal.SIGHUP)
    mcp.wait()
    assert server.goal().status == CANCELING


def test_a_refused_cancel_at_exit_is_reported(base, stranger):
    server, mcp = ActionServer(stranger, "/fibonacci"), base(*EVERYTHING)
    server.allows_cancel = False
    mcp.call("ros_send_goal", wait=0, **FIBONACCI)
    assert mcp.close().lines("refused to cancel")


def test_a_goal_that_is_accepted_long_after_its_call_was_cancelled_is_canceled(base, stranger):
    decided = threading.Event()
    server = ActionServer(stranger, "/fibonacci", accept=lambda _: decided.wait(PATIENCE))
    mcp = base(*EVERYTHING)
    call = mcp.start("ros_send_goal", **FIBONACCI)
    mcp.expect("send goal")
    mcp.cancel(call)
    mcp.expect("may still be running")
    mcp.call("zenoh_subscribe", key="nothing", duration_secs=2)
    assert not server.cancels.requests
    decided.set()
    wait_until(lambda: server.goal().status == CANCELING, "the cancel")


def test_a_goal_is_canceled_at_exit_after_the_router_was_away(keep, router, base, stranger):
    server, mcp = ActionServer(stranger, "/fibonacci"), base(*EVERYTHING)
    call = mcp.start("ros_send_goal", wait=300, **FIBONACCI)
    server.results.request()
    router.kill()
    assert "lost the server" in mcp.failure(call)
    keep(Router(port=router.port))
    goal = {"action": "/fibonacci", "goal_id": server.goal().id.hex(), "wait": 0}
    wait_until(lambda: not mcp.result(mcp.start("ros_follow_goal", **goal))["isError"], "the goal")
    mcp.close()
    assert server.goal().status == CANCELING
