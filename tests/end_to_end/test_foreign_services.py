"""Services with an implementation that is not ours at the other end, faults included."""

import os
import time

import pytest

import foreign
from foreign_process import ServerProcess
from foreign_types import ADD, hash_of, serialize
from harness import wait_until

EVENTS = ("/add/_service_event", f"{ADD}_Event")
OTHER_HASH = "RIHS01_" + "ab" * 32
REQUEST = serialize(f"{ADD}_Request", {"a": 2, "b": 3})


def add(request):
    return {"sum": request["a"] + request["b"]}


@pytest.fixture(params=["client", "peer"])
def mode(request):
    """A foreign client is reached through the router, and a peer directly."""
    return request.param


@pytest.fixture
def other(keep, router, mode):
    return keep(foreign.Node(router.endpoint, mode=mode))


def test_we_answer(service_puppet, other):
    service_puppet().serve()
    client = other.client("/add", ADD).matched()
    before = time.time_ns()
    calls = [client.start({"a": 2**53 + 1, "b": b}) for b in range(-25, 25)]
    assert [call.response()["sum"] - 2**53 - 1 for call in calls] == list(range(-25, 25))
    wait_until(calls[0].over.is_set, "the query to end")
    [reply] = calls[0].replies
    assert before <= foreign.read_attachment(reply.ok).time_ns <= time.time_ns()


def test_we_call(service_puppet, other):
    server = other.serve("/add", ADD, add)
    ours = service_puppet().client()
    before = time.time_ns()
    calls = [ours.call(2, b) for b in (3, 4, 5)]
    assert [call.value() for call in calls] == [5, 6, 7]
    first = server.requests[0]
    assert first.payload == REQUEST
    assert before <= first.attachment.time_ns <= time.time_ns()
    assert [(r.attachment.sequence, r.attachment.gid) for r in server.requests] == [
        (sequence, ours.gid) for sequence in (1, 2, 3)
    ]


def test_our_late_answers_reach_their_calls(service_puppet, stranger):
    ours = service_puppet().serve()
    client = stranger.client("/add", ADD).matched()
    first, second = client.start({"b": 1}), client.start({"b": 2})
    ours.reply(2, sum=20)
    assert second.response() == {"sum": 20}
    assert client.call({"a": 1, "b": 2}) == {"sum": 3}
    assert not first.replies
    ours.reply(1, sum=10)
    assert first.response() == {"sum": 10}


def test_late_answers_reach_our_calls(service_puppet, stranger):
    server = stranger.serve("/add", ADD)
    ours = service_puppet().client()
    first, second = ours.call(1, 0), ours.call(2, 0)
    server.request(1).reply({"sum": 20})
    assert (second.value(), first.peek()) == (20, None)
    server.request(0).reply({"sum": 10})
    assert first.value() == 10


def test_a_handler_that_throws_or_forgets_ends_only_that_call(service_puppet, stranger):
    ours = service_puppet().serve()
    client = stranger.client("/add", ADD).matched()
    assert client.start({"a": 13}).unanswered()
    ours.expect("ERROR.*an unlucky number")
    forgotten = client.start({"b": 1})
    ours.reply(1)
    assert forgotten.unanswered()
    assert client.call({"a": 1, "b": 2}) == {"sum": 3}


def test_answering_a_client_that_has_gone_is_harmless(router, service_puppet, stranger, mode):
    ours = service_puppet().serve()
    with foreign.Node(router.endpoint, "leaver", mode) as leaver:
        client = leaver.client("/add", ADD).matched()
        client.start({"b": 1})
        assert client.call({"a": 1}) == {"sum": 1}
    ours.reply(1, sum=10)
    assert stranger.client("/add", ADD).call({"a": 1, "b": 2}) == {"sum": 3}


@pytest.mark.parametrize(
    "payload",
    [None, b"", REQUEST[:3], REQUEST[:-1], b"\0\7" + REQUEST[2:]],
    ids=["absent", "empty", "half a header", "short", "XCDR2"],
)
def test_a_malformed_request_gets_no_response(service_puppet, stranger, payload):
    ours = service_puppet().serve()
    client = stranger.client("/add", ADD).matched()
    assert client.start(payload=payload).unanswered()
    assert client.call(REQUEST) == {"sum": 5}
    assert ours.ask("failed") == 1
    ours.expect("(WARN|ERROR).*/add")


MALFORMED_ATTACHMENTS = pytest.mark.parametrize(
    "attachment",
    [None, b"", bytes(20), foreign.attachment(1, bytes(16))[:16] + b"\xff" * 17],
    ids=["absent", "empty", "short", "bad length"],
)


@MALFORMED_ATTACHMENTS
def test_a_request_with_a_malformed_attachment_is_refused(service_puppet, stranger, attachment):
    service_puppet().serve()
    client = stranger.client("/add", ADD).matched()
    call = client.start(REQUEST, attachment=attachment)
    assert call.unanswered()
    assert client.call(REQUEST) == {"sum": 5}


@pytest.mark.parametrize("payload", [b"", b"\0\1\0\0\5", b"\0\7\0\0" + bytes(8)])
def test_a_malformed_response_fails_only_its_call(service_puppet, stranger, payload):
    stranger.serve("/add", ADD, lambda request: add(request) if request["a"] else payload)
    ours = service_puppet().client()
    ours.call(0, 0).error("BadPayload")
    assert ours.call(2, 3).value() == 5


@MALFORMED_ATTACHMENTS
def test_a_response_needs_no_attachment_to_find_its_call(service_puppet, stranger, attachment):
    server = stranger.serve("/add", ADD)
    call = service_puppet().client().call(2, 3)
    server.request().reply({"sum": 5}, attachment=attachment)
    assert call.value() == 5


def test_a_request_that_the_server_drops(service_puppet, stranger):
    server = stranger.serve("/add", ADD)
    call = service_puppet().client().call(2, 3)
    server.request().drop()
    assert "/add" in call.error("ServerLost")


def test_no_server(service_puppet):
    assert "/add" in service_puppet().client(discovery_timeout=0.2).call(2, 3).error("NoServer")


def test_a_call_waits_for_a_server_to_appear(service_puppet, other):
    call = service_puppet().client().call(2, 3)
    assert call.peek() is None
    other.serve("/add", ADD, add)
    assert call.value() == 5


def test_a_server_with_another_hash_is_named(service_puppet, stranger):
    server = stranger.serve("/add", ADD, add, hash=OTHER_HASH)
    ours = service_puppet().client(discovery_timeout=0.2)
    ours.expect("WARN.*/add")
    message = ours.call(2, 3).error("TypeMismatch")
    assert "/foreign" in message and OTHER_HASH[:15] in message and hash_of(ADD)[:15] in message
    assert ours.ask("wait", timeout=0) is False
    assert not server.requests


def test_the_first_of_two_servers_wins(service_puppet, stranger):
    servers = [stranger.serve("/add", ADD) for _ in range(2)]
    ours = service_puppet().client()
    call = ours.call(2, 3)
    servers[1].request().reply({"sum": 5})
    assert call.value() == 5
    servers[0].request().reply({"sum": -1})
    following = ours.call(3, 4)
    servers[0].request(1).reply({"sum": 7})
    assert (following.value(), call.value()) == (7, 5)


def test_a_server_killed_in_mid_call(keep, router, service_puppet, mode):
    server = keep(ServerProcess(router.endpoint, mode))
    ours = service_puppet().client()
    call = ours.call(0, 1)
    server.expect("request 0 1")
    server.kill()
    assert "/add" in call.error("ServerLost")
    keep(ServerProcess(router.endpoint, mode))
    assert ours.call(2, 3).value() == 5


@pytest.mark.parametrize("size", [20, 64 << 20], ids=["small", "larger than every buffer"])
def test_a_call_to_a_frozen_server_times_out(keep, router, service_puppet, mode, size):
    server = keep(ServerProcess(router.endpoint, mode))
    ours = service_puppet().client()
    assert ours.call(1, 1).value() == 2
    with server.frozen():
        for call in [ours.call(2, b, size=size, timeout=0.3) for b in range(2)]:
            assert "/add" in call.error("Timeout")
    assert ours.call(4, 5).value() == 9


def test_a_frozen_client_takes_one_thread_and_gets_its_replies_later(service_puppet, stranger):
    server = service_puppet().serve()
    frozen = service_puppet().client()
    calls = [frozen.call(0, b) for b in range(100)]
    assert frozen.call(1, 1).value() == 2
    with frozen.frozen():
        for b in range(100):
            server.reply(b, sum=b, size=1 << 20)
        assert len(os.listdir(f"/proc/{server.popen.pid}/task")) < 30
        assert stranger.client("/add", ADD).call(REQUEST) == {"sum": 5}
    assert [call.value() for call in calls] == list(range(100))


def test_humble_keys_each_way(keep, router, service_puppet):
    humble = keep(foreign.Node(router.endpoint, hash=foreign.HUMBLE_HASH))
    ours = service_puppet(distro="humble").serve("/ours").client("/theirs")
    humble.serve("/theirs", ADD, add)
    assert ours.call(2, 3).value() == 5
    assert humble.client("/ours", ADD).call({"a": 4, "b": 5}) == {"sum": 9}


def test_a_humble_server_is_a_mismatch_for_a_jazzy_client(service_puppet, stranger):
    stranger.serve("/add", ADD, add, hash=foreign.HUMBLE_HASH)
    ours = service_puppet().client(discovery_timeout=0.2)
    ours.expect("WARN.*/add")
    assert "humble" in ours.call(2, 3).error("TypeMismatch").lower()


def summary(event):
    info = event["info"]
    assert abs(info["stamp"]["sec"] - time.time()) < 600
    call = (bytes(info["client_gid"]), info["sequence_number"])
    return info["event_type"], call, event["request"], event["response"]


def contents_if(introspection):
    return ([{"a": 2, "b": 3}], [{"sum": 5}]) if introspection == "contents" else ([], [])


@pytest.mark.parametrize("introspection", ["metadata", "contents"])
def test_our_servers_events(service_puppet, stranger, introspection):
    events = stranger.values(*EVENTS)
    service_puppet().serve(introspection=introspection)
    client = stranger.client("/add", ADD)
    client.call(REQUEST)
    wait_until(lambda: len(events) == 2, "two events")
    call, (request, response) = (client.gid, 1), contents_if(introspection)
    assert list(map(summary, events)) == [(1, call, request, []), (2, call, [], response)]


@pytest.mark.parametrize("introspection", ["metadata", "contents"])
def test_our_clients_events(service_puppet, stranger, introspection):
    events = stranger.values(*EVENTS)
    stranger.serve("/add", ADD, add)
    ours = service_puppet().client(introspection=introspection)
    assert ours.call(2, 3).value() == 5
    wait_until(lambda: len(events) == 2, "two events")
    call, (request, response) = (ours.gid, 1), contents_if(introspection)
    assert list(map(summary, events)) == [(0, call, request, []), (3, call, [], response)]
