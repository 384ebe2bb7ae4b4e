"""The five tools that replace zenoh-mcp. What it answers to the same traffic is expected here."""

import pytest

import foreign
from foreign_types import serialize
from harness import free_port, wait_until
from mcp_client import Mcp
from mcp_zenoh import BLOCK, STRING, heard, key_of, sample, serve, settle, tap

STAMP = {"sec": -7, "nanosec": 4_000_000_000}
HEADER = {"stamp": STAMP, "frame_id": "base"}
POSE = {
    "position": {"x": 1.5, "y": -2.0, "z": 1e-300},
    "orientation": {"x": 0.0, "y": 0.1, "z": 0.2, "w": 1.0},
}
TWIST = {"linear": {"x": 0.25, "y": 0.0, "z": 1e21}, "angular": {"x": 0.0, "y": -1.0, "z": 3.0}}
TWELVE = {
    "std_msgs/msg/String": {"data": 'é "quoted"\n\x1b[0m'},
    "std_msgs/msg/Bool": {"data": True},
    "std_msgs/msg/Int32": {"data": -(2**31)},
    "std_msgs/msg/Int64": {"data": 2**63 - 1},
    "std_msgs/msg/Float32": {"data": 0.10000000149011612},
    "std_msgs/msg/Float64": {"data": 0.1},
    "geometry_msgs/msg/Pose": POSE,
    "geometry_msgs/msg/Twist": TWIST,
    "geometry_msgs/msg/PoseStamped": {"header": HEADER, "pose": POSE},
    "geometry_msgs/msg/TwistStamped": {"header": HEADER, "twist": TWIST},
    "sensor_msgs/msg/JointState": {
        "header": HEADER,
        "name": [f"joint{i}" for i in range(40)],
        "position": [i / 3 for i in range(40)],
        "velocity": [],
        "effort": [2.0],
    },
    "rcl_interfaces/msg/Log": {
        "stamp": STAMP,
        "level": 30,
        "name": "arm",
        "msg": "hot",
        "file": "arm.cpp",
        "function": "step",
        "line": 12,
    },
}
PLAIN = [
    (b'{"a": [1, 2.5, null], "b": "x"}', {"a": [1, 2.5, None], "b": "x"}),
    (b" 42\n", 42),
    (b"18446744073709551615", 2**64 - 1),
    (b"null", None),
    (b"hello \xc3\xa9", "hello é"),
    (b"", ""),
    (b'{"a": 1} x', '{"a": 1} x'),
    (b"1\x002", "1\x002"),
    (b"1e999", "1e999"),
    (b"\xef\xbb\xbf1", "\ufeff1"),
    (b"[" * 128 + b"]" * 128, "[" * 128 + "]" * 128),
    (b"\xff\x00", {"_binary": True, "_bytes": 2, "_hex": "ff00"}),
    (b"\xed\xa0\x80", {"_binary": True, "_bytes": 3, "_hex": "eda080"}),
    (b"\xfe" * 48, {"_binary": True, "_bytes": 48, "_hex": "fe" * 48}),
    (b"\xfe" * 49, {"_binary": True, "_bytes": 49, "_hex": "fe" * 48 + "…"}),
]


@pytest.fixture
def mcp(keep, router):
    return keep(Mcp(router.endpoint))


@pytest.mark.parametrize("hash", [None, foreign.HUMBLE_HASH, "RIHS01_abc"])
def test_the_twelve_types(mcp, stranger, hash):
    payloads = [
        (key_of(stranger, "/arm/t", name, hash=hash), serialize(name, value))
        for name, value in TWELVE.items()
    ]
    expected = [sample("0/arm/t", v, name.replace("/msg", "")) for name, v in TWELVE.items()]
    samples = heard(mcp, stranger, payloads)
    assert samples == expected
    # Python takes 1 for True, and 2 for 2.0.
    assert samples[1]["value"]["data"] is True
    assert isinstance(samples[6]["value"]["position"]["y"], float)


def test_values_with_no_type_tag(mcp, stranger):
    samples = heard(mcp, stranger, [("demo/x", payload) for payload, _ in PLAIN])
    assert samples == [sample("demo/x", value) for _, value in PLAIN]


def test_values_that_cannot_be_decoded(mcp, stranger):
    unknown = f"3/odd/shop::msg::dds_::Odd_/RIHS01_{'1' * 64}"
    short = key_of(stranger, "/short", "std_msgs/msg/Int64")
    samples = heard(mcp, stranger, [(unknown, bytes(60)), (short, b"\0\1\0\0\5")])
    for one in samples:
        one["value"].pop("_reason", None)
    odd = {"_ros_type": "shop/Odd", "_undecoded": True, "_bytes": 60, "_hex": "00" * 48 + "…"}
    cut = {"_ros_type": "std_msgs/Int64", "_undecoded": True, "_bytes": 5, "_hex": "0001000005"}
    assert samples == [sample("3/odd", odd, "shop/Odd"), sample("0/short", cut, "std_msgs/Int64")]


def test_subscribe_gives_its_fields(mcp, router, stranger):
    call = tap(mcp, stranger, "demo/x", key="demo/*", duration_secs=99, max_samples=0)
    stranger.session.put("other/x", "1")
    stranger.session.delete("demo/x")
    fields = {"endpoint": router.endpoint, "duration_secs": 30, "count": 1, "truncated": True}
    assert mcp.finish(call) == fields | {
        "key": "demo/*",
        "samples": [sample("demo/x", "", kind="Delete")],
    }
    quiet = {"key": "**", "duration_secs": 1, "count": 0, "truncated": False, "samples": []}
    assert mcp.call("zenoh_subscribe", duration_secs=0) == fields | quiet


def test_subscribe_stops_at_a_hundred(mcp, stranger):
    call = tap(mcp, stranger, "demo/x")
    for number in range(150):
        stranger.session.put("demo/x", str(number), **BLOCK)
    assert [one["value"] for one in mcp.finish(call)["samples"]] == list(range(100))


def test_list_keys_counts_samples(mcp, router, stranger):
    call = tap(mcp, stranger, "demo/x", "zenoh_list_keys", duration_secs=None)
    chatter = key_of(stranger, "/chatter", STRING)
    for key in ["demo/x", chatter, "demo/x", f"{chatter}/_buf_cpu", chatter]:
        stranger.session.put(key, "1", **BLOCK)
    assert mcp.finish(call) == {
        "endpoint": router.endpoint,
        "duration_secs": 3,
        "distinct_keys": 2,
        "keys": [
            {"key": "0/chatter", "ros_type": "std_msgs/String", "samples": 3},
            {"key": "demo/x", "ros_type": None, "samples": 2},
        ],
    }


def test_info_and_the_admin_space(mcp, router, stranger):
    [zid] = stranger.session.info.routers_zid()
    info = mcp.call("zenoh_info")
    session = info.pop("session_zid")
    assert info.pop("zenoh_version").startswith("1.")
    admin = f"@/{zid}/router"
    assert info == {"connected": True, "endpoint": router.endpoint, "router_admin_keys": [admin]}
    assert int(session, 16)

    replies = {reply["key"]: reply for reply in mcp.call("zenoh_get", selector="@/**")["replies"]}
    assert replies[admin]["value"]["locators"] == [router.endpoint]


def test_put(mcp, router, stranger):
    values = stranger.listen("demo/x", lambda one: one.payload.to_bytes())
    settle(stranger)
    large = "x" * 5_000_000
    for key, value in [("demo/x", "é"), ("demo/*", ""), ("demo/x", large)]:
        size = len(value.encode())
        result = mcp.call("zenoh_put", key=key, value=value)
        assert result == {"ok": True, "key": key, "bytes": size, "endpoint": router.endpoint}
    wait_until(lambda: len(values) == 3, "three values")
    assert values == ["é".encode(), b"", large.encode()]


def test_get(mcp, router, stranger):
    stored = key_of(stranger, "/chatter", STRING)

    def answer(query):
        with query:
            assert query.payload is None
            query.reply("demo/a", "old")
            query.reply("demo/a", str(query.parameters))
            query.reply_err("no more")
            query.reply_err(b"\xff")

    def storage(query):
        with query:
            query.reply(stored, serialize(STRING, {"data": "kept"}))

    serve(stranger, "demo/**", answer)
    serve(stranger, stored, storage)
    result = mcp.call("zenoh_get", selector="demo/**?x=1;y=*")
    result["replies"].sort(key=str)
    assert result == {
        "selector": "demo/**?x=1;y=*",
        "endpoint": router.endpoint,
        "count": 3,
        "replies": [{"error": "<binary error>"}, {"error": "no more"}, sample("demo/a", "x=1;y=*")],
    }
    replies = mcp.call("zenoh_get", selector=stored)["replies"]
    assert replies == [sample("0/chatter", {"data": "kept"}, "std_msgs/String")]
    assert mcp.call("zenoh_get", selector="nothing/**")["replies"] == []


def test_connect_and_its_default(keep, router):
    mcp = keep(Mcp(None, env={"ZENOH_CONNECT": router.endpoint}))
    assert mcp.call("zenoh_info", connect="")["endpoint"] == router.endpoint
    port = free_port()
    other = f"tcp/127.0.0.1:{port}"
    keep(foreign.open_session("router", listen=[other]))
    assert mcp.call("zenoh_put", key="a", value="b", connect=other)["endpoint"] == other
