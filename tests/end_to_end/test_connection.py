"""Finding the router, losing it, and choosing between peer and client."""

import contextlib
import json
import socket
import threading

import pytest

import foreign
from harness import BUILD, Process, Router, free_port, run, wait_until
from puppet import INT, Puppet


class Tunnel(socket.socket):
    """Forwards a loopback port to another, as `ssh -L` does."""

    def __init__(self, target):
        super().__init__()
        self.bind(("127.0.0.1", 0))
        self.listen()
        self.endpoint = f"tcp/127.0.0.1:{self.getsockname()[1]}"
        threading.Thread(target=self._serve, args=(target,), daemon=True).start()

    def _serve(self, target):
        with contextlib.suppress(OSError):
            for _ in range(100):
                ends = (self.accept()[0], socket.create_connection(("127.0.0.1", target)))
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._copy, args=pair, daemon=True).start()

    @staticmethod
    def _copy(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


def exchange(sender, receiver, topic="/t"):
    subscription = receiver.subscribe(topic)
    sender.publisher(topic).matched().publish(3)
    assert subscription.numbers(3) == [0, 1, 2]


def test_a_tool_with_no_router_names_the_command_that_starts_one():
    port = free_port()
    error = run("topic", "list", "--connect", f"127.0.0.1:{port}", status=1).err
    assert f"tcp/127.0.0.1:{port}" in error and "`rozen router`" in error


def test_a_tool_gives_up_on_a_frozen_router(router):
    with router.frozen():
        assert "no Zenoh router" in run("node", "list", "--connect", router.endpoint, status=1).err


@pytest.mark.parametrize("client", [False, True])
def test_a_node_warns_once_and_joins_when_a_router_appears(keep, client):
    port = free_port()
    early = keep(Puppet(f"127.0.0.1:{port}", name="early", client=client))
    latched = early.publisher("/latched", latched=True, depth=2)
    latched.publish(3)
    subscription = early.subscribe("/t")
    early.subscribe("/dropped").ask("drop")
    assert not early.status()["connected"]

    router = keep(Router(port=port))
    late = keep(Puppet(router.endpoint))
    assert late.subscribe("/latched", latched=True).numbers(2) == [1, 2]
    late.publisher("/t").matched().publish()
    assert subscription.numbers(1) == [0]
    assert early.status()["mode"] == ("client" if client else "peer")
    assert run("topic", "list", "--connect", router.endpoint).out == "/latched\n/t\n"
    [warning] = early.finish().warnings()
    assert "`rozen router`" in warning and early.lines("joined the router")


@pytest.mark.parametrize("client", [False, True])
def test_a_node_reports_a_lost_router_and_returns_with_it(keep, router, puppet, client):
    node = puppet(client=client)
    subscription = node.subscribe("/t")
    router.kill()
    node.expect("lost the router")
    assert not node.status()["connected"]
    keep(Router(port=router.port))
    node.expect("joined the router")
    keep(foreign.Node(router.endpoint)).publisher("/t", INT).matched().put(foreign.number(5))
    assert subscription.numbers(1) == [5]


def test_nodes_beside_their_router_are_peers_and_outlive_it(router, puppet):
    sender, receiver = puppet(), puppet()
    exchange(sender, receiver)
    assert sender.status()["mode"] == "peer"
    router.kill()
    exchange(sender, receiver, "/later")


def test_a_node_behind_a_tunnel_is_a_client(keep, router, puppet):
    far = keep(Puppet(keep(Tunnel(router.port)).endpoint))
    near = puppet()
    assert far.status()["mode"] == "client"
    exchange(far, near, "/in")
    exchange(near, far, "/out")


def test_the_routers_admin_space_is_readable_and_lists_its_sessions(router, stranger):
    [reply] = stranger.session.get("@/*/router")
    state = json.loads(reply.ok.payload.to_bytes())
    assert state["locators"] == [router.endpoint]
    assert [session["peer"] for session in state["sessions"]] == [str(stranger.session.zid())]


def test_a_router_on_a_taken_port_says_so(router):
    error = run("router", "--listen", router.endpoint, status=1).err
    assert router.endpoint in error and "in use" in error


def test_two_routers_link(keep, router, puppet):
    second = keep(Router("--connect", router.endpoint))
    subscription = puppet(client=True).subscribe("/t")
    publisher = keep(Puppet(second.endpoint, client=True)).publisher("/t").matched()
    # Routers that have just linked pass tokens on a moment before they pass data.
    wait_until(lambda: publisher.publish() or subscription.waiting())


def test_domain_from_the_environment_is_read_as_ros_reads_it(router, puppet):
    node = puppet(env={"ROS_DOMAIN_ID": "010"})
    node.status()
    nodes = ("node", "list", "--connect", router.endpoint)
    wait_until(lambda: run(*nodes, "--domain", 8).out == "/puppet\n")
    assert run(*nodes).out == ""
    assert "ROS_DOMAIN_ID" in run(*nodes, env={"ROS_DOMAIN_ID": "x"}, status=2).err


def test_overrides_apply_and_a_bad_one_is_skipped_with_a_warning(keep, router):
    overrides = f'nonsense=1;connect/endpoints=["{router.endpoint}"];novalue;mode="client"'
    node = keep(Puppet(env={"ZENOH_CONFIG_OVERRIDE": overrides}))
    status = node.status()
    assert (status["connected"], status["mode"]) == (True, "client")
    first, second = node.finish().warnings()
    assert "nonsense" in first and "novalue" in second


def test_a_config_file_replaces_the_defaults(keep, router, puppet, tmp_path):
    file = tmp_path / "session.json5"
    file.write_text(
        f'// Mine\n{{mode: "client", connect: {{endpoints: ["{router.endpoint}"]}},\n'
        "scouting: {multicast: {enabled: false}},}"
    )
    env = {"ZENOH_SESSION_CONFIG_URI": str(file)}
    node = keep(Puppet(env=env))
    assert node.status()["mode"] == "client"
    exchange(node, puppet())
    assert "/puppet" in run("node", "list", env=env).out

    file.write_text("{mode: ")
    assert str(file) in run("node", "list", env=env, status=2).err


def test_router_check_attempts(keep):
    port = free_port()
    quiet = keep(Puppet(f"127.0.0.1:{port}", env={"ZENOH_ROUTER_CHECK_ATTEMPTS": "-1"}))
    assert not quiet.status()["connected"]
    assert quiet.finish().warnings() == []

    patient = keep(Puppet(f"127.0.0.1:{port}", env={"ZENOH_ROUTER_CHECK_ATTEMPTS": "0"}))
    status = patient.start("status")
    patient.expect("no Zenoh router")
    keep(Router(port=port))
    assert status()["connected"]


@pytest.mark.parametrize("how", ["return", "exit", "static"])
@pytest.mark.parametrize("has_router", [True, False])
def test_leaving_with_a_node_open_neither_aborts_nor_hangs(keep, router, how, has_router):
    endpoint = router.endpoint if has_router else f"127.0.0.1:{free_port()}"
    keep(Process(BUILD / "tests" / "leaver", how, env={"ZENOH_CONNECT": endpoint})).wait()


@pytest.mark.parametrize("how", ["return", "static"])
def test_the_last_words_of_a_destructor_are_sent(keep, router, puppet, how):
    subscription = puppet().subscribe("/last", "std_msgs/msg/String", depth=100)
    keep(
        Process(BUILD / "tests" / "leaver", how, "heard", env={"ZENOH_CONNECT": router.endpoint})
    ).wait()
    assert subscription.values(100) == [{"data": "stop"}] * 100
