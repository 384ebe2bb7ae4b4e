"""What `rozen bridge` does where the two sides' layouts differ, or are not known."""

import os
from pathlib import Path

import pytest

from bridges import OLD, Fleet, learn
from foreign_actions import ABORTED, CANCEL_NONE, CANCELED, ActionClient, ActionServer
from foreign_types import define, describe, serialize
from harness import json_lines, run, wait_until, write_files

RANGE = "sensor_msgs/msg/Range"
OLD_RANGE = define(
    OLD + RANGE,
    "std_msgs/Header header; uint8 radiation_type; float32 field_of_view; float32 min_range;"
    "float32 max_range; float32 range",
)
DEFINITIONS = {
    "humble": {
        "robot/msg/Same.msg": "float64 speed\nstring name",
        "robot/msg/Grown.msg": "string name\nint32 id\nbool legacy",
        "robot/msg/Renamed.msg": "float32 speed\nint32 id",
        "robot/srv/Move.srv": "float64 distance\n---\nbool done",
        "robot/action/Tour.action": "int32 stops\n---\nint32[] missed\n---\nint32 stop",
    },
    "modern": {
        "robot/msg/Same.msg": "float64 speed\nstring name",
        "robot/msg/Grown.msg": "int32 id\nfloat64 scale 1.5\nstring name",
        "robot/msg/Renamed.msg": "float64 velocity\nint32 id",
        "robot/msg/Sonars.msg": "sensor_msgs/Range[] ranges\nint32 id",
        "robot/srv/Move.srv": "float64 speed 0.5\nfloat64 distance\n---\nstring note\nbool done",
        "robot/action/Tour.action": "int32 stops\n---\nstring[] missed\nint8 code\n---\nint32 stop",
    },
}


class Robots:
    """A fleet whose sides have the definitions in two folders."""

    def __init__(self, fleet, humble, modern):
        self.fleet, self.folders = fleet, {"humble": humble, "modern": modern}
        self.humble, self.modern = fleet.humble, fleet.modern

    def types(self, name):
        return learn(self.folders["humble"], name, OLD), learn(self.folders["modern"], name)

    def bridge(self, *flags, given=("humble", "modern")):
        for side in given:
            flags += (f"--{side}-interfaces", self.folders[side])
        return self.fleet.bridge(*flags)


@pytest.fixture
def robots(keep, tmp_path):
    folders = (write_files(tmp_path / side, files) for side, files in DEFINITIONS.items())
    return Robots(Fleet(keep), *folders)


def carry(source, source_type, sink, sink_type, topic, value):
    heard = sink.values(topic, sink_type)
    source.publisher(topic, source_type).matched().put(serialize(source_type, value))
    return wait_until(lambda: heard)[0]


def test_equal_layouts_pass_untouched(robots):
    bridge = robots.bridge(given=["humble"])
    old, new = robots.types("robot/msg/Same")
    samples = robots.modern.subscribe("/same", new)
    # As from shared memory.
    payload = serialize(old, {"speed": 2.5, "name": "a"}) + b"junk at the end"
    publisher = robots.humble.publisher("/same", old).matched()
    publisher.put(payload[:9])
    publisher.put(payload)
    assert wait_until(lambda: samples)[0].payload.to_bytes() == payload
    bridge.route("/same", layout="same", refused=1, messages=1)


def test_a_range_gains_and_loses_its_variance(robots):
    bridge = robots.fleet.bridge()
    new = carry(robots.humble, OLD_RANGE, robots.modern, RANGE, "/up", {"range": 1.5})
    assert (new["range"], new["variance"]) == (1.5, 0)
    value = {"range": 2.5, "variance": 9}
    assert carry(robots.modern, RANGE, robots.humble, OLD_RANGE, "/down", value)["range"] == 2.5
    bridge.route("/up", layout="converted", added_fields=["variance"], dropped_fields=[])
    bridge.route("/down", layout="converted", added_fields=[], dropped_fields=["variance"])
    assert bridge.lines(f"converting {RANGE} toward the humble side, without variance")


def test_fields_go_by_name_and_take_their_defaults(robots):
    robots.bridge()
    old, new = robots.types("robot/msg/Grown")
    value = {"name": "left", "id": 7, "legacy": True}
    grown = carry(robots.humble, old, robots.modern, new, "/up", value)
    assert grown == {"id": 7, "scale": 1.5, "name": "left"}
    assert carry(robots.modern, new, robots.humble, old, "/down", grown) == value | {
        "legacy": False
    }


def test_the_modern_layout_is_asked_of_its_node(robots):
    bridge = robots.bridge(given=["humble"])
    old, new = robots.types("robot/msg/Grown")
    heard = robots.modern.values("/grown", new)
    publisher = robots.humble.publisher("/grown", old)
    reason = bridge.route("/grown", state="refused")["reason"]
    assert "/new does not describe its types" in reason
    assert "--modern-interfaces" in reason

    robots.modern.serve(
        "/new/get_type_description",
        "type_description_interfaces/srv/GetTypeDescription",
        lambda request: {"successful": True, "type_description": describe(request["type_name"])},
    )
    publisher.matched().put(serialize(old, {"id": 3, "name": "a"}))
    assert wait_until(lambda: heard) == [{"id": 3, "scale": 0, "name": "a"}]


def test_modern_tools_learn_a_humble_type_from_the_bridge(robots):
    bridge = robots.bridge(given=["humble"])
    old, _ = robots.types("robot/msg/Same")
    publisher = robots.humble.publisher("/same", old, history=1, qos=":1:,1:,:,:,,")
    publisher.put(serialize(old, {"speed": 2.5}))
    bridge.route("/same", state="idle")
    endpoint = robots.fleet.endpoint("modern")
    echo = run("topic", "echo", "/same", "--once", "--json", "--connect", endpoint)
    assert json_lines(echo.out) == [{"speed": 2.5, "name": ""}]


def test_humbles_layout_is_never_guessed(robots):
    # Neither from the modern side's definitions, nor from `--interfaces`.
    bridge = robots.bridge("--interfaces", robots.folders["modern"], given=["modern"])
    old, new = robots.types("robot/msg/Same")
    tokens = robots.humble.watch()
    robots.humble.values("/same", old)
    publisher = robots.modern.publisher("/same", new)
    reason = bridge.route("/same", state="refused", providers=1, consumers=1)["reason"]
    assert "package robot with --humble-interfaces DIR" in reason
    assert "--same-layout robot/msg/Same" in reason
    assert len(bridge.lines(r"WARN.*not carrying /same")) == 1
    assert not publisher.plain.matching_status.matching
    assert not any("/MP/" in token for token in tokens)


def test_a_layout_that_is_said_to_be_the_same_is_checked(robots):
    bridge = robots.bridge("--same-layout", "robot/**", given=["modern"])
    old, new = robots.types("robot/msg/Same")
    heard = robots.modern.values("/same", new)
    publisher = robots.humble.publisher("/same", old).matched()
    payload = serialize(old, {"speed": 1, "name": "fits"})
    for misfit in (payload[:-2], payload + bytes(8)):
        publisher.put(misfit)
    publisher.put(payload)
    assert wait_until(lambda: heard) == [{"speed": 1, "name": "fits"}]
    bridge.route("/same", layout="assumed", refused=2)

    # The same definition has Humble's standard types in it there.
    new = learn(robots.folders["modern"], "robot/msg/Sonars")
    old = define(OLD + new, f"{OLD}sensor_msgs/Range[] ranges; int32 id")
    value = {"ranges": [{"range": 1}, {"range": 2}], "id": 5}
    sonars = carry(robots.humble, old, robots.modern, new, "/sonars", value)
    assert ([entry["range"] for entry in sonars["ranges"]], sonars["id"]) == ([1, 2], 5)


def test_a_field_that_may_be_renamed_is_not_zeroed(robots):
    bridge = robots.bridge()
    old, new = robots.types("robot/msg/Renamed")
    robots.humble.values("/drive", old)
    reason = bridge.route("/drive", state="refused")["reason"]
    assert "'velocity' may have been renamed 'speed'" in reason
    assert "--lossy robot/msg/Renamed" in reason

    robots.bridge("--lossy", "robot/Renamed")
    value = {"velocity": 2, "id": 4}
    assert carry(robots.modern, new, robots.humble, old, "/other", value) == {"speed": 0, "id": 4}


def test_a_request_that_would_lose_a_value_is_refused(robots):
    bridge = robots.bridge()
    old, new = robots.types("robot/srv/Move")
    server = robots.humble.serve("/move", old, lambda _: {"done": True})
    client = robots.modern.client("/move", new).matched()
    slow = client.start({"speed": 0.1, "distance": 9})
    assert slow.unanswered()
    assert b"(speed). Pass --lossy robot/srv/Move" in slow.replies[0].err.payload.to_bytes()
    assert client.call({"speed": 0.5, "distance": 2}) == {"note": "", "done": True}
    assert [request.value for request in server.requests] == [{"distance": 2}]
    bridge.route("/move", refused=1, messages=1, dropped_fields=["request.speed"])

    bridge.interrupt()
    robots.bridge("--lossy", "robot/srv/*")
    assert client.call({"speed": 0.1, "distance": 9})["done"]


def test_no_goal_starts_whose_result_cannot_be_carried(robots):
    bridge = robots.bridge()
    old, new = robots.types("robot/action/Tour")
    server = ActionServer(robots.humble, "/tour", old)
    client = ActionClient(robots.modern, "/tour", new)
    reason = bridge.route("/tour/_action/send_goal", state="refused", providers=1)["reason"]
    assert "'result.missed' changes from int32[] to string[]" in reason
    assert "--lossy robot/action/Tour" in reason
    assert client.goals.start({"goal": {"stops": 1}}).unanswered()

    robots.bridge("--lossy", "robot/action/Tour")
    id = client.send(stops=2)
    server.end(server.goal(), ABORTED, missed=[1])
    assert client.result(id) == (ABORTED, {"missed": [], "code": 0})
    assert server.goal().value == {"stops": 2}


if "ROZEN_CORPUS" in os.environ:
    CORPUS = Path(os.environ["ROZEN_CORPUS"]) / "corpus"

    def nav2(keep, routers):
        return Robots(Fleet(keep, routers), CORPUS / "interfaces-humble", CORPUS / "interfaces")

    @pytest.mark.parametrize(("routers", "side"), [(1, "humble"), (2, "humble"), (2, "modern")])
    def test_nav2_navigates_and_cancels(keep, routers, side):
        robots = nav2(keep, routers)
        bridge = robots.bridge()
        robots.bridge()
        types = robots.types("nav2_msgs/action/NavigateToPose")
        served, called = types if side == "humble" else types[::-1]
        provider, consumer = robots.fleet.ends(side)
        server = ActionServer(provider, "/navigate", served)
        client = ActionClient(consumer, "/navigate", called)

        id = client.send(pose={"pose": {"position": {"x": 4.5}}}, behavior_tree="slow.xml")
        goal = server.goal()
        assert goal.value["pose"]["pose"]["position"]["x"] == 4.5
        assert goal.value["behavior_tree"] == "slow.xml"
        server.feedback(goal, distance_remaining=2.5, number_of_recoveries=1)
        assert wait_until(lambda: client.feedback(id))[0]["distance_remaining"] == 2.5
        assert client.cancel(id) == (CANCEL_NONE, {id})
        if side == "humble":
            server.end(goal, CANCELED)
            assert client.result(id) == (CANCELED, {"error_code": 0, "error_msg": ""})
        else:
            server.end(goal, CANCELED, error_code=9, error_msg="stopped")
            assert client.result(id) == (CANCELED, {"result": {}})
        assert len(server.goals) == 1
        bridge.route("/navigate/_action/get_result", layout="converted")

    def test_a_nav2_goal_that_humble_would_misread_is_rejected(keep):
        robots = nav2(keep, 2)
        bridge = robots.bridge()
        old, new = robots.types("nav2_msgs/action/FollowPath")
        server = ActionServer(robots.humble, "/follow", old)
        client = ActionClient(robots.modern, "/follow", new)
        assert client.send(controller_id="a", progress_checker_id="strict") is None
        bridge.expect("goal.progress_checker_id.*--lossy nav2_msgs/action/FollowPath")
        assert client.send(controller_id="b", goal_checker_id="c")
        [goal] = server.goals.values()
        assert (goal.value["controller_id"], goal.value["goal_checker_id"]) == ("b", "c")

    def test_every_nav2_action_is_converted_or_says_why_not(keep):
        robots = nav2(keep, 2)
        bridge = robots.bridge()
        files = (robots.folders["humble"] / "nav2_msgs" / "action").iterdir()
        names = sorted(file.stem for file in files)
        for name in names:
            type_name = f"nav2_msgs/action/{name}_GetResult"
            _, token = robots.humble.describe("SS", f"/{name}/_action/get_result", type_name)
            robots.humble.announce(token)
        bridge.route(f"/{names[-1]}/_action/get_result", state="idle")
        layouts = {route["name"]: route["layout"] for route in bridge.status()["routes"]}
        assert len(layouts) == 15
        others = [name for name, layout in layouts.items() if layout != "converted"]
        assert others == ["/FollowWaypoints/_action/get_result"]
        assert "missed_waypoints" in bridge.route(others[0], state="refused")["reason"]
