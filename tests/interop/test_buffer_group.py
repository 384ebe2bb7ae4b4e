"""From Lyrical on, rclcpp writes an image once for the buffer group and once for each subscriber
outside it, and spends a sequence number on each copy."""

import json

import zenoh

from harness import wait_until
from peers.build import ros_distro
from peers.nodes import Stack

IMAGES = 20


def open_client(endpoint):
    settings = {
        "mode": "client",
        "connect": {"endpoints": [endpoint]},
        "scouting": {"multicast": {"enabled": False}},
        "transport": {"shared_memory": {"enabled": False}},
    }
    return zenoh.open(zenoh.Config.from_json5(json.dumps(settings)))


def route_of(sample):
    """`_buf_cpu`, `_buf`, or nothing for the topic's own key."""
    return "".join(str(sample.key_expr).split("/")[4:5])


def test_no_loss_is_counted_beside_a_subscriber_outside_the_group(network):
    rclcpp = Stack("rclcpp")
    has_groups = ros_distro() not in ("humble", "jazzy", "kilted")
    routes = set()
    with (
        open_client(network.endpoint) as session,
        session.declare_subscriber("0/sample/**", lambda sample: routes.add(route_of(sample))),
    ):
        # A transient-local subscription never joins the group.
        network.listener(rclcpp, "image", last=IMAGES, delivery="latched")
        listener = network.listener(Stack("rozen"), "image", last=IMAGES, delivery="all")
        network.talker(rclcpp, "image", count=IMAGES, subscribers=2, delivery="all")
        assert listener.expect("^lost ") == ["lost 0"]
        expected = {"_buf_cpu", "_buf"} if has_groups else {""}
        wait_until(lambda: expected <= routes, f"copies on {expected}")
