"""Peers that are killed or frozen in mid-flight."""

import contextlib

import pytest

from harness import wait_until

SIZE = 100_000
SMALL_POOLS = {"ZENOH_SHM_ALLOC_SIZE": str(1 << 20), "ROZEN_SHM_MIN_MEMLOCK": str(7 << 20)}


@pytest.fixture(params=["peer", "client", "shared-memory"])
def settings(request):
    if request.param == "shared-memory":
        return {"shared_memory": True, "env": SMALL_POOLS}
    return {"client": request.param == "client"}


@contextlib.contextmanager
def killed(process):
    process.kill()
    yield


@pytest.fixture(params=["killed", "frozen"])
def strike(request):
    return killed if request.param == "killed" else lambda process: process.frozen()


class Tally:
    """Reads a subscription's images, which must be whole, in order and not doubled."""

    def __init__(self, subscription):
        self.subscription, self.numbers = subscription, {}

    def read(self, publisher):
        for message in self.subscription.waiting():
            assert message["value"]["intact"]
            numbers = self.numbers.setdefault(bytes(message["gid"]), [])
            assert not numbers or message["value"]["number"] > numbers[-1]
            numbers.append(message["value"]["number"])
        return self.numbers.get(publisher.gid, [])


def test_a_publisher(puppet, settings, strike):
    tally = Tally(puppet(**settings).subscribe("/t", api="image", depth=10_000))
    victim, healthy = (puppet(**settings).publisher("/t", api="image").matched() for _ in range(2))
    flood = victim.start("publish", count=2000, first=0, size=SIZE)
    wait_until(lambda: tally.read(victim), "the flood")
    with strike(victim.puppet):
        for number in range(20):
            healthy.publish(first=number, size=SIZE)
            wait_until(lambda number=number: number in tally.read(healthy), "a healthy image")
    if strike is not killed:
        assert flood() == {"sent": 2000}
        assert_all_accounted_for(tally, victim, 2000, others=20)
    tally.read(victim)


def assert_all_accounted_for(tally, publisher, sent, others=0):
    """A gap shows only once something has come after it."""
    numbers = iter(range(sent, 10**6))

    def has_a_later_one():
        publisher.publish(first=next(numbers), size=SIZE)
        return tally.read(publisher)[-1] >= sent

    wait_until(has_a_later_one, "a later image")
    total = next(numbers) + others

    def adds_up():
        counts = tally.subscription.statistics()
        return counts["received"] + counts["lost"] == total

    wait_until(lambda: tally.read(publisher) and adds_up(), "each loss to be counted")


def test_a_subscriber(puppet, settings, strike):
    victim, healthy = (
        Tally(puppet(**settings).subscribe("/t", api="image", depth=10_000)) for _ in range(2)
    )
    publisher = puppet(**settings).publisher("/t", api="image").matched(2)
    publisher.publish(size=SIZE)
    for tally in (victim, healthy):
        wait_until(lambda tally=tally: tally.read(publisher), "the first image")
    with strike(victim.subscription.puppet):
        # Far more than the victim's link holds.
        for number in range(1, 300):
            publisher.publish(first=number, size=SIZE)
            wait_until(lambda number=number: healthy.read(publisher)[-1] == number, "each image")
    assert healthy.read(publisher) == list(range(300))
    if strike is not killed:
        assert_all_accounted_for(victim, publisher, 300)


def test_a_server(service_puppet, settings, strike):
    victim = service_puppet(**settings).serve().action_server()
    service_puppet(**settings).serve("/other")
    client = service_puppet(**settings).client().action_client()
    goal = client.send_goal(5)
    victim.move(goal.id, "feedback", [0])
    goal.wait_for("feedback", [[0]])
    held = [client.call(0, number, timeout=3, size=SIZE) for number in range(5)]
    assert client.call(2, 3).value() == 5
    with strike(victim):
        assert service_puppet(**settings).client("/other").call(2, 3).value() == 5
        for call in held:
            call.error("ServerLost" if strike is killed else "Timeout")
    if strike is killed:
        goal.result.error("ServerLost")
        service_puppet(**settings).serve()
    else:
        victim.move(goal.id, "succeed", [0, 1])
        assert goal.result.value() == [4, [0, 1]]
    assert client.call(4, 5).value() == 9


def test_a_caller(service_puppet, settings, strike):
    server = service_puppet(**settings).serve()
    victim, healthy = (service_puppet(**settings).client() for _ in range(2))
    for number in range(5):
        victim.call(0, number)
    assert victim.call(1, 1).value() == 2
    with strike(victim):
        for number in range(5):
            server.reply(number, sum=number, size=4_000_000)
        assert healthy.call(2, 3).value() == 5
