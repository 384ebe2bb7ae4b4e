"""A foreign server in a process of its own, for tests that kill or freeze it.

It adds on /add, but never answers an `a` of 0. It accepts goals on /fibonacci and never ends them.
"""

import sys

import foreign
from foreign_actions import ActionServer
from foreign_types import ADD
from harness import Process


class ServerProcess(Process):
    def __init__(self, endpoint, mode):
        super().__init__(sys.executable, "-u", __file__, endpoint, mode)
        self.expect("^ready$")


def add(request):
    print("request", request["a"], request["b"])
    return {"sum": request["a"] + request["b"]} if request["a"] else None


if __name__ == "__main__":
    with foreign.Node(sys.argv[1], mode=sys.argv[2]) as node:
        node.serve("/add", ADD, add)
        ActionServer(node, "/fibonacci")
        print("ready")
        sys.stdin.read()
