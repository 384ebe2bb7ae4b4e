"""Parameters with a peer that is not ours, in both roles, along a trace of real rclcpp."""

import json

import pytest

import foreign
from foreign_types import serialize
from harness import BUILD, Process, vectors, wait_until

TRACE = vectors("parameters.jsonl")
EVENT = "rcl_interfaces/msg/ParameterEvent"
EVENTS = [record["values"] for record in TRACE if record["event"] == "sample"]
REPLIES = {record["query_id"]: record for record in TRACE if record["event"] == "reply"}
# The service's name and type, the query and its reply.
CALLS = [
    (
        "/" + "/".join(query["key"].split("/")[1:3]),
        query["type"].removesuffix("_Request"),
        query,
        REPLIES[query["query_id"]],
    )
    for query in TRACE
    if query["event"] == "query"
]
SERVICES = {name: type_name for name, type_name, *_ in CALLS}
SET = ("/param_node/set_parameters", "rcl_interfaces/srv/SetParameters")


def payload(record):
    return bytes.fromhex(record["payload"])


def without_wording(value):
    """Reasons are in our own words, but must be given where rclcpp gives one."""
    if isinstance(value, list):
        return [without_wording(item) for item in value]
    if isinstance(value, dict):
        return {k: bool(v) if k == "reason" else without_wording(v) for k, v in value.items()}
    return value


def unstamped(events):
    return [event | {"stamp": None} for event in events]


def endpoints(tokens):
    """The kind, name, type, hash and QoS of the node's parameter servers and event publisher."""
    parts = [token.split("/") for token in list(tokens)]
    return {
        (part[5], *part[9:])
        for part in parts
        if part[5] in ("SS", "MP") and part[8] == "param_node" and "parameter" in part[9]
    }


@pytest.fixture(params=["jazzy", "humble"])
def distro(request):
    return request.param


@pytest.fixture
def peer(keep, router, distro):
    hash = foreign.HUMBLE_HASH if distro == "humble" else None
    return keep(foreign.Node(router.endpoint, "param_node", hash=hash))


@pytest.fixture
def start(keep, router):
    return lambda program, *arguments: keep(
        Process(BUILD / program, "--connect", router.endpoint, *arguments)
    )


def test_a_node_announces_and_answers_as_rclcpp_did(start, stranger):
    tokens = stranger.watch()
    events = stranger.values("/parameter_events", EVENT)
    start("tests/param_node").expect("ready")
    recorded = endpoints(record["key"] for record in TRACE if record["event"] == "token")
    assert len(recorded) == 7
    wait_until(lambda: endpoints(tokens) == recorded, "rclcpp's endpoints")

    for name, type_name, query, reply in CALLS:
        response = stranger.client(name, type_name).call(payload(query))
        assert without_wording(response) == without_wording(reply["values"]), query["values"]

    # As with any volatile topic, those from before the subscription was known are not sent.
    wait_until(lambda: unstamped(events[-2:]) == unstamped(EVENTS[-2:]), "the two changes")
    assert unstamped(events) == unstamped(EVENTS[-len(events) :])


def test_a_humble_node_has_no_type_description_parameter(keep, router, start):
    start("tests/param_node", "--distro", "humble")
    peer = keep(foreign.Node(router.endpoint, hash=foreign.HUMBLE_HASH))
    name = "/param_node/list_parameters"
    names = peer.client(name, SERVICES[name]).call({"depth": 1})["result"]["names"]
    assert names == ["flag", "gain", "label", "serial", "use_sim_time", "wheels"]


def test_odd_requests_are_refused_and_the_node_lives(start, stranger):
    start("tests/param_node")
    odd = [
        {"name": "gain", "value": {"type": 77}},
        {"name": "", "value": {"type": 1}},
        {"name": "gain", "value": {"type": 0}},
        {"name": "start_type_description_service", "value": {"type": 1}},
        {"name": "gain", "value": {"type": 3, "double_value": 0.25}},
    ]
    results = stranger.client(*SET).call({"parameters": odd})["results"]
    assert [result["successful"] for result in results] == [False] * 4 + [True]
    assert "77" in results[0]["reason"]


def test_use_sim_time_switches_the_clock(start, stranger):
    node = start("tests/param_node", "--ros-args", "-p", "use_sim_time:=true")
    report = stranger.client("/report", "std_srvs/srv/Empty")

    def time():
        count = len(node.lines("the time is"))
        report.call()
        return int(node.expect("the time is", count + 1)[-1].split()[-1])

    assert time() == 0
    clock = stranger.publisher("/clock", "rosgraph_msgs/msg/Clock").matched()
    clock.put(serialize("rosgraph_msgs/msg/Clock", {"clock": {"sec": 7}}))
    wait_until(lambda: time() == 7 * 10**9, "the simulated time")
    stranger.client(*SET).call({"parameters": [{"name": "use_sim_time", "value": {"type": 1}}]})
    assert time() > 10**18


def test_the_example_guards_its_speed(start, stranger):
    example = start("bin/parameters", "--ros-args", "-p", "max_speed:=1.5")
    speeds = [{"name": "speed", "value": {"type": 3, "double_value": x}} for x in (2.0, 1.2)]
    client = stranger.client("/parameters/set_parameters", SET[1])
    refused, accepted = client.call({"parameters": speeds})["results"]
    assert "above max_speed" in refused["reason"]
    assert accepted["successful"]
    example.expect("The speed is 1.2")


@pytest.fixture
def asker(start):
    """Always of Jazzy, whatever the peer is."""
    return start("tests/param_client")


def tell(asker, *call):
    print(json.dumps(call), file=asker.popen.stdin, flush=True)


def answer(asker, index):
    asker.wait_until(lambda: len(asker.out) > index, "an answer")
    return json.loads(asker.out[index])


def ask(asker, *call):
    index = len(asker.out)
    tell(asker, *call)
    return answer(asker, index)


def replay(peer):
    """Answers the requests of the trace with its replies. Any other gets an empty one."""
    for service, type_name in SERVICES.items():
        known = [(q["values"], payload(r)) for name, _, q, r in CALLS if name == service]
        peer.serve(
            service,
            type_name,
            lambda request, known=known: next((r for q, r in known if q == request), {}),
        )


def test_the_client_asks_as_rclcpp_did(peer, asker):
    replay(peer)
    for *_, query, reply in CALLS[:3]:
        assert ask(asker, "list", *query["values"].values()) == reply["values"]["result"]

    names = CALLS[3][2]["values"]["names"]
    scalars = [True, "robot", 0.5, 4, "A-17"]
    arrays = [[1, 2, 255], [True, False], [-1, 0, 1], [1.5, -2.25], ["a", "", "ccc"]]
    assert ask(asker, "get", names) == scalars + arrays
    assert ask(asker, "types", names) == [1, 4, 3, 2, 4, 5, 6, 7, 8, 9]
    assert ask(asker, "describe", ["wheels", "serial", "use_sim_time"]) == [
        [2, "wheel count", False, [0, 10, 2]],
        [4, "", True],
        [1, "", False],
    ]

    wanted = {"gain": "0.75", "wheels": "3", "serial": "B", "label": "1", "missing": "true"}
    assert ask(asker, "set", list(wanted.items())) == CALLS[-3][3]["values"]["results"]
    assert ask(asker, "set_atomically", [["flag", "false"], ["wheels", "6"]]) == []
    refusal = ask(asker, "set_atomically", [["flag", "true"], ["wheels", "12"]])
    assert CALLS[-1][3]["values"]["result"]["reason"] in refusal["error"]


def test_the_client_explains_an_empty_answer(peer, asker):
    replay(peer)
    for verb in ("get", "types", "describe"):
        assert (
            "has not declared parameter 'missing'" in ask(asker, verb, ["gain", "missing"])["error"]
        )
    assert "0 answers for 1" in ask(asker, "get", ["gain"])["error"]
    assert "0 answers for 1" in ask(asker, "set", [["gain", "1.0"]])["error"]


def test_the_client_refuses_a_service_of_another_layout(stranger, asker):
    name = "/param_node/list_parameters"
    server = stranger.serve(name, SERVICES[name], hash="RIHS01_" + "0" * 64)
    assert "not the standard" in ask(asker, "list", [], 0)["error"]
    assert not server.requests


def test_the_client_hears_only_its_node(peer, asker):
    publisher = peer.publisher("/parameter_events", EVENT)
    replay(peer)
    ask(asker, "list", [], 0)  # Now it has seen the publisher too.
    tell(asker, "hear")
    last = payload([record for record in TRACE if record["event"] == "sample"][-1])
    publisher.matched().put(serialize(EVENT, EVENTS[0] | {"node": "/other"}))
    broken = {"node": "/param_node", "new_parameters": [{"value": {"type": 77}}]}
    publisher.put(serialize(EVENT, broken))
    publisher.put(last)
    assert answer(asker, 1) == [{}, {"flag": False, "wheels": 6}, {}]
    asker.expect("dropped: there is no parameter type 77")
