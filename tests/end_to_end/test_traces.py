"""Recorded exchanges between rclcpp nodes, replayed with rozen in place of either one."""

import pytest

from foreign_actions import STATUS_QOS, id_in
from foreign_types import ADD, deserialize
from harness import BUILD, Process, vectors, wait_until
from service_puppet import Future


class Trace(list):
    def __init__(self, name):
        # Zenoh's own history traffic carries no ROS message.
        events = vectors(name)
        own = {e["query_id"] for e in events if e["event"] == "query" and "/@adv/" in e["key"]}
        super().__init__(
            e for e in events if "/@adv/" not in e["key"] and e.get("query_id") not in own
        )

    def events(self, kind, name=""):
        return [event for event in self if event["event"] == kind and name in event["key"]]

    def reply_to(self, query):
        return next(e for e in self.events("reply") if e["query_id"] == query["query_id"])

    def endpoints(self, node):
        return endpoints((event["key"] for event in self.events("token")), node)


def endpoints(tokens, node):
    """The node's tokens, from the kind on."""
    return {token.split("/", 5)[5] for token in tokens if token.split("/")[8] == node}


def wait_for_endpoints(tokens, node, expected):
    wait_until(lambda: expected <= endpoints(tokens.copy(), node), f"the tokens {expected}")


def payload_of(event):
    """With zeros for padding, where ROS leaves what was in memory."""
    payload = bytearray.fromhex(event["payload"])
    for offset, length in event["padding"]:
        payload[offset : offset + length] = bytes(length)
    return bytes(payload)


def without_stamps(value):
    if isinstance(value, dict):
        return {name: without_stamps(item) for name, item in value.items() if name != "stamp"}
    return [without_stamps(item) for item in value] if isinstance(value, list) else value


def name_and_type(event):
    return "/" + "/".join(event["key"].split("/")[1:-2]), event["type"].removesuffix("_Request")


def send(stranger, query):
    """Sends a recorded query as it was, attachment included."""
    client = stranger.client(*name_and_type(query)).matched()
    assert client.key == query["key"]
    call = client.start(
        bytes.fromhex(query["payload"]), attachment=bytes.fromhex(query["attachment"])
    )
    call.gid = bytes.fromhex(query["attachment_fields"]["gid"])
    call.sequence = query["attachment_fields"]["sequence_number"]
    return call


def test_service_with_our_server(service_puppet, stranger):
    trace, tokens = Trace("service.jsonl"), stranger.watch()
    events = stranger.values(*name_and_type(trace.events("sample")[0]))
    service_puppet(name="add_two_ints_server").serve("add_two_ints", introspection="contents")
    # The QoS of the events is the application's choice.
    expected = {token for token in trace.endpoints("add_two_ints_server") if "SS/" in token}
    wait_for_endpoints(tokens, "add_two_ints_server", expected)
    for query in trace.events("query"):
        call = send(stranger, query)
        call.response()
        assert call.replies[0].ok.payload.to_bytes() == payload_of(trace.reply_to(query))
    wait_until(lambda: len(events) == 6, "six events")
    assert without_stamps(events) == without_stamps([e["values"] for e in trace.events("sample")])


def test_service_with_our_client(service_puppet, stranger):
    trace, tokens = Trace("service.jsonl"), stranger.watch()
    server = stranger.serve("/add_two_ints", ADD)
    ours = service_puppet(name="add_two_ints_client").client("add_two_ints")
    wait_for_endpoints(tokens, "add_two_ints_client", trace.endpoints("add_two_ints_client"))
    for index, query in enumerate(trace.events("query")):
        call = ours.call(**query["values"])
        request, reply = server.request(index), trace.reply_to(query)
        assert (str(request.query.key_expr), request.payload) == (query["key"], payload_of(query))
        assert request.attachment.sequence == query["attachment_fields"]["sequence_number"]
        request.reply(bytes.fromhex(reply["payload"]))
        assert call.value() == reply["values"]["sum"]


def changes(statuses):
    """Each list of goals and their states once."""
    lists = [[(id_in(e["goal_info"]), e["status"]) for e in s["status_list"]] for s in statuses]
    return [goals for index, goals in enumerate(lists) if goals not in lists[:index]]


def test_action_with_our_server(service_puppet, stranger):
    trace, tokens, node = Trace("action.jsonl"), stranger.watch(), "fibonacci_action_server"
    statuses = stranger.values("/fibonacci/_action/status", "action_msgs/msg/GoalStatusArray")
    feedback = stranger.listen(trace.events("sample", "/feedback/")[0]["key"])
    ours = service_puppet(name=node).action_server()
    wait_for_endpoints(tokens, node, trace.endpoints(node))
    calls = {}
    for event in trace:
        if event["event"] == "query":
            calls[event["query_id"]] = event, send(stranger, event)
        elif event["event"] == "sample" and "/feedback/" in event["key"]:
            ours.move(id_in(event["values"]), "feedback", event["values"]["feedback"]["sequence"])
        elif event["event"] == "reply":
            (query, call), values = calls[event["query_id"]], event["values"]
            if "result" in values:
                step = {4: "succeed", 5: "canceled", 6: "abort"}[values["status"]]
                ours.move(id_in(query["values"]), step, values["result"]["sequence"])
            assert without_stamps(call.response()) == without_stamps(values)

    expected = changes(event["values"] for event in trace.events("sample", "/status/"))
    wait_until(lambda: changes(statuses)[-1:] == expected[-1:], "the last status")
    assert changes(statuses) == expected
    assert [sample.payload.to_bytes() for sample in feedback] == [
        payload_of(event) for event in trace.events("sample", "/feedback/")
    ]


def test_action_with_our_client(service_puppet, stranger):
    trace, tokens, node = Trace("action.jsonl"), stranger.watch(), "fibonacci_action_client"
    servers, publishers, requests, goals, feedback = {}, {}, {}, {}, {}
    for event in trace.events("query"):
        if event["key"] not in servers:
            servers[event["key"]] = stranger.serve(*name_and_type(event))
    for event in trace.events("sample"):
        if event["key"] not in publishers:
            latched = {"history": 1, "qos": STATUS_QOS} if "/status/" in event["key"] else {}
            publishers[event["key"]] = stranger.publisher(*name_and_type(event), **latched)
    ours = service_puppet(name=node).action_client()
    wait_for_endpoints(tokens, node, trace.endpoints(node))

    def with_our_ids(payload):
        for recorded, goal in goals.items():
            payload = payload.replace(recorded, goal.id)
        return payload

    for event in trace:
        values = event.get("values")
        if event["event"] == "query":
            if "goal" in values:
                goals[id_in(values)] = ours.send_goal(values["goal"]["order"])
            elif "goal_info" in values:
                cancel = ours.ask("cancel", goal=list(goals[id_in(values["goal_info"])].id))
            earlier = [query for query, _ in requests.values() if query["key"] == event["key"]]
            request = servers[event["key"]].request(len(earlier))
            assert request.payload == with_our_ids(payload_of(event))
            requests[event["query_id"]] = event, request
        elif event["event"] == "sample":
            publishers[event["key"]].matched().put(with_our_ids(bytes.fromhex(event["payload"])))
            if "feedback" in values:
                feedback.setdefault(id_in(values), []).append(values["feedback"]["sequence"])
                goals[id_in(values)].wait_for("feedback", feedback[id_in(values)])
        elif event["event"] == "reply":
            query, request = requests[event["query_id"]]
            request.reply(with_our_ids(bytes.fromhex(event["payload"])))
            goal = goals[id_in(query["values"].get("goal_info", query["values"]))]
            if "accepted" in values:
                assert goal.accepted.value() == values["accepted"]
            elif "result" in values:
                assert goal.result.value() == [values["status"], values["result"]["sequence"]]
            else:
                assert Future(ours, cancel).value() == [0, [list(goal.id)]]
    assert len(goals) == 4


DESCRIPTIONS = Trace("type_description.jsonl")


@pytest.fixture(params=DESCRIPTIONS.events("query"), ids=lambda query: query["query_id"])
def descriptions(request, service_puppet, stranger):
    """Our response to a recorded request, and the recorded response."""
    query = request.param
    ours = service_puppet(name=query["key"].split("/")[1]).serve().action_server()
    ours.ask("advertise", type="std_msgs/msg/String")
    return send(stranger, query).response(), DESCRIPTIONS.reply_to(query)["values"]


def test_type_description_with_our_server(descriptions):
    ours, recorded = descriptions
    for name in ("successful", "type_description", "extra_information"):
        assert ours[name] == recorded[name]
    assert bool(ours["failure_reason"]) == bool(recorded["failure_reason"])


def test_type_sources_with_our_server(descriptions):
    # The text of a definition is each implementation's own.
    ours, recorded = (
        [(s["type_name"], s["encoding"], bool(s["raw_file_contents"])) for s in r["type_sources"]]
        for r in descriptions
    )
    assert ours == recorded


@pytest.mark.parametrize("node", ["talker", "listener"])
def test_the_examples_have_the_recorded_endpoints(keep, router, stranger, node):
    tokens = stranger.watch()
    keep(Process(BUILD / "bin" / node, "--connect", router.endpoint))
    # rclcpp listens to its own parameter events to learn of `use_sim_time`.
    own_events = f"MS/%/%/{node}/%parameter_events/"
    recorded = Trace("talker_listener.jsonl").endpoints(node)
    expected = {token for token in recorded if not token.startswith(own_events)}
    wait_for_endpoints(tokens, node, expected)
    assert endpoints(tokens.copy(), node) == expected


def test_our_talker_says_and_logs_the_same(keep, router, stranger):
    trace = Trace("talker_listener.jsonl")
    said, logged = trace.events("sample", "/chatter/")[0], trace.events("sample", "/rosout/")[0]
    chatter, rosout = stranger.listen(said["key"]), stranger.listen(logged["key"], history=10)
    keep(Process(BUILD / "bin" / "talker", "--connect", router.endpoint))
    assert wait_until(lambda: chatter)[0].payload.to_bytes() == payload_of(said)
    entry = deserialize(logged["type"], wait_until(lambda: rosout)[0].payload.to_bytes())
    for name in ("level", "name", "msg"):
        assert entry[name] == logged["values"][name]
    assert entry["file"].endswith("talker.cpp") and entry["line"] and entry["stamp"]["sec"]


def test_our_listener_hears_the_recording(keep, router, stranger):
    samples = Trace("talker_listener.jsonl").events("sample", "/chatter/")
    listener = keep(Process(BUILD / "bin" / "listener", "--connect", router.endpoint))
    publisher = stranger.publisher(*name_and_type(samples[0])).matched()
    for sample in samples:
        publisher.zenoh.put(
            bytes.fromhex(sample["payload"]), attachment=bytes.fromhex(sample["attachment"])
        )
    heard = [line.split("I heard: ")[1] for line in listener.expect("I heard", count=3)]
    assert heard == [f"[{sample['values']['data']}]" for sample in samples]
