"""`rozen doctor` on real rclcpp nodes."""

from harness import PATIENCE, ROZEN, json_lines, wait_until
from peers.build import ros_distro
from peers.nodes import Stack

RCLCPP = Stack("rclcpp")


def findings(network, *arguments, status=0):
    doctor = network.start(ROZEN, "doctor", "--json", *arguments).wait(status)
    return json_lines("\n".join(doctor.out))


def wait_for_ends(network, topic):
    def has_both():
        topics = json_lines(network.tool("topic", "list").out)
        return any(t["name"] == topic and t["publishers"] and t["subscriptions"] for t in topics)

    wait_until(has_both, f"both ends of {topic}")


def test_a_healthy_graph_gives_no_finding(network):
    roles = ("add_server", "fibonacci_server", "managed")
    servers = [network.server(RCLCPP, role) for role in roles]
    network.play(RCLCPP, "add_client", a=2, b=3, repeat=True)
    network.server(Stack("rozen"), "idle")
    network.listener(RCLCPP, "joints", last=2, delivery="latched")
    network.talker(RCLCPP, "joints", count=1, delivery="latched").expect("^sent$")
    wait_for_ends(network, "/sample")
    # On a busy machine, Zenoh warns of its own slow start.
    from_the_start = [server.lines("WARN|ERROR") for server in servers]
    assert findings(network) == []
    assert findings(network, "/sample", "--timeout", PATIENCE) == []
    assert [server.lines("WARN|ERROR") for server in servers] == from_the_start


def test_a_type_mismatch(network):
    network.listener(RCLCPP, "string", last=1)
    network.talker(RCLCPP, "joints", count=1, subscribers=0)
    wait_for_ends(network, "/sample")
    [finding] = findings(network, status=1)
    assert (finding["code"], finding["subject"]) == ("type_mismatch", "/sample")


def test_a_latched_subscriber_to_images(network):
    network.listener(RCLCPP, "image", last=1, delivery="latched")
    network.talker(RCLCPP, "image", count=1, subscribers=2)
    wait_for_ends(network, "/sample")
    has_groups = ros_distro() not in ("humble", "jazzy", "kilted")
    codes = [finding["code"] for finding in findings(network, status=int(has_groups))]
    assert codes == ["buffer_mismatch"] * has_groups + ["qos_mismatch"]
