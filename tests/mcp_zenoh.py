"""Traffic for the tests of the MCP server's Zenoh tools."""

import zenoh

from harness import wait_until

BLOCK = {"congestion_control": zenoh.CongestionControl.BLOCK}
STRING = "std_msgs/msg/String"


def sample(key, value, ros_type=None, kind="Put"):
    return {"key": key, "ros_type": ros_type, "kind": kind, "value": value}


def tap(mcp, stranger, heard, tool="zenoh_subscribe", **arguments):
    """Starts a call, and waits until it would hear the key `heard`."""
    publisher = stranger.keep(stranger.session.declare_publisher(heard))
    wait_until(lambda: not publisher.matching_status.matching, "the last tap to end")
    call = mcp.start(tool, **{"duration_secs": 30} | arguments)
    wait_until(lambda: publisher.matching_status.matching, "the tap")
    return call


def heard(mcp, stranger, payloads):
    """The samples of a tap on everything, for pairs of a key and a payload."""
    call = tap(mcp, stranger, payloads[0][0], max_samples=len(payloads))
    for key, payload in payloads:
        stranger.session.put(key, payload, **BLOCK)
    return mcp.finish(call)["samples"]


def key_of(node, topic, type_name, **details):
    return node.describe("MP", topic, type_name, **details)[0]


def settle(node):
    """Returns once the router knows all that the node has declared."""
    list(node.session.liveliness().get("nothing"))


def serve(stranger, key, answer):
    stranger.keep(stranger.session.declare_queryable(key, answer))
    settle(stranger)
