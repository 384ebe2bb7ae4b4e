"""`rozen bag play`, to nodes that are not ours."""

import itertools
import json
import time

import pytest

import foreign
from foreign_types import hash_of, serialize
from harness import ROZEN, Process, run, wait_until
from recordings import INT, TEXT, cat, chunks_of, info, numbers, payloads, qos_text, write_mcap
from terminal import Terminal

SECOND = 10**9
TWIST, RANGE = "geometry_msgs/msg/Twist", "sensor_msgs/msg/Range"
CLOCK, FRAMES = "rosgraph_msgs/msg/Clock", "tf2_msgs/msg/TFMessage"


@pytest.fixture
def bag(tmp_path):
    return lambda *contents: write_mcap(tmp_path / "x.mcap", *contents)


@pytest.fixture
def play(tool):
    return lambda file, *flags: tool("bag", "play", file, *flags)


def data_of(values, count):
    wait_until(lambda: len(values) >= count, f"{count} messages")
    return [value["data"] for value in values]


def gaps_of(samples):
    sent = [foreign.read_attachment(sample).time_ns / SECOND for sample in samples]
    return [later - earlier for earlier, later in itertools.pairwise(sent)]


def test_record_play_record_gives_equal_payloads(keep, robot, tool, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    recorder = keep(
        Process(ROZEN, "--connect", robot, "bag", "record", "--all-topics", "-o", first)
    )
    recorder.expect("recording to")
    wait_until(lambda: len({t for t, _, _ in cat(first, "--raw", status=1)}) >= 7)
    recorder.interrupt()
    recorded = payloads(first)
    recorded.pop("/parameter_events", None)

    recorder = tool("bag", "record", "--all-topics", "-o", second, "--json")
    recorder.expect("recording to")
    tool("bag", "play", first, "-w", len(recorded)).wait()
    result = json.loads(recorder.interrupt().out[0])
    assert payloads(second) == recorded and result["lost"] + result["missed"] == 0
    kept = [topic for topic in info(first)["topics"] if topic["name"] in recorded]
    assert info(second)["topics"] == kept


def test_topics_remaps_and_a_part_of_the_time(stranger, bag, play):
    file = bag(numbers(50, "/a", SECOND) + numbers(50, "b", SECOND) + numbers(50, "/c", SECOND))
    a, b, c, moved = (stranger.values(name, INT) for name in ("/a", "/b", "/c", "/moved"))
    flags = ("--start-offset", 10, "--playback-duration", 4, "-r", 100, "--json")
    player = play(file, "--topics", "/a", "b", "--remap", "a:=moved", "-w", 2, *flags).wait()
    assert json.loads(player.out[0]) == {"messages": 10}
    assert data_of(b, 5) == data_of(moved, 5) == [10, 11, 12, 13, 14] and a == c == []
    for flag, value in ("--remap", "/d:=/e"), ("--exclude-topics", "/d"), ("--topics", "/d"):
        assert play(file, flag, value).wait(1).lines("has no topic /d")


def test_it_is_never_early_and_does_not_rush_after_a_stall(stranger, bag, play):
    samples = stranger.subscribe("/n", INT)
    player = play(bag(numbers(30, step=SECOND // 10)), "--rate", 2, "-w", 1)
    wait_until(lambda: len(samples) >= 3)
    with player.frozen():
        time.sleep(1)
    player.wait()
    wait_until(lambda: len(samples) == 30)
    gaps = gaps_of(samples)
    # A message may be up to 0.1 s late, and the next then follows sooner.
    assert all(sum(gaps[index : index + 10]) > 0.35 for index in range(20))


def test_a_loop_goes_on_until_ctrl_c(stranger, bag, play):
    values = stranger.values("/n", INT)
    player = play(bag(numbers(3, step=SECOND // 100)), "--loop", "-w", 1)
    assert data_of(values, 7)[:7] == [0, 1, 2, 0, 1, 2, 0]
    player.interrupt()


def test_ctrl_c_sends_nothing_more_and_says_which_command_stands(stranger, bag, play):
    written = [("/cmd_vel", n * 1000 * SECOND, {"linear": {"x": n + 1.0}}) for n in range(3)]
    values = stranger.values("/cmd_vel", TWIST)
    tokens = stranger.watch()
    player = play(bag(written, {"/cmd_vel": {"type": TWIST}}), "-w", 1)
    wait_until(lambda: values)
    player.interrupt(status=1)
    wait_until(lambda: not any("rozen_player" in token for token in list(tokens)))
    assert [value["linear"]["x"] for value in values] == [1]
    assert player.lines("the last one on /cmd_vel stands") and player.lines("after 1 messages")


def test_commands_reach_a_running_robot_only_if_they_are_asked_for(router, stranger, bag, play):
    file = bag([("/cmd_vel", 1, {}), *numbers(1, "/odom", start=2)], {"/cmd_vel": {"type": TWIST}})
    commands, odometry = stranger.values("/cmd_vel", TWIST), stranger.values("/odom", INT)
    stranger.publisher("/odom", INT)
    wait_until(lambda: "Publisher count: 1" in run("topic", "info", "/odom", *at(router)).out)
    assert play(file).wait(1).lines("nothing was published: /cmd_vel looks like a command")
    assert play(file, "--exclude-topics", "/cmd_vel").wait().lines("/foreign publishes /odom too")
    play(file, "--remap", "/cmd_vel:=/cmd_old").wait()
    wait_until(lambda: len(odometry) == 2)
    assert commands == []
    play(file, "--topics", "/cmd_vel").wait()
    play(file, "--allow-commands").wait()
    wait_until(lambda: len(commands) == 2)


def at(router):
    return "--connect", router.endpoint


def test_what_speaks_for_live_nodes_is_played_only_by_name(stranger, bag, play):
    names = "/parameter_events", "/drive/_action/status", "/n"
    file = bag([(name, time, {}) for time, name in enumerate(names)])
    events, status, plain = (stranger.values(name, INT) for name in names)
    play(file, "-w", 1).wait()
    wait_until(lambda: plain)
    assert events == status == []
    play(file, "--topics", names[0], "--actions", "/drive", "-w", 2).wait()
    wait_until(lambda: events and status)


def test_the_clock_follows_the_recording_in_place_of_the_recorded_one(stranger, bag, play):
    written = [("/clock", 100 * SECOND, {}), *numbers(2, step=5 * SECOND, start=100 * SECOND)]
    ticks = stranger.values("/clock", CLOCK)
    play(bag(written, {"/clock": {"type": CLOCK}}), "--clock", "--rate", 10).wait()
    times = [tick["clock"]["sec"] + tick["clock"]["nanosec"] / SECOND for tick in ticks]
    assert len(times) >= 2 and times == sorted(times) and 100 <= times[0] < times[-1] <= 105


def test_the_recorded_qos_and_its_overrides(router, stranger, bag, play, tmp_path):
    frames = [{"transforms": [{"child_frame_id": name}]} for name in "ab"]
    written = [("/tf_static", time, frame) for time, frame in enumerate(frames)]
    written += [("/goal", 3, {}), ("/map", 2 * SECOND, {"data": 5}), *numbers(2, step=900 * SECOND)]
    latched = qos_text(durability=1, depth=0, history=3)
    topics = {
        "/tf_static": {"type": FRAMES, "qos": latched},
        "/map": {"qos": latched},
        "/goal": {"qos": latched},
        "/n": {"qos": qos_text(reliability=2, depth=3)},
    }
    overrides = tmp_path / "qos.yaml"
    overrides.write_text("/n:\n  depth: 4\n  lifespan: {sec: 2, nsec: 0}\n")
    first = stranger.values("/map", INT)
    play(bag(written, topics), "--start-offset", 2, "--qos-profile-overrides-path", overrides)
    wait_until(lambda: first)

    goals = stranger.values("/goal", INT, history=9)
    assert data_of(stranger.values("/map", INT, history=9), 1) == [5]
    static = stranger.values("/tf_static", FRAMES, history=9)
    wait_until(lambda: len(static) == 2)
    assert goals == []
    [publisher] = json.loads(run("topic", "info", "/n", "--json", *at(router)).out)["publishers"]
    assert publisher["qos"] == {
        "reliability": "best_effort",
        "durability": "volatile",
        "depth": 4,
        "lifespan_s": 2,
    }
    overrides.write_text("/n:\n  durability: transient\n")
    refused = play(bag(written, topics), "--qos-profile-overrides-path", overrides).wait(1)
    assert refused.lines("'durability: transient' is no QoS policy")


def test_each_distro_gets_its_own_layout(keep, router, stranger, bag, play):
    humble = keep(foreign.Node(router.endpoint, "old", hash=foreign.HUMBLE_HASH))
    old, new = humble.subscribe("/r", RANGE), stranger.subscribe("/r", RANGE)
    stranger.subscribe("/r", RANGE, hash=hash_of(TEXT))
    payload = serialize(RANGE, {"range": 2.5, "variance": 1})
    player = play(bag([("/r", 1, payload)], {"/r": {"type": RANGE}}), "-w", 2).wait()
    wait_until(lambda: old and new)
    assert [sample.payload.to_bytes() for sample in old + new] == [payload[:-4], payload]
    assert player.lines("/foreign gets nothing on /r")


def test_a_damaged_recording_is_played_as_far_as_it_goes(stranger, bag, play):
    file = bag(numbers(5))
    file.write_bytes(file.read_bytes()[:-10])
    values = stranger.values("/n", INT)
    assert play(file, "--loop", "-w", 1).wait(1).lines("^rozen: .* is cut short at byte")
    assert data_of(values, 5) == [0, 1, 2, 3, 4]


def test_nothing_is_played_after_a_corrupt_chunk(stranger, tmp_path, play):
    file = write_mcap(tmp_path / "x.mcap", numbers(9), chunk_size=1)
    chunk, data = chunks_of(file)[4], bytearray(file.read_bytes())
    data[chunk.chunk_start_offset + chunk.chunk_length - 6] ^= 0xFF
    file.write_bytes(data)
    values = stranger.values("/n", INT)
    assert play(file, "-w", 1).wait(1).lines("^rozen: .* is corrupt at byte")
    play(write_mcap(tmp_path / "end.mcap", numbers(1)), "-w", 1).wait()
    assert data_of(values, 5) == [0, 1, 2, 3, 0]


def test_it_fails_when_the_router_goes(router, stranger, bag, play):
    values = stranger.values("/n", INT)
    player = play(bag(numbers(2, step=900 * SECOND)))
    wait_until(lambda: values)
    router.kill()
    assert player.wait(1).lines("lost the router after 1 messages")


def test_a_terminal_has_a_progress_bar_and_a_pause_key(keep, router, stranger, bag):
    values = stranger.values("/n", INT)
    file = bag(numbers(2, step=SECOND // 2))
    screen = keep(Terminal("bag", "play", file, "--start-paused", *at(router)))
    screen.expect(r"\[ +\] 0.0 / 0.5 s, paused")
    time.sleep(1)
    assert values == []
    screen.press(" ")
    screen.expect(r"\[=+\] 0.5 / 0.5 s", "played 2 messages")
    assert data_of(values, 2) == [0, 1]
