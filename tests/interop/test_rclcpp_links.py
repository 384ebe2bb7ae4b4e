"""rozen mends a direct link to a node that would never dial it again."""

from broken_link import IMPATIENT, break_link
from peers.nodes import Stack
from puppet import Puppet


def test_a_lost_direct_link_is_mended(network, keep):
    # It passes over the entries of other loggers.
    theirs = network.play(Stack("rclcpp"), "read_log", name="absent")
    ours = keep(Puppet(network.endpoint, env=IMPATIENT))
    log = ours.publisher("/rosout", "rcl_interfaces/msg/Log", keep_all=True, max_blocking_time=0.1)
    break_link(log.matched(), theirs, value={"msg": "x" * 500_000})
    ours.expect("the direct link .* is back")
    log.matched()
