"""A damaged recording gives what can be read, and then an error with the offset."""

import random
import re
import shutil
import sqlite3
import struct
import subprocess
from compression import zstd
from contextlib import closing

import pytest
from mcap.writer import CompressionType, IndexType
from rosbags.rosbag2 import Writer

from foreign_types import TYPES, serialize
from harness import ROZEN, clean_environment, json_lines, run
from recordings import INT, cat, chunks_of, info, numbers, write_mcap

COUNT = 3000
PLAIN = {"compression": CompressionType.NONE}


def salvage(path, *flags):
    """The numbers that are read, and the error. Little memory must do."""
    command = ["prlimit", f"--data={100 << 20}", ROZEN, "bag", "cat", path, "--json", *flags]
    done = subprocess.run(command, env=clean_environment(), capture_output=True, timeout=40)
    assert done.returncode == 1, done.stderr
    return [line["message"]["data"] for line in json_lines(done.stdout)], done.stderr.decode()


def overwrite(file, offset, data):
    with open(file, "r+b") as stream:
        stream.seek(offset)
        stream.write(data)


def write_db3(folder):
    with Writer(folder, version=9) as writer:
        connection = writer.add_connection("/n", INT, typestore=TYPES)
        for _, time, values in numbers(COUNT):
            writer.write(connection, time, serialize(INT, values) + bytes(100))
    return next(folder.glob("*.db3"))


@pytest.mark.parametrize(
    "options",
    [PLAIN, {"compression": CompressionType.ZSTD}, {"use_chunking": False}],
    ids=["plain", "zstd", "unchunked"],
)
def test_an_mcap_that_is_cut_anywhere_gives_all_before_the_cut(tmp_path, options):
    whole = write_mcap(tmp_path / "whole.mcap", numbers(COUNT), chunk_size=2000, **options)
    data, file, before = whole.read_bytes(), tmp_path / "cut.mcap", 0
    for size in sorted(
        [0, 3, 8, 9, 20, len(data) - 1, *random.Random(1).sample(range(len(data)), 25)]
    ):
        file.write_bytes(data[:size])
        read, error = salvage(file)
        assert f"cut.mcap is cut short at byte {size}\n" in error
        assert read == list(range(len(read))) and len(read) >= before
        if options is PLAIN:
            # Also those of a chunk that is not whole.
            assert serialize(INT, {"data": len(read)}) not in data[:size] or len(read) < 2
        before = len(read)
    assert before == COUNT
    assert info(file, status=1)["messages"] == COUNT


@pytest.mark.parametrize("index", [IndexType.ALL, IndexType.NONE])
@pytest.mark.parametrize("compression", list(CompressionType))
def test_a_corrupt_chunk_costs_only_its_own_messages(tmp_path, compression, index):
    options = {"chunk_size": 2000, "compression": compression}
    chunk = chunks_of(write_mcap(tmp_path / "x.mcap", numbers(COUNT), **options))[5]
    if index == IndexType.NONE:
        data = (tmp_path / "x.mcap").read_bytes()
        start = data[chunk.chunk_start_offset :][:60]
        file = write_mcap(tmp_path / "x.mcap", numbers(COUNT), index_types=index, **options)
        chunk.chunk_start_offset = file.read_bytes().index(start)
    overwrite(tmp_path / "x.mcap", chunk.chunk_start_offset + chunk.chunk_length - 40, b"\x55" * 9)
    read, error = salvage(tmp_path / "x.mcap")
    lost = range(chunk.message_start_time, chunk.message_end_time + 1)
    assert read == [values["data"] for _, time, values in numbers(COUNT) if time not in lost]
    assert f"is corrupt at byte {chunk.chunk_start_offset}:" in error


def test_a_corrupt_summary_costs_no_message(tmp_path):
    file = write_mcap(tmp_path / "x.mcap", numbers(COUNT), chunk_size=2000)
    overwrite(file, file.stat().st_size - 500, b"\xff" * 8)
    read, error = salvage(file)
    assert read == list(range(COUNT)) and "the summary fails its checksum" in error


@pytest.mark.parametrize(
    "claim, cause",
    [(1 << 62, "over the message limit"), (1 << 30, "claims to hold"), (9, "unpack")],
)
def test_a_chunk_that_lies_about_its_size_is_refused_before_it_is_allocated(tmp_path, claim, cause):
    file = write_mcap(tmp_path / "x.mcap", numbers(COUNT), chunk_size=2000)
    offset = chunks_of(file)[0].chunk_start_offset
    overwrite(file, offset + 9 + 16, struct.pack("<Q", claim))
    read, error = salvage(file)
    assert read[-1] == COUNT - 1 and read[0] > 0
    assert f"at byte {offset}:" in error and cause in error


def test_what_unpacks_to_an_absurd_size_is_refused(tmp_path):
    packer = zstd.ZstdCompressor()
    bomb = b"".join(packer.compress(bytes(1 << 20)) for _ in range(200)) + packer.flush()
    limit = ("--max-message-bytes", str(1 << 20))
    file = write_mcap(tmp_path / "message.mcap", [("/n", 1, bomb), *numbers(2)])
    read, error = salvage(file, *limit)
    assert read == [0, 1] and "more than the message limit of 1048576" in error

    whole = write_mcap(tmp_path / "x.mcap", numbers(2)).read_bytes()
    (tmp_path / "x.mcap.zstd").write_bytes(zstd.compress(whole) + bomb)
    read, error = salvage(tmp_path / "x.mcap.zstd", *limit)
    assert read == [0, 1] and "over 1000 times its size" in error


def test_a_compressed_file_that_is_cut(tmp_path):
    whole = write_mcap(tmp_path / "x.mcap", numbers(30_000), chunk_size=2000, **PLAIN).read_bytes()
    packed = zstd.compress(whole)
    (tmp_path / "cut.mcap.zstd").write_bytes(packed[: len(packed) // 2])
    read, error = salvage(tmp_path / "cut.mcap.zstd")
    assert len(read) > 10_000 and read == list(range(len(read)))
    assert f"cut.mcap.zstd is cut short at byte {len(packed) // 2}" in error


def test_a_database_that_is_cut_or_corrupt(tmp_path):
    file = write_db3(tmp_path / "bag")
    data = file.read_bytes()
    size = len(data) // 2 + 1000
    file.write_bytes(data[:size])
    read, error = salvage(file)
    assert len(read) > COUNT * 0.4 and read == list(range(len(read)))
    assert f"is cut short at byte {size}\n" in error

    file.write_bytes(data)
    page = data.index(serialize(INT, {"data": 1000}) + bytes(100)) // 4096 * 4096
    overwrite(file, page, b"\x55" * 4096)
    read, error = salvage(file)
    assert 1000 not in read and len(read) > COUNT - 60 and read == sorted(set(read))
    assert f"is corrupt at byte {page}:" in error


def test_a_set_with_a_file_missing_or_broken_metadata(tmp_path):
    file = write_db3(tmp_path / "bag")
    metadata = file.with_name("metadata.yaml")
    text = metadata.read_text()
    metadata.write_text(text.replace("  - bag.db3", "  - ../gone.db3\n  - bag.db3"))
    shutil.copy(file, tmp_path / "gone.db3")
    read, error = salvage(file.parent)
    assert read == list(range(COUNT)) and "bag/gone.db3 is left out" in error
    metadata.write_text(text[:200] + "\n: [")
    read, error = salvage(file.parent)
    assert read == list(range(COUNT)) and "metadata.yaml cannot be read" in error
    metadata.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert len(cat(file.parent)) == COUNT


def test_a_message_that_is_not_of_its_type_is_named_and_passed_over(tmp_path):
    file = write_mcap(tmp_path / "x.mcap", [("/n", 7, b"\0\1\0\0x"), *numbers(2)])
    read, error = salvage(file)
    assert read == [0, 1] and "the message on /n at 7 ns is left out" in error


def test_what_is_no_recording(tmp_path):
    def error(name):
        return run("bag", "info", tmp_path / name, status=1).err

    assert "No such file" in error("absent")
    assert "no .mcap or .db3 file" in error("")
    (tmp_path / "one.bag").write_text("#ROSBAG V2.0\n...")
    assert "ROS 1" in error("one.bag")
    with closing(sqlite3.connect(tmp_path / "other.db3")) as database:
        database.execute("CREATE TABLE other(x)")
    assert "an SQLite file, but no recording" in error("other.db3")


@pytest.mark.parametrize("kind", ["indexed", "unchunked", "db3"])
def test_no_changed_bytes_crash_or_hang_it(tmp_path, kind):
    options = {"use_chunking": kind == "indexed", "enable_crcs": False, "chunk_size": 200, **PLAIN}
    file = write_mcap(tmp_path / "x.mcap", numbers(20), **options)
    if kind == "db3":
        file = write_db3(tmp_path / "bag")
    data, draw = file.read_bytes(), random.Random(1)
    for _ in range(60):
        changed = bytearray(data)
        for _ in range(1 + len(data) // 4000):
            changed[draw.randrange(16, len(data))] = draw.choice([0, 1, 0x7F, 0x80, 0xFF])
        file.write_bytes(changed)
        command = [ROZEN, "bag", "cat", file, "--json"]
        done = subprocess.run(command, env=clean_environment(), capture_output=True, timeout=40)
        assert done.returncode == 0 or re.search(b"^rozen: ", done.stderr, re.MULTILINE)
        assert done.returncode in (0, 1) and b"bad_alloc" not in done.stderr
