"""Many messages, many nodes, and many threads."""

import pytest

import harness
from harness import BUILD, Process, run, wait_until


@pytest.fixture
def load(keep, router, mode, monkeypatch, scale):
    monkeypatch.setattr(harness, "PATIENCE", max(harness.PATIENCE, scale(400)))
    env = mode | {"ZENOH_CONNECT": router.endpoint}
    return lambda *words: keep(Process(BUILD / "tests" / "load", *words, env=env))


def test_ten_million_keep_all_messages_arrive_once_and_in_order(load, scale, timed):
    count = scale(10_000_000)
    with timed(f"{count:,} messages"):
        sender = load("send", count)
        load("take", count).wait()
    assert sender.lines("^sent$")


def test_200_nodes_with_20000_endpoints(load, router, scale, timed):
    nodes, processes = scale(200), 10
    share, endpoints = nodes // processes, nodes * 100
    whole = f"^{nodes} nodes, {endpoints} endpoints$"
    early = load("census")
    with timed(f"{endpoints:,} endpoints declared and seen"):
        crowds = [load("crowd", 1 + index * share, share) for index in range(processes)]
        early.expect(whole)
    with timed("seen by a newcomer"):
        load("census").expect(whole)
    with timed("listed by a command"):
        assert run("node", "list", "-c", "--connect", router.endpoint).out == f"{nodes}\n"

    def heard():
        counts = []
        for crowd in crowds:
            asked = len(crowd.lines("^heard"))
            print("publish", file=crowd.popen.stdin, flush=True)
            counts.append(int(crowd.expect("^heard", asked + 1)[-1].split()[1]))
        return sum(counts)

    # The first node has nobody before it.
    wait_until(lambda: heard() == (nodes - 1) * 50, "every subscription to hear")
    with timed("gone"):
        for crowd in crowds[::2]:
            crowd.kill()
        for crowd in crowds[1::2]:
            crowd.popen.stdin.close()
            crowd.wait()
        early.wait_until(lambda: early.out[-1] == "0 nodes, 0 endpoints", "an empty graph")


def test_threads_create_and_destroy_while_traffic_flows(load, scale):
    count = scale(1_000_000)
    churner, taker = load("churn", scale(200)), load("take", count)
    load("send", count)
    taker.wait()
    assert churner.wait().lines("^churned$")
