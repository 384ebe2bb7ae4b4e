"""The official SDKs' clients drive every tool against the demo robot, in both protocol eras."""

import base64
import io
import json
import math
import sys

import pytest
from PIL import Image

import foreign
from harness import ROOT, ROZEN, VECTORS, Process
from mcp_client import HANDSHAKES, STATELESS

DRIVERS = {
    "python": (sys.executable, ROOT / "tests/mcp_sdks/drive.py"),
    "typescript": ("node", ROOT / "tests/mcp_sdks/drive.mjs"),
}
WRITABLE = ["/cmd_vel", "/set_charging", "/drive", "/demo_robot/*", "/camera/*"]


def is_on_circle(position):
    return math.hypot(position["x"], position["y"]) == pytest.approx(1.5)


# A tool, its arguments, and what its result must hold. A function in the arguments gets the
# earlier results by tool; one in the result judges that part.
CALLS = [
    ("zenoh_info", {}, {"connected": True, "router_admin_keys": [lambda key: "/router" in key]}),
    ("zenoh_get", {"selector": "@/*/router"}, {"count": 1, "replies": [{"value": {"zid": bool}}]}),
    ("zenoh_put", {"key": "demo/note", "value": "größe"}, {"ok": True, "bytes": 7}),
    (
        "zenoh_subscribe",
        {"key": "0/pose/**", "max_samples": 1, "duration_secs": 30},
        {"samples": [{"key": "0/pose", "value": {"pose": {"position": is_on_circle}}}]},
    ),
    (
        "zenoh_list_keys",
        {"key": "0/scan/**", "duration_secs": 1},
        {"keys": [{"key": "0/scan", "ros_type": "sensor_msgs/LaserScan"}]},
    ),
    (
        "ros_graph",
        {},
        {
            "nodes": ["/camera", "/demo_robot", "/foreign"],
            "topics": {"/scan": "sensor_msgs/msg/LaserScan"},
        },
    ),
    ("ros_describe", {"name": "/camera"}, {"node": {"lifecycle": {"state": "active"}}}),
    (
        "ros_show_type",
        {"type": "demo_robot_msgs/action/Drive"},
        {"goal": {"example": {"distance": 0, "speed": 1}}},
    ),
    (
        "ros_diagnose",
        {"topic": "/scna"},
        {"healthy": False, "findings": lambda f: "/scan" in str(f)},
    ),
    (
        "ros_read_topic",
        {"topic": "/scan"},
        {"messages": [{"message": {"ranges": {"_summary": True, "length": 360}}}]},
    ),
    (
        "ros_read_part",
        {
            "message_id": lambda seen: seen["ros_read_topic"]["messages"][0]["message_id"],
            "field": "ranges",
        },
        {"value": lambda ranges: len(ranges) == 360},
    ),
    ("ros_measure_topic", {"topic": "/pose", "duration": 1}, {"count": lambda count: count > 0}),
    ("ros_view_image", {"topic": "/camera/image", "max_size": 32}, {"shown_width": 32}),
    (
        "ros_frames",
        {"target": "base", "source": "laser", "timeout": 30},
        {"translation": {"x": 0, "y": 0, "z": 0.2}, "static": True},
    ),
    ("ros_describe_recording", {"path": "recording_v8"}, {"messages": 19, "files": 2}),
    (
        "ros_read_recording",
        {"path": "recording_v8", "topics": ["/pose"], "count": 1},
        {"messages": [{"message": {"pose": {"position": is_on_circle}}}], "next_offset": 1},
    ),
    ("ros_logs", {"nodes": ["demo_robot"], "count": 1}, {"logs": [{"logger": "demo_robot"}]}),
    (
        "ros_set_parameters",
        {"node": "/demo_robot", "parameters": {"nickname": "Zoë"}},
        {"set": {"nickname": "Zoë"}},
    ),
    ("ros_get_parameters", {"node": "/demo_robot"}, {"parameters": {"nickname": "Zoë"}}),
    ("ros_change_state", {"node": "/camera", "transition": "deactivate"}, {"state": "inactive"}),
    (
        "ros_call_service",
        {"service": "/set_charging", "request": {"data": False}},
        {"response": {"success": True}},
    ),
    (
        "ros_send_goal",
        {"action": "/drive", "goal": {"distance": 1000}, "wait": 0},
        {"ended": False},
    ),
    (
        "ros_cancel_goal",
        {"action": "/drive", "goal_id": lambda seen: seen["ros_send_goal"]["goal_id"]},
        {"canceling": [bool]},
    ),
    (
        "ros_follow_goal",
        {"action": "/drive", "goal_id": lambda seen: seen["ros_send_goal"]["goal_id"]},
        {"ended": True, "status": lambda status: status.lower() == "canceled"},
    ),
    (
        "ros_publish",
        {"topic": "/cmd_vel", "message": {"linear": {"x": 0.1}}},
        {"type": "geometry_msgs/msg/Twist", "sent": 1},
    ),
]


def holds(value, expected):
    if callable(expected):
        return expected(value)
    if isinstance(expected, dict):
        return all(key in value and holds(value[key], part) for key, part in expected.items())
    if isinstance(expected, list):
        return len(value) == len(expected) and all(map(holds, value, expected, strict=True))
    return value == expected


class Driver(Process):
    def answer(self, index):
        self.wait_until(lambda: len(self.out) > index, "an answer")
        return json.loads(self.out[index])

    def call(self, name, arguments):
        index = len(self.out)
        print(json.dumps({"name": name, "arguments": arguments}), file=self.popen.stdin, flush=True)
        return self.answer(index)


@pytest.mark.parametrize(("mode", "revision"), [("legacy", HANDSHAKES[-1]), ("auto", STATELESS)])
@pytest.mark.parametrize("sdk", DRIVERS)
def test_an_official_client_drives_every_tool(keep, robot, sdk, mode, revision):
    notes = keep(foreign.Node(robot)).listen("demo/note", lambda sample: sample.payload.to_string())
    flags = [f"--allow-write={name}" for name in WRITABLE] + [f"--allow-read={VECTORS}"]
    driver = keep(Driver(*DRIVERS[sdk], mode, ROZEN, "mcp", "--connect", robot, *flags))
    offer = driver.answer(0)
    assert offer["revision"] == revision
    assert set(offer["tools"]) == {tool for tool, _, _ in CALLS}

    results, seen = {}, {}
    for tool, arguments, expected in CALLS:
        given = {key: value(seen) if callable(value) else value for key, value in arguments.items()}
        result = results[tool] = driver.call(tool, given)
        assert not result["isError"], (tool, result)
        seen[tool] = result["structuredContent"]
        # JavaScript has only floats.
        copies = result["content"][0]["text"], json.dumps(seen[tool])
        assert json.loads(copies[0], parse_int=float) == json.loads(copies[1], parse_int=float)
        assert holds(seen[tool], expected), (tool, seen[tool])

    assert notes == ["größe"]
    assert results["zenoh_list_keys"]["progress"]
    image = results["ros_view_image"]["content"][1]
    picture = Image.open(io.BytesIO(base64.b64decode(image["data"])))
    assert (picture.get_format_mimetype(), picture.width) == (image["mimeType"], 32)
    refused = driver.call("ros_read_topic", {"topik": "/scan"})
    assert refused["isError"]
    assert "did you mean 'topic'" in refused["content"][0]["text"]
    driver.popen.stdin.close()
    driver.wait()
