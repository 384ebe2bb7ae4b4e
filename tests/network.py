"""Starts the roles of peers/common, on any stack."""

from dataclasses import replace

from harness import Process, run, wait_until
from peers.nodes import Stack, memory_pools


class Network:
    """Starts programs on one router. They end with the test."""

    def __init__(self, router, processes):
        self.endpoint = router.endpoint
        self._processes = processes
        self._keep(router)

    def _keep(self, process):
        self._processes.callback(print, process)  # pytest shows it if the test fails.
        return self._processes.enter_context(process)

    def start(self, *command, stack=None):
        return self._keep(
            Process(*command, env=(stack or Stack("rozen")).environment(self.endpoint))
        )

    def node(self, stack, role, kind, delivery="default", topic="sample", **arguments):
        command = stack.command(role=role, kind=kind, delivery=delivery, topic=topic, **arguments)
        node = self.start(*command, stack=stack)
        node.expect("^ready$")
        return node

    def talker(self, stack, kind, count, subscribers=1, **options):
        return self.node(stack, "talk", kind, count=count, subscribers=subscribers, **options)

    def listener(self, stack, kind, last, first=1, **options):
        """It prints `heard` after exactly those samples, and fails at any other message."""
        return self.node(stack, "listen", kind, first=first, last=last, **options)

    def pools_that_carry_images(self, *ends):
        """Passes images with shared memory on, and gives the pools that both ends then map."""
        sender, receiver = (replace(stack, variant="shm") for stack in ends)
        listener = self.listener(receiver, "image", last=25, delivery="all")
        talker = self.talker(sender, "image", count=25, delivery="all")
        listener.expect("^heard$")
        return memory_pools(talker.popen.pid) & memory_pools(listener.popen.pid)

    def play(self, stack, role, **arguments):
        """Starts a role of peers/common/whole_node_roles.hpp."""
        stack = replace(stack, whole_node=True)
        return self.start(*stack.command(role=role, **arguments), stack=stack)

    def server(self, stack, role, **arguments):
        server = self.play(stack, role, **arguments)
        server.expect("^ready$")
        return server

    def transcript(self, stack, role, **arguments):
        """The lines of a role that ends by itself."""
        lines = self.play(stack, role, **arguments).wait().out
        # On a busy machine, a peer's Zenoh warns on stdout of its own slow start.
        return [line for line in lines if "Scouting delay elapsed" not in line]

    def wait_for_node(self, name):
        wait_until(lambda: f'"{name}"' in self.tool("node", "list").out, f"the node {name}")

    def tool(self, *arguments):
        return run(*arguments, "--json", "--connect", self.endpoint)
