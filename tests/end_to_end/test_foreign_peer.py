"""Messages both ways with an implementation that is not ours, through either side's router."""

import struct
import time

import numpy as np
import pytest

import foreign
from foreign import TYPES, message
from harness import BUILD, Process, Router, free_port, json_lines, run, wait_until
from puppet import INT, Puppet

STRING = "std_msgs/msg/String"
JOINTS = "sensor_msgs/msg/JointState"
IMAGE = "sensor_msgs/msg/Image"
JOINT_VALUES = {
    "header": {"stamp": {"sec": 7, "nanosec": 0}, "frame_id": "bäse"},
    "name": ["a", "elbow"],
    "position": [0.5, -1e300],
    "velocity": [],
    "effort": [3.0],
}


def joint_state():
    arrays = {name: np.array(JOINT_VALUES[name]) for name in ("position", "velocity", "effort")}
    return message(JOINTS, header=foreign.header(7, "bäse"), name=JOINT_VALUES["name"], **arrays)


@pytest.fixture(params=["ours", "theirs", "theirs with admin space"])
def endpoint(request, keep):
    if request.param == "ours":
        return keep(Router()).endpoint
    endpoint = f"tcp/127.0.0.1:{free_port()}"
    keep(
        foreign.open_session(
            "router", listen=[endpoint], adminspace={"enabled": "admin" in request.param}
        )
    )
    return endpoint


@pytest.fixture(params=["client", "peer"])
def other(request, keep, endpoint):
    return keep(foreign.Node(endpoint, mode=request.param))


@pytest.mark.parametrize("api", ["typed", "text"])
def test_nested_message_each_way(keep, endpoint, other, api):
    ours = keep(Puppet(endpoint))
    heard = other.subscribe("/out", JOINTS)
    publisher = ours.publisher("/out", JOINTS, api).matched()
    before = time.time_ns()
    publisher.publish(2, value=JOINT_VALUES)
    wait_until(lambda: len(heard) == 2)
    for sequence, sample in enumerate(heard, 1):
        assert sample.payload.to_bytes() == foreign.encode(joint_state())
        number, sent, length, gid = struct.unpack("<qqB16s", sample.attachment.to_bytes())
        assert (number, length, gid) == (sequence, 16, publisher.gid)
        assert before <= sent <= time.time_ns()

    subscription = ours.subscribe("/in", JOINTS, api)
    theirs = other.publisher("/in", JOINTS).matched()
    theirs.put(foreign.encode(joint_state()), time_ns=123456789)
    [received] = subscription.receive()
    assert received["value"] == JOINT_VALUES
    assert (received["sequence"], bytes(received["gid"])) == (1, theirs.gid)
    assert received["source_time"] == 123456789
    assert before <= received["receive_time"] <= time.time_ns()


def test_large_image_each_way(keep, endpoint, other):
    ours = keep(Puppet(endpoint))
    size = 1_000_003
    heard = other.subscribe("/out", IMAGE)
    ours.publisher("/out", api="image").matched().publish(first=4, size=size)
    payload = wait_until(lambda: heard)[0].payload.to_bytes()
    image = TYPES.deserialize_cdr(payload, IMAGE)
    assert (image.height, image.data.tobytes()) == (4, b"\5" * size)

    subscription = ours.subscribe("/in", api="image")
    other.publisher("/in", IMAGE).matched().put(payload)
    [received] = subscription.receive()
    assert received["slices"] > 1
    assert received["value"] == {"number": 4, "size": size, "intact": True, "in_place": False}


def test_examples_and_tools(keep, endpoint, other):
    heard = other.subscribe("/chatter", STRING)
    talker = keep(Process(BUILD / "bin" / "talker", "--connect", endpoint))
    listener = keep(Process(BUILD / "bin" / "listener", env={"ZENOH_CONNECT": endpoint}))
    first = TYPES.deserialize_cdr(wait_until(lambda: heard)[0].payload.to_bytes(), STRING)
    assert first.data.startswith("Hello World: ")
    listener.expect(r"\[listener\]: I heard: \[Hello World: \d+\]")
    other.publisher("/chatter", STRING).matched().put(foreign.encode(message(STRING, data="hi")))
    listener.expect(r"I heard: \[hi\]")

    assert run("node", "list", "--connect", endpoint).out == "/foreign\n/listener\n/talker\n"
    topic, *_ = json_lines(run("topic", "list", "--json", "--connect", endpoint).out)
    assert topic == {"name": "/chatter", "types": [STRING], "publishers": 2, "subscriptions": 2}
    talker.interrupt()
    listener.interrupt()


def test_our_tokens_are_as_rmw_zenoh_writes_them(puppet, stranger):
    tokens = stranger.watch()
    publisher = puppet(name="arm").publisher("~/state", depth=7)
    wait_until(lambda: len([token for token in tokens.copy() if "/arm" in token]) == 2)
    node, endpoint = sorted(token for token in tokens.copy() if "/arm" in token)
    session = node.split("/")[2]
    assert node == f"@ros2_lv/0/{session}/0/0/NN/%/%/arm"
    assert endpoint == (
        f"@ros2_lv/0/{session}/0/1/MP/%/%/arm/%arm%state/"
        f"std_msgs::msg::dds_::UInt32_/{TYPES.hash_rihs01(INT)}/::,7:,:,:,,"
    )
    assert publisher.gid == foreign.gid_of(endpoint)
    publisher.puppet.finish()
    wait_until(lambda: not {node, endpoint} & tokens, "the tokens to go")
