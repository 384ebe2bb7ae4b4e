"""Services and actions between a rozen node and a peer's, each way."""


def test_a_call_is_answered(network, ends):
    server, client = ends
    network.server(server, "add_server")
    assert network.transcript(client, "add_client", a=2**53 + 1, b=-8) == [f"sum {2**53 - 7}"]


def test_a_client_waits_for_its_server(network, ends):
    server, client = ends
    caller = network.play(client, "add_client", a=2, b=3)
    network.wait_for_node(f"/{client}_add_client")
    network.server(server, "add_server")
    assert caller.wait().out == ["sum 5"]


def test_large_calls_follow_each_other(network, ends):
    arguments = {"kind": "echo", "bytes": 1 << 20, "seconds": 0}
    server, client = ends
    network.start(*server.command(role="answer", **arguments), stack=server)
    # The caller fails unless each response has its request's number.
    caller = network.start(*client.command(role="call", **arguments), stack=client)
    assert "p50" in caller.wait().out[-1]


def test_a_goal_succeeds(network, ends):
    server, client = ends
    network.server(server, "fibonacci_server")
    assert network.transcript(client, "fibonacci_client", order=5) == [
        "status 4 result 0 1 1 2 3 5"
    ]


def test_a_goal_is_aborted(network, ends):
    server, client = ends
    network.server(server, "fibonacci_server")
    assert network.transcript(client, "fibonacci_client", order=-1) == ["status 6 result 0 1"]
