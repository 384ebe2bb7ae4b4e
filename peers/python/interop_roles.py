"""The roles of interop_roles.hpp, and the service and action of whole_node_roles.hpp, on rozen."""

import time
from collections.abc import Mapping

import numpy as np
from rozen.msgs.example_interfaces.action import Fibonacci
from rozen.msgs.example_interfaces.srv import AddTwoInts
from rozen.msgs.sensor_msgs.msg import Image, JointState
from rozen.msgs.std_msgs.msg import String

import rozen

type Arguments = Mapping[str, str]
QOS = {"default": rozen.Qos(), "all": rozen.Qos.keep_all(), "latched": rozen.Qos.latched(3)}


def sample(kind: str, number: int) -> rozen.Message:
    header = {"stamp": {"sec": number, "nanosec": 999_999_999}, "frame_id": "base"}
    if kind == "joints":
        names = ["shoulder", "", "Ellbogengelenk über"]
        return JointState(
            header=header,
            name=names,
            position=[0.5 * number, -1e-300, 0.1],
            effort=[-2.25 * number],
        )
    if kind == "image":
        pixels = (np.arange(480 * 640 * 3) + number) % 251
        return Image(
            header=header, height=480, width=640, encoding="rgb8", step=3 * 640, data=pixels
        )
    return String(data=f"Hello World: {number}")


def talk(node: rozen.Node, arguments: Arguments) -> None:
    kind, qos = arguments["kind"], QOS[arguments["delivery"]]
    publisher = node.publisher(arguments["topic"], type(sample(kind, 0)), qos=qos)
    print("ready")
    publisher.wait_for_subscribers(int(arguments["subscribers"]))
    for number in range(1, int(arguments["count"]) + 1):
        publisher.publish(sample(kind, number))
        time.sleep(0.02)
    print("sent")
    node.spin()


def listen(node: rozen.Node, arguments: Arguments) -> None:
    kind, qos = arguments["kind"], QOS[arguments["delivery"]]
    subscription = node.subscribe(arguments["topic"], type(sample(kind, 0)), qos=qos)
    print("ready")
    for number in range(int(arguments["first"]), int(arguments["last"]) + 1):
        if subscription.receive() != sample(kind, number):
            raise RuntimeError(f"what arrived is not sample {number}")
    print("heard")
    node.spin()


def add_server(node: rozen.Node, arguments: Arguments) -> None:
    node.service("add_two_ints", AddTwoInts, lambda it: AddTwoInts.Response(sum=it.a + it.b))
    print("ready")
    node.spin()


def add_client(node: rozen.Node, arguments: Arguments) -> None:
    client = node.client("add_two_ints", AddTwoInts, discovery_timeout=None)
    print("sum", client.call(AddTwoInts.Request(a=int(arguments["a"]), b=int(arguments["b"]))).sum)


def fibonacci_server(node: rozen.Node, arguments: Arguments) -> None:
    def execute(
        goal: rozen.ServerGoal[Fibonacci.Goal, Fibonacci.Result, Fibonacci.Feedback],
    ) -> Fibonacci.Result:
        sequence = [0, 1]
        while len(sequence) <= goal.goal.order:
            sequence.append(sequence[-1] + sequence[-2])
        while goal.goal.order == 0 and not goal.wait_for_stop(0.02):
            goal.publish_feedback(Fibonacci.Feedback(sequence=sequence))
        if goal.goal.order < 0:
            goal.abort(Fibonacci.Result(sequence=sequence))
        return Fibonacci.Result(sequence=sequence)

    node.action_server("fibonacci", Fibonacci, execute, on_goal=lambda goal: goal.order <= 46)
    print("ready")
    node.spin()


def fibonacci_client(node: rozen.Node, arguments: Arguments) -> None:
    client = node.action_client("fibonacci", Fibonacci)
    client.wait_for_server()
    order = int(arguments["order"])
    feedback: list[Fibonacci.Feedback] = []
    goal = client.send_goal(Fibonacci.Goal(order=order), on_feedback=feedback.append)
    if not goal.accepted():
        return print("rejected")
    if order == 0:
        node.spin(until=lambda: feedback)
        print("feedback", *feedback[0].sequence)
        print("canceling", len(goal.cancel().canceling))
    end = goal.result()
    print("status", int(end.status), "result", *end.result.sequence)


ROLES = {
    role.__name__: role
    for role in (talk, listen, add_server, add_client, fibonacci_server, fibonacci_client)
}
