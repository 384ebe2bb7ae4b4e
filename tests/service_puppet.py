"""Steers end_to_end/programs/service_puppet.cpp."""

from harness import BUILD, wait_until
from puppet import Puppet


class ServicePuppet(Puppet):
    program = BUILD / "tests" / "service_puppet"

    def serve(self, name="/add", **options):
        self.ask("serve", name=name, **options)
        return self

    def reply(self, b, **response):
        """Answers the held request with that `b`, or without a `sum` drops it."""
        wait_until(lambda: self.ask("reply", b=b, **response), f"the request with {b}")

    def client(self, name="/add", **options):
        self.gid = bytes(self.ask("client", name=name, **options))
        return self

    def call(self, a, b, **options):
        return Future(self, self.ask("call", a=a, b=b, **options))

    def action_server(self, name="/fibonacci", **options):
        self.ask("action_server", name=name, **options)
        return self

    def move(self, id, step, sequence=()):
        command = {"goal": list(id), "step": step, "sequence": list(sequence)}
        assert wait_until(lambda: self.ask("move", **command), "the goal") is True

    def action_client(self, name="/fibonacci", wait=True, **options):
        self.ask("action_client", name=name, **options)
        assert not wait or self.ask("wait_for_action") is True
        return self

    def send_goal(self, order):
        return Goal(self, **self.ask("follow", order=order))

    def attach(self, id):
        return Goal(self, **self.ask("follow", goal=list(id)))

    def cancel(self, id=None, time_ns=None):
        """The return code, and the ids of the goals that now cancel."""
        selection = {"goal": id and list(id), "until": time_ns}
        number = self.ask("cancel", **{key: value for key, value in selection.items() if value})
        code, ids = Future(self, number).value()
        return code, set(map(bytes, ids))


class Future:
    def __init__(self, puppet, number):
        assert isinstance(number, int), number
        self.puppet, self.number = puppet, number

    def peek(self):
        return self.puppet.ask("outcome", future=self.number)

    def value(self):
        outcome = wait_until(self.peek, "a call to end")
        assert "value" in outcome, outcome
        return outcome["value"]

    def error(self, code):
        """Waits for it to end with that code, and returns the message."""
        outcome = wait_until(self.peek, "a call to end")
        assert outcome.get("error") == code, outcome
        return outcome["what"]


class Goal:
    def __init__(self, puppet, id, accepted, result):
        self.puppet, self.id = puppet, bytes(id)
        self.accepted, self.result = Future(puppet, accepted), Future(puppet, result)

    def wait_for(self, part, expected):
        """`part` is its `status` or its `feedback`."""
        wait_until(
            lambda: self.puppet.ask("progress", goal=list(self.id))[part] == expected,
            f"the {part} {expected}",
        )
