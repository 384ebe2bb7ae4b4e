"""Processes and routers for tests: on loopback, on free ports, and with every wait bounded."""

import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("ROZEN_BUILD", ROOT / "build"))
ROZEN = BUILD / "bin" / "rozen"
VECTORS = ROOT / "tests" / "vectors"
# Only a failing test waits this long.
PATIENCE = 40


def clean_environment(**variables):
    """The user's own ROS and Zenoh settings must not point a test at their robot."""
    foreign = re.compile("ROS_|ZENOH_|AMENT_|RMW_|ROZEN_(LOG|KEY_FORMAT|INTERFACE_PATH|SHM_)")
    return {k: v for k, v in os.environ.items() if not foreign.match(k)} | variables


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, what="the condition"):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return value


def vectors(name):
    return [json.loads(line) for line in (VECTORS / name).read_text().splitlines()]


def run(*arguments, env=None, stdin=b"", status=0):
    """Runs `rozen` to its end. Output is in .stdout (bytes), .out and .err (text)."""
    result = subprocess.run(
        [ROZEN, *map(str, arguments)],
        env=clean_environment(**(env or {})),
        input=stdin,
        capture_output=True,
        timeout=PATIENCE,
    )
    result.out = result.stdout.decode(errors="replace")
    result.err = result.stderr.decode(errors="replace")
    assert result.returncode == status, result.err
    return result


def write_files(folder, files):
    """Writes each text at its relative path, and returns the folder."""
    for relative, text in files.items():
        (folder / relative).parent.mkdir(parents=True, exist_ok=True)
        (folder / relative).write_text(text)
    return folder


def unread_bytes(process):
    """What waits in the process's TCP sockets."""
    folder = Path("/proc") / str(process.popen.pid)
    own = {os.readlink(descriptor) for descriptor in (folder / "fd").iterdir()}
    rows = [
        line.split()
        for table in (folder / "net").glob("tcp*")
        for line in table.read_text().splitlines()[1:]
    ]
    return sum(int(row[4].split(":")[1], 16) for row in rows if f"socket:[{row[9]}]" in own)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


class Process:
    """A running program. Its lines collect in .out and .err. Leaving `with` kills it."""

    def __init__(self, *command, env=None):
        self.popen = subprocess.Popen(
            [str(part) for part in command],
            env=clean_environment(**(env or {})),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        self.out, self.err = [], []
        self._readers = [
            threading.Thread(target=self._collect, args=pair, daemon=True)
            for pair in ((self.popen.stdout, self.out), (self.popen.stderr, self.err))
        ]
        for reader in self._readers:
            reader.start()

    @staticmethod
    def _collect(stream, lines):
        with stream:
            for line in stream:
                lines.append(line.rstrip("\n"))

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.kill()
        with contextlib.suppress(BrokenPipeError):
            self.popen.stdin.close()
        if failure:
            print(self)

    def __str__(self):
        return "\n".join(
            [f"--- {self.popen.args}", *(x[:400] for x in self.out[-20:] + self.err[-20:])]
        )

    def lines(self, pattern):
        return [line for line in self.out + self.err if re.search(pattern, line)]

    def wait_until(self, condition, what):
        def holds():
            ended = not any(reader.is_alive() for reader in self._readers)
            value = condition()
            assert value or not ended, f"it ended before {what}:\n{self}"
            return value

        return wait_until(holds, what)

    def expect(self, pattern, count=1):
        """Waits for `count` lines that match, on either stream, and returns them."""
        self.wait_until(lambda: len(self.lines(pattern)) >= count, f"{count} x {pattern!r}")
        return self.lines(pattern)

    def wait(self, status=0):
        returned = self.popen.wait(PATIENCE)
        for reader in self._readers:
            reader.join(PATIENCE)
        assert returned == status, self
        return self

    def interrupt(self, status=0):
        self.popen.send_signal(signal.SIGINT)
        return self.wait(status)

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    @contextlib.contextmanager
    def frozen(self):
        self.popen.send_signal(signal.SIGSTOP)
        os.waitpid(self.popen.pid, os.WUNTRACED)
        try:
            yield
        finally:
            self.thaw()

    def thaw(self):
        self.popen.send_signal(signal.SIGCONT)


class Router(Process):
    """`rozen router`, ready when this returns."""

    def __init__(self, *arguments, port=0, env=None):
        super().__init__(
            ROZEN, "router", "--json", "--listen", f"127.0.0.1:{port}", *arguments, env=env
        )
        self.endpoint = json.loads(self.expect("listening")[0])["listening"][0]
        self.port = int(self.endpoint.rsplit(":", 1)[1])
