"""Serves /add_two_ints with `--role server`, and asks it for 2 + 3 with `--role client`."""

import argparse
import contextlib
import sys

from rozen.msgs.example_interfaces.srv import AddTwoInts

import rozen


def serve(node: rozen.Node) -> None:
    def add(request: AddTwoInts.Request) -> AddTwoInts.Response:
        node.logger.info(f"Incoming request a: {request.a} b: {request.b}")
        return AddTwoInts.Response(sum=request.a + request.b)

    node.service("add_two_ints", AddTwoInts, add)
    node.spin()


def ask(node: rozen.Node) -> None:
    client = node.client("add_two_ints", AddTwoInts)
    while not client.wait_for_service(1):
        node.logger.info("Waiting for the service")
    node.logger.info(f"Result of add_two_ints: {client.call(AddTwoInts.Request(a=2, b=3)).sum}")


if __name__ == "__main__":
    roles = {"server": serve, "client": ask}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--role", choices=roles, required=True)
    role = parser.parse_args(rozen.remaining_arguments()).role
    name = f"add_two_ints_{role}"
    with contextlib.suppress(KeyboardInterrupt), rozen.Node(name, args=sys.argv[1:]) as node:
        roles[role](node)
