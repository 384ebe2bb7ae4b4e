"""What the hiroz peer cannot do: reject a goal, cancel one as ROS does, and introspection."""


def test_a_goal_is_rejected(network, rclcpp_ends):
    server, client = rclcpp_ends
    network.server(server, "fibonacci_server")
    assert network.transcript(client, "fibonacci_client", order=47) == ["rejected"]


def test_a_goal_is_canceled_after_feedback(network, rclcpp_ends):
    server, client = rclcpp_ends
    network.server(server, "fibonacci_server")
    assert network.transcript(client, "fibonacci_client", order=0) == [
        "feedback 0 1",
        "canceling 1",
        "status 5 result 0 1",
    ]


def test_a_servers_events_are_read(network, rclcpp_ends):
    server, client = rclcpp_ends
    network.server(server, "add_server", introspect=True)
    network.play(client, "add_client", a=2, b=3, repeat=True)
    events = network.transcript(client, "add_observer")
    assert events == ["event 1 with 2 3", "event 2 with 5", "of one call"]


def test_a_clients_events_are_read(network, rclcpp_ends):
    server, client = rclcpp_ends
    network.server(server, "add_server")
    network.play(client, "add_client", a=2, b=3, repeat=True, introspect=True)
    events = network.transcript(server, "add_observer")
    assert events == ["event 0 with 2 3", "event 3 with 5", "of one call"]
