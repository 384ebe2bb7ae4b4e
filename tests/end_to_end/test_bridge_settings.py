"""The flags, the file and the status view of `rozen bridge`."""

import pytest

from bridges import OLD, Bridge, Fleet, learn, send_numbers
from foreign_types import serialize
from harness import ROZEN, Process, run, wait_until, write_files
from puppet import INT

FILE = """\
# A robot.
humble:
  connect: {humble}
  domain: 3
  interfaces: [definitions]
modern: {{connect: "{modern}", distro: kilted}}
prefix: /robot1
allow:
  - /arm/**
deny: /arm/secret
topics:
  /arm/*: {{rate: 1000, queue: 2}}
  /arm/pose:
    rate: 0.001
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_has_all_settings_and_flags_add_to_it(keep, tmp_path, encoding):
    fleet = Fleet(keep, domains=(3, 0))
    write_files(tmp_path, {"definitions/robot/msg/Pose.msg": "uint32 data"})
    text = FILE.format(humble=fleet.endpoint("humble"), modern=fleet.endpoint("modern"))
    (tmp_path / "bridge.yaml").write_text(text, encoding, newline="\r\n")
    flags = ("--config", tmp_path / "bridge.yaml", "--deny", "/r2/arm/other", "--prefix", "/r2")
    bridge = keep(Bridge(*flags)).ready()

    for name in ("/base", "/arm/secret", "/arm/other"):
        fleet.humble.publisher(name, INT)
        bridge.route(name, state="denied")
    old, new = (learn(tmp_path / "definitions", "robot/msg/Pose", mark) for mark in (OLD, ""))
    heard = fleet.modern.values("/r2/arm/pose", new)
    publisher = fleet.humble.publisher("/arm/pose", old).matched()
    send_numbers(publisher, heard, [1])
    for number in (2, 3):
        publisher.put(serialize(old, {"data": number}))
    bridge.route("/arm/pose", modern_name="/r2/arm/pose", messages=1, limited=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "1: the file is empty"),
        ("prefix: /a\nalow: [/x]", "2: unknown key 'alow'; here go allow, deny,"),
        ("deny: /a\n\ndeny: /b", "3: 'deny' is given twice"),
        ("prefix: /a\nallow: []", "2: `allow` is empty"),
        ("allow:\n  - /a\n  - /b, /c", "3: '/b, /c' is not one name or pattern"),
        ("deny: [/nav/_action/cancel_goal]", "1: '/nav/_action/cancel_goal' names a part of"),
        ("humble: robot.local", "1: expected `key: value` here"),
        ("humble:\n  domain: -1", "2: the domain must be a number"),
        ("humble:\n  connect:", "2: a value is missing"),
        ("humble:\n  interfaces: [nowhere]", "2: '.*nowhere' is not a folder"),
        ("modern:\n  distro: humble", "2: the modern side is jazzy, kilted or lyrical"),
        ("topics:\n  /a:\n    rate: 5 Hz", "3: a rate is a number"),
        ("topics:\n  /a: {queue: 0}", "2: a queue is a whole number"),
        ("lossy: [robot]", "1: .*robot"),
        ("topics:\n\t/a: {}", "2: not valid YAML.*not tabs"),
        ("prefix: /a\n---\ndeny: /b", "3: a second document"),
        ("#" * (2 << 20), " larger than the limit"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_file_names_its_line(keep, tmp_path, text, message):
    (tmp_path / "bridge.yaml").write_text(text)
    bridge = keep(Process(ROZEN, "bridge", "--config", tmp_path / "bridge.yaml")).wait(1)
    assert bridge.lines(f"bridge.yaml:{message}")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--rate", "/a"], "--rate takes PATTERN=NUMBER"),
        (["--rate", "/a=0"], "a rate is a number"),
        (["--prefix", "/1st"], "starts with a digit"),
        (["--allow", ""], "is not one name or pattern"),
        (["--distro", "humble"], "not humble"),
        (["--humble-interfaces", "/nowhere"], "not a folder"),
        (["--status", "0"], "--status takes"),
    ],
)
def test_a_bad_flag_is_wrong_usage(router, flags, message):
    ends = ("--humble", router.endpoint, "--modern", router.endpoint)
    assert message in run("bridge", *ends, *flags, status=2).err


def test_both_routers_must_be_named(router):
    assert "--modern ENDPOINT" in run("bridge", "--humble", router.endpoint, status=2).err


def test_the_status_is_a_table(keep):
    fleet = Fleet(keep)
    ends = ("--humble", fleet.endpoint("humble"), "--modern", fleet.endpoint("modern"))
    bridge = keep(Process(ROZEN, "bridge", *ends, "--status", 0.1))
    heard = fleet.modern.values("/count", INT)
    send_numbers(fleet.humble.publisher("/count", INT).matched(), heard, range(7))
    fleet.humble.publisher("/quiet", INT)
    fleet.humble.publisher("/odd", "robot/msg/Odd")
    bridge.expect("^Bridging Humble at tcp/127.0.0.1")
    bridge.expect(r"^NAME +FROM +STATE +LAYOUT +MESSAGES +HZ +BANDWIDTH +LIMITED +DROPPED +REFUSED")
    bridge.expect(r"^/count +humble +carrying +same +7 +0.0 ")
    wait_until(lambda: bridge.lines(r"^/count +humble +carrying +same +\d +[1-9]"), "a rate")
    bridge.expect(r"^/odd +humble +refused")
    bridge.expect(r"^    Humble's layout of robot/msg/Odd is not known")
    bridge.expect("^Routes with only one end: 1$")
    bridge.interrupt()
