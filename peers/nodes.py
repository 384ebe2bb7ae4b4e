"""How to start each stack's node on one router, with nothing beyond loopback in reach."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from peers.build import (
    BUILD,
    ROOT,
    command_line,
    go_program,
    has_cargo,
    hiroz_go_program,
    rclcpp_program,
    ros_prefix,
    rozen_rust_program,
    rust_program,
)

SHARED_MEMORY_VARIANTS = ("shm", "loan")
OURS = ("rozen", "c", "python", "go", "rust")
PYTHON_STACKS = ("python", "hiroz-py", "zenoh-ros2-sdk")
DROP_SETTINGS = "transport/link/tx/queue/congestion_control/drop"


def zenoh_override(settings: dict[str, object]) -> str:
    settings = {"scouting/multicast/enabled": False, **settings}
    return ";".join(f"{key}={json.dumps(value)}" for key, value in settings.items())


def own_environment() -> dict[str, str]:
    """The user's variables, less those that would lead a node to the user's network."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("ZENOH_") and name not in ("ROS_DOMAIN_ID", "ROZEN_KEY_FORMAT")
    }
    return environment | {
        "RMW_IMPLEMENTATION": "rmw_zenoh_cpp",
        "ROS_LOG_DIR": str(BUILD / "peers" / "log"),
    }


@dataclass(frozen=True)
class Stack:
    """A program that plays the roles of peers/common: baseline, a peer, or one of `OURS`."""

    name: str
    variant: str | None = None
    # Gives a peer the send queue that rozen has by default for large messages.
    deep_queue: bool = False
    # Takes the program with the roles of whole_node_roles.hpp.
    whole_node: bool = False

    def __str__(self) -> str:
        parts = (self.name, self.variant, "queue" if self.deep_queue else None)
        return "-".join(part for part in parts if part)

    def is_installed(self) -> bool:
        optional = {
            "hiroz": has_cargo(),
            "hiroz-py": "HIROZ_PYTHON" in os.environ,
            "hiroz-go": "HIROZ_GO" in os.environ,
            "rclcpp": ros_prefix() is not None,
        }
        return optional.get(self.name, True)

    def program(self) -> Path:
        if self.name in PYTHON_STACKS:
            return Path(os.environ["HIROZ_PYTHON"] if self.name == "hiroz-py" else sys.executable)
        builders = {"go": go_program, "hiroz-go": hiroz_go_program, "rust": rozen_rust_program}
        if self.name in builders:
            return builders[self.name]()
        if self.name == "c":
            return BUILD / "tests" / "c_node"
        if self.name == "hiroz":
            return rust_program("node")
        if self.name == "rclcpp":
            return rclcpp_program("whole_node" if self.whole_node else "node")
        if self.whole_node:
            return BUILD / "tests" / "rozen_whole_node"
        return BUILD / "bench" / f"bench_{self.name}_node"

    def command(self, **arguments: object) -> list[str]:
        if self.variant:
            arguments["variant"] = self.variant
        if self.name in PYTHON_STACKS:
            program, *words = command_line(self.program(), stack=self.name, **arguments)
            return [program, "-u", "-m", "peers.python", *words]
        return command_line(self.program(), **arguments)

    def environment(self, router: str) -> dict[str, str]:
        environment = own_environment()
        if self.name in PYTHON_STACKS:
            environment["PYTHONPATH"] = os.pathsep.join(map(str, (ROOT, BUILD / "python")))
        environment["ZENOH_CONNECT"] = router
        if self.name in (*OURS, "baseline"):
            environment.pop("LD_LIBRARY_PATH", None)  # A sourced ROS 2 has its own zenoh-c there.
            return environment
        settings = {
            "connect/endpoints": [router],
            "listen/endpoints": ["tcp/127.0.0.1:0"],
            "transport/shared_memory/enabled": self.variant in SHARED_MEMORY_VARIANTS,
            # With Zenoh's 1 ms and 50 ms, a busy machine drops large keep-last messages.
            f"{DROP_SETTINGS}/wait_before_drop": 50_000,
            f"{DROP_SETTINGS}/max_wait_before_drop_fragments": 500_000,
        }
        if self.deep_queue:
            settings["transport/link/tx/queue/size/data"] = 16
        return environment | {"ZENOH_CONFIG_OVERRIDE": zenoh_override(settings)}


def memory_pools(pid: int) -> set[str]:
    """The Zenoh segments that a process maps and that are large enough to hold images."""
    pools = set()
    for line in Path(f"/proc/{pid}/maps").read_text(encoding="utf-8").splitlines():
        start, end = (int(address, 16) for address in line.split()[0].split("-"))
        if line.endswith(".zenoh") and end - start >= 2 << 20:
            pools.add(line.split()[-1])
    return pools
