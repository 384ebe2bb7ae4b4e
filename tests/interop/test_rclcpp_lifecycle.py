"""A lifecycle node's whole life: its states, transitions and events are as rclcpp's, whose
`TransitionEvent` depends on the distro."""

from peers.nodes import Stack

CHANGES = [
    "change 1 succeeded: inactive",
    "change 3 failed: inactive",
    "change 3 succeeded: active",
    "change 2 failed: active",
    "change 4 failed: unconfigured",
    "change 5 succeeded: finalized",
]


def life(network, node, manager):
    managed = network.server(node, "managed")
    transcript = network.transcript(manager, "manage")
    managed.interrupt()
    return transcript


def test_a_life_goes_as_in_rclcpp(network, rclcpp_ends):
    expected = life(network, Stack("rclcpp"), Stack("rclcpp"))
    assert [line for line in expected if line.startswith("change")] == CHANGES
    assert life(network, *rclcpp_ends) == expected


def test_our_lifecycle_client_manages_rclcpp(network):
    network.server(Stack("rclcpp"), "managed")
    # It does not send a transition that the state lacks.
    expected = [line for line in CHANGES if not line.startswith("change 2")]
    assert network.transcript(Stack("rozen"), "lifecycle_client") == expected
