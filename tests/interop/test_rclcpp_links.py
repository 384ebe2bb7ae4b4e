"""rozen mends a direct link to a node that would never dial it again."""

from broken_link import IMPATIENT, break_link
from peers.nodes import Stack
from puppet import Puppet


def test_a_lost_direct_link_is_mended(network, keep):
    theirs = network.server(Stack("rclcpp"), "idle")
    ours = keep(Puppet(network.endpoint, env=IMPATIENT))
    # Every rclcpp node takes these, and passes over those of other nodes.
    events = ours.publisher(
        "/parameter_events",
        "rcl_interfaces/msg/ParameterEvent",
        keep_all=True,
        max_blocking_time=0.1,
    )
    break_link(events.matched(), theirs, value={"node": "x" * 500_000})
    ours.expect("the direct link .* is back")
    events.matched()
