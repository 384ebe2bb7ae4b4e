"""Parameters, lifecycle, time, logs and the graph, as the command line and a stranger see them."""

import threading

import numpy as np
import pytest
from rozen.msgs.rosgraph_msgs.msg import Clock
from rozen.msgs.std_msgs.msg import String

import rozen
from harness import PATIENCE, wait_until


def spin_through(node, process):
    """Serves a command until it has ended."""
    wait_until(lambda: node.spin(0.01) or process.popen.poll() is not None)
    return process


def test_parameters(make_node, tool):
    node = make_node(args=["--ros-args", "-p", "gain:=2.5"], parameters={"mode": "slow"})
    parameters, changes = node.parameters, []
    assert parameters.declare("gain", 1.0, range=(0, 10), description="P") == 2.5
    assert parameters.declare("mode", "fast", read_only=True) == "slow"
    assert parameters.declare("joints", np.array([1, 2])) == [1, 2]
    assert parameters.describe("gain") == ("double", "P", False, False, (0, 10, 0))
    parameters.validate(lambda new: "unlucky" if new.get("gain") == 7 else None)
    parameters.on_change(changes.append)
    for name, value, why in [
        ("gain", 11.0, "range"),
        ("gain", 7.0, "unlucky"),
        ("mode", "", "read-only"),
        ("gain", {}, "gain"),
        ("joints", [1, "a"], "joints"),
        ("joints", [2**63], "joints"),
    ]:
        with pytest.raises(ValueError, match=why):
            parameters.update({"joints": [3], name: value})
    assert parameters["joints"] == [1, 2]
    parameters["joints"] = []
    spin_through(node, tool("param", "set", "/tester", "gain", "3.0")).wait()
    assert changes == [{"joints": []}, {"gain": 3.0}]
    assert "gian" not in parameters
    assert dict(parameters).items() >= {"gain": 3.0, "use_sim_time": False}.items()


def test_parameters_take_numpys_values(node):
    declare = node.parameters.declare
    assert [declare("a", [np.float64(1)]), declare("b", bytearray(b"1"))] == [[1.0], b"1"]
    declare("c", np.empty(0))
    assert node.parameters.describe("c").type == "double array"
    with pytest.raises(ValueError, match="'d' must be integers"):
        declare("d", 1, range=(0.0, 2.0))


def test_ctrl_c_in_a_handler_reaches_whoever_ran_it(node):
    def interrupted(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rozen.Lifecycle(node, on_configure=interrupted).change("configure")
    node.parameters.declare("x", 1)
    node.parameters.on_change(interrupted)
    with pytest.raises(KeyboardInterrupt):
        node.parameters["x"] = 2
    ticks = []
    node.timer(0.01, lambda: ticks.append(1))
    assert node.spin(PATIENCE, until=lambda: ticks)


def test_the_parameters_of_another_node(keep, robot):
    node = keep(rozen.Node("tuner", connect=robot, use_environment=False))
    assert node.graph.wait_until(lambda: len(node.graph.nodes()) > 1, PATIENCE)
    name = next(name for name in node.graph.nodes() if name != "/tuner")
    remote = node.parameter_client(name, discovery_timeout=PATIENCE)
    assert remote["use_sim_time"] is False
    assert remote.get_all().keys() == set(remote)
    assert remote.describe("use_sim_time").type == "bool"
    with pytest.raises(ValueError, match="use_sim_time"):
        remote["use_sim_time"] = "yes"
    assert remote.get("no_such") is None


def test_lifecycle(make_node, node, tool, capfd):
    starts = []
    lifecycle = rozen.Lifecycle(
        node, on_configure=starts.append, on_cleanup=lambda _: False, on_shutdown=lambda _: 1 / 0
    )
    said = node.subscribe("said", String)
    publisher = node.publisher("said", String, lifecycle=lifecycle)
    spin_through(node, tool("lifecycle", "set", "/tester", "configure")).wait()
    assert (starts, lifecycle.state) == (["unconfigured"], "inactive")
    assert not lifecycle.change("cleanup")
    publisher.publish(String(data="unheard"))
    threading.Thread(target=node.spin).start()
    manager = rozen.LifecycleClient(make_node("manager"), "/tester")
    assert "activate" in manager.transitions()
    assert manager.change("activate")
    assert manager.state() == "active"
    publisher.publish(String(data="heard"))
    assert said.receive(PATIENCE).data == "heard"
    assert not lifecycle.change("shutdown")
    assert "ZeroDivisionError" in capfd.readouterr().err


def test_simulated_time(make_node):
    node = make_node(parameters={"use_sim_time": True})
    ticks, jumps, slept = [], [], []
    clock = make_node("simulator").publisher("/clock", Clock)
    assert clock.wait_for_subscribers(1, PATIENCE)

    def set_time(sec):
        clock.publish(Clock(clock={"sec": sec}))
        wait_until(lambda: node.clock.now_ns() == sec * 10**9)

    assert (node.clock.is_simulated, node.clock.now_ns()) == (True, 0)
    set_time(1000)
    node.on_time_jump(jumps.append)
    node.timer(500, lambda: ticks.append(node.clock.stamp().sec))
    sleeper = threading.Thread(target=lambda: slept.append(node.clock.sleep_until(1400 * 10**9)))
    sleeper.start()
    set_time(1500)
    sleeper.join(PATIENCE)
    assert node.spin(PATIENCE, until=lambda: ticks)
    set_time(5)
    assert node.spin(PATIENCE, until=lambda: jumps)
    assert (ticks, slept, jumps) == ([1500], [True], [(1500 * 10**9, 5 * 10**9, False)])


def test_logs_reach_rosout_with_their_place(node, stranger):
    lines = stranger.values("/rosout", "rcl_interfaces/msg/Log", history=10)
    node.logger.debug("unheard")
    for _ in range(3):
        node.logger.once().warning("odd \udc80")
    node.logger.child("arm").error(42)
    wait_until(lambda: len(lines) >= 2)
    assert [(x["name"], x["level"], x["msg"]) for x in lines] == [
        ("tester", 30, "odd \\udc80"),
        ("tester.arm", 40, "42"),
    ]
    assert (lines[0]["file"], lines[0]["function"]) == (
        __file__,
        "test_logs_reach_rosout_with_their_place",
    )


def test_the_graph(node, stranger):
    seen = []
    node.watch_graph(lambda entity, present: seen.append((entity.kind, entity.name, present)))
    publisher = stranger.publisher("/n", "std_msgs/msg/UInt32")
    assert node.graph.wait_until(lambda: node.graph.endpoints("/n"), PATIENCE)
    assert ("/n", ["std_msgs/msg/UInt32"], 1, 0) in node.graph.topics()
    (entity,) = node.graph.endpoints_of("/foreign")
    assert (entity.gid, entity.qos) == (publisher.gid, rozen.Qos())
    assert sorted(node.graph.nodes()) == ["/foreign", "/tester"]
    assert node.spin(PATIENCE, until=lambda: ("publisher", "/n", True) in seen)
    publisher.token.undeclare()
    assert node.spin(PATIENCE, until=lambda: ("publisher", "/n", False) in seen)


def test_nodes_share_a_context_and_follow_remaps(keep, router):
    args = ["--connect", router.endpoint, "--mine", "--ros-args", "-r", "a:=b", "-r", "__ns:=/arm"]
    context = keep(rozen.Context(args=args, use_environment=False))
    first, second = (rozen.Node(name, context=context) for name in ("first", "second"))
    assert (first.name, first.resolve("a")) == ("/arm/first", "/arm/b")
    assert rozen.remaining_arguments(args) == ["--mine"]
    first.close()
    assert context.connected
    assert not second.closed
    context.close()
    assert second.closed


def test_bad_options(router):
    with pytest.raises(TypeError, match=r"'conect'.*connect"):
        rozen.Node("n", conect=router.endpoint)
    with pytest.raises(ValueError, match="foxy"):
        rozen.Node("n", connect=router.endpoint, distro="foxy")
    with pytest.raises(ValueError, match="1st"):
        rozen.Node("1st", connect=router.endpoint, use_environment=False)
    router.kill()
    with pytest.raises(rozen.NoRouter):
        rozen.Node("n", connect=router.endpoint, require_router=True, use_environment=False)
