"""Topics, against a node that is not rozen and against C++."""

import threading

import numpy as np
import pytest
from rozen.msgs.geometry_msgs.msg import PointStamped
from rozen.msgs.sensor_msgs.msg import Image
from rozen.msgs.std_msgs.msg import String, UInt32

import foreign
import rozen
from foreign_types import hash_of
from harness import PATIENCE, wait_until

NUMBER = "std_msgs/msg/UInt32"


def send(stranger, *numbers, topic="/n"):
    publisher = stranger.publisher(topic, NUMBER).matched()
    for number in numbers:
        publisher.put(foreign.number(number))
    return publisher


def test_a_stranger_reads_what_is_published(node, stranger):
    values = stranger.values("/chatter", "std_msgs/msg/String")
    publisher = node.publisher("chatter", String)
    assert publisher.wait_for_subscribers(1, PATIENCE)
    publisher.publish(String(data="größe"))
    assert wait_until(lambda: values) == [{"data": "größe"}]
    assert publisher.subscriber_count == 1
    assert (publisher.entity.node, publisher.entity.name) == ("/tester", "/chatter")


@pytest.mark.parametrize("type", [UInt32, NUMBER])
def test_pull_iterate_and_latest(node, stranger, type):
    numbers = node.subscribe("n", type)
    assert numbers.receive(0) is None
    assert numbers.latest() is None
    send(stranger, 1, 2, 3, 4, 5)
    assert numbers.wait_for_publishers(1, PATIENCE)
    assert numbers.receive(PATIENCE) == UInt32(data=1)
    assert next(iter(numbers)).data == 2
    wait_until(lambda: numbers.statistics.received == 5)
    assert [numbers.latest().data, numbers.latest().data, numbers.receive(0)] == [5, 5, None]


def test_a_callback_may_publish(node, stranger):
    doubled = stranger.values("/doubled", NUMBER)
    out = node.publisher("doubled", UInt32)
    assert out.wait_for_subscribers(1, PATIENCE)
    heard = []
    node.subscribe("n", UInt32, lambda n: (heard.append(n), out.publish(UInt32(data=2 * n.data))))
    send(stranger, 1, 2)
    assert node.spin(PATIENCE, until=lambda: len(heard) == 2)
    wait_until(lambda: doubled == [{"data": 2}, {"data": 4}])


def test_an_exception_leaves_through_the_spin_and_loses_nothing(node, stranger):
    heard = []
    node.subscribe("n", UInt32, lambda n: heard.append(6 // n.data))
    send(stranger, 2, 0, 3)
    with pytest.raises(ZeroDivisionError):
        node.spin(PATIENCE)
    assert node.spin(PATIENCE, until=lambda: heard == [3, 2])


def test_an_exception_on_another_thread_of_the_executor_is_not_lost(make_node, stranger):
    node = make_node(threads=3)
    node.subscribe("n", UInt32, lambda n: 1 / n.data)
    send(stranger, 0)
    with pytest.raises(ZeroDivisionError):
        node.spin(PATIENCE)


def test_a_reentrant_group_runs_callbacks_side_by_side(make_node, stranger):
    node = make_node(threads=2)
    meeting, met = threading.Barrier(2), []
    group = node.executor.group(reentrant=True)
    for topic in "ab":
        node.subscribe(topic, UInt32, lambda _: met.append(meeting.wait(PATIENCE)), group=group)
        send(stranger, 1, topic=f"/{topic}")
    assert node.spin(PATIENCE, until=lambda: len(met) == 2)


def test_a_type_that_only_the_robot_knows(keep, robot):
    node = keep(rozen.Node("viewer", connect=robot, use_environment=False))
    battery = node.subscribe("/battery")
    message = battery.receive(PATIENCE)
    assert rozen.type_name(message) not in rozen.Interfaces().names()
    assert rozen.to_dict(message).keys() == rozen.fields_of(message).keys()
    assert battery.publisher_count == 1
    heard = []
    node.subscribe("/battery", callback=heard.append)
    assert node.spin(PATIENCE, until=lambda: heard)
    assert type(heard[0]) is type(message)


def test_raw_messages_need_no_definition(node, stranger):
    payloads = stranger.subscribe("/out", NUMBER)
    out = node.raw_publisher("out", NUMBER, hash=hash_of(NUMBER))
    raw = node.subscribe_raw("n")
    send(stranger, 7)
    assert out.wait_for_subscribers(1, PATIENCE)
    out.publish(bytearray(raw.receive(PATIENCE)))
    assert wait_until(lambda: payloads)[0].payload.to_bytes() == foreign.number(7)


def test_info_comes_with_a_message(node, stranger):
    numbers = node.subscribe_with_info("n", UInt32)
    publisher = stranger.publisher("/n", NUMBER).matched()
    publisher.put(foreign.number(9), time_ns=123)
    message, info = numbers.receive(PATIENCE)
    assert (message.data, *info[:3]) == (9, publisher.gid, 1, 123)


def test_a_malformed_message_is_counted_and_passed_over(node, stranger):
    numbers = node.subscribe("n", UInt32)
    publisher = send(stranger)
    publisher.put(b"\0\1\0\0\1")
    publisher.put(foreign.number(2))
    assert numbers.receive(PATIENCE).data == 2
    assert numbers.statistics.malformed == 1


def test_a_late_subscription_gets_a_latched_message(make_node):
    make_node("early").publisher("map", String, qos=rozen.Qos.latched()).publish(String(data="m"))
    late = make_node("late").subscribe("map", String, qos=rozen.Qos.latched())
    assert late.receive(PATIENCE).data == "m"


def test_a_mismatch_is_an_event(node, stranger):
    events = []
    node.subscribe("n", String, on_event=events.append)
    stranger.publisher("/n", NUMBER)
    assert node.spin(PATIENCE, until=lambda: events)
    assert events[0].kind == "incompatible_type"
    assert "UInt32" in events[0].detail


@pytest.mark.parametrize("shared_memory", [False, True])
def test_large_pixels_outlive_their_node(make_node, shared_memory):
    pixels = np.random.default_rng(1).integers(0, 256, 1 << 20, np.uint8)
    sender, receiver = (make_node(name, shared_memory=shared_memory) for name in "ab")
    images = receiver.subscribe("image", Image)
    camera = sender.publisher("image", Image)
    assert camera.wait_for_subscribers(1, PATIENCE)
    camera.publish(Image(data=pixels))
    expected = pixels.copy()
    pixels[:] = 0
    received = images.receive(PATIENCE).data
    receiver.close()
    sender.close()
    assert not received.flags.owndata
    assert np.array_equal(received, expected)


def test_a_message_within_one_context_does_not_change_after_it_is_sent(node):
    images = node.subscribe("image", Image)
    pixels = np.ones(1 << 20, np.uint8)
    node.publisher("image", Image).publish(Image(data=pixels))
    pixels[:] = 0
    assert images.receive(PATIENCE).data.all()


def stamped(sec):
    return PointStamped(header={"stamp": {"sec": sec}})


def test_cache(node):
    cache = node.cache("p", PointStamped, 3, by_stamp=True)
    publisher = node.publisher("p", PointStamped)
    for sec in 1, 2, 4, 8:
        publisher.publish(stamped(sec))
    wait_until(lambda: cache.newest() == stamped(8))
    at = 5 * 10**9
    assert [cache.before(at), cache.after(at), cache.nearest(at)] == [*map(stamped, (4, 8, 4))]
    assert cache.interval(0, at) == [stamped(2), stamped(4)]
    assert cache.size == 3


def test_synchronizer(node):
    sets = []
    node.synchronize({"a": PointStamped, "b": PointStamped}, lambda *both: sets.append(both))
    a, b = (node.publisher(topic, PointStamped) for topic in "ab")
    for publisher, sec in (a, 1), (a, 2), (b, 2):
        publisher.publish(stamped(sec))
    assert node.spin(PATIENCE, until=lambda: sets)
    assert sets == [(stamped(2), stamped(2))]


def test_a_wait_leaves_other_threads_running_and_ends_on_close(node):
    numbers, ends = node.subscribe("n", UInt32), []
    reader = threading.Thread(target=lambda: ends.append(list(numbers)))
    reader.start()
    node.publisher("n", UInt32).publish(UInt32(data=1))
    wait_until(lambda: numbers.statistics.received == 1)
    node.close()
    reader.join(PATIENCE)
    assert len(ends) == 1


def test_bad_arguments_say_what_is_wrong(node):
    with pytest.raises(ValueError, match=r"buffer_group must be one of .*not 'gpu'"):
        node.subscribe("n", UInt32, buffer_group="gpu")
    with pytest.raises(ValueError, match="reliability"):
        node.subscribe("n", UInt32, qos=rozen.Qos(1, "sure"))
    with pytest.raises(ValueError, match="a b"):
        node.publisher("a b", UInt32)
    with pytest.raises(rozen.UnknownType, match="std_msgs/msg/String"):
        node.publisher("n", "std_msgs/msg/Strng")
    with pytest.raises(TypeError, match="qos="):
        node.subscribe("n", UInt32, 10)
    with pytest.raises(TypeError, match=r"UInt32.*String"):
        node.publisher("n", UInt32).publish(String())


def test_a_closed_handle_raises(node):
    with node.publisher("n", UInt32) as publisher:
        numbers = node.subscribe("n", UInt32)
    with pytest.raises(rozen.Closed, match="/n"):
        publisher.publish(UInt32())
    node.close()
    assert numbers.closed
    for use in numbers.latest, lambda: numbers.receive(0), lambda: node.publisher("m", UInt32):
        with pytest.raises(rozen.Closed):
            use()
