"""Message classes, against ROS's own bytes and against rosbags."""

import array
import copy
import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from rozen.msgs.geometry_msgs.msg import Point, Pose, PoseArray, Quaternion
from rozen.msgs.sensor_msgs.msg import Image, Imu, JointState, LaserScan, NavSatStatus
from rozen.msgs.std_msgs.msg import Header, String, UInt8

import rozen
from harness import clean_environment, run, vectors, write_files

STANDARD = rozen.Interfaces()
CAPTURED = [row for row in vectors("messages.jsonl") if row["type"] in STANDARD.names()]


def spelled(value):
    """As the captures have numbers that are not finite."""
    if isinstance(value, dict):
        return {name: spelled(field) for name, field in value.items()}
    if isinstance(value, list):
        return [*map(spelled, value)]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


@pytest.mark.parametrize("row", CAPTURED, ids=lambda row: f"{row['type']} {row['case']}")
def test_what_rclcpp_sent(row):
    cls, payload = STANDARD[row["type"]], bytearray.fromhex(row["payload"])
    message = rozen.from_cdr(cls, payload)
    assert spelled(rozen.to_dict(message)) == row["values"]
    assert row["key"].endswith(rozen.type_hash(cls))
    for start, size in row["padding"]:
        payload[start : start + size] = bytes(size)
    assert rozen.to_cdr(rozen.from_dict(cls, rozen.to_dict(message))) == payload
    assert rozen.from_json(cls, rozen.to_json(message)) == message
    for size in range(len(payload) - 3):
        with pytest.raises(rozen.BadPayload):
            rozen.from_cdr(cls, payload[:size])


def test_every_capture_of_a_standard_type_is_among_them():
    assert len(CAPTURED) > 40


@pytest.mark.parametrize("distro", ["humble", "jazzy", "lyrical"])
def test_every_standard_message_has_a_default_that_survives(distro):
    interfaces = rozen.Interfaces(distro=distro)
    messages = [interfaces[name]() for name in interfaces if "/msg/" in name]
    assert len(messages) > 150
    for message in messages:
        assert rozen.from_cdr(type(message), rozen.to_cdr(message)) == message
        assert pickle.loads(pickle.dumps(message)) == message


def test_defaults_constants_and_repr():
    assert (Quaternion().w, NavSatStatus.STATUS_NO_FIX) == (1, -1)
    assert Imu().orientation_covariance.tolist() == [0] * 9
    assert repr(Header(frame_id="a\n")) == r"Header(stamp=Time(sec=0, nanosec=0), frame_id='a\n')"
    assert repr(Image(data=bytes(1000))).endswith("0, 0, ... 984 more])")
    first, second = Pose(), Pose()
    first.position.x = 1
    assert (second.position.x, first != second, first == Pose(position={"x": 1})) == (0, True, True)
    with pytest.raises(TypeError):
        NavSatStatus.STATUS_NO_FIX = 3


def test_copies():
    state = JointState(header={"frame_id": "a"}, name=["j"], position=[math.nan])
    shallow, deep = copy.copy(state), copy.deepcopy(state)
    assert state == shallow == deep
    state.position[0], state.header.frame_id = 1, "b"
    assert (shallow == state, deep.header.frame_id, math.isnan(deep.position[0])) == (
        True,
        "a",
        True,
    )


@pytest.mark.parametrize(
    ("make", "error", "text"),
    [
        (lambda: Point(xx=1), TypeError, "xx"),
        (lambda: Point(1, 2), TypeError, r"Point\(x=\.\.\.\)"),
        (lambda: setattr(Point(), "w", 1), AttributeError, "Point.w"),
        (lambda: Point(x="1"), TypeError, "Point.x.*str"),
        (lambda: UInt8(data=256), ValueError, "data.*256"),
        (lambda: UInt8(data=1.5), ValueError, "data.*1.5"),
        (lambda: String(data=b"a"), TypeError, "data.*bytes"),
        (lambda: String(data="\ud800"), ValueError, "data.*surrogate"),
        (lambda: Pose(position=Quaternion()), TypeError, "position.*Point.*Quaternion"),
        (
            lambda: PoseArray(poses=[{}, {"position": {"z": None}}]),
            TypeError,
            r"poses\[1\].position.z",
        ),
        (lambda: Imu(orientation_covariance=[1]), ValueError, "orientation_covariance.*9"),
        (lambda: Image(data=np.array([1, -1])), ValueError, r"data\[1\]"),
        (lambda: Image(data=np.array([0.5])), ValueError, r"data\[0\]"),
        (lambda: LaserScan(ranges=np.array([1e300])), ValueError, r"ranges\[0\]"),
        (lambda: LaserScan(ranges=b"1234"), TypeError, "ranges"),
        (lambda: JointState(name="elbow"), TypeError, "name"),
    ],
)
def test_a_wrong_value_names_its_field(make, error, text):
    with pytest.raises(error, match=text):
        make()


def test_a_list_that_was_changed_in_place_is_checked_when_sent():
    state = JointState()
    state.name.append(3)
    with pytest.raises(TypeError, match=r"name\[0\]"):
        rozen.to_cdr(state)


@pytest.mark.parametrize(
    "given",
    [
        [1, 2.0],
        (1, 2),
        range(1, 3),
        array.array("f", [1, 2]),
        memoryview(array.array("d", [1, 2])),
        np.array([1, 2], ">f4"),
        np.array([1, 0, 2], "f4")[::2],
        np.array([[1], [2]]),
        [np.float16(1), np.int8(2)],
    ],
)
def test_any_buffer_or_sequence_is_taken(given):
    ranges = rozen.from_cdr(LaserScan, rozen.to_cdr(LaserScan(ranges=given))).ranges
    assert (ranges.dtype, ranges.tolist()) == (np.float32, [1, 2])


def test_a_large_array_is_a_view_only_of_what_cannot_change():
    payload = rozen.to_cdr(Image(data=bytes(range(256)) * 4096))
    assert np.shares_memory(rozen.from_cdr(Image, payload).data, np.frombuffer(payload, np.uint8))
    reused = bytearray(payload)
    image = rozen.from_cdr(Image, reused)
    reused[:] = bytes(len(reused))
    assert rozen.to_cdr(image) == payload


def test_a_derived_class():
    class Named(Point):
        def __init__(self, label, **fields):
            super().__init__(**fields)
            self.label = label

    named = copy.deepcopy(Named("home", x=2))
    assert (named.label, rozen.to_cdr(named)) == ("home", rozen.to_cdr(Point(x=2)))


AWKWARD = {
    "my_msgs/msg/Odd.msg": '# Says """ and \\\nint8 MODE=3\nint8 from 4 # C:\\new\n'
    "string<=2[<=2] list\nfloat32[2] int\nbool self\nstd_msgs/Header property\n",
    "my_msgs/srv/Ask.srv": "Odd odd\n---\nbool ok\n",
}


def python(folder, *arguments, stdin=b"", **variables):
    command = [sys.executable, *arguments]
    env = clean_environment(**variables)
    return subprocess.run(
        command, cwd=folder, env=env, input=stdin, capture_output=True
    ).stdout.decode()


def test_a_users_types_need_no_compiler_and_pickle_to_where_they_are_unknown(tmp_path):
    odd = rozen.Interfaces(write_files(tmp_path, AWKWARD))["my_msgs/msg/Odd"]
    assert (odd.MODE, odd().from_, rozen.to_dict(odd(from_=5))["from"]) == (3, 4, 5)
    for too_long in ["abc"], ["a", "b", "c"]:
        with pytest.raises(ValueError, match="list"):
            odd(list=too_long)
    unpickle = "import pickle, sys; print(pickle.load(sys.stdin.buffer).list)"
    assert python(tmp_path, "-c", unpickle, stdin=pickle.dumps(odd(list=["é"]))) == "['é']\n"
    by_import = "from rozen.msgs.my_msgs.srv import Ask; print(Ask.Request().odd.MODE)"
    assert python(tmp_path, "-c", by_import, ROZEN_INTERFACE_PATH=str(tmp_path)) == "3\n"


def test_a_wrong_import():
    with pytest.raises(ImportError, match="Strng"):
        from rozen.msgs.std_msgs.msg import Strng  # noqa: F401
    with pytest.raises(ModuleNotFoundError, match="std_mgs"):
        import rozen.msgs.std_mgs.msg  # noqa: F401


def test_stubs_let_mypy_find_exactly_the_mistakes(tmp_path):
    program = """\
import rozen
from rozen.msgs.my_msgs.msg import Odd
from rozen.msgs.my_msgs.srv import Ask
from rozen.msgs.std_msgs.msg import Bool, Header

odd = Odd(from_=Odd.MODE, list=["a"], int=[1.0, 2.0], self=Bool().data, property=Header())
node = rozen.Node("n")
ok: bool = node.client("ask", Ask).call(Ask.Request(odd=odd)).ok
node.publisher("odd", Odd).publish(Header())  # wrong
node.subscribe("odd", Odd, lambda heard: heard.property.stamp.secs)  # wrong
odd.from_ = "a"  # wrong
"""
    write_files(tmp_path, AWKWARD | {"program.py": program})
    run(
        "gen",
        "--lang",
        "python",
        "--out",
        tmp_path / "typings",
        "--interfaces",
        tmp_path,
        "my_msgs",
    )
    assert [path.name for path in (tmp_path / "typings/rozen/msgs").iterdir()] == ["my_msgs"]
    report = python(tmp_path, "-m", "mypy", "--strict", "program.py", MYPYPATH="typings")
    errors = [line.split(": error")[0] for line in report.splitlines() if ": error" in line]
    assert errors == [f"program.py:{line}" for line in (9, 10, 11)], report
