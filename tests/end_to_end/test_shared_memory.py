"""Large messages through shared memory, and the ways back to the network."""

import os
import time

import pytest

from harness import wait_until

MIB = 1 << 20
# A process of root's may lock any amount, whatever its limit says.
UNPRIVILEGED = ("setpriv", "--bounding-set=-ipc_lock") if os.geteuid() == 0 else ()
LOW_MEMLOCK = (*UNPRIVILEGED, "prlimit", "--memlock=65536")
# In a mount namespace of its own.
SMALL_SHM = (
    "unshare",
    "--mount" if os.geteuid() == 0 else "-rm",
    "sh",
    "-c",
    'mount -t tmpfs -o size=4m small /dev/shm && exec "$@"',
    "-",
)
FALLBACK = "in place of shared memory"


def images(subscription, count):
    received = subscription.receive(count)
    assert all(message["value"]["intact"] for message in received)
    return received


def is_shared(message):
    """The network delivers a large payload in many slices."""
    return message["slices"] == 1


def test_it_is_off_by_default(puppet):
    subscription = puppet().subscribe("/t", api="view")
    puppet().publisher("/t", api="view").matched().publish(size=MIB)
    assert not is_shared(images(subscription, 1)[0])


@pytest.mark.parametrize("api", ["image", "view"])
@pytest.mark.parametrize(
    "setting",
    [
        {"shared_memory": True},
        {"env": {"ZENOH_CONFIG_OVERRIDE": "transport/shared_memory/enabled=true"}},
    ],
)
def test_a_view_points_into_the_publishers_memory_and_the_pool_is_reused(puppet, setting, api):
    subscription = puppet(**setting).subscribe("/t", api="view")
    publisher = puppet(**setting).publisher("/t", api=api).matched()
    for number in range(20):
        publisher.publish(first=number, size=8 * MIB)
        [message] = images(subscription, 1)
        assert is_shared(message) and message["value"]["in_place"]
        assert message["value"]["number"] == number
    assert publisher.puppet.finish().warnings() == []


def test_a_stall_of_a_second_neither_loses_nor_corrupts(puppet):
    subscription = puppet(shared_memory=True).subscribe("/t", api="view", depth=1000)
    publisher = puppet(shared_memory=True).publisher("/t", api="view").matched()
    publisher.publish(5, size=100_000)
    subscription.wait_for_statistic("received", 5)
    sent = 5
    with subscription.puppet.frozen():
        # The stall is the fault under test: Zenoh gives up on a silent receiver well within it.
        while sent < 55:
            publisher.publish(first=sent, size=100_000)
            sent += 1
            time.sleep(0.025)
    received = images(subscription, sent)
    assert [message["value"]["number"] for message in received] == list(range(sent))
    assert all(map(is_shared, received))


def test_a_full_pool_falls_back_with_one_warning_and_comes_back(puppet):
    subscription = puppet(shared_memory=True).subscribe("/t", api="view", depth=100)
    sender = puppet(shared_memory=True, env={"ZENOH_SHM_ALLOC_SIZE": str(4 * MIB)})
    publisher = sender.publisher("/t", api="view").matched()
    publisher.publish(8, size=MIB)
    assert [is_shared(message) for message in images(subscription, 8)] == [True] * 3 + [False] * 5
    publisher.publish(size=MIB)
    assert is_shared(images(subscription, 1)[0])
    [warning] = sender.finish().warnings()
    assert "ZENOH_SHM_ALLOC_SIZE" in warning


def test_the_chunks_of_a_killed_receiver_return_to_the_pool(puppet):
    holder = puppet(shared_memory=True).subscribe("/t", api="view", depth=100)
    sender = puppet(shared_memory=True, env={"ZENOH_SHM_ALLOC_SIZE": str(4 * MIB)})
    publisher = sender.publisher("/t", api="view").matched()
    publisher.publish(3, size=MIB)
    holder.wait_for_statistic("received", 3)
    holder.puppet.kill()
    publisher.wait_for_events("matched", 2)
    subscription = puppet(shared_memory=True).subscribe("/t", api="view")
    publisher.matched()

    def goes_through_shared_memory():
        publisher.publish(size=MIB)
        return is_shared(images(subscription, 1)[0])

    wait_until(goes_through_shared_memory)


@pytest.mark.parametrize("end", ["sender", "receiver"])
@pytest.mark.parametrize(
    ("obstacle", "cause"),
    [({"wrapper": LOW_MEMLOCK}, "memlock"), ({"wrapper": SMALL_SHM}, "/dev/shm has 4 MiB")],
    ids=["memlock", "small /dev/shm"],
)
def test_either_end_falls_back_with_one_warning(puppet, end, obstacle, cause):
    nodes = {
        name: puppet(shared_memory=True, **(obstacle if name == end else {}))
        for name in ("sender", "receiver")
    }
    subscription = nodes["receiver"].subscribe("/t", api="view")
    nodes["sender"].publisher("/t", api="view").matched().publish(3, size=MIB)
    assert not any(map(is_shared, images(subscription, 3)))
    [warning] = nodes[end].finish().warnings()
    assert FALLBACK in warning and cause in warning


def test_what_was_sent_during_a_stall_outlasts_the_publishers_exit(puppet):
    subscription = puppet(shared_memory=True).subscribe("/t", api="image")
    publisher = puppet(shared_memory=True).publisher("/t", api="image").matched()
    with subscription.puppet.frozen():
        publisher.publish(5, size=MIB)
        publisher.puppet.popen.stdin.close()
        time.sleep(0.5)  # The stall is the fault under test.
    assert all(map(is_shared, images(subscription, 5)))
    publisher.puppet.wait()
