"""The Fibonacci action on asyncio, with `--role server` or `--role client`. Ctrl-C cancels."""

import argparse
import asyncio
import contextlib
import sys
from collections.abc import Iterable

from rozen.msgs.example_interfaces.action import Fibonacci

import rozen

HIGHEST_ORDER_IN_32_BITS = 46


async def compute(
    goal: rozen.ServerGoal[Fibonacci.Goal, Fibonacci.Result, Fibonacci.Feedback],
) -> Fibonacci.Result:
    sequence = [0, 1]
    while len(sequence) <= goal.goal.order and not await goal.wait_for_stop_async(0.1):
        sequence.append(sequence[-1] + sequence[-2])
        goal.publish_feedback(Fibonacci.Feedback(sequence=sequence))
    return Fibonacci.Result(sequence=sequence)


async def serve(node: rozen.Node) -> None:
    node.action_server(
        "fibonacci", Fibonacci, compute, on_goal=lambda goal: goal.order <= HIGHEST_ORDER_IN_32_BITS
    )
    await node.spin_async()


async def ask(node: rozen.Node) -> None:
    def show(label: str, numbers: Iterable[object]) -> None:
        node.logger.info(f"{label}: {' '.join(map(str, numbers))}")

    client = node.action_client("fibonacci", Fibonacci)
    while not await client.wait_for_server_async(1):
        node.logger.info("Waiting for the server")
    goal = client.send_goal(
        Fibonacci.Goal(order=10), on_feedback=lambda feedback: show("Feedback", feedback.sequence)
    )
    try:
        end = await goal.result_async()
    except asyncio.CancelledError:
        await goal.cancel_async()
        end = await goal.result_async()
    show(end.status.name, end.result.sequence)


async def main() -> None:
    roles = {"server": serve, "client": ask}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--role", choices=roles, required=True)
    role = parser.parse_args(rozen.remaining_arguments()).role
    async with rozen.Node(f"fibonacci_action_{role}", args=sys.argv[1:]) as node:
        await roles[role](node)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(main())
