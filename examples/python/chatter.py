"""The talker and the listener of ROS's demos: `chatter.py --role talker`, `--role listener`."""

import argparse
import contextlib
import itertools
import sys

from rozen.msgs.std_msgs.msg import String

import rozen


def talk(node: rozen.Node) -> None:
    chatter = node.publisher("chatter", String)
    counts = itertools.count(1)

    def say() -> None:
        message = String(data=f"Hello World: {next(counts)}")
        node.logger.info(f"Publishing: '{message.data}'")
        chatter.publish(message)

    node.timer(1, say)
    node.spin()


def listen(node: rozen.Node) -> None:
    for message in node.subscribe("chatter", String):
        node.logger.info(f"I heard: [{message.data}]")


if __name__ == "__main__":
    roles = {"talker": talk, "listener": listen}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--role", choices=roles, required=True)
    role = parser.parse_args(rozen.remaining_arguments()).role
    with contextlib.suppress(KeyboardInterrupt), rozen.Node(role, args=sys.argv[1:]) as node:
        roles[role](node)
