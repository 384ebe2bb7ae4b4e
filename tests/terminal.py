"""A `rozen` command in a real pseudo-terminal, with pyte as the screen."""

import contextlib
import os
import re
import select
import subprocess
import termios

import pyte

from harness import PATIENCE, ROZEN, clean_environment, wait_until

UP, DOWN, END, ESCAPE = "\x1b[A", "\x1b[B", "\x1b[F", "\x1b"


class Terminal:
    def __init__(self, *arguments, columns=80, rows=24, env=None, program=ROZEN):
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.resize(columns, rows)
        self._mode = termios.tcgetattr(self.slave)
        self.popen = subprocess.Popen(
            ["setsid", "--ctty", program, *map(str, arguments)],
            env=clean_environment(**{"TERM": "xterm-256color", "NO_COLOR": ""} | (env or {})),
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        print(self.text())  # pytest shows it if the test fails.
        self.popen.kill()
        self.popen.wait()
        for descriptor in (self.master, self.slave):
            with contextlib.suppress(OSError):
                os.close(descriptor)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        termios.tcsetwinsize(self.master, (rows, columns))

    def press(self, keys):
        os.write(self.master, keys.encode())

    def text(self):
        while select.select([self.master], [], [], 0.02)[0]:
            data = os.read(self.master, 1 << 16)
            self.output += data
            self._stream.feed(data)
        return "\n".join(self.screen.display)

    def expect(self, *patterns, without="(?!)"):
        """Waits for a screen that has all the patterns, and returns the first one's match."""

        def found():
            text = self.text()
            matches = [re.search(pattern, text, re.MULTILINE) for pattern in patterns]
            return all(matches) and not re.search(without, text) and matches[0]

        return wait_until(found, f"{patterns} without {without}")

    def wait(self):
        """Returns the exit status, having checked that the terminal is as it was."""
        wait_until(lambda: self.text() and self.popen.poll() is not None, "its end")
        self.text()
        assert termios.tcgetattr(self.slave) == self._mode
        assert self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h") >= 0
        assert not self.screen.cursor.hidden and pyte.modes.DECAWM in self.screen.mode
        return self.popen.wait(PATIENCE)
