"""What the network can send that it should not."""

import foreign
from foreign import TYPES, message
from harness import json_lines, wait_until
from puppet import INT

STRING = "std_msgs/msg/String"
GOOD = foreign.encode(message(STRING, data="good"))
CORRUPT = [b"", b"\0\1", GOOD[:-2], b"\0\1\0\0\xff\xff\xff\xff", b"\0\7\0\0" + GOOD[4:]]


def test_corrupt_payloads_are_counted_reported_and_passed_over(puppet, stranger):
    subscription = puppet().subscribe("/t", STRING, "typed")
    publisher = stranger.publisher("/t", STRING).matched()
    for payload in [*CORRUPT, GOOD]:
        publisher.put(payload)
    assert subscription.values() == [{"data": "good"}]
    assert subscription.statistics()["malformed"] == len(CORRUPT)
    [warning] = subscription.puppet.finish().warnings()
    assert "/t" in warning and f"not a valid {STRING}" in warning


def test_echo_goes_on_after_a_corrupt_payload(tool, stranger):
    publisher = stranger.publisher("/t", STRING)
    echo = tool("topic", "echo", "/t", "--once", "--json")
    publisher.matched()
    for payload in [*CORRUPT, GOOD]:
        publisher.put(payload)
    assert json_lines("\n".join(echo.wait().out)) == [{"data": "good"}]
    assert len(echo.lines(f"not a valid {STRING}")) == 1


def test_messages_with_no_attachment_or_a_malformed_one_are_delivered(puppet, stranger):
    subscription = puppet().subscribe("/t")
    publisher = stranger.publisher("/t", INT).matched()
    labelled = b"\x0fsequence_number" + b"\x10" + bytes(60)
    malformed = [
        b"\1",
        bytes(33),
        foreign.attachment(-1, publisher.gid),
        labelled,
        b"\xff" * 100_000,
    ]
    publisher.zenoh.put(foreign.number(0))
    for index, attachment in enumerate(malformed, 1):
        publisher.zenoh.put(foreign.number(index), attachment=attachment)
    received = subscription.receive(6)
    assert [(m["value"]["data"], m["sequence"]) for m in received] == [(n, 0) for n in range(6)]
    assert subscription.statistics()["malformed_attachments"] == len(malformed)
    [warning] = subscription.puppet.finish().warnings()
    assert "/t has a malformed attachment" in warning


def test_malformed_tokens_are_counted_and_hide_nothing(puppet, stranger):
    ours = puppet()
    _, good = stranger.describe("MP", "/t", INT)
    malformed = [
        "@ros2_lv/0/short",
        good.replace("/MP/", "/XX/"),
        good.replace("/0/1/", "/0/one/"),
        good.rsplit("/", 1)[0],
        good.replace("::,10:", "9::,10:"),
        good.replace("::,10:,:,:,,", "\x1b[2J"),
    ]
    for token in [*malformed, good]:
        stranger.announce(token)
    ours.subscribe("/t").matched()
    wait_until(lambda: ours.status()["malformed_tokens"] >= len(malformed))
    assert ours.status()["nodes"] == ["/foreign", "/puppet"]
    assert "malformed graph token" in ours.finish().warnings()[0]


def test_another_type_or_hash_gets_one_warning_that_shows_both(puppet, stranger):
    other_hash = "RIHS01_" + "ab" * 32
    subscription = puppet().subscribe("/t")
    for _ in range(3):
        stranger.publisher("/t", INT, hash=other_hash)
    stranger.publisher("/t", STRING)
    stranger.publisher("/t", INT, hash="TypeHashNotSupported")
    assert subscription.wait_for_events("type", 5)[-1]["count"] == 5
    assert subscription.events("matched") == []
    warnings = subscription.puppet.finish().warnings()
    assert len(warnings) == 3
    assert all(f"{INT} ({TYPES.hash_rihs01(INT)})" in warning for warning in warnings)
    for theirs in (other_hash, STRING, "Humble"):
        assert sum(theirs in warning for warning in warnings) == 1


def test_a_publisher_warns_of_a_subscription_with_another_type(puppet, stranger):
    stranger.subscribe("/t", STRING)
    publisher = puppet().publisher("/t")
    [event] = publisher.wait_for_events("type")
    assert INT in event["detail"] and STRING in event["detail"]
    assert not publisher.ask("wait", count=1, timeout=0)


def test_names_from_the_network_cannot_steer_a_terminal(tool, stranger):
    _, token = stranger.describe("MP", '/a\x1b[2J"\x9b', INT)
    stranger.announce(token)
    listed = wait_until(lambda: tool("topic", "list").wait().out)
    assert listed == ['/a\\x1b[2J"\\x9b']
    [line] = tool("topic", "list", "--json").wait().out
    assert line.isascii() and line.isprintable()
    assert json_lines(line)[0]["name"] == '/a\x1b[2J"\x9b'
