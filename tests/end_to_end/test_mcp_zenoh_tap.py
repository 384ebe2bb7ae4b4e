"""Where the Zenoh tools go past zenoh-mcp: every type, Lyrical's buffers, floods and faults."""

import re
from pathlib import Path

import pytest

import foreign
from foreign_types import FIBONACCI, define, describe, hash_of, serialize
from harness import free_port, wait_until, write_files
from lyrical_stand_in import BufferPublisher
from mcp_client import Mcp
from mcp_zenoh import BLOCK, STRING, heard, key_of, sample, serve, settle, tap

DESCRIBE = "type_description_interfaces/srv/GetTypeDescription"
IMAGE = "sensor_msgs/msg/Image"
COG = define("mill/msg/Cog", "uint16 teeth")
REPLY_LIMIT = 256 << 10


@pytest.fixture
def mcp(keep, router):
    server = keep(Mcp(router.endpoint))
    yield server
    assert max(len(line.encode()) for line in server.out) <= REPLY_LIMIT


def image(width, size=3):
    return serialize(IMAGE, {"width": width, "data": [7] * size})


def peak_megabytes(process):
    status = Path(f"/proc/{process.popen.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) >> 10


@pytest.mark.parametrize("domain", [0, 42])
def test_a_node_is_asked_for_its_type_and_samples_wait(keep, mcp, router, domain):
    node = keep(foreign.Node(router.endpoint, domain=domain))
    describer = node.serve("/foreign/get_type_description", DESCRIBE)
    cogs = node.publisher("/cog", COG)
    call = tap(mcp, node, cogs.key, max_samples=3)
    cogs.put(serialize(COG, {"teeth": 0}))
    request = describer.request()
    assert request.value["type_hash"] == hash_of(COG)
    for teeth in (1, 2):
        cogs.put(serialize(COG, {"teeth": teeth}))
    request.reply({"successful": True, "type_description": describe(COG)})
    expected = [sample(f"{domain}/cog", {"teeth": teeth}, "mill/Cog") for teeth in range(3)]
    assert mcp.finish(call)["samples"] == expected

    assert heard(mcp, node, [(cogs.key, serialize(COG, {"teeth": 0}))]) == expected[:1]
    assert len(describer.requests) == 1


def test_types_from_folders_on_humble_too(keep, router, stranger, tmp_path):
    folder = write_files(tmp_path, {"mill/msg/Cog.msg": "uint16 teeth"})
    mcp = keep(Mcp(router.endpoint, "--interfaces", folder))
    keys = [key_of(stranger, "/cog", COG, hash=hash) for hash in (None, foreign.HUMBLE_HASH)]
    samples = heard(mcp, stranger, [(key, serialize(COG, {"teeth": 9})) for key in keys])
    assert samples == 2 * [sample("0/cog", {"teeth": 9}, "mill/Cog")]


def test_an_actions_feedback_is_decoded(mcp, stranger):
    name = f"{FIBONACCI}_FeedbackMessage"
    payload = serialize(name, {"feedback": {"sequence": [1, 2]}})
    [one] = heard(mcp, stranger, [(key_of(stranger, "/count/_action/feedback", name), payload)])
    assert one["ros_type"] == "example_interfaces/Fibonacci_FeedbackMessage"
    assert one["value"]["feedback"] == {"sequence": [1, 2]}


def test_why_a_value_is_undecoded(mcp, stranger):
    stranger.serve("/foreign/get_type_description", DESCRIBE)
    changed = stranger.publisher("/changed", STRING, hash="RIHS01_" + "2" * 64)
    humble = stranger.publisher("/old", COG, hash=foreign.HUMBLE_HASH)
    keys = [changed.key, humble.key, key_of(stranger, "/cog", COG)]
    payloads = [(key, serialize(STRING, {"data": "x"})) for key in keys]
    samples = heard(mcp, stranger, [*payloads, (key_of(stranger, "/cut", STRING), b"\0\1\0\0\7")])
    reasons = ["asking that node failed", "Humble cannot", "--interfaces DIR", "byte"]
    for one, reason in zip(samples, reasons, strict=True):
        assert reason in one["value"]["_reason"]


def test_odd_type_tags_are_undecoded(mcp, stranger):
    tags = ["::dds_::_", "..::..::dds_::x_", "a::msg::dds_::\x1b_", f"a::msg::dds_::{'B' * 9000}_"]
    keys = [*tags, *(f"0/t/{tag}/RIHS01_{'3' * 64}" for tag in tags)]
    samples = heard(mcp, stranger, [(key, b"\0\1\0\0") for key in keys])
    assert [one["value"]["_undecoded"] for one in samples] == [True] * len(keys)


def test_a_guessed_layout_is_noted(mcp, stranger):
    key = key_of(stranger, "/chatter", STRING, hash="RIHS01_" + "0" * 64)
    call = tap(mcp, stranger, key, max_samples=1)
    stranger.session.put(key, serialize(STRING, {"data": "x"}))
    result = mcp.finish(call)
    assert result["samples"][0]["value"] == {"data": "x"}
    assert "may be wrong" in result["notes"][0]


@pytest.mark.parametrize("pattern", ["**", "5/camera/**", "5/camera/*/*"])
def test_lyrical_images_come_each_once(keep, mcp, router, pattern):
    node = keep(foreign.Node(router.endpoint, domain=5))
    tokens = node.watch()
    camera = BufferPublisher(node, "/camera", IMAGE)
    # It gets a copy of its own.
    node.subscribe("/camera", IMAGE)
    call = mcp.start("zenoh_subscribe", key=pattern, max_samples=4, duration_secs=30)
    camera.wait_for_listed(2)
    for width in range(4):
        camera.put(image(width), serialized=width == 2)
    samples = mcp.finish(call)["samples"]
    assert [(one["key"], one["value"]["width"]) for one in samples] == [
        ("5/camera", width) for width in range(4)
    ]
    wait_until(lambda: not any("_rozen" in token for token in tokens.copy()), "the tap to leave")


def test_a_lyrical_publisher_that_comes_later_and_one_that_is_not_asked_for(mcp, stranger):
    other = BufferPublisher(stranger, "/other", IMAGE)
    call = tap(mcp, stranger, "0/camera/x", key="0/camera/**", max_samples=1)
    BufferPublisher(stranger, "/camera", IMAGE).wait_for_listed(1).put(image(8))
    assert mcp.finish(call)["samples"][0]["value"]["width"] == 8
    assert not other.copies.listed


def test_list_keys_has_idle_topics_of_every_domain(keep, mcp, router, stranger):
    stranger.subscribe("/wanted", STRING)
    stranger.serve("/describe", DESCRIBE)
    idle = keep(foreign.Node(router.endpoint, domain=9)).publisher("/idle", COG)
    tokens = stranger.watch()
    wait_until(lambda: any("%idle" in token for token in tokens.copy()), "the token")
    wanted = {"key": "0/wanted", "ros_type": "std_msgs/String", "samples": 0}
    cog = {"key": "9/idle", "ros_type": "mill/Cog", "samples": 0}
    calls = [mcp.start("zenoh_list_keys", key=key, duration_secs=1) for key in ("**", "9/**")]
    assert [mcp.finish(call)["keys"] for call in calls] == [[wanted, cog], [cog]]
    idle.token.undeclare()
    assert mcp.call("zenoh_list_keys", duration_secs=1)["keys"] == [wanted]


def test_long_values_are_whole_if_they_fit_and_else_summarised(mcp, stranger):
    camera = key_of(stranger, "/camera", IMAGE)
    fitting = heard(mcp, stranger, [(camera, image(1, 20_000)), *50 * [("demo/x", "é" * 100)]])
    assert fitting[0]["value"]["data"] == [7] * 20_000

    picture, text = heard(mcp, stranger, [(camera, image(1, 500_000)), ("demo/x", "é" * 500_000)])
    data = picture["value"]["data"]
    assert (data["_summary"], data["length"], data["max"]) == (True, 500_000, 7)
    assert text["value"] == {"_summary": True, "length": 1_000_000, "offset": 0, "head": "é" * 256}


def test_samples_that_do_not_fit_are_counted(mcp, stranger):
    call = tap(mcp, stranger, "demo/x", max_samples=5000)
    for number in range(2100):
        stranger.session.put("demo/x", f"{number}" + '"\x01' * 50, **BLOCK)
    result = mcp.finish(call)
    assert result["truncated"]
    assert result["count"] + result["left_out"] == 2000
    numbers = [int(one["value"].split('"')[0]) for one in result["samples"]]
    assert numbers == list(range(result["count"]))
    assert numbers


def test_a_flood_of_bytes_keeps_memory_bounded(mcp, stranger):
    key, payload = key_of(stranger, "/camera", IMAGE), image(1, 2_000_000)
    call = tap(mcp, stranger, key, max_samples=400)
    while not mcp.replies(call):
        stranger.session.put(key, payload, **BLOCK)
    result = mcp.finish(call)
    assert result["samples"][0]["value"]["data"]["length"] == 2_000_000
    assert result["count"] + result["left_out"] >= 400
    assert peak_megabytes(mcp) < 250


def test_a_flood_of_keys_is_counted(mcp, stranger):
    stranger.publisher("/idle", STRING)
    call = tap(mcp, stranger, "demo/x", "zenoh_list_keys", duration_secs=4)
    for number in range(5000):
        stranger.session.put(f"demo/{number}/{'x' * 1000}", "", **BLOCK)
    result = mcp.finish(call)
    assert result["distinct_keys"] == len(result["keys"]) + result["left_out"]
    assert result["samples_on_further_keys"] > 0
    assert result["distinct_keys"] + result["samples_on_further_keys"] <= 5001


def test_a_flood_of_replies_is_counted(mcp, stranger):
    def answer(query):
        with query:
            for number in range(5000):
                query.reply(f"demo/{number}", "1")

    serve(stranger, "demo/**", answer)
    result = mcp.call("zenoh_get", selector="demo/**", timeout_ms=30_000)
    assert len(result["replies"]) + result["left_out"] == 5000


def test_a_queryable_that_never_finishes(mcp, stranger):
    held = []

    def answer(query):
        query.reply("demo/x", "1")
        held.append(query)

    serve(stranger, "demo/x", answer)
    result = mcp.call("zenoh_get", selector="demo/x", timeout_ms=1500)
    assert (result["timed_out"], result["replies"]) == (True, [sample("demo/x", 1)])


def test_a_cancelled_tap_ends(mcp, stranger):
    camera = BufferPublisher(stranger, "/camera", IMAGE)
    tokens = stranger.watch()
    calls = [mcp.start(tool, duration_secs=30) for tool in ("zenoh_subscribe", "zenoh_list_keys")]
    camera.wait_for_listed(2)
    for call in calls:
        mcp.cancel(call)
    # A tap that ran its course would outlast this one, and keep its tokens.
    mcp.call("zenoh_subscribe", key="demo/x", duration_secs=3)
    assert not [token for token in tokens.copy() if "_rozen" in token]
    assert not any(mcp.replies(call) for call in calls)


def test_a_frozen_router_is_an_error(mcp, router, stranger):
    values = stranger.listen("demo/x", lambda one: one.payload.to_string())
    settle(stranger)
    mcp.call("zenoh_info")
    with router.frozen():
        calls = [
            mcp.start("zenoh_info"),
            mcp.start("zenoh_get", selector="demo/x"),
            mcp.start("zenoh_put", key="demo/x", value="stale"),
            mcp.start("zenoh_subscribe", duration_secs=1),
            mcp.start("zenoh_list_keys", duration_secs=1),
        ]
        for call in calls:
            assert "router did not answer" in mcp.failure(call)
    mcp.call("zenoh_put", key="demo/x", value="fresh")
    assert wait_until(lambda: values) == ["fresh"]


def test_bad_key_expressions_are_refused_before_connecting(keep):
    mcp = keep(Mcp(f"tcp/127.0.0.1:{free_port()}"))
    bad = dict.fromkeys(["", "/odom", "a//b", "a/", "a*", "a/**/**", "a#b"], "not a Zenoh key")
    for key, words in (bad | {"a" * 5000: "4096 bytes", "a$*" * 50: "16 stars"}).items():
        assert words in mcp.error("zenoh_subscribe", key=key)
        assert words in mcp.error("zenoh_list_keys", key=key)
        assert words in mcp.error("zenoh_put", key=key, value="1")
        assert words in mcp.error("zenoh_get", selector=key)
    assert "no Zenoh router" in mcp.error("zenoh_info")
