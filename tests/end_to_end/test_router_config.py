"""`rozen router` with a configuration file, TLS, and other routers."""

import json
import os
import re
from pathlib import Path

import pytest

import foreign
from certificates import Authority, Identity
from guarded import TlsRouter
from harness import ROZEN, Process, Router, free_port, json_lines, run, wait_until
from puppet import Puppet

CORPUS = os.environ.get("ROZEN_CORPUS")
REAL_CONFIGS = sorted(Path(CORPUS, "corpus", "params").glob("*.json5")) if CORPUS else []


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
def tls_router(keep, authority):
    return keep(TlsRouter(authority.issue("router")))


def exchange(sender, receiver, topic="/t"):
    subscription = receiver.subscribe(topic)
    publisher = sender.publisher(topic).matched()
    # Routers that have just linked pass tokens on a moment before they pass data.
    wait_until(lambda: publisher.publish() or subscription.waiting())


def refusal(endpoint, identity):
    return run("node", "list", "--connect", endpoint, env=identity.env, status=1).err


def test_nodes_and_tools_join_with_a_certificate(keep, authority, tls_router):
    env = authority.issue("laptop").env
    far = keep(Puppet(tls_router.secured, name="far", env=env))
    exchange(far, keep(Puppet(tls_router.endpoint, name="near")))
    assert far.status()["mode"] == "client"
    assert run("node", "list", "--connect", tls_router.secured, env=env).out == "/far\n/near\n"


def test_a_client_with_no_certificate_is_refused(keep, authority, tls_router):
    assert "demands a certificate" in refusal(tls_router.secured, Identity(authority.cert))
    node = keep(Puppet(tls_router.secured, env=Identity(authority.cert).env))
    assert not node.status()["connected"] and node.lines("demands a certificate")
    tls = {"link": {"tls": {"root_ca_certificate": str(authority.cert)}}}
    with pytest.raises(foreign.zenoh.ZError):
        foreign.open_session("client", [tls_router.secured], transport=tls)


def test_each_other_failure_of_trust_is_named(authority, tls_router, tmp_path):
    own, outsider = authority.issue("own"), Authority(tmp_path, "other").issue("outsider")
    secured = tls_router.secured
    assert "refuses our certificate" in refusal(secured, outsider._replace(ca=authority.cert))
    assert "unknown authority" in refusal(secured, own._replace(ca=outsider.ca))
    assert "nothing listens" in refusal(f"tls/127.0.0.1:{free_port()}", own)
    assert "tls/HOST:PORT" in refusal(secured.replace("tls", "tcp"), own)
    with TlsRouter(authority.issue("elsewhere", "127.0.0.2")) as misnamed:
        assert "not for that host" in refusal(misnamed.secured, own)


def test_without_an_authority_a_router_asks_for_no_certificate(keep, authority):
    router = keep(TlsRouter(authority.issue("router")._replace(ca=None)))
    run("node", "list", "--connect", router.secured, env=Identity(authority.cert).env)


@pytest.mark.parametrize("source", ["environment", "file"])
def test_an_authority_counts_wherever_the_certificate_comes_from(keep, authority, tmp_path, source):
    own, file = authority.issue("router")._replace(ca=None), tmp_path / "router.json5"
    tls = {"listen_certificate": str(own.cert), "listen_private_key": str(own.key)}
    file.write_text(json.dumps({"transport": {"link": {"tls": tls}}} if source == "file" else {}))
    env = own.env if source == "environment" else {}
    router = keep(TlsRouter(Identity(authority.cert), "--config", file, env=env))
    assert "demands a certificate" in refusal(router.secured, Identity(authority.cert))
    run("node", "list", "--connect", router.secured, env=authority.issue("laptop").env)


@pytest.mark.parametrize("flag", ["--config", "--tls-ca"])
def test_an_unset_shell_variable_opens_no_router(flag):
    error = run("router", "--listen", "127.0.0.1:0", flag, "", status=2).err
    assert f"{flag} names no file" in error


def test_routers_link_over_tls_and_say_why_they_cannot(keep, authority, tls_router):
    stranger = keep(Router("--connect", tls_router.secured, *Identity(authority.cert).flags))
    robot = keep(Router("--connect", tls_router.secured, env=authority.issue("robot").env))
    exchange(keep(Puppet(robot.endpoint)), keep(Puppet(tls_router.endpoint)))
    assert robot.lines("linked to the router")
    stranger.expect("no link yet .* demands a certificate")
    tls_router.kill()
    robot.expect("lost the link")


def test_tls_files_that_are_of_no_use_are_refused(authority, tmp_path):
    def complaint(identity, endpoint="tls/127.0.0.1:0"):
        return run("router", "--listen", endpoint, *identity.flags, status=2).err

    good = authority.issue("router")
    assert "together" in complaint(good._replace(key=None))
    assert "cannot be read" in complaint(good._replace(ca=tmp_path / "none.pem"))
    assert "no PRIVATE KEY" in complaint(good._replace(key=good.cert))
    # `acl write` has the same check, and binds nothing should it fail.
    (tmp_path / "p.yaml").write_text("roles: {a: {}}")
    written = run("acl", "write", tmp_path / "p.yaml", "--listen", "0.0.0.0", *good.flags, status=2)
    assert "tcp/0.0.0.0:7447 would go without them" in written.err


def test_what_a_file_leaves_out_keeps_rozens_default(keep, tmp_path):
    file = tmp_path / "router.conf"
    file.write_bytes(b"\xef\xbb\xbf// Caf\xe9\r\n{metadata: {site: 'dock'},}\r\n")
    router = keep(Router("--config", file))
    # Zenoh's own defaults close the admin space.
    [reply] = keep(foreign.Node(router.endpoint)).session.get("@/*/router")
    assert json.loads(reply.ok.payload.to_bytes())["metadata"] == {"site": "dock"}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "empty"),
        (b"{\nmode: 'router'\nscouting: {}}", "not JSON5 at or after line 2"),
        (b"{scoutng: {}}", "at scoutng"),
        (b"{scouting: {delay: 'long'}}", "at scouting/delay"),
        ("{}".encode("utf-16"), "UTF-8"),
        (b"{metadata: " + b"[" * 100_000, "deeper than 128"),
    ],
    ids=["empty", "comma", "key", "value", "utf-16", "deep"],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, complaint):
    file = tmp_path / "router.json5"
    file.write_bytes(content)
    error = run("router", "--listen", "127.0.0.1:0", "--config", file, status=2).err
    assert str(file) in error and re.search(complaint, error), error


def test_a_file_for_an_early_zenoh_is_read(keep, authority, tmp_path):
    own, endpoint = authority.issue("router"), f"tls/127.0.0.1:{free_port()}"
    names = ("root_ca_certificate", "server_certificate", "server_private_key")
    tls = dict(zip(names, map(str, own), strict=True)) | {"client_auth": True}
    early = {"scouting": {"gossip": {"autoconnect": {"router": "", "peer": "router|peer"}}}}
    file = tmp_path / "early.json5"
    file.write_text(json.dumps(early | {"transport": {"link": {"tls": tls}}}))
    assert keep(Router("--config", file, "--listen", endpoint)).expect("before 1.0")
    assert "demands a certificate" in refusal(endpoint, Identity(authority.cert))


def on_loopback(source, folder, authority):
    """A copy with the test's own endpoints and certificates."""
    own = authority.issue("robot")
    text = re.sub(r'"tcp/[^"]*:7447"', '"tcp/127.0.0.1:0"', source.read_text())
    text = re.sub(r'"tls/[^"]*"', '"tls/127.0.0.1:0"', text)
    for name, file in (("root_ca.crt", own.ca), ("robot.crt", own.cert), ("robot.key", own.key)):
        text = re.sub(f'"[^"]*/{name}"', f'"{file}"', text)
    (folder / source.name).write_text(text)
    return folder / source.name


def real_configs(word):
    return pytest.mark.parametrize(
        "source", [path for path in REAL_CONFIGS if word in path.name], ids=lambda path: path.stem
    )


if CORPUS:

    @real_configs("router")
    def test_a_real_routers_file(keep, authority, tmp_path, source):
        file = on_loopback(source, tmp_path, authority)
        router = keep(Process(ROZEN, "router", "--json", "--config", file))
        endpoints = json.loads(router.expect("listening")[0])["listening"]
        env = authority.issue("laptop").env
        sender, receiver = (keep(Puppet(endpoints[at], client=True, env=env)) for at in (0, -1))
        points = receiver.subscribe("/camera/points")
        publisher = sender.publisher("/camera/points")
        exchange(sender, receiver)
        publisher.publish()
        exchange(sender, receiver, "/after")
        has_rules = "acl" in source.name
        assert len(points.waiting()) == (0 if has_rules else 1)
        found = json_lines(run("acl", "check", source, "--json", status=int(not has_rules)).out)
        assert [one["code"] for one in found] == [
            "peer_bypass" if has_rules else "no_access_control"
        ]

    @real_configs("session")
    def test_a_real_sessions_file(keep, authority, router, puppet, tmp_path, source):
        file = on_loopback(source, tmp_path, authority)
        exchange(
            keep(Puppet(router.endpoint, env={"ZENOH_SESSION_CONFIG_URI": str(file)})), puppet()
        )
        linked = keep(Router("--config", file, "--connect", router.endpoint))
        exchange(keep(Puppet(linked.endpoint, client=True)), puppet(), "/far")
