"""Runs a policy on two cameras and the joint states, and sends an arm joint velocities.

The arm is told to stop when an input is stale, when the policy fails, and at the end.
"""

import contextlib
import signal
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rozen.msgs.sensor_msgs.msg import Image, JointState
from rozen.msgs.std_msgs.msg import Float64MultiArray

import rozen


def policy(wrist: NDArray[Any], front: NDArray[Any], positions: NDArray[Any]) -> NDArray[Any]:
    """Put your model here. This one steers each joint to the difference in brightness."""
    target = (float(wrist.mean()) - float(front.mean())) / 255
    return target - positions


class Driver:
    def __init__(self, node: rozen.Node) -> None:
        self.node = node
        self.max_speed = node.parameters.declare("max_speed", 0.2, read_only=True)
        self.max_age = node.parameters.declare("max_age", 0.5, read_only=True)
        self.joints = 0
        self.commands = node.publisher("arm/velocities", Float64MultiArray, qos=1)
        self.inputs = node.synchronize(
            {"wrist/image": Image, "front/image": Image, "joint_states": JointState},
            self.step,
            tolerance=0.05,
            qos=rozen.Qos(1, "best_effort"),
        )
        node.timer(self.max_age / 5, self.watch, clock=rozen.Clock.steady())

    def step(self, wrist: Image, front: Image, state: JointState) -> None:
        self.joints = len(state.position)
        wanted = policy(rozen.as_array(wrist), rozen.as_array(front), state.position)
        if not np.isfinite(wanted).all():
            raise ValueError(f"the policy gave {wanted}")
        self.commands.publish(Float64MultiArray(data=wanted.clip(-self.max_speed, self.max_speed)))

    def watch(self) -> None:
        if stale := self.inputs.stale_inputs(self.max_age):
            self.node.logger.throttled(2).warning(f"Holding still. Stale: {', '.join(stale)}")
            self.stop()

    def stop(self) -> None:
        if self.joints:
            self.commands.publish(Float64MultiArray(data=np.zeros(self.joints)))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), rozen.Node("policy", args=sys.argv[1:]) as node:
        driver = Driver(node)
        try:
            node.spin()
        finally:
            driver.stop()
