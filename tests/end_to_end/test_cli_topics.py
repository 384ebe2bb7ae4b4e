"""`rozen topic` and `rozen node`, beyond the basics in test_cli.py."""

import csv
import io
import json
import math
import re
import struct
import time

import numpy as np
import PIL.Image
import pytest

import foreign
from foreign_types import serialize
from harness import ROZEN, Process, json_lines, run, wait_until
from puppet import INT

STRING = "std_msgs/msg/String"
JOINTS = "sensor_msgs/msg/JointState"
IMAGE = "sensor_msgs/msg/Image"
COMPRESSED = "sensor_msgs/msg/CompressedImage"
LATCHED = ":1:,1:,:,:,,"
ARM = {"header": {"frame_id": "base"}, "name": ["a", "b"], "position": [0.5, math.inf]}


@pytest.fixture
def ask(robot):
    return lambda *arguments, **options: run(*arguments, "--connect", robot, **options)


@pytest.fixture
def echo_of(router, stranger):
    """Latches one message, and returns a function that runs `echo` on it."""

    def latch(type_name, values):
        publisher = stranger.publisher("/t", type_name, history=1, qos=LATCHED)
        publisher.put(serialize(type_name, values))
        command = ("topic", "echo", "/t", "--once", "--connect", router.endpoint)
        return lambda *flags, **options: run(*command, *flags, **options)

    return latch


def feed(process, send):
    """Sends until the process has ended."""
    wait_until(lambda: send() or process.popen.poll() is not None, "it to end")
    return process.wait()


def test_info_type_and_find(ask):
    assert ask("topic", "info", "/scan").out == (
        "Type: sensor_msgs/msg/LaserScan\nPublisher count: 1\nSubscription count: 0\n"
    )
    info = json.loads(ask("topic", "info", "cmd_vel", "--json").out)
    assert [end["node"] for end in info["subscriptions"]] == ["/demo_robot"]
    assert ask("topic", "type", "/scan").out == "sensor_msgs/msg/LaserScan\n"
    assert ask("topic", "type", "/scan", "--json").out == '"sensor_msgs/msg/LaserScan"\n'
    assert ask("topic", "find", "sensor_msgs/Image").out == "/camera/image\n"
    assert ask("topic", "find", "sensor_msgs/msg/Imu", "-c").out == "0\n"
    status = ("find", "action_msgs/msg/GoalStatusArray")
    assert ask("topic", *status).out == ""
    assert ask("topic", "--include-hidden-topics", *status).out == "/drive/_action/status\n"


def test_verbose_info_shows_what_was_announced(tool, stranger):
    publisher = stranger.publisher("/t", INT, qos="2:1:,3:2,0:,:,,")
    wait_until(lambda: tool("topic", "list").wait().out)
    assert tool("topic", "info", "/t", "-v").wait().out == [
        *(f"Type: {INT}", "", "Publisher count: 1", ""),
        *("Node name: foreign", "Node namespace: /", f"Topic type: {INT}"),
        f"Topic type hash: {foreign.hash_of(INT)}",
        *("Endpoint type: PUBLISHER", f"GID: {publisher.gid.hex('.')}", "QoS profile:"),
        *("  Reliability: BEST_EFFORT", "  History (Depth): KEEP_LAST (3)"),
        *("  Durability: TRANSIENT_LOCAL", "  Lifespan: Infinite"),
        *("  Deadline: 2000000000 nanoseconds", "  Liveliness: AUTOMATIC"),
        *("  Liveliness lease duration: Infinite", "", "Subscription count: 0", ""),
    ]


def test_node_info(ask):
    text = ask("node", "info", "/demo_robot").out
    assert text.startswith("/demo_robot\n  Subscribers:\n    /cmd_vel: geometry_msgs/msg/Twist\n")
    assert re.search(r"  Action Servers:\n    /drive: \w+/action/Drive\n  Action Clients:\n", text)
    assert "_action" not in text
    assert "/drive/_action/status" in ask("node", "info", "demo_robot", "--include-hidden").out
    node = json.loads(ask("node", "info", "/camera", "--json").out)
    assert "/camera/get_state" in [use["name"] for use in node["service_servers"]]


def test_a_slip_gets_the_nearest_right_name(ask):
    for command, right in [
        ("topic info /scn", "/scan"),
        ("topic type /pos", "/pose"),
        ("topic find sensor_msgs/msg/Imag", "sensor_msgs/msg/Image"),
        ("topic hz /scn --timeout 0.1", "/scan"),
        ("topic echo /pose --field pose.positon", "'position'"),
        ("topic pub -1 /cmd_vl {}", "/cmd_vel"),
        ("topic pub -1 /cmd_vl geometry_msgs/Twist --max-wait-time-secs 0.1", "/cmd_vel"),
        ("node info /demo_robt", "/demo_robot"),
    ]:
        assert right in ask(*command.split(), status=1).err.splitlines()[-1], command


def test_the_daemon_flags_of_scripts_are_accepted(ask):
    for command in ("topic list", "node info /camera", "topic echo /pose --once", "interface list"):
        assert ask(*command.split(), "--no-daemon", "--spin-time", 2, "--use-sim-time").out


def test_fields(echo_of):
    echo = echo_of(JOINTS, ARM)
    assert echo("--field", "header").out == "stamp:\n  sec: 0\n  nanosec: 0\nframe_id: base\n---\n"
    assert echo("--field", "header.frame_id").out == "base\n---\n"
    assert echo("--field", "position.[1]").out == "inf\n---\n"
    assert echo("--field", "name").out == '["a","b"]\n---\n'
    assert echo("--field", "position[0]", "--json").out == "0.5\n"
    several = echo("--field", "name[1]", "--field", "header.stamp", "--json").out
    assert json.loads(several) == {"name[1]": "b", "header.stamp": {"sec": 0, "nanosec": 0}}
    assert "no element 2 among its 2" in echo("--field", "name[2]", status=1).err


def test_a_string_field_is_whole_but_cannot_steer_the_terminal(echo_of):
    echo = echo_of(STRING, {"data": "<a>\n\t" + "x" * 200 + "\x1b[2J\x9b\r"})
    assert echo("--field", "data").out == "<a>\n\t" + "x" * 200 + "\\x1b[2J\\x9b\\x0d\n---\n"
    for flag in ("-f", "--csv", "--raw", "--flow-style", "--json"):
        assert not re.search("[\x1b\x9b\r]", echo(flag, "-l", 0).out), flag


def test_arrays_and_strings_can_be_left_out(echo_of):
    echo = echo_of(JOINTS, ARM)
    no_arrays = echo("--no-arr").out
    assert "frame_id: base\nname: '<sequence type: string, length: 2>'\n" in no_arrays
    assert "effort: '<sequence type: double, length: 0>'\n---\n" in no_arrays
    no_strings = echo("--no-str").out
    assert "frame_id: '<string length: <4>>'\nname:\n- '<string length: <1>>'\n" in no_strings
    assert "position:\n- 0.5\n- .inf\n" in no_strings


def test_a_fixed_array_is_described(echo_of):
    text = echo_of("sensor_msgs/msg/Imu", {})("--no-arr").out
    assert "orientation_covariance: '<array type: double[9]>'\n" in text


def test_csv_raw_and_message_info(echo_of):
    echo = echo_of(JOINTS, ARM)
    assert echo("--csv").out == "0,0,base,a,b,0.5,inf\n"
    assert echo("--csv", "-l", 1).out == "0,0,b...,a,...,0.5,...\n"
    assert echo("--csv", "--field", "position[0]", "--field", "name").out == "0.5,a,b\n"
    assert re.fullmatch(r"\d{19},\d{19},1,1,0,0,base.*\n", echo("--csv", "-i").out)
    record = json.loads(echo("-i", "--json").out)
    assert (record["publication_sequence_number"], record["message"]["name"]) == (1, ["a", "b"])
    assert bytes.fromhex(json.loads(echo("--raw", "--json").out)) == serialize(JOINTS, ARM)
    assert echo("--raw").out.startswith("b'\\x00\\x01\\x00\\x00")


def test_csv_text_stays_text(echo_of):
    risky = ["=1+1", "+1", "-1", "@a", " =a", "007", "1e5", "TRUE", "'a", "\uff1d1", '=A("b,c")']
    plain = ["a,b", 'say "hi"', "", "/scan", "épaule"]
    echo = echo_of(JOINTS, {"name": [*risky, *plain, "\t=a\nb"], "position": [-1.5]})
    [row] = csv.reader(io.StringIO(echo("--csv").out))
    assert row[3:] == [*(f"'{text}" for text in risky), *plain, "'\\x09=a\\x0ab", "-1.5"]


def test_mixed_publishers_are_all_heard(tool, stranger):
    latched = stranger.publisher("/t", INT, history=1, qos=LATCHED)
    latched.put(foreign.number(1))
    early = tool("topic", "echo", "/t", "--field", "data", "--json")
    early.expect("^1$")
    plain = stranger.publisher("/t", INT, qos="2::,5:,:,:,,")
    wait_until(lambda: "Publisher count: 2" in tool("topic", "info", "/t").wait().out)
    late = tool("topic", "echo", "/t", "--field", "data", "--json")
    late.expect("only some publishers")
    asked = tool("topic", "echo", "/t", "--once", "--qos-durability", "transient_local")
    assert asked.wait().out == ["data: 1", "---"]

    def both_hear_both():
        latched.put(foreign.number(2))
        plain.put(foreign.number(3))
        return {"2", "3"} <= set(early.out) & set(late.out)

    wait_until(both_hear_both)
    assert early.out.count("1") == 1 and "1" not in late.out


def test_echo_shows_a_message_past_its_lifespan(tool, stranger):
    publisher = stranger.publisher("/t", INT, history=1, qos=":1:,1:,:10,0:,,")
    publisher.put(foreign.number(4), time_ns=time.time_ns() - 3600 * 10**9)
    assert tool("topic", "echo", "/t", "--once").wait().out == ["data: 4", "---"]


@pytest.mark.parametrize("verb", ["echo", "pub"])
def test_qos_flags_and_the_node_name_are_announced(tool, stranger, verb):
    tokens = stranger.watch()
    flags = "--qos-profile sensor_data --qos-depth 7 --qos-durability transient_local -n probe"
    tool("topic", verb, "/t", INT, *flags.split())
    wait_until(lambda: [t for t in tokens.copy() if re.search(r"/probe/%t/.*/2:1:,7:", t)])


def test_pub_takes_the_type_from_the_graph(router, tool, stranger):
    heard = stranger.values("/t", STRING)
    wait_until(lambda: tool("topic", "list").wait().out)
    pub = ("topic", "pub", "-1", "/t", "--connect", router.endpoint)
    run(*pub, "data: a/b")
    run(*pub, "--stdin", stdin=b"data: piped\n")
    assert "values are empty" in run(*pub, "", status=2).err
    assert "values are empty" in run(*pub, "--stdin", status=2).err
    wait_until(lambda: len(heard) == 2)
    assert heard == [{"data": "a/b"}, {"data": "piped"}]


def test_meters_on_the_robot(keep, robot):
    def start(*arguments):
        return keep(Process(ROZEN, "--connect", robot, "topic", *arguments, "--once"))

    hz, bw, delay = start("hz", "/pose", "-w", 3), start("bw", "/scan"), start("delay", "/pose")
    both = start("hz", "/pose", "/joint_states", "--json")
    assert re.fullmatch(
        r"average rate: [\d.]+\n\tmin: [\d.]+s max: [\d.]+s std dev: [\d.]+s window: [23]\n"
        r"\tsent: [\d.]+ Hz received: [\d.]+ Hz lost: 0",
        "\n".join(hz.wait().out),
    )
    assert bw.wait().out[0] == "Subscribed to [/scan]"
    assert re.match(r"\tMessage size mean: (1.50 KB|15\d\d B) min:", bw.out[2])
    assert re.fullmatch(r"average delay: \d+\.\d{3}", delay.wait().out[0])
    assert [line["topic"] for line in map(json.loads, both.wait().out)] == [
        "/pose",
        "/joint_states",
    ]


def test_hz_tells_sent_from_received_and_decodes_nothing(tool, stranger):
    publisher = stranger.publisher("/t", "nobody/msg/Knows", hash="RIHS01_" + "ab" * 32)
    hz = tool("topic", "hz", "/t", "--json")
    publisher.matched()
    # By its own clock it sends 10 a second, and every other one never arrives.
    for number in range(1, 22, 2):
        publisher.sequence = number - 1
        publisher.put(b"not CDR", time_ns=10**18 + number * 10**8)
    report = json.loads(hz.expect('"count":11,.*"lost":10,')[0])
    assert report["sent_hz"] == pytest.approx(10)
    assert report["received_hz"] == pytest.approx(1 / report["period_s"]["mean"])
    hz.expect("no new message for 3 s")
    hz.interrupt()


def test_the_sent_rate_holds_for_publishers_whose_clocks_differ(tool, stranger):
    publishers = {skew: stranger.publisher("/t", INT) for skew in (0, 10**6 * 10**9)}
    hz = tool("topic", "hz", "/t", "--json", "--once")

    def send():
        for skew, publisher in publishers.items():
            publisher.put(foreign.number(0), time_ns=time.time_ns() + skew)

    report = json.loads(feed(hz, send).out[0])
    assert 0.1 < report["sent_hz"] / report["received_hz"] < 10


def test_delay_goes_by_the_simulations_clock(tool, stranger):
    clock, joints = "rosgraph_msgs/msg/Clock", stranger.publisher("/t", JOINTS)
    ticks = stranger.publisher("/clock", clock)

    def send():
        ticks.put(serialize(clock, {"clock": {"sec": 50}}))
        joints.put(serialize(JOINTS, {"header": {"stamp": {"sec": 48}}}))

    delay = feed(tool("topic", "delay", "/t", "--use-sim-time", "--once"), send)
    assert delay.out[0] == "average delay: 2.000"


def image_of(pixels, encoding):
    height, width = pixels.shape[:2]
    return {
        **{"height": height, "width": width, "step": pixels.strides[0], "encoding": encoding},
        "is_bigendian": int(pixels.dtype.byteorder == ">"),
        "data": list(pixels.tobytes()),
    }


def test_save_image_never_overwrites_unasked(ask, tmp_path):
    def save(name, *flags, **options):
        return ask(
            "topic", "echo", "/camera/image", "--save-image", tmp_path / name, *flags, **options
        )

    (tmp_path / "a.jpg").write_text("mine")
    assert "--overwrite" in save("a.jpg", status=1).err
    assert (tmp_path / "a.jpg").read_text() == "mine"
    assert save("a.jpg", "--overwrite").out == f"{tmp_path}/a.jpg\n"
    with PIL.Image.open(tmp_path / "a.jpg") as saved:
        assert (saved.format, saved.size) == ("JPEG", (160, 120))

    (tmp_path / "b-0003.png").write_text("mine")
    numbered = save("b.png", "--count", 3, "--json", status=1)
    assert json_lines(numbered.out) == [{"path": f"{tmp_path}/b-000{n}.png"} for n in (1, 2)]
    assert (tmp_path / "b-0003.png").read_text() == "mine"
    assert "No such file or directory" in save("missing/a.png", status=1).err
    assert len(list(tmp_path.iterdir())) == 4
    assert (
        "is not sensor_msgs"
        in ask("topic", "echo", "/pose", "--save-image", tmp_path / "c.png", status=1).err
    )


@pytest.mark.parametrize(
    ("encoding", "pixels", "name"),
    [
        ("rgb8", np.arange(18, dtype="u1").reshape(2, 3, 3), "a.png"),
        ("rgb8", np.arange(18, dtype="u1").reshape(2, 3, 3), "a.npy"),
        ("16UC1", np.array([[0, 1, 1234], [40000, 65535, 7]], ">u2"), "a.png"),
        ("16SC1", np.array([[0, -1, 1234]], "i2"), "a.npy"),
        ("32FC1", np.array([[0.1, math.nan], [math.inf, 12.5]], "f4"), "a.npy"),
    ],
)
def test_a_saved_image_keeps_its_values(echo_of, tmp_path, encoding, pixels, name):
    echo = echo_of(IMAGE, image_of(pixels, encoding))
    echo("--save-image", tmp_path / name)
    with (tmp_path / name).open("rb") as file:
        saved = np.load(file) if name.endswith("npy") else np.asarray(PIL.Image.open(file))
    assert np.array_equal(saved, pixels, equal_nan=True)
    if pixels.itemsize > 1:
        assert "would lose the values" in echo("--save-image", tmp_path / "a.jpg", status=1).err
        assert not (tmp_path / "a.jpg").exists()


def compressed(pixels, format):
    file = io.BytesIO()
    PIL.Image.fromarray(pixels).save(file, format)
    return file.getvalue()


def test_a_jpeg_is_saved_as_it_came(echo_of, tmp_path):
    data = compressed(np.arange(192, dtype="u1").reshape(8, 8, 3), "JPEG")
    echo_of(COMPRESSED, {"format": "jpeg", "data": list(data)})("--save-image", tmp_path / "a.jpg")
    assert (tmp_path / "a.jpg").read_bytes() == data


def test_compressed_depth_is_saved_in_metres(echo_of, tmp_path):
    data = struct.pack("<iff", 0, 1000, -100) + compressed(np.array([[0, 400]], "u2"), "PNG")
    echo = echo_of(COMPRESSED, {"format": "32FC1; compressedDepth", "data": list(data)})
    echo("--save-image", tmp_path / "a.npy")
    assert np.array_equal(np.load(tmp_path / "a.npy"), [[math.nan, 2]], equal_nan=True)


def test_a_slip_in_a_topics_name_is_pointed_out(keep, robot):
    meter = run("--connect", robot, "topic", "hz", "/pose", "/pse", "--once")
    assert "/pse" in meter.err
    command = ("topic", "pub", "/cmd_vle", "geometry_msgs/msg/Twist", "{}")
    keep(Process(ROZEN, "--connect", robot, *command)).expect("nothing subscribes.* is /cmd_vel")


def test_all_topics_are_measured(robot):
    reports = json_lines(run("--connect", robot, "topic", "hz", "-a", "--count", 2, "--json").out)
    assert {"/pose", "/scan"} <= {report["topic"] for report in reports}


def test_a_closed_pipe_ends_an_echo_that_has_nothing_more_to_print(keep, robot):
    pipeline = '"$0" --connect "$1" topic echo /robot_description | head -1'
    assert len(keep(Process("sh", "-c", pipeline, ROZEN, robot)).wait().out) == 1
