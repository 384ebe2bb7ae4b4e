"""Each example, with the C++ one as its other half."""

import signal
import sys

import numpy as np
import pytest
from rozen.msgs.example_interfaces.action import Fibonacci
from rozen.msgs.sensor_msgs.msg import Image, JointState
from rozen.msgs.std_msgs.msg import Float64MultiArray

from harness import BUILD, PATIENCE, ROOT, Process, wait_until


@pytest.fixture
def example(keep, router):
    def start(command):
        name, *arguments = command.split()
        script = ROOT / "examples" / "python" / name
        program = [sys.executable, script] if name.endswith(".py") else [BUILD / "bin" / name]
        return keep(Process(*program, *arguments, "--connect", router.endpoint))

    return start


@pytest.mark.parametrize(
    ("talker", "listener"),
    [("chatter.py --role talker", "listener"), ("talker", "chatter.py --role listener")],
)
def test_chatter(example, talker, listener):
    both = example(talker), example(listener)
    both[1].expect(r"I heard: \[Hello World: \d+\]")
    assert not any(program.interrupt().lines("Traceback") for program in both)


@pytest.mark.parametrize(
    ("server", "client"),
    [
        ("add_two_ints.py --role server", "add_two_ints_client"),
        ("add_two_ints_server", "add_two_ints.py --role client"),
    ],
)
def test_add_two_ints(example, server, client):
    serving = example(server)
    assert example(client).wait().lines("Result of add_two_ints: 5")
    assert serving.interrupt().lines("a: 2 b: 3")


@pytest.mark.parametrize(
    ("server", "client"),
    [
        ("fibonacci.py --role server", "fibonacci_client"),
        ("fibonacci_server", "fibonacci.py --role client"),
    ],
)
def test_fibonacci(example, server, client):
    serving = example(server)
    asking = example(client).wait()
    assert asking.lines("Feedback: 0 1 1 2$")
    assert asking.lines("SUCCEEDED: 0 1 1 2 3 5 8 13 21 34 55$")
    serving.interrupt()


def test_ctrl_c_cancels_the_goal(example, node):
    def execute(goal):
        goal.publish_feedback(Fibonacci.Feedback(sequence=[0]))
        goal.wait_for_stop(PATIENCE)

    node.action_server("fibonacci", Fibonacci, execute)
    client = example("fibonacci.py --role client")
    wait_until(lambda: node.spin(0.01) or client.lines("Feedback"))
    client.popen.send_signal(signal.SIGINT)
    wait_until(lambda: node.spin(0.01) or client.lines("CANCELED"))
    client.wait()


def test_the_camera_policy_moves_the_arm_and_stops_it(example, node):
    commands = node.subscribe("arm/velocities", Float64MultiArray, qos=100)
    wrist, front = (node.publisher(f"{name}/image", Image) for name in ("wrist", "front"))
    joints = node.publisher("joint_states", JointState)
    policy = example("camera_policy.py")

    def show(age=0):
        header = {"stamp": node.clock.stamp()}
        header["stamp"].sec -= age
        for camera, level in (wrist, 255), (front, 0):
            pixels = np.full((48, 64, 3), level, np.uint8)
            camera.publish(
                Image(
                    header=header,
                    height=48,
                    width=64,
                    step=192,
                    encoding="rgb8",
                    data=pixels.ravel(),
                )
            )
        joints.publish(JointState(header=header, name=["elbow", "shoulder"], position=[5, 0.875]))
        return (command := commands.receive(0.05)) is not None and list(command.data) == [
            0.125,
            -0.2,
        ]

    def stopped():
        return (command := commands.latest()) is not None and list(command.data) == [0, 0]

    wait_until(show)
    wait_until(stopped)
    policy.expect("Holding still")
    wait_until(show)
    wait_until(lambda: not show(age=60) and stopped())
    wait_until(show)
    policy.popen.terminate()
    policy.wait()
    wait_until(stopped)
