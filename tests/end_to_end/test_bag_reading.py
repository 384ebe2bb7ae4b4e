"""`rozen bag cat` and `info` on what rosbags, mcap and rosbag2 write."""

import csv
import io
import json
import os
import random
import shutil
import sqlite3
import subprocess
import threading
from compression import zstd
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import yaml
from mcap.writer import CompressionType, IndexType
from rosbags.rosbag2 import CompressionFormat, CompressionMode, Reader, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from foreign_types import ADD, FIBONACCI, TYPES, deserialize, serialize
from harness import PATIENCE, ROOT, ROZEN, clean_environment, json_lines, run, write_files
from recordings import INT, TEXT, as_json, by_rosbags, cat, info, numbers, write_mcap

SAMPLES = {
    "/text": (TEXT, {"data": 'a "quoted"\n\x1b line é'}),
    "/empty": ("std_msgs/msg/Empty", {}),
    "/char": ("std_msgs/msg/Char", {"data": 65}),
    "/imu": ("sensor_msgs/msg/Imu", {"orientation": {"w": 0.5, "x": float("nan")}}),
    "/image": ("sensor_msgs/msg/Image", {"width": 2, "data": [7, 200] * 20_000}),
    "/joints": ("sensor_msgs/msg/JointState", {"name": ["a", ""], "position": [1.5, -2]}),
    "/markers": ("visualization_msgs/msg/MarkerArray", {"markers": [{"id": 3, "text": "x"}]}),
}
RANGE = "sensor_msgs/msg/Range"
HUMBLE_RANGE = serialize(RANGE, {"range": 2.5})[:-4]


def write_with_rosbags(path, storage=StoragePlugin.SQLITE3, mode=CompressionMode.NONE, version=9):
    writer = Writer(path, version=version, storage_plugin=storage)
    writer.set_compression(mode, CompressionFormat.ZSTD)
    with writer:
        for offset, (topic, (type_name, values)) in enumerate(SAMPLES.items()):
            connection = writer.add_connection(topic, type_name, typestore=TYPES)
            for step in range(3):
                writer.write(connection, 1000 + 100 * step + offset, serialize(type_name, values))
    return path


def write_old_db3(path, type_name, payload, qos=None, distro=None):
    """As rosbag2 wrote them before it embedded definitions."""
    with closing(sqlite3.connect(path)) as database, database:
        extra = [] if qos is None else [qos]
        database.executescript(f"""
            CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format
                {", offered_qos_profiles" * len(extra)});
            CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp INTEGER, data BLOB);
        """)
        row = [1, "/old", type_name, "cdr", *extra]
        database.execute(f"INSERT INTO topics VALUES({','.join('?' * len(row))})", row)
        database.execute("INSERT INTO messages VALUES(1, 1, 5, ?)", [payload])
        if distro:
            database.execute("CREATE TABLE schema(schema_version, ros_distro)")
            database.execute("INSERT INTO schema VALUES(3, ?)", [distro])
    return path


def write_metadata(folder, files, version=5, **more):
    stated = {"version": version, "relative_file_paths": files, **more}
    (folder / "metadata.yaml").write_text(yaml.dump({"rosbag2_bagfile_information": stated}))


@pytest.mark.parametrize("version", [8, 9])
@pytest.mark.parametrize(
    "storage, mode",
    [
        (storage, mode)
        for storage in StoragePlugin
        for mode in CompressionMode
        if (storage, mode) != (StoragePlugin.SQLITE3, CompressionMode.STORAGE)
    ],
)
def test_all_that_rosbags_writes_decodes_as_it_does(tmp_path, storage, mode, version):
    folder = write_with_rosbags(tmp_path / "bag", storage, mode, version)
    expected = by_rosbags(folder)
    before = sorted(folder.iterdir())
    assert len(expected) == 21 and cat(folder) == expected
    assert run("bag", "info", folder).err == ""
    assert sorted(folder.iterdir()) == before
    (folder / "metadata.yaml").unlink()
    [file] = folder.iterdir()
    assert cat(folder) == cat(file.rename(tmp_path / "a ?#% é")) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"compression": CompressionType.ZSTD},
        {"compression": CompressionType.LZ4},
        {"compression": CompressionType.NONE, "enable_crcs": False},
        {"use_chunking": False},
        {"index_types": IndexType.NONE},
        {"index_types": IndexType.CHUNK},
        {"use_statistics": False, "use_summary_offsets": False},
        {"repeat_channels": False},
        {"repeat_schemas": False},
        {
            "index_types": IndexType.NONE,
            "use_statistics": False,
            "use_summary_offsets": False,
            "repeat_channels": False,
            "repeat_schemas": False,
        },
    ],
    ids=str,
)
def test_any_mcap_comes_in_time_order_however_its_chunks_overlap(tmp_path, options):
    draw = random.Random(1)
    written = [(draw.choice(["/a", "/b"]), draw.randrange(300), {"data": n}) for n in range(2000)]
    file = write_mcap(tmp_path / "x.mcap", written, chunk_size=700, **options)
    ordered = sorted(written, key=lambda message: message[1])
    assert cat(file) == ordered
    part = [message for message in ordered if message[0] == "/b" and 100 <= message[1] < 150]
    assert cat(file, "--topics", "b", "--start-offset", 1.005e-7, "--duration", 0.505e-7) == part
    summary = info(file)
    assert (summary["messages"], summary["start_ns"], summary["end_ns"]) == (2000, 0, 299)
    assert summary["topics"][1]["count"] == sum(message[0] == "/b" for message in written)


def test_the_files_of_a_set_are_merged_by_time_and_ties_by_their_numbers(tmp_path):
    for index in range(12):
        write_mcap(tmp_path / f"x_{index}.mcap", [("/n", t, {"data": index}) for t in (1, 9)])
    assert cat(tmp_path) == [("/n", t, {"data": index}) for t in (1, 9) for index in range(12)]
    write_metadata(tmp_path, ["old_name/x_3.mcap", "x_2.mcap"], version=3)
    assert [message["data"] for _, _, message in cat(tmp_path / "metadata.yaml")] == [3, 2, 3, 2]


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_memory_does_not_grow_with_the_file(tmp_path, is_shuffled):
    times = list(range(12_000))
    if is_shuffled:
        random.Random(1).shuffle(times)
    padding = bytes(32 << 10)
    written = (("/n", time, serialize(INT, {"data": time}) + padding) for time in times)
    file = write_mcap(tmp_path / "x.mcap", written, compression=CompressionType.LZ4)
    command = [ROZEN, "bag", "cat", file, "--json"]
    # The file unpacks to 375 MiB.
    limited = ["prlimit", f"--data={(200 if is_shuffled else 30) << 20}", *command]
    done = subprocess.run(limited, env=clean_environment(), capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    assert [line["message"]["data"] for line in json_lines(done.stdout)] == sorted(times)


IDL = """
#include "robot/msg/Part.idl"
module robot { module msg {
  typedef double double__2[2];
  module Whole_Constants { const uint8 ON = 1; };
  @verbatim (language="comment", text="A whole" "\\n" "thing")
  struct Whole { @default (value=3) int16 n; double__2 pair; sequence<robot::msg::Part> parts; };
}; };
"""
PART_IDL = "module robot { module msg { struct Part { string<8> name; }; }; };"


def test_definitions_in_idl(tmp_path):
    rule = "=" * 80
    text = f"{rule}\nIDL: robot/msg/Whole\n{IDL}\n{rule}\nIDL: robot/msg/Part\n{PART_IDL}"
    store = get_typestore(Stores.EMPTY)
    store.register(get_types_from_msg("string<=8 name", "robot/msg/Part"))
    store.register(get_types_from_msg("int16 n\nfloat64[2] pair\nPart[] parts", "robot/msg/Whole"))
    part = store.types["robot/msg/Part"]("arm")
    whole = store.types["robot/msg/Whole"](-4, np.array([0.5, 2.0]), [part])
    topics = {
        "/whole": {"type": "robot/msg/Whole", "definition": text, "syntax": "ros2idl"},
        "/part": {"type": "robot::msg::Part", "definition": PART_IDL, "syntax": "omgidl"},
    }
    written = [
        (topic, 1, bytes(store.serialize_cdr(message, message.__msgtype__)))
        for topic, message in (("/whole", whole), ("/part", part))
    ]
    file = write_mcap(tmp_path / "x.mcap", written, topics)
    assert cat(file) == [("/whole", 1, as_json(whole, store)), ("/part", 1, {"name": "arm"})]


def test_the_short_names_that_converters_from_ros_1_leave(tmp_path):
    topics = {"/t": {"type": "own/msg/T", "definition": "duration[1] waits\n  Header header"}}
    payload = serialize("builtin_interfaces/msg/Duration", {"sec": -3})
    payload += serialize("std_msgs/msg/Header", {"frame_id": "map"})[4:]
    [(_, _, message)] = cat(write_mcap(tmp_path / "x.mcap", [("/t", 1, payload)], topics))
    assert message["waits"][0]["sec"] == -3 and message["header"]["frame_id"] == "map"


def test_a_definition_that_lacks_the_standard_types_that_it_nests(tmp_path):
    topics = {"/t": {"type": "own/msg/T", "definition": "geometry_msgs/Pose[1] poses"}}
    payload = serialize("geometry_msgs/msg/Pose", {"position": {"y": 2}})
    [(_, _, message)] = cat(write_mcap(tmp_path / "x.mcap", [("/t", 1, payload)], topics))
    assert message == {"poses": [deserialize("geometry_msgs/msg/Pose", payload)]}


def test_a_blank_definition_is_no_message_without_fields_if_the_hash_is_against_it(tmp_path):
    def write(type_name, type_hash):
        topic = {"type": type_name, "definition": "", "syntax": "ros2msg", "hash": type_hash}
        written = [("/t", 1, serialize(INT, {"data": 7}))]
        return write_mcap(tmp_path / "x.mcap", written, {"/t": topic})

    refused = run("bag", "cat", write("own/msg/T", "RIHS01_" + "1" * 64), status=1)
    assert refused.out == "" and "has no definition of own/msg/T" in refused.err
    assert cat(write(INT, "TypeHashNotSupported")) == [("/t", 1, {"data": 7})]
    store = get_typestore(Stores.EMPTY)
    store.register(get_types_from_msg("", "own/msg/T"))
    assert cat(write("own/msg/T", store.hash_rihs01("own/msg/T"))) == [("/t", 1, {})]


def test_a_database_of_jazzy_defines_events_under_the_name_of_their_service(tmp_path):
    payload = serialize(f"{ADD}_Event", {"request": [{"a": 1, "b": 2}]})
    file = write_old_db3(tmp_path / "x.db3", "own/srv/Add_Event", payload)
    text = "=" * 80 + "\nSRV: own/srv/Add\nint64 a\nint64 b\n---\nint64 sum\n"
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript("""
            ALTER TABLE topics ADD type_description_hash;
            CREATE TABLE message_definitions(
                topic_type, encoding, encoded_message_definition, type_description_hash);
        """)
        row = ["own/srv/Add", "ros2msg", text, ""]
        database.execute("INSERT INTO message_definitions VALUES(?, ?, ?, ?)", row)
    assert cat(file) == [("/old", 5, deserialize(f"{ADD}_Event", payload))]


def test_a_backslash_in_the_metadata_is_of_the_name_or_of_windows(tmp_path):
    write_mcap(tmp_path / "a\\b 0.mcap", numbers(1))
    write_mcap(tmp_path / "x_1.mcap", numbers(2))
    write_metadata(tmp_path, ["a\\b 0.mcap", "x\\x_1.mcap"])
    assert len(cat(tmp_path)) == 3


def test_service_events_and_feedback_by_the_whole_file_of_their_interface(tmp_path):
    event, feedback = f"{ADD}_Event", f"{FIBONACCI}_FeedbackMessage"
    sent = [
        ("/add/_service_event", 1, serialize(event, {"request": [{"a": 1, "b": 2}]})),
        ("/fib/_action/feedback", 2, serialize(feedback, {"feedback": {"sequence": [1, 1]}})),
    ]
    topics = {
        sent[0][0]: {"type": "own/srv/Add_Event", "definition": "int64 a\nint64 b\n---\nint64 sum"},
        sent[1][0]: {
            "type": "own/action/Fib_FeedbackMessage",
            "definition": "int32 order\n---\nint32[] sequence\n---\nint32[] sequence",
        },
    }
    file = write_mcap(tmp_path / "x.mcap", sent, topics)
    assert [message for _, _, message in cat(file, "--services", "add")] == [
        deserialize(event, sent[0][2])
    ]
    assert [message for _, _, message in cat(file, "--actions", "/fib")] == [
        deserialize(feedback, sent[1][2])
    ]


@pytest.mark.parametrize("distro", [None, "humble", "foxy", "rolling"])
def test_an_old_recording_has_the_layouts_of_humble(tmp_path, distro):
    file = write_old_db3(tmp_path / "x.db3", RANGE, HUMBLE_RANGE, distro=distro)
    [(_, _, message)] = cat(file, env={"ROS_DISTRO": "jazzy"})
    assert message["range"] == 2.5 and "variance" not in message
    assert "could not be decoded" in run("bag", "cat", file, "--distro", "jazzy", status=1).err


def test_the_metadata_or_a_hash_tells_the_distro(tmp_path):
    bare = {"/r": {"type": RANGE, "definition": ""}}
    file = write_mcap(tmp_path / "x.mcap", [("/r", 1, {"variance": 0.25})], bare)
    assert cat(file)[0][2]["variance"] == 0.25
    write_metadata(tmp_path, ["x.mcap"])
    assert "variance" not in cat(tmp_path)[0][2]
    write_mcap(file, [("/r", 1, {"variance": 0.25})], {"/r": bare["/r"] | {"hash": None}})
    assert cat(tmp_path)[0][2]["variance"] == 0.25
    other = {"/r": bare["/r"] | {"hash": "RIHS01_" + "0" * 64}}
    write_mcap(file, [("/r", 1, {})], other)
    assert "none here has its hash" in run("bag", "cat", file, status=1).err


@pytest.mark.parametrize(
    "qos, is_latched",
    [
        ("", False),
        ("- history: 3\n  depth: 0\n  durability: 1\n  deadline: {sec: 2147483647, nsec: 0}", True),
        ("- {history: unknown, durability: transient_local, reliability: best_available}", True),
        ("- {durability: volatile}\n- {durability: 0, depth: -1, later: [1]}", False),
    ],
)
def test_each_spelling_of_qos(tmp_path, qos, is_latched):
    file = write_old_db3(tmp_path / "x.db3", INT, serialize(INT), qos)
    assert info(file)["topics"][0]["latched"] == is_latched


def test_a_type_without_a_definition_is_named_and_the_rest_is_shown(tmp_path):
    topics = {
        "/own": {"type": "own/msg/Count", "definition": ""},
        "/json": {"type": "Log", "definition": "{}", "syntax": "jsonschema", "encoding": "json"},
    }
    written = [("/own", 1, serialize(INT, {"data": 7})), ("/json", 2, b"{}"), *numbers(1)]
    file = write_mcap(tmp_path / "x.mcap", written, topics)
    result = run("bag", "cat", file, "--json", status=1)
    assert [line["topic"] for line in json_lines(result.out)] == ["/n"]
    assert "own/msg/Count" in result.err and "--interfaces" in result.err and "'json'" in result.err
    folder = write_files(tmp_path / "types", {"own/msg/Count.msg": "uint32 n"})
    assert cat(file, "--interfaces", folder, "-x", "js|^/n") == [("/own", 1, {"n": 7})]
    assert cat(file, "--raw", "--topics", "/own", "/json") == [
        ("/own", 1, "0001000007000000"),
        ("/json", 2, "7b7d"),
    ]
    assert "the nearest is /own" in run("bag", "cat", file, "--topics", "/owne", status=1).err


def test_a_log_that_the_recorder_left_beside_its_database_is_read(tmp_path):
    file = write_old_db3(tmp_path / "x.db3", INT, serialize(INT))
    copy = tmp_path / "copy"
    copy.mkdir()
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        with database:
            database.execute("INSERT INTO messages VALUES(2, 1, 6, ?)", [serialize(INT)])
        for name in "x.db3", "x.db3-wal":
            shutil.copy(tmp_path / name, copy)
    assert [time for _, time, _ in cat(copy)] == [time for _, time, _ in cat(file)] == [5, 6]
    (tmp_path / "link.db3").symlink_to(copy / "x.db3")
    assert cat(tmp_path / "link.db3") == cat(file)
    # What leaves no trace works in a folder that is read-only.
    assert sorted(os.listdir(copy)) == ["x.db3", "x.db3-wal"]


def test_a_database_that_grows_while_it_is_opened(tmp_path):
    file = write_old_db3(tmp_path / "x.db3", INT, serialize(INT))
    is_growing, is_done = threading.Event(), threading.Event()

    def grow():
        with closing(sqlite3.connect(file, autocommit=True)) as database:
            database.executescript("""
                PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF; CREATE TABLE filler(data);
            """)
            for _ in range(10_000):
                database.execute("INSERT INTO filler VALUES(zeroblob(4096))")
                is_growing.set()
                if is_done.wait(0.001):
                    return

    writer = threading.Thread(target=grow)
    writer.start()
    is_growing.wait(PATIENCE)
    command = [ROZEN, "bag", "cat", file, "--csv"]
    # The status is 1 if it comes upon half a write.
    done = subprocess.run(command, env=clean_environment(), capture_output=True, check=False)
    is_done.set()
    writer.join()
    assert done.stdout == b"time_ns,topic,data\n5,/old,0\n", done.stderr


def test_messages_that_zstd_streamed_without_their_size(tmp_path):
    packer = zstd.ZstdCompressor()
    packed = packer.compress(serialize(TEXT, {"data": "x" * 200_000})) + packer.flush()
    assert cat(write_old_db3(tmp_path / "x.db3", TEXT, packed))[0][2] == {"data": "x" * 200_000}


def test_csv_has_named_columns_that_line_up(tmp_path):
    folder = write_with_rosbags(tmp_path / "bag")

    def rows(*flags):
        text = run("bag", "cat", folder, "--csv", *flags).out
        assert len({len(row) for row in csv.reader(io.StringIO(text))}) == 1
        return list(csv.DictReader(io.StringIO(text)))

    joints = rows("--topics", "/joints")[0]
    assert joints["time_ns"] == "1005" and joints["header.stamp.sec"] == "0"
    assert json.loads(joints["name"]) == ["a", ""] and json.loads(joints["position"]) == [1.5, -2]
    assert rows("--topics", "/imu", "--field", "orientation", "--count", 1) == [
        {"time_ns": "1003", "topic": "/imu"}
        | {f"orientation.{k}": v for k, v in zip("xyzw", ("nan", "0.0", "0.0", "0.5"), strict=True)}
    ]
    mixed = rows()
    assert len(mixed) == 21 and mixed[2]["/char.data"] == "65" and mixed[2]["/text.data"] == ""
    assert mixed[3]["/imu.orientation_covariance[8]"] == "0.0"
    formula = write_mcap(tmp_path / "f.mcap", [("=1", 1, {"data": "=2"})], {"=1": {"type": TEXT}})
    assert run("bag", "cat", formula, "--csv").out == "time_ns,topic,data\n1,'=1,'=2\n"


def test_text_for_people_cannot_steer_a_terminal(tmp_path):
    name = "/\x1b[2Jx"
    file = write_mcap(tmp_path / "x.mcap", [(name, 5, {"data": "\x1b"})], {name: {"type": TEXT}})
    shown, summary = run("bag", "cat", file).out, run("bag", "info", file).out
    assert "\x1b" not in shown + summary
    assert list(yaml.safe_load_all(shown)) == [{"data": "\x1b"}, None]
    assert "Type: std_msgs/msg/String | Count: 1" in summary


def test_a_recording_of_the_first_release_still_opens():
    folder = ROOT / "tests" / "vectors" / "recording_v8"
    assert cat(folder) == by_rosbags(folder)
    summary = info(folder)
    assert len(summary["files"]) > 1 and summary["damage"] is None
    assert {topic["name"]: topic["latched"] for topic in summary["topics"]} == {
        "/battery": False,
        "/pose": False,
        "/robot_description": True,
    }


if "ROZEN_CORPUS" in os.environ:
    CORPUS = Path(os.environ["ROZEN_CORPUS"]) / "corpus"
    BAGS = sorted(
        p for p in (CORPUS / "bags").iterdir() if p.name not in ("LICENSES", "SOURCES.md")
    )

    def store_for(reader):
        store = get_typestore(Stores.ROS2_HUMBLE)
        for package in "gps_msgs", "novatel_oem7_msgs", "velodyne_msgs":
            for file in (CORPUS / "interfaces" / package).rglob("*.msg"):
                store.register(get_types_from_msg(file.read_text(), f"{package}/msg/{file.stem}"))
        for connection in reader.connections:
            if connection.msgdef.data and "/msg/" in connection.msgtype:
                types = get_types_from_msg(connection.msgdef.data, connection.msgtype)
                store.register({k: v for k, v in types.items() if k not in store.types})
        return store

    @pytest.mark.parametrize("path", BAGS, ids=lambda path: path.name)
    def test_each_recording_of_the_corpus_decodes_as_in_rosbags(path):
        expected = []
        # In a folder, rosbags passes over a topic whose QoS the metadata spells otherwise.
        for part in sorted(path.glob("*.mcap")) or [path]:
            with Reader(part) as reader:
                store = store_for(reader)
                expected += [
                    (c.topic, time, as_json(store.deserialize_cdr(data, c.msgtype), store))
                    if "/msg/" in c.msgtype
                    else (c.topic, time, None)  # rosbags has no service events.
                    for c, time, data in reader.messages()
                ]
        ours = cat(path, "--interfaces", CORPUS / "interfaces")
        assert all(m["request"] or m["response"] for t, _, m in ours if "_service_event" in t)
        ours = [(t, time, None if "_service_event" in t else m) for t, time, m in ours]
        assert ours and ours == sorted(expected, key=lambda message: message[1])
