"""The server has `arm.speed` (1.5, from 0 to 10, and a callback that refuses 7), `arm.serial`
(read-only) and `arm.gains`. The client reads them, sets them, and hears of the changes."""

import pytest

from peers.nodes import Stack

TRANSCRIPT = [
    "names arm.gains arm.serial arm.speed",
    "type 7",
    "type 4",
    "type 3",
    "described In m/s from 0 to 10",
    "read-only 1",
    "values 3 -4 A7 1.5",
    # A good value; one out of range, of another type, read-only, and undeclared.
    "set 1 0 0 0 0",
    "refused for resonance 1",
    "values 3 -4 A7 2.5",
    "values 9 A7 4",
    "events 2.5 4",
]


@pytest.mark.parametrize(
    ("server", "client"), [("rclcpp", "rclcpp"), ("rozen", "rclcpp"), ("rclcpp", "rozen")]
)
def test_parameters_are_read_and_set(network, server, client):
    network.server(Stack(server), "parameter_server")
    node = f"/{server}_parameter_server"
    assert network.transcript(Stack(client), "parameter_client", node=node) == TRANSCRIPT
