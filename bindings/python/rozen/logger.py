"""A node's log, which goes to stderr and /rosout."""

import sys
from typing import Literal
lazy import traceback

from . import _native

type LogLevel = Literal["debug", "info", "warn", "error", "fatal"]


def set_log_level(logger: str, level: LogLevel | None) -> None:
    """For the whole process: `a` covers `a.b`, and "" is the root. None unsets it."""
    _native.set_log_level(logger, level)


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


class Logger:
    def __init__(self, native: _native.Logger) -> None:
        self._native = native

    @property
    def name(self) -> str:
        return self._native.name()

    def child(self, name: str) -> Logger:
        return Logger(self._native.child(name))

    def throttled(self, seconds: float) -> Logger:
        """Each line of the program then logs at most once in that time."""
        return Logger(self._native.throttled(seconds))

    def once(self) -> Logger:
        return Logger(self._native.throttled(None))

    def debug(self, text: object) -> None:
        self._write(10, text)

    def info(self, text: object) -> None:
        self._write(20, text)

    def warning(self, text: object) -> None:
        self._write(30, text)

    def error(self, text: object) -> None:
        self._write(40, text)

    def fatal(self, text: object) -> None:
        self._write(50, text)

    def exception(self, text: object) -> None:
        """An error, with the traceback of the exception that is being handled."""
        # A line each, since the log escapes line breaks.
        for line in (str(text), *traceback.format_exc().splitlines()):
            self._write(40, line)

    def _write(self, level: int, text: object) -> None:
        if self._native.enabled(level):
            caller = sys._getframe(2)
            code = caller.f_code
            self._native.write(
                level,
                _encoded(str(text)),
                _encoded(code.co_filename),
                code.co_name,
                caller.f_lineno,
            )
