"""`rozen tf`, the doctor's findings on frames and the MCP tool."""

import json
import math
import threading
import time

import pytest

import foreign
from foreign_types import serialize
from frame_model import SECOND, TF, RandomTree, agrees, link, stamp
from harness import PATIENCE, json_lines, run, wait_until

WAIT = ("--timeout", PATIENCE)


@pytest.fixture
def send(keep, router):
    """Starts a foreign node that latches links, or that keeps sending them with new stamps."""
    stop, threads = threading.Event(), []

    def start(name, *links, topic="/tf", static=False, restamp=True, **options):
        node = keep(foreign.Node(router.endpoint, name, **options))
        if static:
            publisher = node.publisher(f"{topic}_static", TF, history=1, qos=":1:,1:,:,:,,")
            publisher.put(serialize(TF, {"transforms": links}))
        else:
            publisher = node.publisher(topic, TF)

            def repeat():
                while not stop.wait(0.05):
                    for one in links if restamp else []:
                        one["header"]["stamp"] = stamp(time.time_ns())
                    publisher.put(serialize(TF, {"transforms": links}))

            threads.append(threading.Thread(target=repeat))
            threads[-1].start()
        # The router answers after it has read the node's declarations.
        assert list(node.session.get("@/*/router", timeout=PATIENCE))
        return publisher

    yield start
    stop.set()
    for thread in threads:
        thread.join()


@pytest.fixture
def rozen(router):
    return lambda *words, **options: run(*words, "--connect", router.endpoint, **options)


def test_the_demo_robot_is_one_tree(robot):
    result = run("tf", "tree", "--connect", robot)
    names = [line.split("  (")[0] for line in result.out.splitlines()]
    assert names == ["map", "  base", "    camera", "    laser", "    upper_arm", "      forearm"]
    assert "    laser  (static, from /demo_robot)\n" in result.out
    assert result.err == ""

    lines = run("tf", "echo", "base", "camera", "--once", *WAIT, "--connect", robot).out
    assert lines.splitlines() == [
        "At all times",
        "- Translation: [0.000, 0.000, 0.500]",
        "- Quaternion (xyzw): [-0.500, 0.500, -0.500, 0.500]",
        "- Roll, pitch, yaw: [-1.571, 0.000, -1.571] rad, [-90.0, 0.0, -90.0] degrees",
    ]


def test_echo_follows_the_demo_robot(robot):
    words = ("tf", "echo", "map", "laser", "--count", 8, "-r", 10, "--json", *WAIT)
    places = [
        m["transform"]["translation"] for m in json_lines(run(*words, "--connect", robot).out)
    ]
    assert len(places) == 8
    assert places[0] != places[-1]
    for place in places:
        assert (math.hypot(place["x"], place["y"]), place["z"]) == pytest.approx((1.5, 0.2), 1e-3)


@pytest.mark.parametrize("hash", [None, foreign.HUMBLE_HASH])
def test_echo_agrees_with_numpy_on_any_distro(send, rozen, hash):
    tree = RandomTree(3, 12)
    send("mounts", *tree.static, static=True, hash=hash)
    send("joints", *tree.moving, restamp=False, hash=hash)
    for target, source in ("frame 0", "frame 11"), ("frame 10", "frame 3"):
        found = json.loads(rozen("tf", "echo", target, source, "--once", "--json", *WAIT).out)
        assert agrees(found, tree.between(target, source, tree.latest(target, source)))


def test_echo_says_what_it_waits_for_and_what_is_stale(send, rozen, tool):
    assert "nothing publishes /tf" in rozen("tf", "tree", "--duration", 0, status=1).err
    echo = tool("tf", "echo", "map", "laser", "--once")
    send("localiser", link("map", "odom"), static=True)
    send("mounts", link("base", "laser"), static=True)
    echo.expect("waiting: .* a link is missing .* root is 'base', .* root is 'map'")
    failed = rozen("tf", "echo", "map", "lazer", "--timeout", 2, status=1)
    assert "no frame 'lazer' is known; the nearest is 'laser'" in failed.err.splitlines()[-1]

    send("wheels", link("odom", "base", time.time_ns() - 500 * SECOND), restamp=False)
    assert echo.wait().lines(r"the link 'odom' -> 'base' is stale by 5\d\d\.\d s")
    assert (
        "only 1 of 2"
        in rozen("tf", "echo", "a", "a", "--count", 2, "-r", 0.01, "--timeout", 0.3, status=1).err
    )
    rozen("tf", "echo", "map", "laser", "--rate", 0, status=2)
    rozen("tf", "echo", "map", "", status=2)


def test_ages_go_by_simulated_time(send, stranger, rozen):
    clock = "rosgraph_msgs/msg/Clock"
    ticks = stranger.publisher("/clock", clock, history=1, qos=":1:,1:,:,:,,")
    ticks.put(serialize(clock, {"clock": stamp(10 * SECOND)}))
    wait_until(lambda: "/clock" in rozen("topic", "list").out)
    send("wheels", link("odom", "base", 9.75 * SECOND), topic="/sim/tf", restamp=False)
    root, base = json_lines(rozen("tf", "tree", "--namespace", "sim", "--json").out)
    assert root == {
        "frame": "odom",
        "parent": None,
        "static": False,
        "publishers": [],
        "rate_hz": None,
        "age_s": None,
    }
    assert (base["parent"], base["publishers"], base["age_s"]) == ("odom", ["/wheels"], 0.25)
    assert base["rate_hz"] > 0


def test_names_stay_text(send, rozen):
    name = 'größe "\x1b[2J\n'
    send("odd", link("map", name), link(name, "/tip"), link("\x07", "other"), static=True)
    result = rozen("tf", "tree", "--duration", 0)
    assert '\n  größe "\\x1b[2J\\x0a  (static, from /odd)\n    tip' in result.out
    assert r"2 trees, whose roots are '\x07', 'map'" in result.err
    assert name in [line["frame"] for line in json_lines(rozen("tf", "tree", "--json").out)]


@pytest.mark.parametrize(
    ("fault", "static", "code", "status", "words"),
    [
        (link("base", "arm"), False, None, 0, ""),
        (link("odom", "base"), True, "tf_two_publishers", 0, "/other (static), /wheels"),
        (link("odom", "base"), False, "tf_two_publishers", 0, "/other, /wheels"),
        (link("base", "laser"), True, None, 0, ""),
        (link("map", "base"), False, "tf_two_parents", 1, "'map' from /other, 'odom' from /wheels"),
        (link("odom", "laser"), True, "tf_two_parents", 1, "'odom' from /other (static)"),
        (link("base_link", "arm"), False, "tf_split", 0, "roots are 'base_link', 'map'"),
        (link("laser", "map"), False, "tf_loop", 1, "closes a loop"),
        (link("base", "arm", turn=(0, 0, 0, 0)), False, "tf_bad_transform", 1, "unit quaternion"),
    ],
)
def test_the_doctor_finds_each_fault(send, rozen, fault, static, code, status, words):
    send("mounts", link("base", "laser"), static=True)
    send("wheels", link("map", "odom"), link("odom", "base"))
    send("other", fault, static=static)
    found = json_lines(rozen("doctor", "--json", status=status).out)
    assert [one["code"] for one in found] == ([code] if code else [])
    assert all(words in one["message"] for one in found)


def test_the_doctor_keeps_robots_and_topics_apart(send, rozen):
    send("one", link("map", "base"), topic="/one/tf")
    send("two", link("odom", "base"), link("dock", "base"), topic="/two/tf")
    [found] = json_lines(rozen("doctor", "--json", status=1).out)
    assert (found["code"], found["subject"]) == ("tf_two_parents", "base")
    assert "/one" not in found["message"]
    assert rozen("doctor", "/one/tf", "--json", *WAIT).out == ""


def test_a_handover_is_no_fault(send, stranger, tool):
    send("arm", link("table", "hand"))
    tracker = stranger.publisher("/tf", TF)
    tree = tool("tf", "tree", "--json", "--duration", 1000)
    tracker.matched()
    for tick, parent in enumerate(["table", "table", "hand", "hand"]):
        tracker.put(serialize(TF, {"transforms": [link(parent, "cup", SECOND + tick)]}))
    # It logs this one, which tells that it has read the others.
    tracker.put(b"\x00\x01\x00\x00")
    tree.expect("passed over a message")
    tree.interrupt()
    assert {f["frame"]: f["parent"] for f in map(json.loads, tree.out)}["cup"] == "hand"
    assert not tree.lines("more than one")


def test_an_agent_gets_the_tree_a_transform_and_the_reason_for_none(send, router, mcp):
    send("wheels", link("odom", "base", shift=(1, 2, 0), turn=(0, 0, 0.6, 0.8)))
    send("mounts", link("base", "laser", shift=(0, 0, 3)), link("dock", "plug"), static=True)
    server = mcp(router.endpoint)
    tree = server.call("ros_frames")
    assert [f["frame"] for f in tree["frames"]] == ["dock", "plug", "odom", "base", "laser"]
    assert [finding["code"] for finding in tree["findings"]] == ["tf_split"]

    found = server.call("ros_frames", target="odom", source="laser", timeout=PATIENCE)
    assert found["translation"] == {"x": 1, "y": 2, "z": 3}
    assert found["rpy"] == pytest.approx({"roll": 0, "pitch": 0, "yaw": 2 * math.asin(0.6)})
    assert not found["static"]
    assert "a link is missing" in server.error(
        "ros_frames", target="odom", source="plug", timeout=2
    )
    assert "give both" in server.error("ros_frames", target="odom")


def test_a_large_tree_comes_in_pages(send, router, mcp):
    send("snake", *(link(str(index), str(index + 1)) for index in range(40)), static=True)
    server, names, offset = mcp(router.endpoint, "--max-reply-bytes", 8192), [], 0
    while offset is not None:
        page = server.call("ros_frames", duration=0, offset=offset)
        assert len(page["frames"]) < 41
        names += [frame["frame"] for frame in page["frames"]]
        offset = page.get("next_offset")
    assert names == [str(index) for index in range(41)]
