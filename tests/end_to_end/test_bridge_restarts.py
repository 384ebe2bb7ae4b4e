"""What `rozen bridge` must not lose or repeat when it, or a router, goes and comes back."""

import itertools
import threading

import pytest

import foreign
from bridges import LATCHED, Bridge, Fleet, numbers_in, send_numbers
from foreign_actions import (
    CANCELED,
    CANCELING,
    SUCCEEDED,
    ActionClient,
    ActionServer,
    goal_info,
)
from foreign_types import ADD
from harness import wait_until
from puppet import INT, Puppet
from service_puppet import ServicePuppet


def is_disconnected(bridge, side):
    return lambda: wait_until(lambda: not bridge.status()["connected"][side])


@pytest.mark.parametrize(
    ("routers", "what"),
    [(2, "bridge"), (2, "humble"), (2, "modern"), (1, "bridge"), (1, "humble")],
)
def test_all_traffic_is_back_after_a_restart_and_none_comes_twice(keep, routers, what):
    fleet = Fleet(keep, routers)
    bridge = fleet.bridge()
    goal = fleet.humble.publisher("/goal", INT, history=1, qos=LATCHED)
    goal.put(foreign.number(1))
    latched = fleet.modern.values("/goal", INT, history=1, qos=LATCHED)
    ours = keep(Puppet(fleet.endpoint("modern"))).subscribe("/goal", latched=True, depth=5)
    volatile = fleet.modern.values("/goal", INT)
    commands = fleet.humble.values("/cmd", INT)
    operator = fleet.modern.publisher("/cmd", INT)
    adder = fleet.humble.serve("/add", ADD, lambda request: {"sum": request["a"] + request["b"]})
    client = fleet.modern.client("/add", ADD)
    server, actions = ActionServer(fleet.modern, "/fib"), ActionClient(fleet.humble, "/fib")

    def wait_for_routes():
        for name in ("/cmd", "/add", "/fib/_action/send_goal", "/fib/_action/get_result"):
            bridge.route(name, state="carrying")
        bridge.route("/goal", state="carrying", consumers=3)

    wait_for_routes()
    send_numbers(operator, commands, [1])
    id = actions.send(order=1)
    assert ours.numbers(1) == [1]
    wait_until(lambda: latched)

    if what == "bridge":
        bridge.kill()
        operator.put(foreign.number(2))
        bridge = fleet.bridge()
    else:
        fleet.restart_router(what, is_disconnected(bridge, what))
    wait_for_routes()

    # A later reader has its history only after the earlier ones have been told of the publisher.
    late = fleet.modern.values("/goal", INT, history=1, qos=LATCHED)
    wait_until(lambda: late)
    send_numbers(goal, latched, [2])
    assert numbers_in(latched) == [1, 2]
    assert ours.numbers(1) == [2]
    assert numbers_in(wait_until(lambda: volatile)) == [2]
    send_numbers(operator, commands, [3])
    assert numbers_in(commands) == [1, 3]
    assert client.call({"a": 2, "b": 3}) == {"sum": 5}
    assert len(adder.requests) == 1
    server.end(server.goal(), sequence=[7])
    assert actions.result(id) == (SUCCEEDED, {"sequence": [7]})


def test_what_was_latched_while_the_bridge_was_away_arrives(keep):
    fleet = Fleet(keep)
    bridge = fleet.bridge()
    publisher = fleet.modern.publisher("/mode", INT, history=1, qos=LATCHED)
    heard = fleet.humble.values("/mode", INT, history=1, qos=LATCHED)
    reader = keep(Puppet(fleet.endpoint("humble"), distro="humble"))
    ours = reader.subscribe("/mode", latched=True, depth=5)
    send_numbers(publisher, heard, [1])
    assert ours.numbers(1) == [1]
    bridge.interrupt()
    for number in (2, 3):
        publisher.put(foreign.number(number))
    fleet.bridge()
    assert ours.numbers(1) == [3]
    wait_until(lambda: len(heard) >= 2)
    assert numbers_in(heard) == [1, 3]


@pytest.mark.parametrize("loss", ["bridge", "router"])
def test_two_bridges_hand_over_with_nothing_twice(keep, loss):
    fleet = Fleet(keep)
    first = fleet.bridge()
    heard = fleet.modern.values("/cmd", INT)
    publisher = fleet.humble.publisher("/cmd", INT)
    first.route("/cmd", state="carrying")
    second = fleet.bridge()
    second.route("/cmd", state="standby")
    done, numbers = threading.Event(), itertools.count()

    def publish():
        while not done.wait(0.002):
            publisher.put(foreign.number(next(numbers)))

    thread = threading.Thread(target=publish)
    thread.start()
    try:
        wait_until(lambda: len(heard) > 20)
        first.kill() if loss == "bridge" else fleet.restart_router("humble")
        sent = next(numbers)
        wait_until(lambda: sum(number > sent for number in numbers_in(heard)) > 300)
    finally:
        done.set()
        thread.join()
    assert numbers_in(heard) == sorted(set(numbers_in(heard)))


def test_a_result_and_a_cancel_wait_for_the_servers_router(keep):
    """rclcpp asks for each only once."""
    fleet = Fleet(keep)
    bridge = fleet.bridge()
    server, client = ActionServer(fleet.humble, "/fib"), ActionClient(fleet.modern, "/fib")
    id = client.send(order=1)
    result = client.ask_result(id)
    server.results.request()
    cancels = []

    def cancel():
        is_disconnected(bridge, "humble")()
        cancels.append(client.cancels.start({"goal_info": goal_info(id, 0)}))
        # A goal is not kept for later.
        wait_until(lambda: not client.goals.querier.matching_status.matching)
        assert client.goals.start({"goal_id": {"uuid": bytes(range(16))}}).unanswered()

    fleet.restart_router("humble", cancel)
    assert len(cancels[0].response()["goals_canceling"]) == 1
    assert server.goal().status == CANCELING
    server.end(server.goal(), CANCELED, sequence=[4])
    assert result.response() == {"status": CANCELED, "result": {"sequence": [4]}}
    assert len(server.goals) == 1


def test_a_call_that_is_cut_off_ends_and_is_not_repeated(keep):
    fleet = Fleet(keep)
    bridge = fleet.bridge()
    server, client = fleet.humble.serve("/add", ADD), fleet.modern.client("/add", ADD)
    call = client.matched().start({"a": 1})
    server.request()
    fleet.restart_router("humble", is_disconnected(bridge, "humble"))
    assert call.unanswered()
    bridge.route("/add", state="carrying")
    client.matched().start({"a": 2})
    assert server.request(1).value["a"] == 2


def test_a_result_ends_when_its_server_is_gone_for_good(keep):
    fleet = Fleet(keep)
    bridge = fleet.bridge()
    server, client = ActionServer(fleet.humble, "/fib"), ActionClient(fleet.modern, "/fib")
    result = client.ask_result(client.send(order=1))
    server.results.request()
    fleet.humble.session.close()
    assert result.unanswered()
    bridge.expect("gave up a request to /fib/_action/get_result")


@pytest.mark.parametrize("routers", [1, 2])
def test_a_long_goal_outlasts_the_default_timeout_and_the_bridge(keep, routers):
    fleet = Fleet(keep, routers)
    flags = ("--humble", fleet.endpoint("humble"), "--modern", fleet.endpoint("modern"))
    hasty = {"ZENOH_CONFIG_OVERRIDE": "queries_default_timeout=100"}
    bridge = keep(Bridge(*flags, env=hasty)).ready()
    server = ActionServer(fleet.humble, "/fibonacci")
    client = keep(ServicePuppet(fleet.endpoint("modern"))).action_client()
    goal = client.send_goal(5)
    server.results.request()
    statuses = len(bridge.out)
    wait_until(lambda: len(bridge.out) > statuses + 5, "five times that timeout")
    assert len(server.results.requests) == 1

    bridge.kill()
    fleet.bridge()
    server.results.request(1)
    server.end(server.goal(), sequence=[8])
    assert goal.result.value() == [SUCCEEDED, [8]]


def test_a_bridge_ends_while_a_router_is_frozen(keep):
    fleet = Fleet(keep)
    bridge = fleet.bridge()
    fleet.modern.subscribe("/count", INT)
    publisher = fleet.humble.publisher("/count", INT).matched()
    bridge.route("/count", state="carrying")
    with fleet.routers["modern"].frozen():
        for _ in range(48):
            publisher.put(bytes(1 << 20))
        bridge.expect("/count comes faster than the link takes it")
        bridge.interrupt()


def test_a_bridge_waits_for_its_routers(keep):
    fleet = Fleet(keep)
    bridges = []

    def start():
        bridges.append(fleet.start_bridge())
        assert bridges[0].status()["connected"] == {"humble": True, "modern": False}

    fleet.restart_router("modern", start)
    heard = fleet.modern.values("/count", INT)
    send_numbers(fleet.humble.publisher("/count", INT).matched(), heard, [1])
    bridges[0].ready().interrupt()
