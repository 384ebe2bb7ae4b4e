"""Services and actions."""

import pytest
from rozen.msgs.example_interfaces.action import Fibonacci
from rozen.msgs.example_interfaces.srv import AddTwoInts

import rozen
from harness import PATIENCE, wait_until

ADD = "example_interfaces/srv/AddTwoInts"


def test_a_stranger_is_served(server, stranger):
    server.service("add", AddTwoInts, lambda r: AddTwoInts.Response(sum=r.a + r.b))
    assert stranger.client("/add", ADD).call({"a": 2, "b": 40}) == {"sum": 42}


def test_a_stranger_is_called_in_each_way(node, stranger):
    stranger.serve("/add", ADD, lambda r: {"sum": r["a"] + r["b"]})
    client = node.client("add")
    assert client.type is AddTwoInts
    assert client.call(AddTwoInts.Request(a=1, b=2)).sum == 3
    future, sums = client.call_async(AddTwoInts.Request(a=3, b=4)), []
    future.add_done_callback(lambda done: sums.append(done.result().sum))
    timer = node.timer(
        0.01, lambda: (timer.close(), sums.append(client.call(client.type.Request(a=9)).sum))
    )
    assert node.spin(PATIENCE, until=lambda: sorted(sums) == [7, 9])


def test_a_deferred_reply(node, server):
    waiting = []
    server.deferred_service("add", AddTwoInts, lambda _, responder: waiting.append(responder))
    client = node.client("add", AddTwoInts, discovery_timeout=PATIENCE)
    first, second = (client.call_async(AddTwoInts.Request()) for _ in range(2))
    wait_until(lambda: len(waiting) == 2)
    with pytest.raises(TimeoutError):
        first.result(0)
    waiting.pop(0).send(AddTwoInts.Response(sum=5))
    waiting.clear()
    assert first.result(PATIENCE).sum == 5
    with pytest.raises(rozen.Refused):
        second.result(PATIENCE)


def test_a_failing_handler_is_logged_and_the_node_goes_on(node, server, capfd):
    server.service(
        "add", AddTwoInts, lambda r: AddTwoInts.Response(sum=r.a // r.b) if r.a else None
    )
    client = node.client("add", AddTwoInts, discovery_timeout=PATIENCE)
    with pytest.raises(rozen.Refused, match="ZeroDivisionError"):
        client.call(AddTwoInts.Request(a=1))
    with pytest.raises(rozen.Refused, match="got None"):
        client.call(AddTwoInts.Request())
    assert client.call(AddTwoInts.Request(a=6, b=2)).sum == 3
    assert "the handler of add failed" in capfd.readouterr().err


def test_each_failure_of_a_call_has_its_error(node, stranger):
    with pytest.raises(rozen.NoServer, match="/nobody"):
        node.client("nobody", AddTwoInts, discovery_timeout=0).call(AddTwoInts.Request())
    silent = stranger.serve("/add", ADD)
    client = node.client("add", AddTwoInts)
    assert client.wait_for_service(PATIENCE)
    with pytest.raises(rozen.Timeout, match="/add"):
        client.call(AddTwoInts.Request(), timeout=0.05)
    lost = client.call_async(AddTwoInts.Request())
    silent.request(1).drop()
    with pytest.raises(rozen.ServerLost):
        lost.result(PATIENCE)


def until_stopped(goal):
    if goal.goal.order == 1:
        raise RuntimeError("jammed")
    if goal.goal.order == 2:
        goal.abort(Fibonacci.Result(sequence=[2]))
    if goal.goal.order == 3:
        goal.publish_feedback(Fibonacci.Feedback(sequence=[0, 1]))
        goal.wait_for_stop(PATIENCE)
    return Fibonacci.Result(sequence=[goal.goal.order] * 2)


@pytest.fixture
def action(node, server):
    served = server.action_server("fib", Fibonacci, until_stopped, on_goal=lambda g: g.order >= 0)
    client = node.action_client("fib", Fibonacci)
    assert client.wait_for_server(PATIENCE)
    client.served = served
    return client


@pytest.mark.parametrize(
    ("order", "status", "sequence"),
    [(0, "SUCCEEDED", [0, 0]), (1, "ABORTED", []), (2, "ABORTED", [2])],
)
def test_a_goal_ends(action, order, status, sequence):
    end = action.send_goal(Fibonacci.Goal(order=order)).result(PATIENCE)
    assert (end.status.name, list(end.result.sequence)) == (status, sequence)


def test_a_goal_is_rejected(action):
    goal = action.send_goal(Fibonacci.Goal(order=-1))
    assert not goal.accepted(PATIENCE)
    with pytest.raises(rozen.Refused):
        goal.result(PATIENCE)


def test_a_goal_is_followed_and_canceled(node, make_node, action):
    feedback, statuses = [], []
    goal = action.send_goal(
        Fibonacci.Goal(order=3), on_feedback=feedback.append, on_status=statuses.append
    )
    assert node.spin(PATIENCE, until=lambda: feedback and rozen.GoalStatus.EXECUTING in statuses)
    assert feedback == [Fibonacci.Feedback(sequence=[0, 1])]
    assert [known.id for known in action.served.goals()] == [goal.id]
    attached = make_node("other").action_client("fib").attach(goal.id)
    assert attached.cancel() == ("accepted", [goal.id])
    canceled = rozen.GoalResult(rozen.GoalStatus.CANCELED, Fibonacci.Result(sequence=[3, 3]))
    assert goal.result(PATIENCE) == attached.result(PATIENCE) == canceled


def test_a_cancel_is_refused(node, server):
    server.action_server("fib", Fibonacci, until_stopped, on_cancel=lambda _: False)
    client = node.action_client("fib", Fibonacci, discovery_timeout=PATIENCE)
    goal = client.send_goal(Fibonacci.Goal(order=3))
    assert goal.accepted(PATIENCE)
    assert goal.cancel().code == "rejected"
    assert client.cancel_async(bytes(range(16))).result(PATIENCE).code == "unknown_goal"


def test_closing_the_server_aborts_its_goals(action):
    goal = action.send_goal(Fibonacci.Goal(order=3))
    wait_until(lambda: goal.status == rozen.GoalStatus.EXECUTING)
    action.served.close()
    assert goal.result(PATIENCE).status == rozen.GoalStatus.ABORTED
