"""What every node has: standard endpoints, a log, and descriptions of its types."""

import pytest

import foreign
from foreign_types import ADD, FIBONACCI, hash_of
from harness import json_lines
from peers.nodes import Stack

ROZEN, RCLCPP = Stack("rozen"), Stack("rclcpp")


def endpoints_of(tokens, node):
    """Each endpoint's kind, name, type, hash and QoS."""
    chunks = (token.split("/") for token in tokens.copy())
    return {
        (parts[5], parts[9].replace(f"%{node}%", "~"), *parts[10:13])
        for parts in chunks
        if parts[8] == node and parts[5] != "NN"
    }


@pytest.mark.parametrize("role", ["idle", "add_server", "fibonacci_server", "managed"])
def test_a_node_has_rclcpps_endpoints(network, role):
    def announced_by(stack):
        process = network.server(stack, role)
        node = role if role == "managed" else f"{stack}_{role}"
        with foreign.Node(network.endpoint) as observer:
            tokens = observer.watch()
            # The reply follows the node's tokens, over the same links.
            observer.client(f"/{node}/list_parameters", "rcl_interfaces/srv/ListParameters").call()
            found = endpoints_of(tokens, node)
        process.interrupt()
        return found

    # rclcpp listens to its own parameter events to learn of `use_sim_time`.
    expected = {e for e in announced_by(RCLCPP) if e[:2] != ("MS", "%parameter_events")}
    assert len(expected) >= 9
    assert announced_by(ROZEN) == expected


def test_a_late_reader_gets_the_log(network, rclcpp_ends):
    writer, reader = rclcpp_ends
    network.server(writer, "idle", warning="Akku fast leer: 5 %")
    assert network.transcript(reader, "read_log", name=f"{writer}_idle") == [
        "log 30 Akku fast leer: 5 % stamped"
    ]


@pytest.mark.parametrize(
    ("role", "type_name"),
    [
        ("idle", "rcl_interfaces/msg/Log"),
        ("idle", "rcl_interfaces/srv/DescribeParameters"),
        ("idle", "type_description_interfaces/srv/GetTypeDescription"),
        ("add_server", ADD),
        ("fibonacci_server", f"{FIBONACCI}_SendGoal"),
        ("fibonacci_server", f"{FIBONACCI}_FeedbackMessage"),
    ],
)
def test_a_type_is_described_as_rclcpp_does(network, role, type_name):
    def description(server, client):
        question = {"node": f"/{server}_{role}", "type": type_name, "hash": hash_of(type_name)}
        return network.transcript(client, "describe", **question)

    network.server(ROZEN, role)
    network.server(RCLCPP, role)
    expected = description(RCLCPP, RCLCPP)
    assert expected[0] == f"type {type_name}"
    assert description(ROZEN, RCLCPP) == expected
    assert description(RCLCPP, ROZEN) == expected


def test_echo_shows_a_type_that_only_the_publisher_knows(network):
    network.server(RCLCPP, "gadget")
    assert json_lines(network.tool("topic", "echo", "/gadget", "--once").out) == [
        {
            "name": "gadget",
            "gears": [{"teeth": 12, "worn": True}, {"teeth": 40, "worn": True}],
            "range": [-0.5, 2.0],
            "grade": 65,
        }
    ]
