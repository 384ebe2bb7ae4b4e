"""Reliability and history, between processes."""

import threading

import pytest
import zenoh

import foreign
from harness import vectors, wait_until
from puppet import INT

STRING = "std_msgs/msg/String"
MIB = 1 << 20
either_mode = pytest.mark.parametrize("client", [False, True], ids=["direct", "routed"])


@pytest.mark.parametrize(
    ("profile", "qos"),
    [
        ("default", {}),
        ("sensor_data", {"depth": 5, "best_effort": True}),
        ("keep_all", {"keep_all": True}),
        ("latched", {"latched": True, "depth": 1}),
        ("latched_best_effort", {"latched": True, "best_effort": True, "depth": 5}),
    ],
)
def test_samples_are_sent_as_rclcpp_sends_them(puppet, stranger, profile, qos):
    records = [r for r in vectors("qos_samples.jsonl") if r["key"].startswith(f"0/qos/{profile}/")]
    captured = [record for record in records if "values" in record]
    heard = stranger.subscribe(f"/qos/{profile}", STRING)
    tokens = stranger.watch("@ros2_lv/**")
    caches = stranger.watch(captured[0]["key"] + "/@adv/**")
    publisher = puppet().publisher(f"/qos/{profile}", STRING, "typed", **qos).matched()
    for record in captured:
        publisher.publish(value=record["values"])
    wait_until(lambda: len(heard) == len(captured))

    for sample, record in zip(heard, captured, strict=True):
        theirs = record["zenoh"]
        assert (str(sample.key_expr), sample.payload.to_bytes().hex()) == (
            record["key"],
            record["payload"],
        )
        assert sample.attachment.to_bytes()[:8].hex() == record["attachment"][:16]
        assert (str(sample.encoding), sample.express) == (theirs["encoding"], theirs["express"])
        assert sample.congestion_control == getattr(
            zenoh.CongestionControl, theirs["congestion_control"].upper()
        )
        assert sample.timestamp is not None
        assert (sample.source_info and sample.source_info.source_sn) == (
            theirs["source_info"] or {}
        ).get("sn")
        # Traffic that blocks has a priority of its own, so that it stops no other.
        assert theirs["priority"] == 5
        assert sample.priority == (
            zenoh.Priority.DATA_LOW if profile == "keep_all" else zenoh.Priority.DATA
        )

    [token] = wait_until(lambda: [t for t in tokens.copy() if "/MP/" in t])
    assert token.split("/")[9:] == captured[0]["token"].split("/")[9:]
    for record in [record for record in records if record["event"] == "token"]:
        [cache] = wait_until(caches.copy)
        assert cache.endswith("/uhlc/_") == record["key"].endswith("/uhlc/_")


@either_mode
@pytest.mark.parametrize(("count", "size"), [(20_000, 16), (20, 4 * MIB)])
def test_a_burst_within_the_depth_loses_nothing(puppet, client, count, size):
    subscription = puppet(client=client).subscribe("/t", api="image", depth=count)
    puppet(client=client).publisher("/t", api="image").matched().publish(count, size=size)
    received = subscription.values(count)
    assert [(image["number"], image["intact"]) for image in received] == [
        (n, True) for n in range(count)
    ]


def test_keep_last_keeps_the_newest_and_counts_the_rest(puppet):
    subscription = puppet().subscribe("/t", depth=3)
    puppet().publisher("/t").matched().publish(10)
    statistics = subscription.wait_for_statistic("received", 10)
    assert (statistics["dropped"], statistics["lost"]) == (7, 0)
    assert [message["value"]["data"] for message in subscription.waiting()] == [7, 8, 9]


@either_mode
def test_a_frozen_subscriber_stops_nobody_and_counts_what_it_lost(puppet, client):
    frozen = puppet(client=client).subscribe("/t", api="image", depth=1000)
    healthy = puppet(client=client).subscribe("/t", api="image", depth=1000)
    publisher = puppet(client=client).publisher("/t", api="image").matched(2)
    publisher.publish(size=1)
    frozen.receive()
    healthy.receive()
    with frozen.puppet.frozen():
        for number in range(1, 40):
            publisher.publish(first=number, size=MIB)
            assert healthy.values()[0]["number"] == number

    def caught_up():
        publisher.publish(size=1)
        return frozen.statistics()["lost"]

    wait_until(caught_up)
    received = [1] + [message["sequence"] for message in frozen.waiting()]
    assert frozen.statistics()["lost"] == received[-1] - len(received)
    frozen.puppet.expect("were lost on their way")


def test_gaps_are_counted_for_each_publisher(puppet, stranger):
    subscription = puppet().subscribe("/t")
    first, second = (stranger.publisher("/t", INT).matched() for _ in range(2))
    second.sequence = 100
    for publisher, skipped in [(first, 0), (second, 0), (first, 2), (second, 0), (second, 3)]:
        publisher.sequence += skipped
        publisher.put(foreign.number(0))
    subscription.receive(5)
    assert [(event["change"], event["count"]) for event in subscription.events("lost")] == [
        (2, 2),
        (3, 5),
    ]
    assert subscription.statistics()["lost"] == 5


@either_mode
def test_keep_all_pushes_back_and_loses_nothing_while_other_topics_go_on(puppet, client):
    receiver, sender = puppet(client=client), puppet(client=client)
    subscription = receiver.subscribe("/all", api="image", keep_all=True, queue_bytes=MIB)
    beside = receiver.subscribe("/last")
    publisher = sender.publisher(
        "/all", api="image", keep_all=True, queue_bytes=MIB, max_blocking_time=1
    ).matched()
    outcome = publisher.ask("publish", count=100_000, first=0, size=10_000)
    assert outcome["timeout"] and "/all" in outcome["error"]
    assert outcome["sent"] * 10_000 < 36 * MIB

    sender.publisher("/last").matched().publish(5)
    assert beside.numbers(5) == list(range(5))

    sent = outcome["sent"]
    assert [image["number"] for image in subscription.values(sent)] == list(range(sent))
    publisher.publish(first=sent, size=1)
    assert subscription.receive()[0]["sequence"] == sent + 1
    statistics = subscription.statistics()
    assert (statistics["dropped"], statistics["lost"]) == (0, 0)


def test_keep_all_to_a_frozen_subscriber_fails_and_then_recovers(puppet):
    subscription = puppet().subscribe("/all", api="image", keep_all=True)
    beside = puppet().subscribe("/last")
    sender = puppet()
    publisher = sender.publisher(
        "/all", api="image", keep_all=True, max_blocking_time=0.5
    ).matched()
    with subscription.puppet.frozen():
        outcome = publisher.ask("publish", count=1000, first=0, size=MIB)
        assert outcome["timeout"]
        sender.publisher("/last").matched().publish(5)
        assert beside.numbers(5) == list(range(5))
    assert [image["number"] for image in subscription.values(outcome["sent"])] == list(
        range(outcome["sent"])
    )


def test_closing_a_blocked_keep_all_publisher_says_what_was_not_sent(puppet):
    subscription = puppet().subscribe("/all", api="image", keep_all=True)
    publisher = (
        puppet().publisher("/all", api="image", keep_all=True, max_blocking_time=0.2).matched()
    )
    with subscription.puppet.frozen():
        assert publisher.ask("publish", count=1000, first=0, size=MIB)["timeout"]
        assert publisher.puppet.finish().lines(r"closed the publisher on /all with \d+ messages")


def test_a_keep_all_publisher_sends_its_queue_before_it_ends(puppet):
    subscription = puppet().subscribe("/t", keep_all=True)
    publisher = puppet().publisher("/t", keep_all=True).matched()
    publisher.start("publish", count=20_000, first=0)
    publisher.puppet.finish()
    assert subscription.numbers(20_000) == list(range(20_000))


def test_keep_all_holds_up_a_foreign_publisher_and_then_counts_what_it_drops(puppet, stranger):
    subscription = puppet().subscribe(
        "/t", INT, "opaque", keep_all=True, queue_bytes=MIB, max_blocking_time=0.2
    )
    publisher = stranger.publisher("/t", INT).matched()
    for _ in range(40):
        publisher.put(bytes(MIB))
    assert subscription.wait_for_statistic("received", 40)["dropped"] == 7
    subscription.puppet.expect("keep-all queue of /t is full")


def test_waiting_for_two_subscribers_loses_no_first_message(puppet):
    publisher = puppet().publisher("/t")
    assert not publisher.ask("wait", count=1, timeout=0.05)
    ready = publisher.start("wait", count=2)
    published = publisher.start("publish", count=1, first=7)
    subscriptions = [puppet().subscribe("/t"), puppet(client=True).subscribe("/t")]
    assert ready() and published() == {"sent": 1}
    assert [subscription.numbers(1) for subscription in subscriptions] == [[7], [7]]


def test_the_router_cuts_off_a_frozen_client_that_blocks_keep_all(puppet):
    subscription = puppet(client=True, name="frozen").subscribe("/all", api="image", keep_all=True)
    beside = puppet(client=True).subscribe("/last")
    sender = puppet(client=True)
    command = sender.publisher("/last").matched()
    publisher = sender.publisher(
        "/all", api="image", keep_all=True, max_blocking_time=0.5
    ).matched()
    publisher.publish(size=1)
    subscription.receive()
    with subscription.puppet.frozen():
        assert publisher.ask("publish", count=10_000, first=1, size=20_000)["timeout"]
        wait_until(lambda: command.publish() or beside.waiting(), "other topics to flow")
    # It misses what the router could not pass on, and counts that.
    wait_until(lambda: publisher.publish(size=1) or subscription.statistics()["lost"], "the count")


def test_a_slow_keep_all_reader_does_not_hold_its_link_for_ever(puppet, stranger):
    receiver = puppet(client=True)
    slow = receiver.subscribe(
        "/t", api="image", keep_all=True, queue_bytes=MIB, max_blocking_time=0.5
    )
    publisher = stranger.publisher("/t", "sensor_msgs/msg/Image").matched()
    # An image's fields are all zero or empty in a payload of zeros.
    flood = threading.Thread(
        target=lambda: [publisher.put(b"\0\1" + bytes(10_000)) for _ in range(5000)]
    )
    flood.start()
    wait_until(lambda: slow.receive() and slow.statistics()["dropped"], "it to stop blocking")
    flood.join()
