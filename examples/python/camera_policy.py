"""Runs a policy on two cameras and the joint states, and sends an arm joint velocities.

The arm is told to stop when there is no fresh command, when the policy fails, and at the end. It
still needs a timeout of its own: a process that is killed, or loses its link, tells it nothing.
"""

import contextlib
import signal
import sys
import threading
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rozen.msgs.sensor_msgs.msg import Image, JointState
from rozen.msgs.std_msgs.msg import Float64MultiArray

import rozen

JOINTS = ["shoulder", "elbow"]


def policy(wrist: NDArray[Any], front: NDArray[Any], positions: NDArray[Any]) -> NDArray[Any]:
    """Put your model here. This one steers each joint to the difference in brightness."""
    target = (float(wrist.mean()) - float(front.mean())) / 255
    return target - positions


class Driver:
    def __init__(self, node: rozen.Node) -> None:
        self.node = node
        self.max_speed = node.parameters.declare("max_speed", 0.2, range=(0, 2), read_only=True)
        self.max_age = node.parameters.declare("max_age", 0.5, range=(0.01, 5), read_only=True)
        self.commands = node.publisher("arm/velocities", Float64MultiArray, qos=1)
        self.sending = threading.Lock()
        self.last_command = 0.0
        self.has_ended = False
        self.inputs = node.synchronize(
            {"wrist/image": Image, "front/image": Image, "joint_states": JointState},
            self.step,
            tolerance=0.05,
            qos=rozen.Qos(1, "best_effort"),
        )
        # In a group of its own, so that it also runs while the policy hangs.
        group = node.executor.group()
        node.timer(self.max_age / 5, self.watch, clock=rozen.Clock.steady(), group=group)

    def step(self, wrist: Image, front: Image, state: JointState) -> None:
        by_name = dict(zip(state.name, state.position, strict=True))
        positions = np.array([by_name[joint] for joint in JOINTS])
        wanted = policy(rozen.as_array(wrist), rozen.as_array(front), positions)
        if wanted.shape != positions.shape or not np.isfinite(wanted).all():
            raise ValueError(f"the policy gave {wanted}")
        stamp = state.header.stamp
        age = self.node.clock.now_ns() / 1e9 - (stamp.sec + stamp.nanosec / 1e9)
        with self.sending:
            if abs(age) < self.max_age and not self.has_ended:
                self.send(wanted.clip(-self.max_speed, self.max_speed))
                self.last_command = time.monotonic()

    def watch(self) -> None:
        with self.sending:
            if time.monotonic() - self.last_command > self.max_age:
                self.send(np.zeros(len(JOINTS)))
                stale = ", ".join(self.inputs.stale_inputs(self.max_age))
                why = f"stale: {stale}" if stale else "the stamps disagree, or the policy is slow"
                self.node.logger.throttled(2).warning(f"Holding still; {why}")

    def end(self) -> None:
        with self.sending:
            self.has_ended = True
            self.send(np.zeros(len(JOINTS)))

    def send(self, velocities: NDArray[Any]) -> None:
        self.commands.publish(Float64MultiArray(data=velocities))


if __name__ == "__main__":
    for ending in signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, signal.default_int_handler)
    with (
        contextlib.suppress(KeyboardInterrupt),
        rozen.Node("policy", args=sys.argv[1:], threads=2) as node,
    ):
        driver = Driver(node)
        try:
            node.spin()
        finally:
            driver.end()
