"""Steers a rozen node in a process of its own: see end_to_end/programs/puppet.cpp."""

import itertools
import json

from harness import BUILD, Process, wait_until

INT = "std_msgs/msg/UInt32"


class Puppet(Process):
    program = BUILD / "tests" / "puppet"

    def __init__(self, endpoint=None, *, env=None, wrapper=(), **settings):
        if endpoint:
            settings["connect"] = [endpoint]
        super().__init__(*wrapper, self.program, json.dumps(settings), env=env)
        self._ids = itertools.count()
        self._asked = 0

    def start(self, verb, **command):
        """Returns a function that waits for the answer."""
        self.popen.stdin.write(json.dumps({"do": verb, **command}) + "\n")
        self.popen.stdin.flush()
        index, self._asked = self._asked, self._asked + 1

        def answer():
            self.wait_until(lambda: len(self.out) > index, f"the answer to {verb}")
            return json.loads(self.out[index])

        return answer

    def ask(self, verb, **command):
        return self.start(verb, **command)()

    def status(self):
        return self.ask("status")

    def publisher(self, topic, type=INT, api="text", **options):
        return Endpoint(self, "publisher", topic=topic, type=type, **{"as": api}, **options)

    def subscribe(self, topic, type=INT, api="text", **options):
        return Endpoint(self, "subscribe", topic=topic, type=type, **{"as": api}, **options)

    def warnings(self):
        return [line for line in self.err if line.startswith(("[WARN]", "[ERROR]"))]

    def finish(self):
        """Lets it end by itself, after which all its output is in."""
        self.popen.stdin.close()
        return self.wait()


class Endpoint:
    def __init__(self, puppet, verb, **settings):
        self.puppet, self.id = puppet, next(puppet._ids)
        self.gid = bytes(self.ask(verb, **settings))

    def start(self, verb, **command):
        return self.puppet.start(verb, id=self.id, **command)

    def ask(self, verb, **command):
        return self.start(verb, **command)()

    def matched(self, count=1):
        assert self.ask("wait", count=count)
        return self

    def publish(self, count=1, first=0, **message):
        """Without a `value`, the messages hold the numbers from `first` on."""
        assert self.ask("publish", count=count, first=first, **message) == {"sent": count}

    def receive(self, count=1):
        messages = self.ask("receive", count=count)
        assert len(messages) == count, self.statistics()
        return messages

    def values(self, count=1):
        return [message["value"] for message in self.receive(count)]

    def numbers(self, count):
        return [value["data"] for value in self.values(count)]

    def waiting(self):
        """All that is in the queue now."""
        return self.ask("receive", count=10**9, timeout=0)

    def statistics(self):
        return self.ask("statistics")

    def wait_for_statistic(self, name, value):
        wait_until(lambda: self.statistics()[name] >= value, f"{name} to reach {value}")
        return self.statistics()

    def events(self, kind):
        return [event for event in self.ask("events") if event["kind"] == kind]

    def wait_for_events(self, kind, count=1):
        wait_until(lambda: len(self.events(kind)) >= count, f"{count} {kind} events")
        return self.events(kind)
