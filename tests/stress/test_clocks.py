"""A peer whose wall clock is a minute off."""

import time

import pytest

from harness import BUILD, Router
from stress.site_checks import Provider, User


@pytest.mark.parametrize("skew", [60, -60])
@pytest.mark.parametrize("who", ["provider", "user", "router"])
def test_it_is_still_heard(keep, mode, who, skew):
    off = {"LD_PRELOAD": str(BUILD / "tests" / "libskewed_clock.so"), "CLOCK_SKEW": str(skew)}
    router = keep(Router(env=off if who == "router" else {}))

    def starter(role):
        env = mode | (off if who == role else {})
        return lambda kind, name: keep(kind(router.endpoint, name=name, env=env))

    provider = Provider(starter("provider"))
    # Without numbers, a latched topic goes by Zenoh's timestamps alone.
    unnumbered = {"latched": True, "best_effort": True, "depth": 3}
    publisher = provider.topics.publisher("/state", **unnumbered)
    publisher.publish(3)
    user = User(starter("user"))
    subscription = user.topics.subscribe("/state", **unnumbered)
    history = subscription.receive(3)
    assert [message["value"]["data"] for message in history] == [0, 1, 2]
    for number in range(3, 6):
        user.check(provider)
        provider.latch()
        publisher.publish(first=number)
        assert subscription.numbers(1) == [number]
    assert subscription.waiting() == []

    stamp = history[0]["receive_time" if who == "user" else "source_time"] / 1e9
    assert stamp - time.time() == pytest.approx(0 if who == "router" else skew, abs=29)
