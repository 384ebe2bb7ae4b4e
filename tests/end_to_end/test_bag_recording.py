"""`rozen bag record`, of nodes that are not ours, as rosbags and mcap read it."""

import json
import time

import pytest
import yaml
from rosbags.interfaces import QosDurability, QosReliability
from rosbags.rosbag2 import Reader

import foreign
from foreign_dds import NO_HASH
from foreign_types import hash_of, serialize
from harness import ROZEN, Process, json_lines, run, wait_until, write_files
from lyrical_stand_in import BufferPublisher
from recordings import INT, TEXT, by_mcap, by_rosbags, cat, decoded_by_mcap, info, payloads

LATCHED = ":1:,1:,:,:,,"
IMAGE = "sensor_msgs/msg/Image"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "bag"


@pytest.fixture
def record(tool, folder):
    def start(*flags, topics=0):
        recorder = tool("bag", "record", "-o", folder, "--json", *flags)
        recorder.expect("recording to")
        recorder.expect("subscribed to", topics)
        return recorder

    return start


def so_far(folder):
    """Of a recording that is not finished."""
    return cat(folder, status=1)


def stop_at(recorder, folder, count):
    wait_until(lambda: info(folder, status=1)["messages"] >= count, f"{count} messages")
    return json.loads(recorder.interrupt().out[0])


@pytest.mark.parametrize(
    "flags, compression",
    [
        ((), ""),
        (("--storage-preset-profile", "zstd_small"), "zstd"),
        (("--compression-mode", "file", "--compression-format", "zstd"), "zstd"),
        (("--compression-format", "lz4"), "lz4"),
    ],
)
def test_others_read_what_it_records(stranger, record, folder, flags, compression):
    counter = stranger.publisher("/n", INT, qos="2::,7:,:,:,,")
    latched = stranger.publisher("/map", TEXT, history=1, qos=LATCHED)
    latched.put(serialize(TEXT, {"data": "from before"}))
    recorder = record("-a", "--custom-data", 'note=a: "b"\né', "run=2", *flags, topics=2)
    late = stranger.publisher("/late", IMAGE).matched()
    late.put(serialize(IMAGE, {"data": [1, 2, 3] * 500_000}))
    for number in range(100):
        counter.matched().put(foreign.number(number), time_ns=number + 1)
    result = stop_at(recorder, folder, 102)
    assert (result["messages"], result["lost"], result["dropped"]) == (102, 0, 0)

    assert cat(folder) == by_rosbags(folder)
    assert payloads(folder)["/n"] == [foreign.number(number) for number in range(100)]
    with Reader(folder) as reader:
        connections = {connection.topic: connection for connection in reader.connections}
        assert reader.message_count == 102 and connections["/late"].digest == hash_of(IMAGE)
    [offered] = connections["/n"].ext.offered_qos_profiles
    assert (offered.depth, offered.reliability) == (7, QosReliability.BEST_EFFORT)
    [offered] = connections["/map"].ext.offered_qos_profiles
    assert offered.durability == QosDurability.TRANSIENT_LOCAL
    stated = yaml.safe_load((folder / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    assert stated["version"] == 8 and stated["custom_data"] == {"note": 'a: "b"\né', "run": "2"}

    file = folder / "bag_0.mcap"
    sent = [message.publish_time for _, channel, message in by_mcap(file) if channel.topic == "/n"]
    assert sent == list(range(1, 101))
    assert [message.data for message in decoded_by_mcap(file, "/map")] == ["from before"]
    assert (len(file.read_bytes()) < 500_000) == bool(compression)


def test_types_come_from_the_network_and_services_and_actions_are_heard(keep, robot, folder):
    recorder = keep(Process(ROZEN, "--connect", robot, "bag", "record", "-a", "-o", folder))
    recorder.expect("subscribed to /(battery|set_charging/_service_event|drive/_action/feed)", 3)
    run(
        "--connect", robot, "service", "call", "/set_charging", "std_srvs/srv/SetBool", "data: true"
    )
    run("--connect", robot, "action", "send_goal", "/drive", "{distance: 0.5, speed: 2}")
    wanted = {"/battery", "/set_charging/_service_event", "/drive/_action/feedback"}
    wait_until(lambda: wanted <= {topic for topic, _, _ in so_far(folder)})
    recorder.interrupt()
    assert cat(folder) == by_rosbags(folder)
    assert decoded_by_mcap(folder / "bag_0.mcap", "/battery")
    assert not recorder.lines("without its definition")


def test_a_type_that_nobody_describes_is_recorded_all_the_same(stranger, record, folder):
    unknown = "RIHS01_" + "1" * 64
    publisher = stranger.publisher("/own", "own/msg/Count", hash=unknown)
    recorder = record("/own", topics=1)
    publisher.matched().put(foreign.number(7))
    stop_at(recorder, folder, 1)
    assert recorder.lines("/own is recorded without its definition")
    assert payloads(folder) == {"/own": [foreign.number(7)]}
    assert info(folder)["topics"][0]["hash"] == unknown


def test_humble_and_lyrical_beside_a_latched_publisher(keep, router, stranger, record, folder):
    humble = keep(foreign.Node(router.endpoint, "old", hash=foreign.HUMBLE_HASH))
    old = humble.publisher("/range", "sensor_msgs/msg/Range")
    latched = stranger.publisher("/image", IMAGE, history=1, qos=LATCHED)
    latched.put(serialize(IMAGE, {"width": 1}))
    buffers = BufferPublisher(stranger, "/image", IMAGE)
    recorder = record("--topics", "/range", "/image", topics=2)
    old.matched().put(serialize("sensor_msgs/msg/Range", {"range": 2.5})[:-4])
    buffers.wait_for_listed(2).put(serialize(IMAGE, {"width": 2}))
    buffers.put(serialize(IMAGE, {"width": 3}), serialized=True)
    latched.put(serialize(IMAGE, {"width": 4}))
    stop_at(recorder, folder, 5)
    messages = by_rosbags(folder)
    assert sorted(m["width"] for topic, _, m in messages if topic == "/image") == [1, 2, 3, 4]
    [distance] = [message for topic, _, message in messages if topic == "/range"]
    assert distance["range"] == 2.5 and "variance" not in distance


def test_a_type_of_humble_is_decoded_later_with_humbles_layouts(keep, router, record, folder):
    recorder = record("/own")
    humble = keep(foreign.Node(router.endpoint, "old", hash=foreign.HUMBLE_HASH))
    payload = serialize("sensor_msgs/msg/Range", {"range": 2.5})[:-4]
    humble.publisher("/own", "own/msg/Sonar").matched().put(payload)
    stop_at(recorder, folder, 1)
    types = write_files(folder.parent / "types", {"own/msg/Sonar.msg": "sensor_msgs/Range echo"})
    assert cat(folder, "--interfaces", types)[0][2]["echo"]["range"] == 2.5
    assert payloads(folder) == {"/own": [payload]}


@pytest.mark.parametrize("distro", ["humble", "jazzy"])
def test_a_robot_on_dds_is_recorded_once_and_played_to(tool, dds_bridge, record, folder, distro):
    keys = ("--key-format", "ros2dds")
    theirs = dds_bridge.publisher("/n", INT, hash=NO_HASH)
    ours = tool("topic", "pub", "/n", INT, "data: 0", "--rate", 20, "--distro", distro, *keys)
    ours.expect("publishing")
    recorder = record("/n", *keys, topics=1)
    for number in (1, 2):
        theirs.matched().put(foreign.number(number))
        wait_until(lambda last=number: {"data": last} in [m for _, _, m in so_far(folder)])
    recorder.interrupt()
    ours.interrupt()
    assert [m["data"] for _, _, m in cat(folder) if m["data"]] == [1, 2]

    heard = dds_bridge.values("/back", INT, hash=NO_HASH)
    player = tool("bag", "play", folder, "--remap", "/n:=/back", "-w", 1, *keys).wait()
    wait_until(lambda: len(heard) == len(cat(folder)))
    assert not player.lines("WARN")


def test_the_flags_choose_topics(stranger, record, folder):
    names = ["/a/one", "/a/two", "/a/three", "/a/_hidden", "/b", "/c"]
    for name in names:
        stranger.publisher(name, TEXT if name == "/c" else INT)
    flags = ("-e", "^/a", "--exclude-topics", "/a/two", "/a/three", "--topic-types", TEXT)
    record(*flags, topics=2).interrupt()
    assert [topic["name"] for topic in info(folder)["topics"]] == ["/a/one", "/c"]


@pytest.mark.parametrize("limit", [("-b", 20_000), ("-d", 0.2)])
def test_each_file_of_a_split_starts_with_what_is_latched(stranger, record, folder, limit):
    for text in "first", "second":
        stranger.publisher("/map", TEXT, history=1, qos=LATCHED).put(
            serialize(TEXT, {"data": text})
        )
    counter = stranger.publisher("/n", TEXT)
    recorder = record("-a", *limit, topics=2)
    wait_until(lambda: len(so_far(folder)) == 2)
    sent = [serialize(TEXT, {"data": f"{number:1000}"}) for number in range(80)]
    for payload in sent:
        counter.matched().put(payload)
        time.sleep(0.01)
    wait_until(lambda: sum(topic == "/n" for topic, _, _ in so_far(folder)) == 80)
    recorder.interrupt()
    assert payloads(folder)["/n"] == sent
    files = list(folder.glob("*.mcap"))
    assert len(files) >= 4
    for file in files:
        messages = by_rosbags(file)
        assert sorted(m["data"] for topic, _, m in messages if topic == "/map") == [
            "first",
            "second",
        ]
        extent = file.stat().st_size if "-b" in limit else (messages[-1][1] - messages[0][1]) / 1e9
        assert extent <= limit[1]


def test_it_never_overwrites(router, tool, folder):
    folder.mkdir()
    (folder / "bag_0.mcap").write_text("precious")
    assert tool("bag", "record", "-a", "-o", folder).wait(1).lines("never overwrites")
    assert [file.read_text() for file in folder.iterdir()] == ["precious"]
    assert tool("bag", "record").wait(2).lines("say what to record")


def test_losses_are_counted_and_kept(stranger, record, folder):
    recorder = record("/n", "--max-cache-size", 1)
    with recorder.frozen():
        publisher = stranger.publisher("/n", INT)
        publisher.sequence = 2
    publisher.matched().put(foreign.number(3))
    wait_until(lambda: so_far(folder))
    publisher.sequence += 5
    for number in range(2000):
        publisher.put(foreign.number(number))
    wait_until(lambda: so_far(folder)[-1][2] == {"data": 1999})
    result = json.loads(recorder.interrupt().out[0])
    assert (result["lost"], result["missed"]) == (5, 2)
    assert result["messages"] + result["dropped"] == 2001
    assert len(payloads(folder)["/n"]) == result["messages"]
    assert recorder.lines("/n lacks messages: 5 lost")
    assert info(folder)["custom_data"] == {"missing_messages": f"/n: {7 + result['dropped']}"}


def test_after_kill_9_all_that_was_flushed_is_read(stranger, record, folder):
    publisher = stranger.publisher("/n", INT)
    recorder = record("/n", "-b", 5000, topics=1)
    for number in range(300):
        publisher.matched().put(foreign.number(number))
    # With no further message to push them out.
    wait_until(lambda: len(so_far(folder)) == 300)
    recorder.kill()
    result = run("bag", "cat", folder, "--json", status=1)
    assert [line["message"]["data"] for line in json_lines(result.out)] == list(range(300))
    assert result.err.count("is cut short at byte") == 1


def test_a_full_disk_ends_it_with_an_error_and_the_rest_is_read(keep, router, stranger, tmp_path):
    publisher = stranger.publisher("/n", INT)
    script = (
        'mkdir "$1/small" && mount -t tmpfs -o size=3m none "$1/small" || exit 9\n'
        '"$2" --connect "$3" bag record /n -o "$1/small/bag"; status=$?\n'
        'cp -r "$1/small/bag" "$1" && exit $status'
    )
    alone = ("unshare", "--user", "--map-root-user", "--mount", "--pid", "--kill-child")
    recorder = keep(Process(*alone, "sh", "-c", script, "sh", tmp_path, ROZEN, router.endpoint))
    recorder.expect("subscribed to")
    publisher.matched()
    for number in range(400):
        publisher.put(foreign.number(number) + bytes(10_000))
    assert recorder.wait(1).lines("No space left on device. The recording has stopped")
    result = run("bag", "cat", tmp_path / "bag", "--json", status=1)
    read = [line["message"]["data"] for line in json_lines(result.out)]
    assert len(read) > 300 and read == list(range(len(read))) and "is cut short" in result.err


def test_simulated_time(stranger, record, folder):
    kind = "rosgraph_msgs/msg/Clock"
    clock, counter = stranger.publisher("/clock", kind), stranger.publisher("/n", INT)
    recorder = record("/n", "--use-sim-time")
    clock.matched().put(serialize(kind, {"clock": {"sec": 5, "nanosec": 6}}))
    counter.matched().put(foreign.number(1))
    stop_at(recorder, folder, 1)
    assert cat(folder) == [("/n", 5_000_000_006, {"data": 1})]
