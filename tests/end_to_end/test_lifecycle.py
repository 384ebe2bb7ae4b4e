"""Managed nodes, between rozen and the foreign node."""

from foreign_types import deserialize
from harness import BUILD, Process, vectors, wait_until

STRING = "std_msgs/msg/String"
CHANGE_STATE = "lifecycle_msgs/srv/ChangeState"
EVENT = "lifecycle_msgs/msg/TransitionEvent"


def talker(keep, router, *arguments):
    return keep(
        Process(BUILD / "bin" / "lifecycle_talker", "--connect", router.endpoint, *arguments)
    )


def test_the_recorded_exchange_with_rclcpp_repeats(keep, router, stranger):
    trace = [event for event in vectors("lifecycle.jsonl") if event["key"].startswith("0/lc_node/")]
    events = stranger.subscribe("/lc_node/transition_event", EVENT)
    talker(keep, router, "--ros-args", "-r", "__node:=lc_node")
    replies = {event["query_id"]: event for event in trace if event["event"] == "reply"}
    queries = [event for event in trace if event["event"] == "query"]
    assert len(queries) == 10
    for query in queries:
        name = "/" + "/".join(query["key"].split("/")[1:-2])
        client = stranger.client(name, query["type"].removesuffix("_Request"))
        assert client.key == query["key"]
        reply = replies[query["query_id"]]
        expected = deserialize(reply["type"], bytes.fromhex(reply["payload"]))
        assert client.call(bytes.fromhex(query["payload"])) == expected

    expected = [event["values"] for event in trace if event["event"] == "sample"]
    wait_until(lambda: len(events) == len(expected), "the transition events")
    assert [deserialize(EVENT, event.payload.to_bytes()) for event in events] == expected


def test_the_talker_is_heard_only_once_it_is_active(keep, router, stranger):
    heard = stranger.subscribe("/lifecycle_chatter", STRING)
    node = talker(keep, router)
    change = stranger.client("/lc_talker/change_state", CHANGE_STATE)
    assert change.call({"transition": {"id": 0, "label": "configure"}}) == {"success": True}
    node.expect("holds its messages back")
    assert change.call({"transition": {"id": 3, "label": ""}}) == {"success": True}
    first = deserialize(STRING, wait_until(lambda: heard)[0].payload.to_bytes())
    assert int(first["data"].split("#")[1]) > 1
    node.interrupt()
