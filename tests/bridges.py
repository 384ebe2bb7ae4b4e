"""`rozen bridge` between routers of the test's own, with a foreign node on each side."""

import json
import re
import socket
import threading
import time
from contextlib import suppress

import foreign
from foreign_types import define, define_action, define_service
from harness import ROZEN, Process, Router, wait_until

# A type of Humble with another layout than Jazzy's has this before its package, off the wire.
OLD = "old_"
LATCHED = ":1:,5:,:,:,,"


class HumbleNode(foreign.Node):
    def __init__(self, endpoint, name="old", **settings):
        super().__init__(endpoint, name, hash=foreign.HUMBLE_HASH, **settings)

    def describe(self, kind, topic, type_name, **details):
        return super().describe(kind, topic, type_name.removeprefix(OLD), **details)


def learn(folder, type_name, prefix=""):
    """Teaches foreign nodes the definition in a folder, and returns the name that it gets."""
    category = type_name.split("/")[1]
    text = re.sub("#.*", "", (folder / f"{type_name}.{category}").read_text())
    sections = [section.strip() for section in text.split("---")]
    teach = {"msg": define, "srv": define_service, "action": define_action}[category]
    return teach(prefix + type_name, *sections)


class Bridge(Process):
    def __init__(self, *flags, env=None):
        super().__init__(ROZEN, "bridge", "--json", "--status", 0.1, *flags, env=env)

    def ready(self):
        self.expect('^{"bridging"')
        return self

    def status(self):
        """One that was made after this call."""
        count = len(self.out)
        self.wait_until(lambda: len(self.out) > count + 2, "a status")
        return json.loads(next(line for line in reversed(self.out) if '"routes"' in line))

    def route(self, name, **expected):
        """Waits for a route of that name with those values."""

        def find():
            latest = next((line for line in reversed(self.out) if '"routes"' in line), None)
            routes = json.loads(latest)["routes"] if latest else []
            wanted = (expected | {"name": name}).items()
            return next((route for route in routes if route.items() >= wanted), None)

        return self.wait_until(find, f"the route {name} with {expected}")


class Fleet:
    """A Humble network and a modern one, on one router or on two."""

    def __init__(self, keep, routers=2, domains=(0, 0), router_flags=()):
        self._keep = keep
        started = [keep(Router(*router_flags)) for _ in range(routers)]
        self.routers = {"humble": started[0], "modern": started[-1]}
        self._domains = dict(zip(self.routers, domains, strict=True))
        self.humble, self.modern = self.node("humble", "old"), self.node("modern", "new")

    def endpoint(self, side):
        return self.routers[side].endpoint

    def node(self, side, name):
        kind = HumbleNode if side == "humble" else foreign.Node
        return self._keep(kind(self.endpoint(side), name, domain=self._domains[side]))

    def ends(self, first):
        """The node of that side, and the other one."""
        return (self.humble, self.modern) if first == "humble" else (self.modern, self.humble)

    def start_bridge(self, *flags, **endpoints):
        for side in self.routers:
            flags += (f"--{side}", endpoints.get(side, self.endpoint(side)))
        return self._keep(Bridge(*flags))

    def bridge(self, *flags, **endpoints):
        return self.start_bridge(*flags, **endpoints).ready()

    def restart_router(self, side, meanwhile=lambda: None):
        stopped = self.routers[side]
        stopped.kill()
        meanwhile()
        started = self._keep(Router(port=stopped.port))
        self.routers = {s: started if r is stopped else r for s, r in self.routers.items()}


def numbers_in(values):
    return [value["data"] for value in values]


def send_numbers(publisher, received, numbers):
    """Waits until the last has arrived."""
    for number in numbers:
        publisher.put(foreign.number(number))
    wait_until(lambda: numbers[-1] in numbers_in(received), f"the number {numbers[-1]}")


class SlowLink:
    """Passes one client's bytes on to a router, at `rate` bytes a second while that is set."""

    def __init__(self, router):
        self.rate = None
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 14)
        # A real link's send buffer follows its speed. That of loopback is megabytes.
        self.endpoint = f"tcp/127.0.0.1:{self._listener.getsockname()[1]}#so_sndbuf=16384"
        threading.Thread(target=self._serve, args=(router.port,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.rate = None
        self._listener.close()

    def _serve(self, port):
        with (
            suppress(OSError),
            self._listener.accept()[0] as client,
            socket.create_connection(("127.0.0.1", port)) as router,
        ):
            threading.Thread(target=self._copy, args=(router, client, False), daemon=True).start()
            self._copy(client, router, True)

    def _copy(self, source, target, is_slow):
        with suppress(OSError):
            while data := source.recv(1 << 14):
                target.sendall(data)
                if is_slow and (rate := self.rate):
                    time.sleep(len(data) / rate)
