"""Routers and nodes that start in any order, and a router that keeps dying."""

import itertools

import pytest

from harness import Router, free_port
from stress.site_checks import Provider, User


@pytest.fixture
def port():
    return free_port()


@pytest.fixture(params=["auto", "client"])
def start(request, keep, port):
    client = request.param == "client"
    return lambda kind, name: keep(kind(f"127.0.0.1:{port}", name=name, client=client))


@pytest.mark.parametrize("order", list(itertools.permutations("rpu")), ids="".join)
def test_router_provider_and_user_start_in_any_order(keep, port, start, order):
    makers = {
        "r": lambda: keep(Router(port=port)),
        "p": lambda: Provider(start),
        "u": lambda: User(start),
    }
    made = {letter: makers[letter]() for letter in order}
    made["u"].check(made["p"])


def test_everything_returns_after_each_of_twenty_restarts(keep, port, start, timed):
    router = keep(Router(port=port))
    provider, user = Provider(start), User(start)
    # A peer's direct links would hide a router that did not come back.
    remote = User(
        lambda kind, name: keep(kind(f"127.0.0.1:{port}", name=name, client=True)), name="remote"
    )
    nodes = [node for side in (provider, user, remote) for node in (side.topics, side.services)]
    for restart in range(1, 21):
        for each in (user, remote):
            each.check(provider)
        router.interrupt() if restart % 4 == 0 else router.kill()
        for node in nodes:
            node.expect("lost the router", count=restart)
        provider.latch()
        router = keep(Router(port=port))
        with timed("back"):
            for node in nodes:
                node.expect("joined the router", count=restart)
            remote.check(provider)
    user.check(provider)
    assert user.states == remote.states and len(user.states) == 21
    assert sorted(remote.topics.status()["nodes"]) == sorted(user.topics.status()["nodes"])
