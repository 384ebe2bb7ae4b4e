"""Lyrical's buffer messages, against a stand-in publisher that the real one's trace checks."""

import time

import numpy as np
import pytest

import foreign
from harness import BUILD, Process, json_lines, vectors, wait_until
from lyrical_stand_in import BufferPublisher, Copies
from puppet import INT

IMAGE = "sensor_msgs/msg/Image"
JOINED = "/backends:cpu:"


def image(number):
    pixels = np.full(4, number % 251 + 1, np.uint8)
    fields = {"width": 0, "encoding": "", "is_bigendian": 0, "step": 0}
    return foreign.encode(
        foreign.message(IMAGE, header=foreign.header(number), height=number, data=pixels, **fields)
    )


def numbers(subscription, count):
    return [value["number"] for value in subscription.values(count)]


def subscribed_keys(stranger):
    """What the router knows to be subscribed, in the test's domain."""
    replies = stranger.session.get("@/*/router/subscriber/0/**")
    return sorted(str(reply.ok.key_expr).split("/subscriber/")[1] for reply in replies)


def token_of(tokens):
    return wait_until(lambda: [token for token in tokens.copy() if "/MS/" in token])[0]


@pytest.mark.parametrize("topic", ["/joined", "/cloud", "/jazzy_sub", "/any_backend", "/stride"])
def test_the_stand_in_makes_the_copies_that_the_real_publisher_made(topic):
    trace = vectors("lyrical_buffer.jsonl")
    real = [r for r in trace if r["event"] == "sample" and r["key"].startswith(f"0{topic}/")]
    key = real[0]["key"].split("/_buf")[0]
    copies, made, previous = Copies(key, topic), [], None
    for record in trace:
        if record["event"] == "token" and record["key"].startswith("@ros2_lv"):
            copies.see(record["key"])
        elif record in real and record["values"]["header"]["stamp"]["sec"] != previous:
            previous = record["values"]["header"]["stamp"]["sec"]
            made += copies.of_next_message(serialized=record["key"] == key)
    assert made == sorted((r["attachment_fields"]["sequence_number"], r["key"]) for r in real)


@pytest.mark.parametrize(
    ("type_name", "options", "joins"),
    [
        (IMAGE, {"api": "image"}, True),
        (IMAGE, {"api": "view"}, True),
        (IMAGE, {}, True),
        ("stereo_msgs/msg/DisparityImage", {}, True),
        ("std_msgs/msg/ByteMultiArray", {}, False),
        ("nav_msgs/msg/OccupancyGrid", {}, False),
        ("test_msgs/msg/BoundedSequences", {}, False),
        ("unique_identifier_msgs/msg/UUID", {}, False),
        (INT, {"api": "opaque"}, True),
        (INT, {"buffer_group": "cpu"}, True),
        (IMAGE, {"buffer_group": "off"}, False),
        (INT, {"api": "opaque", "buffer_group": "off"}, False),
        (IMAGE, {"buffer_group": "cpu", "latched": True}, False),
    ],
)
def test_who_joins_and_what_is_declared(puppet, stranger, type_name, options, joins):
    tokens = stranger.watch()
    ours = puppet(client=True, env={"ROZEN_LOG": "debug"})
    subscription = ours.subscribe("/t", type_name, **options)
    token = token_of(tokens)
    key = "0/t/" + "/".join(token.split("/")[10:12])
    assert token.endswith(JOINED) == joins and ("backends" in token) == joins
    assert foreign.gid_of(token) == subscription.gid
    # The token comes last, so the subscriptions are there already.
    assert subscribed_keys(stranger) == ([key, f"{key}/_buf_cpu"] if joins else [key])
    logged = [line for line in ours.finish().err if "joins the buffer group" in line]
    assert [line.endswith(f"{key} and {key}/_buf_cpu") for line in logged] == [True] * joins


@pytest.mark.parametrize("how", ["close", "drop"])
def test_ending_a_joined_subscription_ends_all_three_declarations(puppet, stranger, how):
    tokens = stranger.watch()
    subscription = puppet(client=True).subscribe("/t", api="image")
    token = token_of(tokens)
    subscription.ask(how)
    wait_until(lambda: token not in tokens and subscribed_keys(stranger) == [])


def test_a_joined_subscription_gets_each_message_once_and_no_other_copy(puppet, stranger):
    subscription = puppet().subscribe("/t", api="image")
    stranger.subscribe("/t", IMAGE)
    publisher = BufferPublisher(stranger, "/t", IMAGE).wait_for_listed(2)
    for number in range(4):
        publisher.put(image(number), serialized=number == 2)
    stranger.session.put(f"{publisher.copies.key}/_buf/{subscription.gid.hex()}", image(99))
    publisher.put(image(4))
    assert numbers(subscription, 5) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"buffer_group": "off"}, "BufferGroup::Cpu"),
        ({"latched": True}, "Make the subscription volatile"),
    ],
)
def test_staying_out_is_explained_once(puppet, stranger, options, remedy):
    subscription = puppet().subscribe("/t", api="image", **options)
    for _ in range(2):
        BufferPublisher(stranger, "/t", IMAGE).wait_for_listed(1).put(image(0))
    stranger.publisher("/t", IMAGE).put(image(1))
    assert numbers(subscription.matched(3), 1) == [1]
    [warning] = subscription.puppet.finish().lines("will hear nothing on /t")
    assert remedy in warning


def test_our_publishers_write_the_plain_key_and_announce_no_backends(puppet, stranger):
    tokens = stranger.watch()
    key, token = stranger.describe("MS", "/t", IMAGE, qos=foreign.DEFAULT_QOS + JOINED)
    heard = stranger.listen("0/t/**")
    stranger.announce(token)
    puppet().publisher("/t", api="image").matched().publish(size=4)
    assert [str(sample.key_expr) for sample in wait_until(lambda: heard)] == [key]
    assert "backends" not in wait_until(lambda: [t for t in tokens.copy() if "/MP/" in t])[0]


def test_skewed_numbers_are_no_loss_but_real_gaps_and_overflow_are_counted_apart(puppet, stranger):
    subscription = puppet().subscribe("/t", api="image", depth=1000)
    small = subscription.puppet.subscribe("/t", api="image", depth=2)
    publisher = BufferPublisher(stranger, "/t", IMAGE).wait_for_listed(2)

    def publish_for(seconds):
        """Long enough for a stride to be trusted, and for a held report to come out."""
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            publisher.put(image(0))
            subscription.receive()

    publish_for(0.1)
    for listed in (3, 4):
        stranger.subscribe("/t", IMAGE)
        publisher.wait_for_listed(listed)
        publish_for(0.7)
    assert subscription.statistics()["lost"] == 0

    for lose in (False, False, True, True, False):
        publisher.put(image(0), lose=lose)
    assert [event["count"] for event in subscription.wait_for_events("lost")] == [2]
    statistics = small.wait_for_statistic("lost", 2)
    assert (statistics["lost"], statistics["dropped"]) == (2, statistics["received"] - 2)


def test_echo_needs_no_flag_for_a_buffer_topic(tool, stranger):
    publisher = BufferPublisher(stranger, "/t", IMAGE)
    echo = tool("topic", "echo", "/t", "--once", "--json")
    publisher.wait_for_listed(1).put(image(3))
    assert json_lines(echo.wait().out[0])[0]["data"] == [4] * 4


def test_caches_and_synchronisers_join_as_subscriptions_do(keep, router, stranger):
    pairer = keep(Process(BUILD / "tests" / "pairer", env={"ZENOH_CONNECT": router.endpoint}))
    images = BufferPublisher(stranger, "/image", IMAGE).wait_for_listed(3)
    assert [token.endswith(JOINED) for token in images.copies.listed].count(False) == 1
    headers = stranger.publisher("/header", "std_msgs/msg/Header").matched()
    for stamp in (10, 20, 30):
        images.put(image(stamp))
    for stamp in (15, 21):
        headers.put(foreign.encode(foreign.header(stamp)))
    assert pairer.expect("^image") == ["image 20, header 21, cached 20 to 30, outside 0"]
    pairer.interrupt()
