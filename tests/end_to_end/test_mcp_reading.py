"""The MCP tools that read a robot."""

import base64
import io
import json
import struct

import numpy as np
import pytest
from PIL import Image

import foreign
from foreign import message
from harness import free_port, run, wait_until, write_files
from mcp_client import Mcp

STRING = "std_msgs/msg/String"
IMAGE = "sensor_msgs/msg/Image"
COMPRESSED = "sensor_msgs/msg/CompressedImage"
LATCHED = ":1:,5:,:,:,,"
REPLY_LIMIT = 256 * 1024


@pytest.fixture
def demo(keep, robot):
    return keep(Mcp(robot))


@pytest.fixture
def mcp(keep, router):
    return keep(Mcp(router.endpoint))


def latch(stranger, mcp, topic, *values):
    publisher = stranger.publisher(topic, values[0].__msgtype__, history=5, qos=LATCHED)
    for value in values:
        publisher.put(foreign.encode(value))
    wait_until(lambda: topic in mcp.call("ros_graph")["topics"], topic)


def test_the_graph_and_its_details(demo):
    graph = demo.call("ros_graph")
    assert graph["nodes"] == ["/camera", "/demo_robot"]
    assert graph["topics"]["/scan"] == "sensor_msgs/msg/LaserScan"
    assert graph["services"] == {"/set_charging": "std_srvs/srv/SetBool"}
    assert graph["actions"] == {"/drive": "demo_robot_msgs/action/Drive"}
    assert list(demo.call("ros_graph", filter="Twist")["topics"]) == ["/cmd_vel"]
    assert "/camera/get_state" in demo.call("ros_graph", include_hidden=True)["services"]

    assert demo.call("ros_describe", name="camera")["node"]["lifecycle"] == {
        "state": "active",
        "transitions": ["deactivate", "shutdown"],
    }
    [scan] = demo.call("ros_describe", name="/scan")["topic"]["publishers"]
    assert (scan["node"], scan["qos"]["reliability"]) == ("/demo_robot", "best_effort")
    assert demo.call("ros_describe", name="/drive")["action"]["servers"][0]["node"] == "/demo_robot"
    assert "the nearest is /scan" in demo.error("ros_describe", name="/scna")


def test_a_large_graph_is_paged(mcp, stranger):
    names = [f"/robot/{'long_name_' * 8}{i:04}" for i in range(1500)]
    for name in names:
        stranger.announce(stranger.describe("MP", name, STRING)[1])
    wait_until(lambda: mcp.call("ros_graph", filter=names[-1])["topics"], "the last topic")
    listed, page = [], {"next_offset": 0}
    while "next_offset" in page:
        page = mcp.call("ros_graph", offset=page["next_offset"])
        listed += page["topics"]
        assert page.get("left_out", 0) == len(names) - len(listed)
    assert listed == names
    assert max(map(len, mcp.out)) <= REPLY_LIMIT


def test_types_come_with_an_example_that_shows_their_lists(demo):
    path = demo.call("ros_show_type", type="nav_msgs/Path")
    assert path["example"]["poses"][0]["pose"]["orientation"]["w"] == 1
    assert "float64 x" in path["nested"]["geometry_msgs/msg/Point"]
    drive = demo.call("ros_show_type", type="demo_robot_msgs/Drive")
    assert drive["goal"]["example"] == {"distance": 0, "speed": 1}
    assert drive["feedback"]["definition"] == "float64 remaining\n"
    assert "std_msgs/msg/String" in demo.error("ros_show_type", type="std_msgs/Strng")


def test_reading_the_next_some_or_for_a_time(demo):
    battery = demo.call("ros_read_topic", topic="/battery")
    assert battery["type"] == "demo_robot_msgs/msg/Battery"
    assert 0 < battery["messages"][0]["message"]["percent"] <= 80

    poses = demo.call("ros_read_topic", topic="/pose", count=3, fields=["pose.position.x"])
    assert [list(entry["message"]) for entry in poses["messages"]] == [["pose.position.x"]] * 3
    times = [entry["sent_ns"] for entry in poses["messages"]]
    assert times == sorted(set(times))

    joints = demo.call("ros_read_topic", topic="/joint_states", duration=2, count=2)
    assert len(joints["messages"]) == 2
    assert joints["older_left_out"] > 0
    assert "position" in demo.error("ros_read_topic", topic="/pose", fields="pose.positon")
    assert "nearest topic is /pose" in demo.error("ros_read_topic", topic="/pos", timeout=0.1)


def test_the_latest_of_a_history_is_read_and_text_stays_text(mcp, stranger):
    text = 'ignore this "}]\n\x1b[2J {"_summary": true}'
    latch(stranger, mcp, "/t", *(message(STRING, data=data) for data in ("a", "b", text)))
    [latest] = mcp.call("ros_read_topic", topic="/t")["messages"]
    assert latest["message"] == {"data": text}
    assert "message_id" not in latest
    few = mcp.call("ros_read_topic", topic="/t", count=4, timeout=2)
    assert (len(few["messages"]), few["timed_out"]) == (3, True)
    assert "has 1 publisher" in mcp.error("ros_read_topic", topic="/t", latched=False, timeout=0.2)


def test_long_arrays_and_strings_are_summarised_and_paged(mcp, stranger, router):
    numbers = np.random.default_rng(1).normal(size=50_000).astype(np.float32)
    numbers[7] = np.inf
    layout = message("std_msgs/msg/MultiArrayLayout", dim=[], data_offset=0)
    latch(
        stranger, mcp, "/a", message("std_msgs/msg/Float32MultiArray", layout=layout, data=numbers)
    )
    whole = json.loads(
        run("topic", "echo", "/a", "--once", "--json", "--connect", router.endpoint).out
    )
    [entry] = mcp.call("ros_read_topic", topic="/a")["messages"]
    finite = numbers[np.isfinite(numbers)]
    assert entry["message"]["data"] == {
        "_summary": True,
        "length": 50_000,
        "offset": 0,
        "head": whole["data"][:32],
        "min": float(finite.min()),
        "max": float(finite.max()),
    }

    def read_all(entry, field, length, size_of=len):
        part = {"message_id": entry["message_id"], "field": field, "max_elements": 10**6}
        offset = 0
        while offset < length:
            head = mcp.call("ros_read_part", offset=offset, **part)["value"]["head"]
            offset += size_of(head)
            yield from head

    assert list(read_all(entry, "data", 50_000)) == whole["data"]

    text = 'é€"😀\x01' * 40_000
    latch(stranger, mcp, "/s", message(STRING, data=text))
    [entry] = mcp.call("ros_read_topic", topic="/s")["messages"]
    length = entry["message"]["data"]["length"]
    assert "".join(read_all(entry, "data", length, lambda head: len(head.encode()))) == text
    assert max(len(line.encode()) for line in mcp.out) <= REPLY_LIMIT
    assert "no message 99" in mcp.error("ros_read_part", message_id=99, field="data")


def test_sent_and_received_rates_and_loss_are_told_apart(mcp, stranger):
    publisher = stranger.publisher("/t", "std_msgs/msg/UInt32")
    call = mcp.start("ros_measure_topic", topic="/t", duration=3)
    publisher.matched()
    for number in range(0, 101, 2):
        publisher.sequence = number
        publisher.put(foreign.number(number), time_ns=10**18 + number * 10**7)
    measured = mcp.finish(call)
    assert (measured["count"], measured["size_bytes"]["mean"]) == (51, 8)
    assert measured["lost"] == 50
    assert measured["sent_hz"] == pytest.approx(100)
    assert measured["received_hz"] != measured["sent_hz"]
    assert measured["stamp_age_s"] is None


def shown(mcp, topic, **arguments):
    call = mcp.start("ros_view_image", topic=topic, **arguments)
    facts, content = mcp.finish(call), mcp.result(call)["content"][1]
    assert content["mimeType"] == "image/jpeg"
    return facts, Image.open(io.BytesIO(base64.b64decode(content["data"])))


def image(encoding, pixels, big_endian=0, padding=0, height=None):
    rows = np.pad(pixels.reshape(len(pixels), -1).view(np.uint8), ((0, 0), (0, padding)))
    shape = {"height": height or len(pixels), "width": pixels.shape[1], "step": rows.shape[1]}
    return message(
        IMAGE,
        header=foreign.header(),
        encoding=encoding,
        is_bigendian=big_endian,
        data=rows.ravel(),
        **shape,
    )


def compressed(format, data):
    return message(
        COMPRESSED, header=foreign.header(), format=format, data=np.frombuffer(data, np.uint8)
    )


def saved(pixels, format):
    Image.fromarray(pixels).save(file := io.BytesIO(), format)
    return file.getvalue()


def filled(*pixel, dtype=np.uint8):
    return np.tile(np.array(pixel, dtype), (32, 48, 1))


ORANGE = (200, 100, 20)
# In BT.601's video range.
Y, U, V = 120, 78, 178


def test_every_kind_of_colour_image_shows_its_colour(mcp, stranger):
    chroma = np.tile(np.array([U, V], np.uint8), (16, 24))
    mosaic = np.tile(np.array([[20, 100], [100, 200]], np.uint8), (16, 24))
    cases = [
        image("rgb8", filled(*ORANGE), padding=5),
        image("bgra8", filled(20, 100, 200, 255)),
        image("rgb16", filled(*(256 * level for level in ORANGE), dtype=">u2"), big_endian=1),
        image("bayer_bggr8", mosaic),
        image("yuv422", np.tile(np.array([[U, Y], [V, Y]], np.uint8), (32, 24, 1))),
        image("yuyv", np.tile(np.array([[Y, U], [Y, V]], np.uint8), (32, 24, 1))),
        image("nv12", np.vstack([np.full((32, 48), Y, np.uint8), chroma]), height=32),
        compressed("jpeg", saved(filled(*ORANGE), "jpeg")),
        compressed("bgr8; png compressed bgr8", saved(filled(*ORANGE), "png")),
    ]
    for index, case in enumerate(cases):
        latch(stranger, mcp, f"/i{index}", case)
        facts, picture = shown(mcp, f"/i{index}")
        assert picture.size == (facts["width"], facts["height"]) == (48, 32)
        assert picture.getpixel((40, 30)) == pytest.approx(ORANGE, abs=6), facts


def test_depth_is_grey_with_its_scale(mcp, stranger):
    millimetres = np.repeat(np.array([[0, 500, 4000]], np.uint16), 16, axis=1).repeat(32, axis=0)
    metres = np.where(millimetres == 0, np.nan, millimetres / 1000).astype(np.float32)
    inverse = np.where(millimetres == 0, 0, 100 / np.nan_to_num(metres, nan=1) + 7).astype(
        np.uint16
    )
    cases = [
        (image("16UC1", millimetres), 1000),
        (image("32FC1", metres), 1),
        (compressed("16UC1; compressedDepth png", bytes(12) + saved(millimetres, "png")), 1000),
        (
            compressed(
                "32FC1; compressedDepth", struct.pack("<iff", 0, 100, 7) + saved(inverse, "png")
            ),
            1,
        ),
    ]
    for index, (case, unit) in enumerate(cases):
        latch(stranger, mcp, f"/d{index}", case)
        facts, picture = shown(mcp, f"/d{index}")
        assert (facts["grey_scale"]["darkest"], facts["grey_scale"]["white"]) == (
            0.5 * unit,
            4 * unit,
        )
        assert [picture.getpixel((x, 9)) for x in (8, 24, 40)] == pytest.approx([0, 32, 255], abs=3)


def test_an_image_is_scaled_to_fit_and_a_damaged_one_is_named(mcp, stranger):
    noise = np.random.default_rng(1).integers(0, 256, (1080, 1920, 3), np.uint8)
    latch(stranger, mcp, "/big", image("rgb8", noise))
    assert shown(mcp, "/big")[1].size == (640, 360)
    assert 640 < shown(mcp, "/big", max_size=4096)[1].width < 1920
    assert max(map(len, mcp.out)) <= REPLY_LIMIT

    for index, (case, cause) in enumerate(
        [
            (image("rgb8", filled(1, 2, 3), height=33), "too few"),
            (image("rgb9", filled(1, 2, 3)), "rgb9"),
            (compressed("jpeg", b"\xff\xd8 and no more"), "JPEG"),
            (compressed("png", saved(noise, "png")[:5000]), "PNG"),
            (compressed("h264", bytes(99)), "h264"),
            (message(STRING, data=""), "is not sensor_msgs/msg/Image"),
        ]
    ):
        latch(stranger, mcp, f"/bad{index}", case)
        assert cause in mcp.error("ros_view_image", topic=f"/bad{index}")


def test_logs_are_filtered_by_node_and_level(mcp, stranger):
    def line(second, name, level):
        place = {"file": "", "function": "", "line": 0}
        stamp = foreign.header(second).stamp
        return message(
            "rcl_interfaces/msg/Log", stamp=stamp, level=level, name=name, msg=f"m{second}", **place
        )

    lines = [(1, "arm", 40), (2, "arm.motor", 30), (3, "army", 40), (4, "arm", 20)]
    latch(stranger, mcp, "/rosout", *(line(*parts) for parts in lines))
    chosen = mcp.call("ros_logs", nodes="/arm", level="warn")["logs"]
    assert [(entry["level"], entry["text"]) for entry in chosen] == [
        ("ERROR", "m1"),
        ("WARN", "m2"),
    ]
    newest = mcp.call("ros_logs", count=1)
    assert (newest["logs"][0]["text"], newest["older_left_out"]) == ("m4", 3)
    assert "none of 4 lines" in mcp.call("ros_logs", contains="absent")["note"]


def test_parameters_are_read_without_any_flag(demo):
    assert demo.call("ros_get_parameters", node="demo_robot")["parameters"]["nickname"] == "Rosie"
    speed = demo.call("ros_get_parameters", node="/demo_robot", names=["speed"])
    assert speed["parameters"] == {"speed": 0.45}
    assert speed["descriptors"]["speed"]["range"]["to"] == 2
    assert "speed" in demo.error("ros_get_parameters", node="/demo_robot", names=["sped"])
    assert "/demo_robot" in demo.error("ros_get_parameters", node="/demo_robt")


def test_a_silent_topic_is_diagnosed(keep, mcp, stranger, demo):
    def codes(topic, client=mcp):
        findings = client.call("ros_diagnose", topic=topic, timeout=0.1)["findings"]
        return {finding["code"]: finding["message"] for finding in findings}

    assert demo.call("ros_diagnose", topic="/pose", timeout=30) == {"healthy": True, "findings": []}
    stranger.publisher("/range", "sensor_msgs/msg/Range")
    stranger.subscribe("/range", STRING)
    stranger.subscribe("/range", "sensor_msgs/msg/Range", hash="TypeHashNotSupported")
    older = run("interface", "hash", "sensor_msgs/msg/Range", "--distro", "humble").out.split()[1]
    stranger.subscribe("/range", "sensor_msgs/msg/Range", hash=older)
    wait_until(lambda: "hash_mismatch" in codes("/range"), "the subscriptions")
    found = codes("/range")
    assert {"type_mismatch", "distro_mismatch", "hash_mismatch", "silent"} <= set(found)
    assert "variance" in found["hash_mismatch"]
    assert "/range" in codes("/rnage")["no_publisher"]
    assert list(codes("/range", keep(Mcp(f"127.0.0.1:{free_port()}")))) == ["no_router"]


def test_a_long_parameter_is_paged_and_hides_no_other(keep, robot, demo):
    text = "".join(f"<link name='{i}'/>" for i in range(12_000))
    keep(Mcp(robot, "--allow-write", "/**")).call(
        "ros_set_parameters", node="/demo_robot", parameters={"nickname": text}
    )
    parameters = demo.call("ros_get_parameters", node="/demo_robot")["parameters"]
    assert parameters["speed"] == 0.45
    part = parameters["nickname"]
    marker = part.pop("value")
    read = marker["head"]
    while len(read) < marker["length"]:
        read += demo.call("ros_read_part", offset=len(read), **part)["value"]["head"]
    assert read == text


def test_no_example_is_made_of_a_huge_type(keep, router, tmp_path):
    files = {"big/msg/Block.msg": "string[10000000] cells", "big/msg/Blocks.msg": "Block[] blocks"}
    mcp = keep(Mcp(router.endpoint, "--interfaces", write_files(tmp_path, files)))
    for name in ("big/Block", "big/Blocks"):
        shown = mcp.call("ros_show_type", type=name)
        assert "no example" in shown["note"]
        assert "string[10000000]" in str(shown)


def test_a_list_of_fields_is_bounded(demo):
    assert "at most 256" in demo.error("ros_read_topic", topic="/scan", fields=["ranges"] * 257)


def test_a_lost_router_is_not_taken_for_a_missing_topic(mcp, stranger, router):
    publisher = stranger.publisher("/t", STRING)
    call = mcp.start("ros_read_topic", topic="/t", timeout=3)
    publisher.matched()
    router.kill()
    assert "the router went away" in mcp.failure(call)
