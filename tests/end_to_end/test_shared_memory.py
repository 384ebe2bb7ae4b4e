"""Large messages through shared memory, and the ways back to the network."""

import os
import shutil
import time

import pytest

from harness import wait_until

MIB = 1 << 20
SIZE = 600_000
# Two pools of three messages each, and Zenoh's own segments, fit Linux's default memlock limit.
SMALL_POOLS = {"ZENOH_SHM_ALLOC_SIZE": str(2 * MIB), "ROZEN_SHM_MIN_MEMLOCK": str(7 * MIB)}
# A process of root's may lock any amount, whatever its limit says.
UNPRIVILEGED = ("setpriv", "--bounding-set=-ipc_lock") if os.geteuid() == 0 else ()
FALLBACK = "in place of shared memory"


@pytest.fixture
def sharing(puppet):
    """Starts nodes that have shared memory on."""
    return lambda **settings: puppet(**{"shared_memory": True, "env": SMALL_POOLS} | settings)


def images(subscription, count):
    received = subscription.receive(count)
    assert all(message["value"]["intact"] for message in received)
    return received


def is_shared(message):
    """The network delivers a large payload in many slices."""
    return message["slices"] == 1


def test_it_is_off_by_default(puppet):
    subscription = puppet().subscribe("/t", api="view")
    puppet().publisher("/t", api="view").matched().publish(size=SIZE)
    assert not is_shared(images(subscription, 1)[0])


@pytest.mark.parametrize("api", ["image", "view"])
@pytest.mark.parametrize(
    "setting",
    [
        {},
        {
            "shared_memory": False,
            "env": SMALL_POOLS | {"ZENOH_CONFIG_OVERRIDE": "transport/shared_memory/enabled=true"},
        },
    ],
)
def test_a_view_points_into_the_publishers_memory_and_the_pool_is_reused(sharing, setting, api):
    subscription = sharing(**setting).subscribe("/t", api="view")
    publisher = sharing(**setting).publisher("/t", api=api).matched()
    for number in range(20):
        publisher.publish(first=number, size=SIZE)
        [message] = images(subscription, 1)
        assert is_shared(message) and message["value"]["in_place"]
        assert message["value"]["number"] == number
    assert publisher.puppet.finish().warnings() == []


def test_a_stall_of_a_second_neither_loses_nor_corrupts(sharing):
    subscription = sharing().subscribe("/t", api="view", depth=1000)
    publisher = sharing().publisher("/t", api="view").matched()
    publisher.publish(5, size=60_000)
    subscription.wait_for_statistic("received", 5)
    sent = 5
    with subscription.puppet.frozen():
        # The stall is the fault under test: Zenoh gives up on a silent receiver well within it.
        while sent < 30:
            publisher.publish(first=sent, size=60_000)
            sent += 1
            time.sleep(0.05)
    received = images(subscription, sent)
    assert [message["value"]["number"] for message in received] == list(range(sent))
    assert all(map(is_shared, received))


def test_a_full_pool_falls_back_with_one_warning_and_comes_back(sharing):
    subscription = sharing().subscribe("/t", api="view", depth=100)
    sender = sharing()
    publisher = sender.publisher("/t", api="view").matched()
    publisher.publish(8, size=SIZE)
    assert [is_shared(message) for message in images(subscription, 8)] == [True] * 3 + [False] * 5
    publisher.publish(size=SIZE)
    assert is_shared(images(subscription, 1)[0])
    [warning] = sender.finish().warnings()
    assert "ZENOH_SHM_ALLOC_SIZE" in warning


def test_the_chunks_of_a_killed_receiver_return_to_the_pool(sharing):
    holder = sharing().subscribe("/t", api="view", depth=100)
    sender = sharing()
    publisher = sender.publisher("/t", api="view").matched()
    publisher.publish(3, size=SIZE)
    holder.wait_for_statistic("received", 3)
    holder.puppet.kill()
    publisher.wait_for_events("matched", 2)
    subscription = sharing().subscribe("/t", api="view")
    publisher.matched()

    def goes_through_shared_memory():
        publisher.publish(size=SIZE)
        return is_shared(images(subscription, 1)[0])

    wait_until(goes_through_shared_memory)


@pytest.mark.parametrize("end", ["sender", "receiver"])
@pytest.mark.parametrize(
    ("obstacle", "cause"),
    [
        (
            {"wrapper": (*UNPRIVILEGED, "prlimit", "--memlock=65536")},
            "memlock limit is under 7 MiB",
        ),
        (
            {
                "wrapper": (*UNPRIVILEGED, "prlimit", f"--memlock={8 * MIB}"),
                "env": {"ZENOH_SHM_ALLOC_SIZE": str(MIB)},
            },
            "under 1024 MiB",
        ),
        (
            {"env": {"ZENOH_SHM_ALLOC_SIZE": str(shutil.disk_usage("/dev/shm").total)}},
            "/dev/shm has",
        ),
    ],
    ids=["tiny memlock", "default memlock", "small /dev/shm"],
)
def test_either_end_falls_back_with_one_warning(sharing, end, obstacle, cause):
    nodes = {name: sharing(**(obstacle if name == end else {})) for name in ("sender", "receiver")}
    subscription = nodes["receiver"].subscribe("/t", api="view")
    nodes["sender"].publisher("/t", api="view").matched().publish(3, size=SIZE)
    assert not any(map(is_shared, images(subscription, 3)))
    [warning] = nodes[end].finish().warnings()
    assert FALLBACK in warning and cause in warning


def test_what_was_sent_during_a_stall_outlasts_the_publishers_exit(sharing):
    subscription = sharing().subscribe("/t", api="image")
    publisher = sharing().publisher("/t", api="image").matched()
    with subscription.puppet.frozen():
        publisher.publish(3, size=SIZE)
        publisher.puppet.popen.stdin.close()
        time.sleep(0.5)  # The stall is the fault under test.
    assert all(map(is_shared, images(subscription, 3)))
    publisher.puppet.wait()
