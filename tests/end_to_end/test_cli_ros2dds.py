"""The commands, the MCP server and an example node, beside a stand-in for zenoh-bridge-ros2dds."""

import pytest

import foreign
from foreign_dds import LATCHED, NO_HASH
from foreign_types import ADD, FIBONACCI, serialize
from harness import BUILD, Process, json_lines, run, wait_until

NUMBER = "std_msgs/msg/UInt32"
TWIST = "geometry_msgs/msg/Twist"
FORMAT = ("--key-format", "ros2dds")


@pytest.fixture
def ask(router):
    return lambda *words, **options: json_lines(
        run(*words, "--json", "--connect", router.endpoint, **options).out
    )


@pytest.fixture
def settle(dds_bridge):
    """Waits until the router has all that the bridge has declared."""
    return lambda: list(dds_bridge.session.get("@/*/router"))


def test_topics_are_listed_echoed_and_published(ask, dds_bridge, settle):
    counter = dds_bridge.publisher("/count", NUMBER, history=1, qos=LATCHED)
    # The bridge keeps them all, though its publisher has only the last.
    for number in (2, 3, 4):
        counter.put(foreign.number(number))
    heard = dds_bridge.values("/cmd_vel", TWIST)
    settle()
    listed = ask("topic", "list", env={"ROZEN_KEY_FORMAT": "ros2dds"})
    assert [topic["name"] for topic in listed] == ["/cmd_vel", "/count"]
    assert ask("topic", "list") == []
    assert ask(*FORMAT, "topic", "echo", "/count", "--once") == [{"data": 4}]
    ask("topic", "pub", "/cmd_vel", TWIST, "linear: {x: 0.5}", "--once", *FORMAT)
    assert wait_until(lambda: heard)[0]["linear"]["x"] == 0.5


def test_echo_follows_a_humble_robot(ask, dds_bridge):
    sonar = dds_bridge.publisher("/r", "sensor_msgs/msg/Range", 1, qos=LATCHED, hash=NO_HASH)
    sonar.put(serialize("sensor_msgs/msg/Range", {"range": 2.5})[:-4])
    [message] = ask("topic", "echo", "/r", "--once", *FORMAT)
    assert (message["range"], "variance" in message) == (2.5, False)


@pytest.mark.parametrize("distro", ["humble", "jazzy"])
def test_nothing_is_echoed_twice_beside_a_rozen_publisher(tool, dds_bridge, distro):
    theirs = dds_bridge.publisher("/n", NUMBER, hash=NO_HASH)
    tool("topic", "pub", "/n", NUMBER, "data: 0", "--rate", 20, "--distro", distro, *FORMAT)
    echo = tool("topic", "echo", "/n", "--json", *FORMAT)
    echo.expect('"data":0')
    for number in (1, 2):
        theirs.put(foreign.number(number))
        echo.expect(f'"data":{number}')
    assert echo.interrupt().lines('"data":[12]') == ['{"data":1}', '{"data":2}']


@pytest.mark.parametrize("distro", ["humble", "jazzy"])
def test_nothing_is_published_twice_beside_a_rozen_subscription(ask, tool, dds_bridge, distro):
    heard = dds_bridge.values("/n", NUMBER, hash=NO_HASH)
    tokens = dds_bridge.watch("@rozen/ros2dds/@ros2_lv/*/*/*/*/MS/**")
    tool("topic", "echo", "/n", NUMBER, "--distro", distro, *FORMAT)
    wait_until(lambda: tokens, "the subscription")
    for number in (1, 2):
        ask("topic", "pub", "/n", NUMBER, f"data: {number}", "--once", *FORMAT)
    wait_until(lambda: {"data": 2} in heard, "the second message")
    assert heard == [{"data": 1}, {"data": 2}]


@pytest.mark.parametrize("distro", ["humble", "jazzy"])
def test_a_service_is_called_and_a_goal_is_sent(ask, tool, dds_bridge, settle, distro):
    dds_bridge.serve("/add", ADD, lambda r: {"sum": r["a"] + r["b"]})
    server = dds_bridge.action_server("/fib")
    settle()
    flags = (*FORMAT, "--distro", distro)
    assert ask("service", "call", "/add", "{a: 2, b: 3}", *flags) == [{"sum": 5}]
    sent = tool("action", "send_goal", "/fib", "order: 2", "--json", *flags)
    server.end(server.goal(), sequence=[0, 1, 1])
    assert json_lines("\n".join(sent.wait().out))[-2]["result"] == {"sequence": [0, 1, 1]}


def test_a_service_of_an_unknown_type_names_the_remedy(router, dds_bridge, settle):
    dds_bridge.serve("/dock", "robot/srv/Dock")
    settle()
    failed = run("service", "call", "/dock", *FORMAT, "--connect", router.endpoint, status=1)
    assert "robot/srv/Dock" in failed.err
    assert "--interfaces" in failed.err


def test_the_demo_robot_is_reached_in_that_format(keep):
    demo = keep(Process(BUILD / "bin/rozen", "demo", "--serve", "--port", 0, "--json", *FORMAT))
    flags = (*FORMAT, "--connect", json_lines(demo.expect("listening")[0])[0]["listening"][0])
    run("param", "set", "/demo_robot", "speed", 0.25, *flags)
    assert "0.25" in run("param", "get", "/demo_robot", "speed", *flags).out
    assert "charging" in run("topic", "echo", "/battery", "--once", *flags).out
    assert run("doctor", "--json", *flags).out == ""


def test_the_doctor_names_the_format_and_finds_another_type(ask, dds_bridge, settle):
    dds_bridge.values("/n", NUMBER)
    dds_bridge.serve("/add", ADD)
    settle()
    for name in ([], ["/add"]):
        [finding] = ask("doctor", *name, status=1)
        assert finding["code"] == "other_key_format"
        assert "--key-format ros2dds" in finding["remedy"]
    assert ask("doctor", *FORMAT) == []
    dds_bridge.publisher("/n", "std_msgs/msg/Float32")
    settle()
    assert [found["code"] for found in ask("doctor", *FORMAT, status=1)] == ["type_mismatch"]


def test_the_mcp_server_reads_and_acts(mcp, router, dds_bridge, settle):
    dds_bridge.publisher("/count", NUMBER, history=1, qos=LATCHED).put(foreign.number(4))
    dds_bridge.serve("/add", ADD, lambda r: {"sum": r["a"] + r["b"]})
    dds_bridge.action_server("/fib")
    heard = dds_bridge.values("/cmd_vel", TWIST)
    settle()
    agent = mcp(router.endpoint, *FORMAT, "--allow-write", "/cmd_vel", "--allow-write", "/add")
    assert FIBONACCI in str(agent.call("ros_graph")["actions"])
    assert agent.call("ros_read_topic", topic="/count")["messages"][0]["message"] == {"data": 4}
    assert agent.call("ros_call_service", service="/add", request={"a": 2})["response"] == {
        "sum": 2
    }
    agent.call("ros_publish", topic="/cmd_vel", message={"linear": {"x": 0.5}})
    assert wait_until(lambda: heard)[0]["linear"]["x"] == 0.5


def test_a_node_takes_the_flag_and_plain_puts_do_not_reach_it(keep, mcp, router, dds_bridge):
    tokens = dds_bridge.watch("@rozen/ros2dds/@ros2_lv/*/*/*/*/MS/**")
    listener = keep(Process(BUILD / "bin/listener", "--connect", router.endpoint, *FORMAT))
    wait_until(lambda: tokens, "the subscription")
    agent = mcp(router.endpoint)
    assert "a ROS topic" in agent.error("zenoh_put", key="chatter", value="hello")
    talker = dds_bridge.publisher("/chatter", "std_msgs/msg/String")
    talker.matched().put(serialize("std_msgs/msg/String", {"data": "from DDS"}))
    listener.expect(r"I heard: \[from DDS\]")


@pytest.mark.parametrize("verb", [["policy"], ["write", "p.yaml"], ["check", "c.json5"]])
def test_no_access_rules_are_made_for_the_wrong_keys(router, verb):
    refused = run("acl", *verb, *FORMAT, "--connect", router.endpoint, status=2)
    assert "only the keys of rmw_zenoh" in refused.err


def test_an_unknown_format_is_refused():
    assert "use rmw_zenoh or ros2dds" in run("node", "list", "--key-format", "dds", status=2).err
    assert "ROZEN_KEY_FORMAT" in run("node", "list", env={"ROZEN_KEY_FORMAT": "dds"}, status=2).err
