"""`rozen service`, with the demo robot and with servers that are not ours."""

import pytest

import foreign
from foreign_types import ADD
from harness import ROZEN, Process, json_lines, run, wait_until

SET_BOOL = "std_srvs/srv/SetBool"


def service(endpoint, *arguments, **options):
    return run("--connect", endpoint, "service", *arguments, **options)


def add(request):
    return {"sum": request["a"] + request["b"]}


def test_the_graph_is_read(robot):
    assert f"/set_charging [{SET_BOOL}]" in service(robot, "list", "-t").out.splitlines()
    assert "_action" not in service(robot, "list").out
    assert "/drive/_action/send_goal" in service(robot, "list", "--include-hidden-services").out
    assert service(robot, "type", "set_charging").out == f"{SET_BOOL}\n"
    assert json_lines(service(robot, "type", "set_charging", "--json").out) == [SET_BOOL]
    assert service(robot, "find", "rcl_interfaces/GetParameters", "-c").out == "2\n"
    assert json_lines(service(robot, "find", SET_BOOL, "--json").out) == [
        {"name": "/set_charging", "types": [SET_BOOL], "servers": 1, "clients": 0}
    ]
    assert service(robot, "info", "/set_charging").out == (
        f"Type: {SET_BOOL}\nClients count: 0\nServices count: 1\n"
    )
    [info] = json_lines(service(robot, "info", "/set_charging", "--json").out)
    assert [server["node"] for server in info["servers"]] == ["/demo_robot"]


@pytest.mark.parametrize(
    "words", [(SET_BOOL, "{data: true}"), ("std_srvs/SetBool", "data: true"), ("data: true",)]
)
def test_a_call_prints_as_ros2_does(robot, words):
    assert service(robot, "call", "/set_charging", *words).out == (
        "requester: making request: std_srvs.srv.SetBool_Request(data=True)\n\n"
        "response:\nstd_srvs.srv.SetBool_Response(success=True, message='charging')\n\n"
    )


def test_values_may_be_left_out_or_come_on_stdin(robot):
    def message(*words, **options):
        called = service(robot, "call", "/set_charging", *words, "--json", **options)
        return json_lines(called.out)[0]["message"]

    assert message() == message("{}") == message(SET_BOOL) == "on battery"
    assert message("--stdin", stdin=b"data: true\r\n") == "charging"


def test_nested_messages_and_lists_are_printed(robot):
    shown = service(robot, "call", "/demo_robot/list_parameters", "prefixes: [speed, serial]").out
    assert "(result=rcl_interfaces.msg.ListParametersResult(names=['serial', 'speed'], " in shown


def test_mistakes_get_the_nearest_right_word(robot):
    for verb in ("call", "info", "type", "echo"):
        assert "nearest is /set_charging" in service(robot, verb, "/set_chargin", status=1).err
    typed = service(robot, "call", "/set_chargin", SET_BOOL, "--timeout", 0.1, status=1)
    assert "nearest is /set_charging" in typed.err
    assert SET_BOOL in service(robot, "call", "/set_charging", "std_srvs/SetBol", status=1).err
    assert "data" in service(robot, "call", "/set_charging", "dta: true", status=1).err
    assert SET_BOOL in service(robot, "find", "std_srvs/srv/SetBol").err


@pytest.mark.parametrize("words", [("",), (" ",), (ADD, ""), ("--stdin",)])
def test_empty_values_are_refused(router, stranger, words):
    server = stranger.serve("/add", ADD, add)
    assert "empty" in service(router.endpoint, "call", "/add", *words, status=2).err
    assert not server.requests


@pytest.mark.parametrize("hash", [None, foreign.HUMBLE_HASH])
def test_a_call_waits_for_its_server_and_follows_its_distro(keep, router, tool, hash):
    call = tool("service", "call", "/add", ADD, "{a: -2, b: -3}", "--json", "--timeout", 40)
    call.expect("waiting .* for a server of /add")
    keep(foreign.Node(router.endpoint, hash=hash)).serve("/add", ADD, add)
    assert call.wait().out == ['{"sum":-5}']


def test_a_call_without_an_answer_fails(tool, stranger):
    server = stranger.serve("/add", ADD)
    assert tool("service", "call", "/add", "--timeout", 0).wait(status=2).lines("above 0")
    call = tool("service", "call", "/add", ADD)
    server.request()
    assert call.interrupt(status=1).lines("interrupted before /add answered")
    assert tool("service", "call", "/add", "--timeout", 0.2).wait(status=1).lines("/add.* 0.2")


def test_a_call_repeats_until_it_is_interrupted(tool, stranger):
    server = stranger.serve("/add", ADD, add)
    call = tool("service", "call", "/add", ADD, "{a: 1}", "-r", 50)
    call.expect(r"Response\(sum=1\)", 3)
    call.interrupt()
    assert len(server.requests) >= 3


def test_a_servers_text_cannot_steer_the_terminal(tool, stranger):
    name = "it's\x1b[2J\n\x9b"
    stranger.serve(
        "/list", "rcl_interfaces/srv/ListParameters", lambda _: {"result": {"names": [name]}}
    )
    call = tool("service", "call", "/list", "rcl_interfaces/srv/ListParameters").wait()
    assert r"""names=["it's\x1b[2J\n\x9b"]""" in call.out[-2]


def test_echo_shows_both_events_of_a_call(keep, robot):
    text, data = (
        keep(Process(ROZEN, "--connect", robot, "service", "echo", "/set_charging", *flags))
        for flags in ((), (SET_BOOL, "--json", "--count", 2))
    )

    def both_heard():
        service(robot, "call", "/set_charging", "data: true")
        return text.lines("RESPONSE_SENT") and text.lines("REQUEST") and len(data.out) == 2

    wait_until(both_heard, "the events")
    assert {"  event_type: REQUEST_RECEIVED", "- data: true", "---"} <= set(text.interrupt().out)
    assert {event["info"]["event_type"] for event in json_lines("\n".join(data.wait().out))} == {
        1,
        2,
    }


def test_echo_says_when_there_is_no_introspection(robot):
    silent = service(robot, "echo", "/camera/get_state", "--timeout", 0.1, status=1)
    assert "enable introspection" in silent.err
    assert "no events within 0.1 s" in silent.err
