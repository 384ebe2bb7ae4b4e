"""Time, which in a node may be a simulation's."""

from . import _native
lazy from .msgs.builtin_interfaces.msg import Time


class Clock:
    def __init__(self, native: _native.Clock) -> None:
        self._native = native

    @classmethod
    def system(cls) -> Clock:
        return cls(_native.Clock.system())

    @classmethod
    def steady(cls) -> Clock:
        """Never goes back, and goes on while a simulation is paused."""
        return cls(_native.Clock.steady())

    @property
    def is_simulated(self) -> bool:
        return self._native.is_simulated()

    def now_ns(self) -> int:
        """In simulation it is 0 until /clock has spoken."""
        return self._native.now()

    def stamp(self) -> Time:
        """Now, for a header."""
        sec, nanosec = divmod(self.now_ns(), 10**9)
        return Time(sec=sec, nanosec=nanosec)

    def sleep_until(self, time_ns: int) -> bool:
        """False if a jump in time, or the closing of the node, cuts it short."""
        return self._native.await_time(time_ns, self._native.jumps())

    def sleep(self, seconds: float) -> bool:
        # Counted from zero, it would end with the first word from the simulation.
        return self.sleep_until(1) and self.sleep_until(self.now_ns() + round(seconds * 1e9))
