"""The commands of `rozen`, as a person or a script uses them."""

import json
import math
import re
import signal
import socket
import subprocess

import pytest

import foreign
from foreign import TYPES, message
from harness import (
    PATIENCE,
    ROZEN,
    VECTORS,
    Process,
    clean_environment,
    json_lines,
    run,
    vectors,
    wait_until,
)
from puppet import INT

STRING = "std_msgs/msg/String"
TWIST = "geometry_msgs/msg/Twist"
SHOWN_TOPICS = ["/battery", "/camera/image", "/joint_states", "/pose", "/rosout", "/scan"]
DEMO_TOPICS = sorted(
    [
        *SHOWN_TOPICS,
        "/camera/transition_event",
        "/cmd_vel",
        "/parameter_events",
        "/robot_description",
        "/tf",
        "/tf_static",
    ]
)


def test_demo_shows_computed_messages_and_ends():
    shown = json_lines(run("demo", "--json").out)
    assert sorted({line["topic"] for line in shown}) == SHOWN_TOPICS
    positions = [line["message"]["pose"]["position"] for line in shown if line["topic"] == "/pose"]
    assert positions[0] != positions[-1]
    assert all(math.hypot(p["x"], p["y"]) == pytest.approx(1.5) for p in positions)
    image = next(line["message"] for line in shown if line["topic"] == "/camera/image")
    assert len(image["data"]) == image["height"] * image["step"]


def test_demo_never_joins_another_router(router, stranger):
    tokens, samples = stranger.watch(), stranger.listen("**")
    env = {
        "ZENOH_CONNECT": router.endpoint,
        "ZENOH_SESSION_CONFIG_URI": "/missing",
        "ZENOH_CONFIG_OVERRIDE": f'connect/endpoints=["{router.endpoint}"]',
        "ROS_DISTRO": "?",
    }
    with Process(ROZEN, "demo", env=env) as demo:
        demo.expect("# /rosout")
        assert not [token for token in tokens.copy() if "foreign" not in token]
        assert demo.wait().lines(r"frame_id: laser")
    assert samples == []
    assert "its own router" in run("demo", "--connect", router.endpoint, status=2).err


def test_demo_fails_on_a_taken_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in run("demo", "--serve", "--port", taken.getsockname()[1], status=1).err


def test_lists(robot):
    assert run("--connect", robot, "node", "list").out == "/camera\n/demo_robot\n"
    assert run("topic", "--connect", robot, "list").out.split() == DEMO_TOPICS
    env = {"ZENOH_CONNECT": robot.removeprefix("tcp/")}
    assert "/scan [sensor_msgs/msg/LaserScan]\n" in run("topic", "list", "-t", env=env).out
    assert (
        " * /pose [geometry_msgs/msg/PoseStamped] 1 publisher\n"
        in run("topic", "list", "-v", env=env).out
    )
    assert run("topic", "list", "-c", env=env).out == f"{len(DEMO_TOPICS)}\n"
    assert json_lines(run("node", "list", "--json", env=env).out)[1]["name"] == "/demo_robot"


def test_echo_cuts_yaml_but_never_json(robot):
    echo = ("topic", "echo", "scan", "--connect", robot)
    scans = json_lines(run(*echo, "--count", 2, "--json").out)
    assert [len(scan["ranges"]) for scan in scans] == [360, 360]
    text = run(*echo, "--once").out
    assert text.endswith("- '...'\nintensities: []\n---\n") and text.count("\n- ") == 129
    assert run(*echo, "--once", "-f").out.count("\n- ") == 360


def test_echo_of_a_wrong_name_or_type_says_what_is_right(robot):
    echo = ("topic", "echo", "--connect", robot, "--timeout", 0.3)
    assert "the nearest topic is /pose" in run(*echo, "/pos", status=1).err
    assert "publishes geometry_msgs/msg/PoseStamped" in run(*echo, "/pose", STRING, status=1).err
    assert "invalid name" in run(*echo, "/po se", status=2).err


def test_echo_ends_quietly_on_a_closed_pipe(robot):
    command = [ROZEN, "topic", "echo", "/joint_states", "--connect", robot]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=clean_environment()
    ) as echo:
        assert echo.stdout.readline() == b"header:\n"
        echo.stdout.close()
        assert (echo.wait(PATIENCE), echo.stderr.read()) == (0, b"")


def test_echo_waits_for_a_publisher_and_reads_its_history(tool, puppet):
    echo = tool("topic", "echo", "/t", "--count", 2, "--json")
    echo.expect("nothing publishes /t")
    puppet().publisher("/t", latched=True).publish(2)
    assert echo.wait().out == ['{"data":0}', '{"data":1}']


def test_echo_with_a_type_hears_a_plain_zenoh_program(tool, stranger):
    echo = tool("topic", "echo", "/t", "std_msgs/UInt32", "--once")
    publisher = stranger.session.declare_publisher(stranger.describe("MP", "/t", INT)[0])
    wait_until(lambda: publisher.matching_status.matching)
    publisher.put(foreign.number(9))
    assert echo.wait().out == ["data: 9", "---"]


def test_echo_never_decodes_with_another_layout(tool, stranger):
    stranger.publisher("/t", STRING, hash="RIHS01_" + "ab" * 32)
    error = tool("topic", "echo", "/t").wait(1).err[-1]
    assert "ab" * 32 in error and TYPES.hash_rihs01(STRING) in error and "--interfaces" in error


def test_pub_once_waits_for_its_subscriber(tool, stranger):
    pub = tool("topic", "pub", "-1", "/cmd_vel", TWIST, "{linear: {x: 0.25}, angular: {z: -1}}")
    pub.expect("waiting for 1 matching")
    heard = stranger.subscribe("/cmd_vel", TWIST)
    pub.wait()
    [sample] = wait_until(lambda: heard)
    twist = TYPES.deserialize_cdr(sample.payload.to_bytes(), TWIST)
    assert (twist.linear.x, twist.linear.y, twist.angular.z) == (0.25, 0, -1)


def test_pub_repeats_until_its_count_or_an_interrupt(tool, stranger):
    heard = stranger.subscribe("/t", STRING)
    assert len(tool("topic", "pub", "/t", STRING, "data: x", "-t", 3, "-r", 100).wait().out) == 3
    wait_until(lambda: len(heard) == 3)
    assert heard[0].payload.to_bytes() == foreign.encode(message(STRING, data="x"))
    endless = tool("topic", "pub", "/t", STRING, "data: y", "-r", 100, "--json")
    endless.expect('{"data":"y"}', 5)
    endless.interrupt()


def test_pub_names_a_wrong_field_and_the_nearest_right_one(tool, stranger):
    heard = stranger.subscribe("/cmd_vel", TWIST)
    [error] = tool("topic", "pub", "-1", "/cmd_vel", TWIST, "{lineer: {x: 1}}").wait(1).err
    assert "'lineer'" in error and "'linear'" in error
    assert heard == []


def test_pub_with_nobody_listening_times_out(tool):
    pub = tool("topic", "pub", "-1", "/t", STRING, "--max-wait-time-secs", 0.1).wait(1)
    assert pub.out == [] and "nothing was published" in pub.err[-1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("topc list", "did you mean 'topic'"),
        ("topic", "echo"),
        ("topic echo", "topic is required"),
        ("topic echo /t --count -1", "--count"),
        ("topic echo /t --timeout nan", "--timeout"),
        ("topic list --bogus", "--bogus"),
        ("topic pub /t std_msgs/String --times 0", "--times"),
        ("topic pub /t std_msgs/String --rate 0", "--rate"),
        ("topic echo /t --csv --json", "--csv or --json"),
        ("topic echo /t --filter m.data", "jq"),
        ("topic echo /t --save-image a.bmp", ".png, .jpg or .npy"),
        ("topic echo /t --qos-reliability sure", "best_effort"),
        ("topic hz /t -w 0", "--window"),
        ("completion fish", "bash,zsh"),
        ("node list --distro foxy", "humble, jazzy, kilted or lyrical"),
        ("node list --domain -1", "domain"),
        ("node list --connect host:port", "not an endpoint"),
    ],
)
def test_wrong_usage(router, arguments, cause):
    assert cause in run(*arguments.split(), env={"ZENOH_CONNECT": router.endpoint}, status=2).err


def helps(*path):
    """The help of each command that has no commands under it."""
    text = run(*path, "--help").out
    verbs = re.findall(r"^  (\w+)", text.partition("SUBCOMMANDS:")[2].split("\n\n")[0], re.M)
    if not verbs:
        yield " ".join(path), text
    for verb in verbs:
        yield from helps(*path, verb)


def test_every_commands_help_has_an_example():
    found = dict(helps())
    assert {"topic hz", "node info", "router"} <= found.keys()
    for command, text in found.items():
        assert re.search(rf"^Example: .*rozen {command}\b", text, re.M), command


def test_interface_hash_lists_what_ros_generates():
    expected = (VECTORS / "jazzy-hashes.tsv").read_text().splitlines()
    assert sorted(run("interface", "hash").out.splitlines()) == sorted(expected)


def test_cdr_both_ways():
    record = next(r for r in vectors("messages.jsonl") if r["type"] == "sensor_msgs/msg/JointState")
    decoded = run("cdr", "decode", record["type"], stdin=bytes.fromhex(record["payload"])).out
    assert json.loads(decoded) == record["values"]
    expected = bytearray.fromhex(record["payload"])
    for offset, length in record["padding"]:
        expected[offset : offset + length] = bytes(length)
    assert run("cdr", "encode", record["type"], decoded).stdout == expected
    assert run("cdr", "encode", record["type"], "-", stdin=decoded.encode()).stdout == expected

    assert "bytes" in run("cdr", "decode", record["type"], stdin=expected[:-1], status=1).err
    too_large = ("cdr", "decode", record["type"], "--max-message-bytes", 50)
    assert "message limit of 50" in run(*too_large, stdin=expected, status=1).err


def test_pub_with_a_count_fails_unless_it_sends_them_all(router, tool, stranger):
    heard = stranger.subscribe("/t", STRING)
    command = ("topic", "pub", "/t", STRING, "data: x", "-r", 100, "-t")
    unread = [ROZEN, "--connect", router.endpoint, *map(str, command), "010"]
    with subprocess.Popen(unread, stdout=subprocess.PIPE, env=clean_environment()) as pub:
        pub.stdout.close()
        assert pub.wait(PATIENCE) == 0
    wait_until(lambda: len(heard) == 10)

    interrupted, cut_off = tool(*command, 10**6), tool(*command, 10**6)
    for pub in (interrupted, cut_off):
        pub.expect("publishing #1:")
    assert "interrupted after" in interrupted.interrupt(1).err[-1]
    router.kill()
    assert "lost the router after" in cut_off.wait(1).err[-1]


def test_empty_arguments_are_refused(router):
    pub = ("topic", "pub", "-1", "/t", TWIST, "--connect", router.endpoint)
    assert "values are empty" in run(*pub, "", status=2).err
    assert "--rate" in run(*pub, "{}", "-r", "", status=2).err


def test_a_later_signal_ends_an_echo_that_is_stuck_on_its_pipe(robot):
    command = [ROZEN, "topic", "echo", "/camera/image", "--json", "--connect", robot]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=clean_environment()) as echo:
        assert echo.stdout.read(1) == b"{"
        wait_until(lambda: echo.terminate() or echo.poll(), "it to end")
        assert echo.returncode == -signal.SIGTERM
