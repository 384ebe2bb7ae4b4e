"""The MCP tools for recordings, and the folders that they are kept to."""

import pytest

from harness import run
from recordings import numbers, write_mcap

SECOND = 10**9
DESCRIBE, READ = "ros_describe_recording", "ros_read_recording"


@pytest.fixture
def folder(tmp_path):
    allowed = tmp_path / "bags"
    (allowed / "monday").mkdir(parents=True)
    scan = ("/scan", SECOND, {"ranges": list(range(500))})
    written = [scan, *numbers(100, step=SECOND // 10)]
    write_mcap(
        allowed / "monday" / "x.mcap", written, {"/scan": {"type": "sensor_msgs/msg/LaserScan"}}
    )
    return allowed


def test_it_lists_summarises_and_reads(mcp, router, folder):
    server = mcp(router.endpoint, "--allow-read", folder)
    [path] = server.call(DESCRIBE)["recordings"]
    summary = server.call(DESCRIBE, path=path)
    assert (summary["messages"], summary["duration_s"]) == (101, 9.9)
    assert [(topic["name"], topic["count"]) for topic in summary["topics"]] == [
        ("/n", 100),
        ("/scan", 1),
    ]

    def read(**arguments):
        result = server.call(READ, path="monday/x.mcap", topics="/n", **arguments)
        return [one["message"]["data"] for one in result["messages"]], result.get("next_offset")

    assert read(start=2, count=3) == ([20, 21, 22], 3)
    assert read(start=2, end=2.5, offset=3) == ([23, 24], None)
    assert read(every=4) == ([0, 40, 80], None)
    [scan] = server.call(READ, path=path, topics="/scan")["messages"]
    assert scan["message"]["ranges"]["length"] == 500
    rest = server.call("ros_read_part", message_id=scan["message_id"], field="ranges", offset=498)
    assert "499" in str(rest)
    assert "the nearest is /scan" in server.error(READ, path=path, topics="/scna")


def test_damage_comes_with_what_could_be_read(mcp, router, folder):
    file = folder / "monday" / "x.mcap"
    file.write_bytes(file.read_bytes()[:-5])
    result = mcp(router.endpoint, "--allow-read", folder).call(READ, path=str(file), count=2)
    assert len(result["messages"]) == 2 and "is cut short at byte" in result["damage"]


def test_nothing_outside_the_allowed_folders_is_read(mcp, router, folder, tmp_path):
    (tmp_path / "bags2").mkdir()
    secret = write_mcap(tmp_path / "bags2" / "secret.mcap", numbers(1))
    (folder / "link.mcap").symlink_to(secret)
    (folder / "set").mkdir()
    (folder / "set" / "set_0.mcap").symlink_to(secret)
    server = mcp(router.endpoint, "--allow-read", folder)
    for path in secret, "../bags2/secret.mcap", "link.mcap", "set", tmp_path / "absent":
        assert "not in the folders that --allow-read names" in server.error(READ, path=str(path))
    assert "--allow-read" in server.error(DESCRIBE, path="..")
    assert "--allow-read FOLDER" in mcp(router.endpoint).error(READ, path=str(secret))
    assert "takes a folder" in run("mcp", "--allow-read", secret, status=2).err
