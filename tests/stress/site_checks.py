"""One side that offers every kind of traffic, and one that checks it."""

import itertools

from harness import wait_until
from puppet import Puppet
from service_puppet import ServicePuppet


class Provider:
    """Topics, a latched one, a service and an action, all under /`name`."""

    def __init__(self, start, name="robot"):
        """`start(kind, name)` gives a puppet."""
        self.name, self.counter = name, itertools.count()
        self.topics, self.services = start(Puppet, name), start(ServicePuppet, f"{name}_services")
        self.live = self.topics.publisher(f"/{name}/live")
        self.latched = self.topics.publisher(f"/{name}/latched", latched=True, depth=1)
        self.services.serve(f"/{name}/add").action_server(f"/{name}/fibonacci")
        self.latch()

    def latch(self):
        self.state = next(self.counter)
        self.latched.publish(first=self.state)


class User:
    def __init__(self, start, of="robot", name="user"):
        self.name, self.states = name, []
        self.topics, self.services = start(Puppet, name), start(ServicePuppet, f"{name}_services")
        self.live = self.topics.subscribe(f"/{of}/live", depth=10_000)
        self.latched = self.topics.subscribe(f"/{of}/latched", latched=True)
        self.services.client(f"/{of}/add").action_client(f"/{of}/fibonacci", wait=False)

    def sees(self, provider):
        names = {f"/{provider.name}", f"/{provider.name}_services"}
        return names & set(self.topics.status()["nodes"]) == names

    def check(self, provider):
        """Waits until everything passes. Nothing may come twice or out of order."""
        wait_until(lambda: self.sees(provider), "the graph")
        numbers = []

        def hears():
            provider.live.publish(first=next(provider.counter))
            numbers.extend(message["value"]["data"] for message in self.live.waiting())
            return numbers

        wait_until(hears, "a live message")
        assert numbers == sorted(set(numbers))
        while provider.state not in self.states:
            self.states += self.latched.numbers(1)
        assert self.states == sorted(set(self.states))

        assert self.services.call(2, 3).value() == 5
        goal = self.services.send_goal(5)
        provider.services.move(goal.id, "succeed", [0, 1])
        assert goal.result.value() == [4, [0, 1]]
