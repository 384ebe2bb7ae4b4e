"""One build on every distro's keys and layouts."""

import struct

import pytest
from rosbags.typesys import Stores, get_typestore

import foreign
from harness import json_lines, wait_until

HUMBLE = get_typestore(Stores.ROS2_HUMBLE)
NO_HASH = "TypeHashNotSupported"
RANGE = "sensor_msgs/msg/Range"
HUMBLE_RANGE = {
    "header": {"stamp": {"sec": 0, "nanosec": 0}, "frame_id": ""},
    "radiation_type": 1,
    "field_of_view": 0.5,
    "min_range": 0.25,
    "max_range": 4.0,
    "range": 1.5,
}
FIELDS = {**HUMBLE_RANGE, "header": foreign.header()}
HUMBLE_PAYLOAD = bytes(HUMBLE.serialize_cdr(HUMBLE.types[RANGE](**FIELDS), RANGE))
JAZZY_PAYLOAD = HUMBLE_PAYLOAD + struct.pack("<f", 2.0)


def test_a_generated_type_is_converted_for_humble(puppet, stranger):
    ours = puppet(env={"ROS_DISTRO": "humble"})
    heard = stranger.subscribe("/out", RANGE, hash=NO_HASH)
    ours.publisher("/out", RANGE, "typed").matched().publish(value={**HUMBLE_RANGE, "variance": 9})
    assert wait_until(lambda: heard)[0].payload.to_bytes() == HUMBLE_PAYLOAD

    subscription = ours.subscribe("/in", RANGE, "typed")
    # What trails a Humble payload must not be taken for Jazzy's last field.
    stranger.publisher("/in", RANGE, hash=NO_HASH).matched().put(JAZZY_PAYLOAD)
    assert subscription.values() == [{**HUMBLE_RANGE, "variance": 0.0}]


def test_echo_hears_each_distro_in_its_own_layout(tool, stranger):
    humble = stranger.publisher("/r", RANGE, hash=NO_HASH)
    jazzy = stranger.publisher("/r", RANGE)
    echo = tool("topic", "echo", "/r", "--count", 2, "--json")
    humble.matched().put(HUMBLE_PAYLOAD)
    echo.expect("range")
    jazzy.matched().put(JAZZY_PAYLOAD)
    assert json_lines("\n".join(echo.wait().out)) == [
        HUMBLE_RANGE,
        {**HUMBLE_RANGE, "variance": 2.0},
    ]
    assert not echo.lines("no data flows")


def test_pub_follows_its_subscribers_unless_a_distro_is_given(tool, stranger):
    humble = stranger.subscribe("/r", RANGE, hash=NO_HASH)
    jazzy = stranger.subscribe("/r", RANGE)
    value = "{radiation_type: 1, field_of_view: .5, min_range: .25, max_range: 4, range: 1.5}"
    tool("topic", "pub", "-1", "-w", 2, "/r", RANGE, value).wait()
    assert wait_until(lambda: humble)[0].payload.to_bytes() == HUMBLE_PAYLOAD
    assert wait_until(lambda: jazzy)[0].payload.to_bytes() == HUMBLE_PAYLOAD + bytes(4)

    assert (
        tool("topic", "pub", "-1", "/r", RANGE, value, "--distro", "jazzy")
        .wait()
        .lines("One end is Humble")
    )
    wait_until(lambda: len(jazzy) == 2)
    assert len(humble) == 1


@pytest.fixture
def custom(tmp_path):
    """An install prefix with one package, and a robot's payload for it."""
    folder = tmp_path / "share" / "robot_msgs" / "msg"
    folder.mkdir(parents=True)
    (folder / "Speed.msg").write_text("uint32 data\n")
    return tmp_path


def test_another_distros_install_is_never_used_on_humble_keys(tool, stranger, custom):
    publisher = stranger.publisher("/speed", "robot_msgs/msg/Speed", hash=NO_HASH)
    sourced = {"AMENT_PREFIX_PATH": str(custom), "ROS_DISTRO": "jazzy"}
    assert "--interfaces" in tool("topic", "echo", "/speed", env=sourced).wait(1).err[-1]

    echo = tool("topic", "echo", "/speed", "--once", "--interfaces", custom, env=sourced)
    publisher.matched().put(foreign.number(3))
    assert echo.wait().out == ["data: 3", "---"]
