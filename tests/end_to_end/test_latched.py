"""Transient local: history for late joiners, once and in order."""

import re
import time

import pytest
import zenoh

import foreign
from harness import Router, free_port, unread_bytes, vectors, wait_until
from puppet import INT, Puppet

STRING = "std_msgs/msg/String"
MIB = 1 << 20
either_mode = pytest.mark.parametrize("client", [False, True], ids=["direct", "routed"])


def by_publisher(messages):
    numbers = {}
    for message in messages:
        numbers.setdefault(bytes(message["gid"]), []).append(message["sequence"])
    return numbers


def test_a_late_joiner_and_its_publisher_do_what_rclcpp_does(puppet, stranger):
    trace = vectors("transient_local.jsonl")
    published = [record for record in trace if record["event"] == "sample" and "values" in record]
    key = published[0]["key"]
    tokens, heartbeats = stranger.watch(f"{key}/@adv/**"), stranger.listen(f"{key}/@adv/pub/**")
    queries = []
    stranger.keep(
        stranger.session.declare_queryable(
            f"{key}/@adv/**", lambda q: queries.append(str(q.parameters))
        )
    )
    publisher = puppet(client=True).publisher("/latched", STRING, latched=True, depth=3)
    for record in published:
        publisher.publish(value=record["values"])

    subscription = puppet(client=True).subscribe("/latched", STRING, latched=True, depth=5)
    replies = [record for record in trace if record["event"] == "reply"][:3]
    received = subscription.receive(3)
    assert [m["value"] for m in received] == [record["values"] for record in replies]
    assert [m["sequence"] for m in received] == [
        r["attachment_fields"]["sequence_number"] for r in replies
    ]

    def shape(token):
        return re.sub(r"/[0-9a-f]+/\d+/_$", "/ID/_", token)

    expected = {shape(r["key"]) for r in trace if r["event"] == "token" and "@adv" in r["key"]}
    wait_until(lambda: {shape(token) for token in tokens.copy()} == expected, "the same tokens")
    assert wait_until(lambda: queries)[0] == next(
        r["parameters"] for r in trace if r["event"] == "query"
    )
    heartbeat = next(r for r in trace if r["event"] == "sample" and "@adv" in r["key"])
    wait_until(
        lambda: heartbeats and heartbeats[-1].payload.to_bytes().hex() == heartbeat["payload"]
    )
    assert subscription.waiting() == []


def test_zenohs_own_advanced_subscriber_reads_our_history(puppet, stranger):
    puppet().publisher("/t", latched=True, depth=3).publish(5)
    heard = []
    history = zenoh.ext.HistoryConfig(detect_late_publishers=True, max_samples=10)
    key = stranger.describe("MS", "/t", INT)[0]
    stranger.keep(
        zenoh.ext.declare_advanced_subscriber(stranger.session, key, heard.append, history=history)
    )
    wait_until(lambda: len(heard) >= 3)
    assert [sample.payload.to_bytes() for sample in heard] == [foreign.number(n) for n in (2, 3, 4)]


def test_we_read_the_history_of_zenohs_own_advanced_publisher(puppet, stranger):
    publisher = stranger.publisher("/t", INT, history=3, qos=":1:,3:,:,:,,")
    for number in range(5):
        publisher.put(foreign.number(number))
    subscription = puppet().subscribe("/t", latched=True)
    assert subscription.numbers(3) == [2, 3, 4]
    publisher.put(foreign.number(5))
    assert subscription.numbers(1) == [5]


@either_mode
def test_two_thousand_samples_from_each_publisher_arrive_though_one_is_frozen(puppet, client):
    publishers = [
        puppet(client=client).publisher("/t", api="image", latched=True, depth=2000)
        for _ in range(3)
    ]
    for publisher in publishers:
        publisher.publish(2000, size=20_000)
    frozen, *healthy = publishers
    whole = list(range(1, 2001))
    late = puppet(client=client)
    wait_until(lambda: len(late.status()["nodes"]) == 4)
    with frozen.puppet.frozen():
        subscription = late.subscribe("/t", api="image", latched=True, depth=6000)
        assert by_publisher(subscription.receive(4000)) == {
            publisher.gid: whole for publisher in healthy
        }
        healthy[0].publish(size=1)
        assert by_publisher(subscription.receive()) == {healthy[0].gid: [2001]}
    assert by_publisher(subscription.receive(2000)) == {frozen.gid: whole}
    assert subscription.waiting() == [] and subscription.statistics()["lost"] == 0


@either_mode
@pytest.mark.parametrize("best_effort", [False, True])
def test_joining_a_busy_publisher_leaves_no_gap_or_repeat(puppet, client, best_effort):
    qos = {"latched": True, "depth": 3000, "best_effort": best_effort}
    sender, receiver = puppet(client=client), puppet(client=client)
    wait_until(lambda: len(receiver.status()["nodes"]) == 2)
    for topic in ("/a", "/b", "/c"):
        publisher = sender.publisher(topic, **qos)
        publisher.publish(10)
        done = publisher.start("publish", count=2990, first=10)
        subscription = receiver.subscribe(topic, **qos)
        done()
        assert subscription.numbers(3000) == list(range(3000))
        assert subscription.waiting() == []


def test_keep_all_asks_for_the_whole_history(puppet):
    puppet().publisher("/t", latched=True, depth=500).publish(500)
    assert puppet().subscribe("/t", latched=True, keep_all=True).numbers(500) == list(range(500))


def test_a_volatile_subscription_gets_no_history_and_a_latched_one_hears_volatile_publishers(
    puppet,
):
    sender, receiver = puppet(), puppet()
    latched = sender.publisher("/a", latched=True)
    latched.publish(2)
    volatile = receiver.subscribe("/a")
    latched.matched().publish(first=2)
    assert volatile.numbers(1) == [2]

    subscription = receiver.subscribe("/b", latched=True)
    sender.publisher("/b").matched().publish(3)
    assert subscription.numbers(3) == [0, 1, 2]


def test_what_was_published_while_the_router_was_down_is_recovered_once(keep, router, puppet):
    publisher = puppet(client=True).publisher("/t", latched=True)
    subscription = puppet(client=True).subscribe("/t", latched=True)
    publisher.publish(2)
    assert subscription.numbers(2) == [0, 1]
    router.kill()
    publisher.puppet.expect("lost the router")
    publisher.publish(2, first=2)
    keep(Router(port=router.port))
    assert subscription.numbers(2) == [2, 3]
    publisher.matched().publish(first=4)
    assert subscription.numbers(1) == [4]


def test_what_a_frozen_subscriber_missed_is_recovered_after_a_heartbeat(puppet):
    subscription = puppet().subscribe("/t", api="image", latched=True, depth=50)
    publisher = puppet().publisher("/t", api="image", latched=True, depth=50).matched()
    publisher.publish(size=1)
    subscription.receive()
    with subscription.puppet.frozen():
        publisher.publish(30, first=1, size=MIB)
    assert [image["number"] for image in subscription.values(30)] == list(range(1, 31))


@either_mode
@pytest.mark.parametrize(("count", "qos"), [(50, {"depth": 1}), (2000, {"keep_all": True})])
def test_a_burst_longer_than_the_history_reaches_a_matched_subscription(puppet, client, count, qos):
    subscription = puppet(client=client).subscribe("/t", latched=True, **qos | {"depth": 2000})
    publisher = puppet(client=client).publisher("/t", latched=True, **qos).matched()
    publisher.publish(count)
    assert subscription.numbers(count) == list(range(count))


def test_a_reply_does_not_push_past_live_messages_that_are_held_up(puppet):
    qos = {"api": "image", "latched": True, "keep_all": True}
    subscription = puppet().subscribe("/t", **qos)
    publisher = puppet().publisher("/t", **qos).matched()
    publisher.publish(size=1)
    subscription.receive()
    with subscription.puppet.frozen():
        publisher.publish(1000, first=1, size=8000)
        time.sleep(1)  # The stall is the fault under test: a heartbeat falls due within it.
    assert [image["number"] for image in subscription.values(1000)] == list(range(1, 1001))


def test_two_nodes_fetch_large_histories_from_each_other_at_once(keep):
    port = free_port()
    nodes = [keep(Puppet(f"127.0.0.1:{port}")) for _ in range(2)]
    subscriptions = []
    for index, node in enumerate(nodes):
        node.publisher(f"/map{index}", api="image", latched=True).publish(size=20 * MIB)
        subscriptions.append(node.subscribe(f"/map{1 - index}", api="image", latched=True))
    keep(Router(port=port))
    assert [subscription.values()[0]["size"] for subscription in subscriptions] == [20 * MIB] * 2


def test_a_reader_that_freezes_while_it_fetches_stops_nobody(puppet):
    sender, victim, healthy = puppet(), puppet(), puppet()
    victim.subscribe("/cmd")
    commands = healthy.subscribe("/cmd")
    command = sender.publisher("/cmd").matched(2)
    latched = sender.publisher("/map", api="image", latched=True, depth=100)
    latched.publish(100, size=MIB)
    with sender.frozen():
        history = victim.subscribe("/map", api="image", latched=True, depth=200)
        wait_until(lambda: unread_bytes(sender) > 0, "the query to reach the sender")
        with victim.frozen():
            sender.thaw()
            wait_until(lambda: unread_bytes(victim) > 50_000, "the replies to pile up")
            for number in range(20):
                command.publish(first=number)
                assert commands.numbers(1) == [number]
            latched.publish(first=100, size=1)
            newcomer = puppet().subscribe("/map", api="image", latched=True, depth=1)
            assert newcomer.values()[0]["number"] == 100
    assert [image["number"] for image in history.values(101)] == list(range(101))


def test_a_publisher_that_restarts_under_a_fixed_id_is_heard_again(puppet):
    subscription = puppet().subscribe("/t", latched=True)
    for first in (0, 100):
        # This id is also a part of every token with an entity id of 1.
        sender = puppet(env={"ZENOH_CONFIG_OVERRIDE": 'id="1"'}, client=True)
        sender.publisher("/t", latched=True).matched().publish(5, first=first)
        assert subscription.numbers(5) == list(range(first, first + 5))
        sender.finish()
        wait_until(lambda: len(subscription.puppet.status()["nodes"]) == 1)
