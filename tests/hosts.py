"""Hosts in network namespaces, with no way out but the cables that a test lays between them.

They need no root, only user namespaces, util-linux and iproute2.
"""

import contextlib
import os
import shutil

from harness import Process


class Host(Process):
    """Holds a network namespace until its stdin closes. `enter` goes before a command."""

    def __init__(self, beside=None):
        """Cables can join it to the host that it is `beside`, and to others beside that."""
        unshare = (*beside.enter, "unshare") if beside else ("unshare", "--user", "--map-root-user")
        super().__init__(*unshare, "--net", "sh", "-c", "echo ready && exec cat")
        self.expect("^ready$")
        self.enter = ("nsenter", "-t", self.popen.pid, "--user", "--net", "--preserve-credentials")
        self.ip("link set lo up")

    def ip(self, command):
        program = shutil.which("ip", path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
        assert program, "iproute2 is not installed"
        with Process(*self.enter, program, *command.split()) as ip:
            ip.wait()


class Cable:
    def __init__(self, name, addresses):
        """`addresses` has one for each of the two hosts."""
        self.name, (self.first, second) = name, addresses
        self.first.ip(f"link add {name} type veth peer name {name} netns {second.popen.pid}")
        for host, address in addresses.items():
            host.ip(f"address add {address}/24 dev {name}")
            host.ip(f"link set {name} up")

    @contextlib.contextmanager
    def cut(self):
        """No connection is told: its packets vanish."""
        self.first.ip(f"link set {self.name} down")
        yield
        self.first.ip(f"link set {self.name} up")
