import os

import numpy as np
import pytest
from rosbags.rosbag2 import Writer
from rozen.msgs.geometry_msgs.msg import PoseStamped
from rozen.msgs.sensor_msgs.msg import Image
from rozen.msgs.std_msgs.msg import String, UInt32

import rozen
from foreign_types import TYPES, serialize
from recordings import INT, by_mcap, by_rosbags, cat, numbers, payloads, write_mcap


def test_messages_have_the_classes_of_live_topics(tmp_path):
    kind = "geometry_msgs/msg/PoseStamped"
    with Writer(tmp_path / "bag", version=9) as writer:
        connection = writer.add_connection("/pose", kind, typestore=TYPES)
        writer.write(connection, 5, serialize(kind, {"pose": {"position": {"x": 1.5}}}))
    bag = rozen.BagReader(tmp_path / "bag")
    [(topic, time, message)] = bag
    assert (topic, time, type(message), message.pose.position.x) == ("/pose", 5, PoseStamped, 1.5)
    assert bag.topics == [("/pose", kind, rozen.type_hash(PoseStamped), 1, [], PoseStamped)]
    assert (bag.start_ns, bag.end_ns, bag.message_count, bag.damage) == (5, 5, 1, None)


@pytest.mark.parametrize("compression", [None, "lz4", "zstd"])
def test_others_read_what_it_writes(tmp_path, compression):
    own = rozen.class_from_definition("own/msg/Count", "int8 n\nstring[] words")
    folder = tmp_path / "new" / "bag"
    with rozen.BagWriter(folder, compression=compression, custom_data={"a": "b"}) as bag:
        bag.add_topic("/map", String, rozen.Qos.latched())
        bag.write("/map", 3, String(data="é"))
        bag.write("/own", 2, own(n=-1, words=["x"]))
        bag.write("/map", 1, serialize("std_msgs/msg/String", {"data": "bytes"}))
        with pytest.raises(rozen.TypeMismatch):
            bag.write("/map", 4, UInt32())
        with pytest.raises(rozen.InvalidArgument, match="add_topic"):
            bag.write("/new", 4, b"\0\1\0\0")
    assert by_rosbags(folder) == [
        ("/map", 1, {"data": "bytes"}),
        ("/own", 2, {"n": -1, "words": ["x"]}),
        ("/map", 3, {"data": "é"}),
    ]
    assert len(by_mcap(folder / "bag_0.mcap")) == 3
    again = rozen.BagReader(folder)
    assert again.topics[0].offered == [rozen.Qos.latched()] and again.custom_data == {"a": "b"}
    assert list(again.messages("/own")) == [("/own", 2, own(n=-1, words=["x"]))]
    with pytest.raises(rozen.Closed):
        bag.write("/map", 5, String())
    with pytest.raises(rozen.Refused):
        rozen.BagWriter(folder)


def check_every_type(folder, interfaces):
    with rozen.BagWriter(folder) as bag:
        for time, name in enumerate(interfaces):
            if "/action/" not in name and "WString" not in name:  # rosbags has no wstring.
                cls = interfaces[name].Event if "/srv/" in name else interfaces[name]
                bag.write(f"/{name}", time, cls())
    ours = cat(folder)
    assert len(ours) > 200 and by_rosbags(folder) == ours


def test_rosbags_reads_the_definition_of_every_standard_type(tmp_path):
    check_every_type(tmp_path / "bag", rozen.Interfaces())


if "ROZEN_CORPUS" in os.environ:

    def test_and_of_every_type_of_the_corpus(tmp_path):
        corpus = rozen.Interfaces(f"{os.environ['ROZEN_CORPUS']}/corpus/interfaces")
        check_every_type(tmp_path / "bag", corpus)


def test_arrays_stay_whole_after_the_reader_has_moved_on(tmp_path):
    with rozen.BagWriter(tmp_path / "bag") as bag:
        for shade in range(20):
            pixels = np.full((600 if shade % 2 else 200, 300, 3), shade, np.uint8)
            bag.write("/image", shade, rozen.image_from_array(pixels, "rgb8"))
    images = [image for _, _, image in rozen.BagReader(tmp_path / "bag")]
    assert [set(np.unique(rozen.as_array(image))) for image in images] == [{n} for n in range(20)]
    assert type(images[0]) is Image


def test_filters_and_a_copy_of_what_has_no_definition(tmp_path):
    own = {"/own": {"type": "own/msg/Count", "definition": ""}}
    file = write_mcap(
        tmp_path / "x.mcap", [("/own", 0, b"\0\1\0\0\7"), *numbers(9, step=1, start=1)], own
    )
    bag = rozen.BagReader(file)
    assert [m.data for _, _, m in bag.messages(["n"], start_ns=3, end_ns=6)] == [2, 3, 4]
    assert list(bag.messages([])) == []
    with pytest.raises(rozen.NotFound):
        bag.messages("/absent")
    messages = bag.messages()
    with pytest.raises(rozen.UnknownType, match="own/msg/Count"):
        next(messages)
    assert len(list(messages)) == 9

    with rozen.BagWriter(tmp_path / "copy") as copy:
        for topic in bag.topics:
            copy.copy_topic(topic)
        for entry in bag.messages(raw=True):
            copy.write(*entry)
    assert payloads(tmp_path / "copy") == payloads(file)


def test_damage_is_raised_after_all_that_can_be_read(tmp_path):
    file = write_mcap(tmp_path / "x.mcap", numbers(1000))
    file.write_bytes(file.read_bytes()[:-3])
    bag, read = rozen.BagReader(file), []
    with pytest.raises(rozen.DamagedBag, match=f"cut short at byte {file.stat().st_size}"):
        read.extend(message.data for _, _, message in bag)
    assert read == list(range(1000)) and "cut short" in bag.damage


def test_a_writer_that_is_dropped_finishes_its_recording(tmp_path):
    rozen.BagWriter(tmp_path / "bag").write("/n", 1, UInt32(data=4))
    assert payloads(tmp_path / "bag") == {"/n": [serialize(INT, {"data": 4})]}


def test_a_forked_child_reads_its_parents_recording(script, tmp_path):
    file = write_mcap(tmp_path / "x.mcap", numbers(10))
    program = script(f"""
        import os
        bag = rozen.BagReader({str(file)!r})
        if os.fork() == 0:
            print("sum", sum(message.data for _, _, message in bag))
            os._exit(0)
        os.wait()
    """)
    assert program.wait().out == ["sum 45"]


def test_a_forked_child_leaves_its_parents_writer_alone(script, tmp_path):
    script(f"""
        import os
        from rozen.msgs.std_msgs.msg import UInt32
        writer = rozen.BagWriter({str(tmp_path / "bag")!r})
        writer.write("/n", 1, UInt32(data=1))
        if os.fork() == 0:
            del writer
            os._exit(0)
        os.wait()
        writer.write("/n", 2, UInt32(data=2))
        writer.close()
    """).wait()
    assert cat(tmp_path / "bag") == by_rosbags(tmp_path / "bag")
    assert [message["data"] for _, _, message in cat(tmp_path / "bag")] == [1, 2]


def test_a_latched_message_larger_than_a_file_is_not_repeated_for_each_message(tmp_path):
    with rozen.BagWriter(tmp_path / "bag", file_bytes=10_000) as writer:
        writer.add_topic("/map", String, rozen.Qos.latched())
        writer.write("/map", 0, String(data="x" * 20_000))
        for time in range(1000):
            writer.write("/n", time, UInt32(data=time))
    files = list((tmp_path / "bag").glob("*.mcap"))
    assert 2 < len(files) < 8 and len(payloads(tmp_path / "bag")["/n"]) == 1000
    assert all(by_mcap(file)[0][1].topic == "/map" for file in files)


def test_it_reads_what_it_writes_to_a_folder_whose_name_is_not_utf_8(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    with rozen.BagWriter(folder) as writer:
        writer.write("/n", 1, UInt32(data=7))
    assert [message.data for _, _, message in rozen.BagReader(folder)] == [7]
