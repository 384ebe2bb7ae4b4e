"""Nodes with the key format of zenoh-bridge-ros2dds, beside a stand-in for that."""

import pytest
from rozen.msgs.example_interfaces.action import Fibonacci
from rozen.msgs.example_interfaces.srv import AddTwoInts
from rozen.msgs.geometry_msgs.msg import TwistStamped
from rozen.msgs.sensor_msgs.msg import Image, Range
from rozen.msgs.std_msgs.msg import Float32, UInt32

import foreign
import rozen
from foreign_actions import CANCELED
from foreign_dds import BEST_EFFORT, LATCHED, NO_HASH
from foreign_types import ADD, FIBONACCI, hash_of, serialize
from harness import PATIENCE, wait_until

NUMBER = "std_msgs/msg/UInt32"
TWIST = "geometry_msgs/msg/Twist"
TRIGGER = "std_srvs/srv/Trigger"


@pytest.fixture
def make_node(make_node):
    return lambda *name, **options: make_node(*name, **{"key_format": "ros2dds"} | options)


def numbers(subscription, count):
    return [subscription.receive(PATIENCE).data for _ in range(count)]


def offers(tokens, name):
    """What a bridge reads in the tokens of that name."""
    return sorted(t.split("/@ros2_lv/")[1] for t in tokens.copy() if f"/{name}" in t)


def await_ends(node, name, count):
    assert node.graph.wait_until(lambda: len(node.graph.endpoints(name)) == count, PATIENCE)


@pytest.mark.parametrize("hash", [None, NO_HASH])
def test_messages_pass_both_ways_in_any_domain(make_node, dds_bridge, hash):
    node = make_node(domain=7)
    heard = dds_bridge.values("/arm/out", NUMBER, hash=hash)
    publisher = node.publisher("/arm/out", UInt32)
    assert publisher.wait_for_subscribers(1, PATIENCE)
    publisher.publish(UInt32(data=1))
    assert wait_until(lambda: heard) == [{"data": 1}]

    subscription = node.subscribe("/arm/in")
    talker = dds_bridge.publisher("/arm/in", NUMBER, hash=hash, qos=BEST_EFFORT)
    talker.matched().put(foreign.number(2))
    assert numbers(subscription, 1) == [2]


def test_latched_history_passes_both_ways(node, dds_bridge):
    theirs = dds_bridge.publisher("/theirs", NUMBER, history=2, qos=":1:1:0,2")
    ours = node.publisher("/ours", UInt32, qos=rozen.Qos.latched(2))
    for number in (1, 2, 3):
        theirs.put(foreign.number(number))
        ours.publish(UInt32(data=number))
    assert numbers(node.subscribe("/theirs", UInt32, qos=rozen.Qos.latched(2)), 2) == [2, 3]
    heard = dds_bridge.values("/ours", NUMBER, history=5, qos=LATCHED)
    wait_until(lambda: heard == [{"data": 2}, {"data": 3}], "the history")


def test_what_a_bridge_repeats_of_a_history_comes_once(node, dds_bridge):
    theirs = dds_bridge.publisher("/theirs", NUMBER, history=3, qos=":1:1:0,3")
    # As DDS gave them to the bridge for two earlier subscriptions.
    for number in (1, 2, 1, 2):
        theirs.put(foreign.number(number))
    await_ends(node, "/theirs", 1)
    subscription = node.subscribe("/theirs", UInt32, qos=rozen.Qos.latched(4))
    assert numbers(subscription, 2) == [1, 2]
    theirs.put(foreign.number(2))
    theirs.put(foreign.number(3))
    assert numbers(subscription, 2) == [2, 3]


def test_what_is_offered_is_announced_to_bridges_once(node, dds_bridge):
    tokens = dds_bridge.watch("@/*/@ros2_lv/**")
    node.subscribe("/x/heard", UInt32)
    node.client("/x/called", AddTwoInts)
    node.action_client("/x/asked", Fibonacci)
    node.service("/x/add", AddTwoInts, lambda _: AddTwoInts.Response())
    node.action_server("/x/fib", Fibonacci, lambda _: Fibonacci.Result())
    first, _ = (node.publisher("/x/said", UInt32, qos=rozen.Qos.latched(3)) for _ in range(2))
    topic = f"MP/x§said/std_msgs§msg§UInt32/:1:1:0,3:typehash={hash_of(NUMBER)};"
    action = "AS/x§fib/example_interfaces§action§Fibonacci"
    service = "SS/x§add/example_interfaces§srv§AddTwoInts"
    wait_until(lambda: offers(tokens, "x§") == [action, topic, topic, service], "the tokens")
    first.close()
    wait_until(lambda: offers(tokens, "x§") == [action, topic, service], "one to go")


def test_a_subscription_joins_no_buffer_group(node, dds_bridge):
    def keys():
        replies = dds_bridge.session.get("@/*/router/subscriber/image/**")
        return [str(reply.ok.key_expr).split("/subscriber/")[1] for reply in replies]

    tokens = dds_bridge.watch("@rozen/ros2dds/@ros2_lv/*/*/*/*/MS/**")
    node.subscribe("/image", Image, buffer_group="cpu")
    [token] = wait_until(tokens.copy)
    assert "backends" not in token
    assert keys() == ["image"]


def test_services_are_called_both_ways(node, server, dds_bridge):
    dds_bridge.serve("/theirs", ADD, lambda r: {"sum": r["a"] + r["b"]})
    assert node.client("/theirs").call(AddTwoInts.Request(a=1, b=2)).sum == 3

    server.service("/ours", AddTwoInts, lambda r: AddTwoInts.Response(sum=r.a * r.b))
    client = dds_bridge.client("/ours", ADD)
    assert client.call({"a": 6, "b": 7}) == {"sum": 42}
    # As a plain Zenoh program calls it.
    assert client.start({"a": 2, "b": 4}, attachment=None).response() == {"sum": 8}


def test_a_goal_is_followed_and_canceled_on_dds(node, dds_bridge):
    theirs = dds_bridge.action_server("/fib")
    client, feedback = node.action_client("/fib"), []
    assert client.wait_for_server(PATIENCE)
    goal = client.send_goal(Fibonacci.Goal(order=3), on_feedback=feedback.append)
    theirs.feedback(theirs.goal(), sequence=[0, 1])
    assert node.spin(PATIENCE, until=lambda: feedback == [Fibonacci.Feedback(sequence=[0, 1])])
    assert goal.cancel() == ("accepted", [goal.id])
    theirs.end(theirs.goal(), CANCELED, sequence=[5])
    end = goal.result(PATIENCE)
    assert (end.status.name, list(end.result.sequence)) == ("CANCELED", [5])


def test_a_goal_is_followed_and_canceled_from_dds(server, dds_bridge):
    def until_stopped(goal):
        goal.publish_feedback(Fibonacci.Feedback(sequence=[0, 1]))
        goal.wait_for_stop(PATIENCE)
        return Fibonacci.Result(sequence=[goal.goal.order])

    client = dds_bridge.action_client("/fib")
    await_ends(server, "/fib/_action/feedback", 1)
    server.action_server("/fib", Fibonacci, until_stopped)
    id = client.send(order=9)
    assert wait_until(lambda: client.feedback(id)) == [{"sequence": [0, 1]}]
    assert client.cancel(id) == (0, {id})
    assert client.result(id) == (CANCELED, {"sequence": [9]})
    client.wait_for_status(id, CANCELED)


def test_the_graph_has_bridges_and_rozens_nodes_once(node, make_node, dds_bridge):
    make_node("other").publisher("/shared", UInt32)
    make_node("apart", key_format="rmw_zenoh").publisher("/shared", UInt32)
    dds_bridge.values("/shared", NUMBER)
    dds_bridge.serve("/arm/driver/list_parameters", "rcl_interfaces/srv/ListParameters")
    dds_bridge.action_server("/fib")
    bridge = f"/dds_bridge_{str(dds_bridge.session.zid())[:8]}"

    def seen():
        ends = {(end.kind, end.node) for end in node.graph.endpoints("/shared")}
        return node.graph.nodes(), ends, node.graph.actions()

    nodes = ["/arm/driver", bridge, "/other", "/tester"]
    ends = {("publisher", "/other"), ("subscription", bridge)}
    wait_until(lambda: seen() == (nodes, ends, [("/fib", [FIBONACCI], 1, 0)]), "the graph")
    dds_bridge.session.close()
    wait_until(lambda: seen() == (nodes[2:], {("publisher", "/other")}, []), "the bridge to go")


@pytest.mark.parametrize("mode", ["client", "peer"])
def test_not_even_a_first_message_of_another_type_reaches_dds(make_node, dds_bridge, capfd, mode):
    key, token = dds_bridge.describe("MS", "/cmd_vel", TWIST)
    heard, token = (
        dds_bridge.listen(key, lambda s: s.payload.to_bytes()),
        dds_bridge.announce(token),
    )
    await_ends(make_node("witness"), "/cmd_vel", 1)
    node = make_node(mode=mode)
    publisher = node.publisher("/cmd_vel", TwistStamped)
    publisher.publish(TwistStamped())

    token.undeclare()
    await_ends(node, "/cmd_vel", 1)
    last = TwistStamped()
    last.header.frame_id = "last"
    publisher.publish(last)
    assert b"last" in wait_until(lambda: heard)[0]
    assert "no data flows on /cmd_vel" in capfd.readouterr().err


@pytest.mark.parametrize("sender", ["bridge", "other context", "same context"])
def test_a_message_of_another_type_is_not_delivered(node, make_node, dds_bridge, sender):
    subscription, witness = node.subscribe("/n", UInt32), node.subscribe("/n", Float32)
    if sender == "bridge":
        wrong = dds_bridge.publisher("/n", "std_msgs/msg/Float32")
        await_ends(node, "/n", 3)
        wrong.matched().put(serialize("std_msgs/msg/Float32", {"data": 0.5}))
    else:
        wrong = (node if sender == "same context" else make_node("wrong")).publisher("/n", Float32)
        assert wrong.wait_for_subscribers(1, PATIENCE)
        wrong.publish(Float32(data=0.5))
    assert numbers(witness, 1) == [0.5]
    right = make_node("right").publisher("/n", UInt32)
    assert right.wait_for_subscribers(1, PATIENCE)
    right.publish(UInt32(data=7))
    assert numbers(subscription, 1) == [7]


def test_a_request_of_another_type_is_neither_sent_nor_served(node, server, dds_bridge):
    theirs = dds_bridge.serve("/theirs", TRIGGER)
    client = node.client("/theirs", AddTwoInts)
    await_ends(node, "/theirs", 2)
    with pytest.raises(rozen.TypeMismatch, match=TRIGGER):
        client.call(AddTwoInts.Request())
    assert not theirs.requests

    served = []
    server.service("/ours", AddTwoInts, lambda r: served.append(r) or AddTwoInts.Response())
    wrong = dds_bridge.client("/ours", TRIGGER)
    await_ends(server, "/ours", 2)
    assert wrong.matched().start(serialize(f"{ADD}_Request")).unanswered()
    assert not served


def test_a_type_that_differs_on_humble_takes_that_distro(node, make_node, dds_bridge, capfd):
    talker = dds_bridge.publisher("/range", "sensor_msgs/msg/Range", hash=NO_HASH)
    node.subscribe("/range", Range)
    await_ends(node, "/range", 2)
    assert "One end is Humble" in capfd.readouterr().err

    old = make_node("old", distro="humble").subscribe("/range", Range)
    assert old.wait_for_publishers(1, PATIENCE)
    without_variance = serialize("sensor_msgs/msg/Range", {"range": 2.5})[:-4]
    wait_until(lambda: talker.put(without_variance) or old.latest(), "a message")
    assert old.latest().range == 2.5


def test_an_unknown_key_format_is_refused(make_node):
    with pytest.raises(rozen.InvalidArgument, match="use rmw_zenoh or ros2dds"):
        make_node(key_format="dds")
