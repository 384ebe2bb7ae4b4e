"""`rozen mcp` as a server: revisions, calls side by side, bad input, limits and connections."""

import json
import random
import re
import signal
import socket
import subprocess
from pathlib import Path

import pytest

import foreign
from harness import PATIENCE, ROZEN, Router, clean_environment, free_port, run, wait_until
from mcp_client import CAPABILITIES, HANDSHAKES, STATELESS, VERSION

PARSE, INVALID, UNKNOWN_METHOD, PARAMS, UNSUPPORTED = -32700, -32600, -32601, -32602, -32022
STRING = "std_msgs/msg/String"


@pytest.fixture
def server(mcp, router):
    return mcp(router.endpoint)


@pytest.fixture
def mute(keep):
    """A port that takes connections and says nothing."""
    listener = keep(socket.create_server(("127.0.0.1", 0)))
    listener.settimeout(PATIENCE)
    return listener


def endpoint_of(listener):
    return f"tcp/127.0.0.1:{listener.getsockname()[1]}"


def exchange(server, message):
    """The next line, when no call is running."""
    index = len(server.out)
    server.send(message)
    server.wait_until(lambda: len(server.out) > index, "an answer")
    return json.loads(server.out[index])


def start_listening(server, key="demo/in", **arguments):
    """A call that is under way, and ends at its first sample."""
    id = server.start("zenoh_subscribe", key=key, duration_secs=30, max_samples=1, **arguments)
    server.progress(id, 1)
    return id


def feed(server, id, node, value):
    wait_until(lambda: node.session.put("demo/in", value) or server.replies(id), "the sample")
    return server.finish(id)


def session_of(server, **arguments):
    return server.call("zenoh_info", **arguments)["session_zid"]


@pytest.mark.parametrize("revision", [*HANDSHAKES, STATELESS])
def test_each_revision_gets_only_what_it_knows(mcp, router, revision):
    server = mcp(router.endpoint, revision=revision)
    if revision in HANDSHAKES:
        assert server.greeting["protocolVersion"] == revision
        assert server.greeting["capabilities"] == {"tools": {}}
        assert server.request("ping")["result"] == {}
    else:
        assert server.request("ping")["error"]["code"] == UNKNOWN_METHOD

    listing = server.request("tools/list")["result"]
    for tool in listing["tools"]:
        assert ("annotations" in tool) == (revision >= "2025-03-26")
        assert ("title" in tool) == (revision >= "2025-06-18")
    result = server.result(server.start("zenoh_info"))
    assert ("structuredContent" in result) == (revision >= "2025-06-18")
    is_stateless = revision == STATELESS
    assert result.get("resultType") == ("complete" if is_stateless else None)
    assert ("ttlMs" in listing) == ("cacheScope" in listing) == ("_meta" in result) == is_stateless
    assert ("id" in exchange(server, b"{\n")) == (revision < "2025-11-25")
    batch = exchange(server, [server.compose("tools/list")])
    assert isinstance(batch, list) == (revision == "2025-03-26")


def test_versions_are_negotiated(mcp, router):
    server = mcp(router.endpoint, revision=None)
    assert server.request("ping")["result"] == {}
    assert "initialize" in server.request("tools/list")["error"]["message"]
    assert server.request("tools/list", _meta={VERSION: STATELESS})["error"]["code"] == PARAMS
    error = server.request("tools/list", _meta={VERSION: "1900-01-01", CAPABILITIES: {}})["error"]
    supported = [STATELESS, *reversed(HANDSHAKES)]
    assert error["code"] == UNSUPPORTED
    assert error["data"] == {"supported": supported, "requested": "1900-01-01"}

    meta = {VERSION: STATELESS, CAPABILITIES: {}}
    found = server.request("server/discover", _meta=meta)["result"]
    assert found["supportedVersions"] == supported
    assert found["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "rozen"
    assert server.request("initialize")["error"]["code"] == PARAMS
    for asked in ("1900-01-01", STATELESS):
        greeting = server.request("initialize", protocolVersion=asked)["result"]
        assert greeting["protocolVersion"] == HANDSHAKES[-1]
    assert "resultType" in server.request("tools/list", _meta=meta)["result"]
    assert "resultType" not in server.request("tools/list")["result"]


def test_a_batch_is_answered_in_one_line(mcp, router):
    server = mcp(router.endpoint, revision="2025-03-26")
    call, ping = server.compose("tools/call", name="zenoh_info"), server.compose("ping")
    again = server.compose("initialize", protocolVersion="2025-03-26")
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    answers = exchange(server, [call, note, ping, again, 7])
    assert {a["id"]: a.get("error", {}).get("code") for a in answers} == {
        call["id"]: None,
        ping["id"]: None,
        again["id"]: INVALID,
        None: INVALID,
    }
    server.send([note])
    for refused in ([], [ping] * 33):
        assert "from 1 to 32" in exchange(server, refused)["error"]["message"]


def test_schemas_come_from_the_declarations(server):
    tools = server.tools()
    schema = tools["zenoh_get"]["inputSchema"]
    assert (schema["required"], schema["additionalProperties"]) == (["selector"], False)
    assert schema["properties"]["timeout_ms"]["default"] == 3000
    assert all("connect" in tool["inputSchema"]["properties"] for tool in tools.values())
    assert tools["zenoh_get"]["annotations"]["readOnlyHint"]
    assert not tools["zenoh_put"]["annotations"]["readOnlyHint"]


def test_a_wrong_argument_is_a_tool_error_that_names_the_remedy(server):
    for tool, arguments, expected in [
        ("zenoh_get", {}, "'selector' is missing"),
        ("zenoh_get", {"selektor": "a"}, "did you mean 'selector'"),
        ("zenoh_get", {"selector": 5}, "'selector' must be a string, not 5"),
        ("zenoh_get", {"selector": "a", "timeout_ms": 1.5}, "must be a whole number, not 1.5"),
        ("zenoh_get", {"selector": "a//b"}, "a//b"),
        ("zenoh_info", {"domain": -1}, "must be from 0 to 4294967295, not -1"),
        ("zenoh_info", {"connect": "localhost:x"}, "not an endpoint"),
        ("zenoh_info", {"connect": "x" * 100_000 + ":y"}, "bytes in all"),
        ("ros_logs", {"level": "loud"}, "one of debug, info"),
        ("ros_logs", {"nodes": [1]}, "a list of strings"),
    ]:
        assert expected in server.error(tool, **arguments)
    assert server.call("zenoh_get", selector="a", timeout_ms=1e30, connect=None)["count"] == 0


def test_a_malformed_message_gets_its_error_and_the_server_goes_on(server):
    def call(**params):
        return server.compose("tools/call", **params)

    for message, code, expected in [
        (b"hello\n", PARSE, "column 1"),
        (b'{"a": "\xff"}\n', PARSE, "UTF-8"),
        (b'{"a": "\\ud800"}\n', PARSE, "surrogate"),
        (b"{}\0\n", PARSE, "NUL"),
        (b"[1e999]\n", PARSE, "overflow"),
        (5, INVALID, "jsonrpc"),
        (call() | {"jsonrpc": "1.0"}, INVALID, "jsonrpc"),
        (call() | {"id": None}, INVALID, "an id"),
        (call() | {"id": "x" * 300}, INVALID, "an id"),
        (call() | {"params": []}, PARAMS, "'params'"),
        (server.compose("x" * 100_000), UNKNOWN_METHOD, 'unknown method "xxx'),
        (server.compose("tools/list", cursor="x"), PARAMS, "cursor"),
        (call(), PARAMS, "'name'"),
        (call(name="zenoh_inf"), PARAMS, "did you mean 'zenoh_info'"),
        (call(name="zenoh_info", arguments=[]), PARAMS, "'arguments'"),
    ]:
        error = exchange(server, message)["error"]
        assert (error["code"], expected in error["message"]) == (code, True), error
        assert len(error["message"]) < 400

    server.send(b"\r\n \n")
    server.send({"jsonrpc": "2.0", "id": 1, "result": {}})
    server.notify("notifications/unheard_of")
    server.cancel("nothing")
    line = json.dumps(call(name="zenoh_info") | {"id": "ü"}).encode()
    assert exchange(server, b"\xef\xbb\xbf" + line + b"\r\n")["id"] == "ü"


def test_damaged_requests_never_end_the_server(server):
    draw = random.Random(1)
    line = json.dumps(server.compose("tools/call", name="zenoh_get", arguments={"selector": [1]}))
    for _ in range(2000):
        damaged = bytearray(line.encode())
        for _ in range(draw.randint(1, 3)):
            damaged[draw.randrange(len(damaged))] = draw.choice(b'{}[]",:\\0n \xc3\n')
        server.send(bytes(damaged) + b"\n")
    server.send(server.compose("tools/list") | {"id": "last"})
    assert server.reply("last")["result"]["tools"]
    assert all(message["jsonrpc"] == "2.0" for message in server.close().messages())


def test_a_request_past_a_limit_is_refused_by_its_id_and_not_held(server):
    server.send(b'{"jsonrpc":"2.0","method":"tools/call","params":{"a":"\\"}')
    for _ in range(200):
        server.send(b"x" * 2**20)
    server.send(b'"},"id":"long"}\n')
    assert "16777216 bytes (--max-request-bytes)" in server.reply("long")["error"]["message"]
    status = Path(f"/proc/{server.popen.pid}/status").read_text()
    assert int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) < 100_000

    for depth in (128, 129, 1_000_000):
        line = json.dumps(server.compose("tools/list", deep="HERE"))
        nested = "[" * (depth - 2) + "]" * (depth - 2)
        reply = exchange(server, line.replace('"HERE"', nested).encode() + b"\n")
        assert reply["id"] == json.loads(line)["id"]
        assert ("deeper than 128" in str(reply.get("error"))) == (depth > 128)
    assert "unknown argument" in server.error("zenoh_info", **{f"a{i}": 0 for i in range(500_000)})


def test_no_line_passes_the_reply_limit(mcp, router, server, stranger):
    small = mcp(router.endpoint, "--max-reply-bytes", 8192)
    assert small.tools() == server.tools()
    assert len(small.out) > 1
    feed(small, start_listening(small), stranger, '"\\\x01' * 100_000)
    assert "bytes in all" in small.error("zenoh_info", connect="\x01" * 100_000 + ":y")
    summary = small.call("zenoh_put", key="demo/" + "k" * 4000, value="")
    assert summary["_summary"]
    assert summary["length"] > 4000
    assert summary["head"].startswith('{"ok":true')
    assert max(len(line.encode()) for line in small.out) < 8192
    assert "at least 8192" in run("mcp", "--max-reply-bytes", 100, status=2).err


def test_only_protocol_goes_to_stdout(mcp, router):
    server = mcp(router.endpoint, env={"RUST_LOG": "debug", "ROZEN_LOG": "debug"})
    session_of(server)
    assert [message["id"] for message in server.close().messages()] == [1]
    assert server.err


def test_calls_run_side_by_side_up_to_a_bound(mcp, router, stranger):
    server = mcp(router.endpoint, "--max-calls", 2)
    first = start_listening(server)
    session_of(server)
    second = start_listening(server, "demo/other")
    assert "--max-calls" in server.error("zenoh_info")
    server.send(server.compose("tools/call", name="zenoh_info") | {"id": second})
    assert server.reply(second)["error"]["code"] == INVALID
    assert feed(server, first, stranger, "hello")["samples"][0]["value"] == "hello"
    session_of(server)


def test_a_cancelled_call_stops_and_is_not_answered(mcp, router):
    server = mcp(router.endpoint, "--max-calls", 1)
    id = server.start("ros_measure_topic", topic="/quiet", duration=300)
    done = [report["progress"] for report in server.progress(id, 3)]
    assert done == sorted(set(done))
    server.cancel(id)
    wait_until(lambda: not server.result(server.start("zenoh_info"))["isError"], "room for a call")
    assert not server.close().replies(id)


def test_progress_goes_only_to_who_asks(server):
    meta = {VERSION: STATELESS, CAPABILITIES: {}}
    server.request("tools/call", name="zenoh_list_keys", arguments={"duration_secs": 1}, _meta=meta)
    assert len(server.out) == 1


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT])
def test_it_ends_in_the_middle_of_a_call(server, ending):
    id = server.start("ros_measure_topic", topic="/quiet", duration=300)
    server.progress(id, 1)
    server.popen.send_signal(ending) if ending else server.popen.stdin.close()
    assert "the server ended" in server.wait().failure(id)


@pytest.mark.parametrize("closed", ["stdin", "stdout"])
def test_it_ends_though_its_client_does_not_read(router, closed):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    request["params"] = {"_meta": {VERSION: STATELESS, CAPABILITIES: {}}}
    command = [ROZEN, "mcp", "--connect", router.endpoint]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=clean_environment()) as process:
        try:
            process.stdin.write((json.dumps(request) + "\n").encode() * 100)
            process.stdin.flush()
            getattr(process, closed).close()
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()


def test_nothing_is_contacted_before_the_first_call(mcp, mute):
    server = mcp(endpoint_of(mute), revision=HANDSHAKES[-1])
    server.tools()
    server.close()
    mute.setblocking(False)
    with pytest.raises(BlockingIOError):
        mute.accept()


def test_connections_are_reused_and_bounded(mcp, router):
    server = mcp(router.endpoint, "--max-connections", 2)
    first = session_of(server)
    assert session_of(server, connect=f"127.0.0.1:{router.port}", domain=0) == first
    second = session_of(server, domain=1)
    assert session_of(server) == first != second
    session_of(server, domain=2)
    assert session_of(server) == first
    assert session_of(server, domain=1) != second

    start_listening(server)
    start_listening(server, domain=1)
    assert "--max-connections" in server.error("zenoh_info", domain=2)


def test_a_slow_connection_holds_up_neither_other_calls_nor_the_end(keep, mcp, router, mute):
    patient = {"ZENOH_CONFIG_OVERRIDE": "connect/timeout_ms=300000"}
    server = mcp(router.endpoint, env=patient)
    slow = server.start("zenoh_info", connect=endpoint_of(mute))
    keep(mute.accept()[0])
    session_of(server)
    assert not server.replies(slow)
    assert "the server ended" in server.close().failure(slow)


def test_a_router_may_come_go_and_come_back(keep, mcp):
    port = free_port()
    server = mcp(f"127.0.0.1:{port}")
    for name in ("/first", "/second"):
        assert f"127.0.0.1:{port}" in server.error("ros_graph")
        with Router(port=port) as router, foreign.Node(router.endpoint) as node:
            node.publisher(name, STRING)
            wait_until(lambda name=name: name in server.call("ros_graph")["topics"], name)
            assert list(server.call("ros_graph")["topics"]) == [name]
            router.kill()


def test_a_router_that_restarts_between_calls_leaves_no_stale_graph(keep, server, router, stranger):
    stranger.publisher("/old", STRING)
    wait_until(lambda: server.call("ros_graph")["topics"], "the topic")
    router.kill()
    stranger.session.close()
    keep(foreign.Node(keep(Router(port=router.port)).endpoint)).publisher("/new", STRING)
    server.expect("joined the router")
    wait_until(lambda: "/new" in server.call("ros_graph")["topics"], "the new topic")
    assert list(server.call("ros_graph")["topics"]) == ["/new"]


def test_a_frozen_router_does_not_pass_for_a_live_one(server, router):
    server.call("ros_graph")
    with router.frozen():
        assert "did not answer" in server.error("ros_graph")
    server.call("ros_graph")
