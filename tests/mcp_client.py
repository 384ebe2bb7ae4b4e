"""A small MCP client that speaks raw JSON-RPC to `rozen mcp`."""

import itertools
import json

from harness import ROZEN, Process

HANDSHAKES = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
STATELESS = "2026-07-28"
VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


class Mcp(Process):
    """`rozen mcp`, ready for calls. Its stdout lines are in .out, and its stderr lines in .err.

    With `revision=None` nothing is sent. Leaving `with` kills it; `close` ends it in good order.
    """

    def __init__(self, endpoint, *flags, revision=STATELESS, env=None):
        connect = ["--connect", endpoint] if endpoint else []
        super().__init__(ROZEN, "mcp", *connect, *flags, env=env)
        self.revision = revision
        self._ids = itertools.count(1)
        self._messages = []
        if revision in HANDSHAKES:
            client = {"name": "test", "version": "1"}
            self.greeting = self.request(
                "initialize", protocolVersion=revision, capabilities={}, clientInfo=client
            )["result"]
            self.notify("notifications/initialized")

    def call(self, tool, /, **arguments):
        """The JSON that the tool returns."""
        return self.finish(self.start(tool, **arguments))

    def error(self, tool, /, **arguments):
        """The text of the tool's error."""
        return self.failure(self.start(tool, **arguments))

    def start(self, tool, /, **arguments):
        """Returns the call's id, for `finish`, `failure`, `result`, `progress` and `cancel`."""
        return self.ask("tools/call", name=tool, arguments=arguments)

    def result(self, id):
        """The whole result: its images are in ["content"]."""
        reply = self.reply(id)
        assert "result" in reply, reply
        return reply["result"]

    def finish(self, id):
        result = self.result(id)
        assert not result["isError"], result
        value = json.loads(result["content"][0]["text"], parse_constant=refuse_constant)
        assert result.get("structuredContent", value) == value
        return value

    def failure(self, id):
        result = self.result(id)
        assert result["isError"], result
        return result["content"][0]["text"]

    def progress(self, id, count=0):
        """The call's progress so far, once there are `count` reports."""

        def reports():
            params = [message.get("params", {}) for message in self.messages()]
            return [report for report in params if report.get("progressToken") == id]

        self.wait_until(lambda: len(reports()) >= count, f"progress of call {id}")
        return reports()

    def cancel(self, id):
        self.notify("notifications/cancelled", requestId=id)

    def tools(self):
        page = self.request("tools/list")["result"]
        tools = page["tools"]
        while "nextCursor" in page:
            page = self.request("tools/list", cursor=page["nextCursor"])["result"]
            tools = tools + page["tools"]
        return {tool["name"]: tool for tool in tools}

    def close(self):
        self.popen.stdin.close()
        return self.wait()

    def send(self, message):
        """Bytes go as they are; anything else as a line of JSON."""
        line = message if isinstance(message, bytes) else json.dumps(message).encode() + b"\n"
        self.popen.stdin.buffer.write(line)
        self.popen.stdin.buffer.flush()

    def notify(self, method, /, **params):
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def compose(self, method, /, **params):
        id = next(self._ids)
        meta = {"progressToken": id}
        if self.revision == STATELESS:
            meta |= {VERSION: STATELESS, CAPABILITIES: {}}
        return {"jsonrpc": "2.0", "method": method, "params": {"_meta": meta} | params, "id": id}

    def ask(self, method, /, **params):
        message = self.compose(method, **params)
        self.send(message)
        return message["id"]

    def request(self, method, /, **params):
        return self.reply(self.ask(method, **params))

    def messages(self):
        """All that the server has said, but for batches."""
        for line in self.out[len(self._messages) :]:
            self._messages.append(json.loads(line, parse_constant=refuse_constant))
        return [message for message in self._messages if isinstance(message, dict)]

    def replies(self, id):
        return [m for m in self.messages() if "method" not in m and m.get("id") == id]

    def reply(self, id):
        return self.wait_until(lambda: self.replies(id), f"the reply to {id}")[0]
