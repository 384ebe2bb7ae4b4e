"""Actions with an implementation that is not ours at the other end, faults included."""

import pytest

import foreign
from foreign_actions import (
    ABORTED,
    ACCEPTED,
    CANCEL_NONE,
    CANCEL_REJECTED,
    CANCEL_TERMINATED,
    CANCEL_UNKNOWN,
    CANCELED,
    CANCELING,
    EXECUTING,
    SUCCEEDED,
    UNKNOWN,
    ActionClient,
    ActionServer,
)
from foreign_process import ServerProcess
from foreign_types import ADD
from harness import Router, wait_until
from service_puppet import ServicePuppet

NAME = "/fibonacci"
STRANGE_ID = bytes(range(16))
NOTHING = {"sequence": []}
# What each form selects of four goals, as the arguments of `cancel`: ids, and times of acceptance.
CANCEL_FORMS = pytest.mark.parametrize(
    ("select", "selected"),
    [
        (lambda ids, times: {}, [0, 1, 2, 3]),
        (lambda ids, times: {"time_ns": times[1]}, [0, 1]),
        (lambda ids, times: {"id": ids[2]}, [2]),
        (lambda ids, times: {"id": ids[3], "time_ns": times[0]}, [0, 3]),
    ],
    ids=["all", "until", "one", "one and until"],
)


@pytest.fixture
def our_server(service_puppet):
    return service_puppet().action_server()


@pytest.fixture
def their_client(stranger):
    return ActionClient(stranger, NAME)


@pytest.fixture
def their_server(stranger):
    return ActionServer(stranger, NAME, accept=lambda goal: goal["order"] <= 46)


@pytest.fixture
def our_client(service_puppet, their_server):
    return service_puppet().action_client()


def test_our_goal_gives_feedback_and_succeeds(our_server, their_client):
    id = their_client.send(order=1)
    their_client.wait_for_status(id, ACCEPTED)
    pending = their_client.ask_result(id)
    our_server.move(id, "execute")
    their_client.wait_for_status(id, EXECUTING)
    for sequence in ([0], [0, 1]):
        our_server.move(id, "feedback", sequence)
    wait_until(lambda: their_client.feedback(id) == [{"sequence": [0]}, {"sequence": [0, 1]}])
    assert not pending.replies
    our_server.move(id, "succeed", [0, 1, 1])
    assert pending.response() == {"status": SUCCEEDED, "result": {"sequence": [0, 1, 1]}}
    their_client.wait_for_status(id, SUCCEEDED)
    assert their_client.result(id) == (SUCCEEDED, {"sequence": [0, 1, 1]})


def test_we_reject_a_goal_and_an_id_in_use(our_server, their_client):
    assert not their_client.send(STRANGE_ID, order=47)
    assert their_client.result(STRANGE_ID) == (UNKNOWN, NOTHING)
    id = their_client.send(order=5)
    assert not their_client.send(id, order=6)
    their_client.wait_for_status(id, EXECUTING)
    assert list(their_client.listed()) == [id]


@pytest.mark.parametrize(("step", "sequence"), [("abort", [7]), ("drop", [])])
def test_our_goal_aborts(our_server, their_client, step, sequence):
    id = their_client.send(order=5)
    our_server.move(id, step, sequence)
    assert their_client.result(id) == (ABORTED, {"sequence": sequence})
    their_client.wait_for_status(id, ABORTED)


def test_closing_our_server_aborts_its_goals(our_server, their_client):
    pending = their_client.ask_result(their_client.send(order=5))
    their_client.result(STRANGE_ID)  # Answered after the other has arrived.
    our_server.ask("close_action_server")
    assert pending.response() == {"status": ABORTED, "result": NOTHING}


@CANCEL_FORMS
def test_we_cancel_while_results_are_pending(our_server, their_client, select, selected):
    ids, pending = [], []
    for _ in range(4):
        ids.append(their_client.send(order=5))
        pending.append(their_client.ask_result(ids[-1]))
    times = [their_client.wait_for_status(id, EXECUTING) for id in ids]
    assert their_client.cancel(**select(ids, times)) == (CANCEL_NONE, {ids[i] for i in selected})
    for index, id in enumerate(ids):
        their_client.wait_for_status(id, CANCELING if index in selected else EXECUTING)
        our_server.move(id, "canceled" if index in selected else "succeed", [index])
        assert pending[index].response() == {
            "status": CANCELED if index in selected else SUCCEEDED,
            "result": {"sequence": [index]},
        }


def test_our_answers_to_cancels_that_select_nothing(our_server, their_client):
    assert their_client.cancel(STRANGE_ID) == (CANCEL_UNKNOWN, set())
    stubborn, willing = their_client.send(order=13), their_client.send(order=5)
    assert their_client.cancel(stubborn) == (CANCEL_REJECTED, set())
    assert their_client.cancel() == (CANCEL_NONE, {willing})
    assert their_client.cancel(willing) == (CANCEL_TERMINATED, set())
    our_server.move(stubborn, "succeed")
    assert their_client.cancel(stubborn) == (CANCEL_TERMINATED, set())


def test_our_goals_expire_only_after_their_end(service_puppet, their_client):
    ours = service_puppet().action_server(result_timeout=0.2)
    older, ending = their_client.send(order=5), their_client.send(order=5)
    their_client.wait_for_status(ending, EXECUTING)
    ours.move(ending, "succeed", [1])
    wait_until(lambda: list(their_client.listed()) == [older], "the goal to expire")
    assert their_client.result(ending) == (UNKNOWN, NOTHING)
    assert their_client.cancel(ending) == (CANCEL_UNKNOWN, set())
    assert their_client.cancel(older) == (CANCEL_NONE, {older})


def test_a_late_client_learns_of_our_goal(keep, router, our_server, their_client):
    id = their_client.send(order=5)
    their_client.wait_for_status(id, EXECUTING)
    late = ActionClient(keep(foreign.Node(router.endpoint, "late")), NAME)
    late.wait_for_status(id, EXECUTING)
    our_server.move(id, "succeed", [8])
    assert late.result(id) == (SUCCEEDED, {"sequence": [8]})


def test_malformed_requests_leave_our_server_serving(our_server, their_client):
    for client in (their_client.goals, their_client.results, their_client.cancels):
        assert client.matched().start(b"\0\1\0\0\1\2\3").unanswered()
    # A whole id, and half an order.
    assert their_client.goals.start(b"\0\1\0\0" + STRANGE_ID + b"\5\0").unanswered()
    assert their_client.result(STRANGE_ID) == (UNKNOWN, NOTHING)
    assert their_client.send(order=5)


@pytest.mark.parametrize("status", [SUCCEEDED, ABORTED])
def test_we_follow_a_goal(our_client, their_server, status):
    ours = our_client.send_goal(5)
    theirs = their_server.goal()
    assert (theirs.id, theirs.value, ours.accepted.value()) == (ours.id, {"order": 5}, True)
    another = our_client.send_goal(6)
    their_server.feedback(theirs, sequence=[0])
    their_server.feedback(their_server.goal(1), sequence=[9])
    their_server.feedback(theirs, sequence=[0, 1])
    ours.wait_for("feedback", [[0], [0, 1]])
    another.wait_for("feedback", [[9]])
    ours.wait_for("status", EXECUTING)
    their_server.end(theirs, status, sequence=[0, 1, 1])
    assert ours.result.value() == [status, [0, 1, 1]]
    ours.wait_for("status", status)
    assert another.result.peek() is None


def test_our_goal_is_rejected(our_client):
    goal = our_client.send_goal(47)
    assert goal.accepted.value() is False
    assert NAME in goal.result.error("Refused")


def test_a_goal_with_no_server(service_puppet):
    goal = service_puppet().action_client(wait=False, discovery_timeout=0.2).send_goal(5)
    assert NAME in goal.accepted.error("NoServer")
    goal.result.error("NoServer")


@CANCEL_FORMS
def test_we_ask_to_cancel(our_client, their_server, select, selected):
    goals = [our_client.send_goal(5) for _ in range(4)]
    ids, times = [goal.id for goal in goals], [their_server.goal(i).accepted_ns for i in range(4)]
    assert our_client.cancel(**select(ids, times)) == (CANCEL_NONE, {ids[i] for i in selected})
    for index in selected:
        goals[index].wait_for("status", CANCELING)
        their_server.end(their_server.goal(index), CANCELED, sequence=[index])
        assert goals[index].result.value() == [CANCELED, [index]]


def test_we_report_a_cancel_that_fails(our_client, their_server):
    assert our_client.cancel(STRANGE_ID) == (CANCEL_UNKNOWN, set())
    goal = our_client.send_goal(5)
    assert goal.accepted.value()
    their_server.allows_cancel = False
    assert our_client.cancel(goal.id) == (CANCEL_REJECTED, set())
    their_server.end(their_server.goal())
    assert our_client.cancel(goal.id) == (CANCEL_TERMINATED, set())


def test_we_attach_to_anothers_goal(service_puppet, their_server, their_client):
    id = their_client.send(order=5)
    goal = service_puppet().action_client().attach(id)
    goal.wait_for("status", EXECUTING)
    their_server.feedback(their_server.goal(), sequence=[3])
    their_server.end(their_server.goal(), sequence=[3, 5])
    assert goal.result.value() == [SUCCEEDED, [3, 5]]


def test_we_attach_to_an_unknown_goal(our_client):
    assert NAME in our_client.attach(STRANGE_ID).result.error("UnknownGoal")


@pytest.mark.parametrize("mode", ["client", "peer"])
def test_a_server_killed_during_a_goal(keep, router, service_puppet, mode):
    server = keep(ServerProcess(router.endpoint, mode))
    goal = service_puppet().action_client(discovery_timeout=0.5).send_goal(5)
    assert goal.accepted.value()
    server.kill()
    assert NAME in goal.result.error("ServerLost")


def test_a_restarted_server_does_not_know_the_goal(keep, router, service_puppet):
    server = keep(ServerProcess(router.endpoint, "client"))
    goal = service_puppet().action_client().send_goal(5)
    assert goal.accepted.value()
    server.kill()
    keep(ServerProcess(router.endpoint, "client"))
    goal.result.error("UnknownGoal")


def test_a_goal_outlasts_the_query_timeout(keep):
    hasty = {"ZENOH_CONFIG_OVERRIDE": "queries_default_timeout=200"}
    router = keep(Router(env=hasty))
    stranger = keep(foreign.Node(router.endpoint))
    server = ActionServer(stranger, NAME)
    ours = keep(ServicePuppet(router.endpoint, env=hasty)).action_client().client()
    goal = ours.send_goal(5)
    server.results.request()
    # This call lets five of those timeouts pass.
    stranger.serve("/add", ADD)
    ours.call(0, 0, timeout=1).error("Timeout")
    server.end(server.goal(), sequence=[8])
    assert goal.result.value() == [SUCCEEDED, [8]]


def restart(keep, router, ours):
    """Kills the router, and returns a function that brings it back."""
    router.kill()
    wait_until(lambda: not ours.ask("connected"), "the router to be missed")
    return lambda: keep(Router(port=router.port))


@pytest.mark.parametrize("ends", ["meanwhile", "afterwards"])
@pytest.mark.parametrize("client", [False, True], ids=["peer", "client"])
def test_we_follow_a_goal_over_a_router_restart(
    keep, router, service_puppet, their_server, client, ends
):
    ours = service_puppet(client=client).action_client()
    goal = ours.send_goal(5)
    their_server.results.request()
    bring_back = restart(keep, router, ours)
    if ends == "meanwhile":
        their_server.end(their_server.goal(), sequence=[8])
    bring_back()
    if ends == "afterwards":
        their_server.results.request(1)
        their_server.feedback(their_server.goal(), sequence=[3])
        goal.wait_for("feedback", [[3]])
        their_server.end(their_server.goal(), sequence=[8])
    assert goal.result.value() == [SUCCEEDED, [8]]


def test_our_goal_outlives_a_router_restart(keep, router, our_server, their_client):
    id = their_client.send(order=5)
    lost = their_client.ask_result(id)
    their_client.result(STRANGE_ID)
    restart(keep, router, our_server)()
    assert lost.unanswered()
    our_server.move(id, "succeed", [8])
    assert their_client.result(id) == (SUCCEEDED, {"sequence": [8]})
