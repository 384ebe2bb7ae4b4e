"""Builds the peer programs, each at most once in a run."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
DEPENDENCIES = ROOT / ".deps" / "env"


class PeerError(Exception):
    """A program did not build, did not finish or gave a wrong result."""


def run_quietly(*command: object, environment: Mapping[str, str] | None = None) -> None:
    words = [str(word) for word in command]
    result = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise PeerError(f"{' '.join(words)} failed:\n{result.stdout}{result.stderr}")


def announce(work: str) -> None:
    print(f"Building {work}", file=sys.stderr, flush=True)


@cache
def ros_prefix() -> Path | None:
    """Where the sourced ROS 2 installation has rmw_zenoh_cpp, if it has."""
    prefixes = map(Path, filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)))
    return next((prefix for prefix in prefixes if (prefix / "lib/rmw_zenoh_cpp").is_dir()), None)


def ros_distro() -> str | None:
    return os.environ.get("ROS_DISTRO", "ros") if ros_prefix() else None


def has_cargo() -> bool:
    return shutil.which("cargo") is not None


def build_cmake_project(source: Path, name: str, target: str, **variables: object) -> Path:
    """Builds `target` in a folder of its own for each ROS distro, and returns the program."""
    announce(target)
    folder = BUILD / "peers" / f"{name}-{ros_distro() or 'plain'}"
    tools = DEPENDENCIES / "bin"
    # ROS's CMake files need ROS's own Python, which ours would hide.
    path = [entry for entry in os.get_exec_path() if Path(entry).resolve() != tools.resolve()]
    environment = {**os.environ, "PATH": os.pathsep.join(path)}
    variables |= {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_MAKE_PROGRAM": tools / "ninja",
        "CMAKE_CXX_COMPILER_LAUNCHER": tools / "ccache",
    }
    if not (folder / "build.ninja").exists():
        definitions = [f"-D{variable}={value}" for variable, value in variables.items()]
        configure = ["-S", source, "-B", folder, "-G", "Ninja", *definitions]
        run_quietly(tools / "cmake", *configure, environment=environment)
    run_quietly(tools / "cmake", "--build", folder, "--target", target, environment=environment)
    return folder / target


@cache
def rclcpp_program(name: str) -> Path:
    return build_cmake_project(ROOT / "peers" / "rclcpp", "rclcpp", f"rclcpp_{name}")


@cache
def rust_program(name: str, interfaces: Path | None = None) -> Path:
    """With `interfaces`, the program has that folder's message types in place of hiroz's."""
    if not has_cargo():
        raise PeerError("cargo is not on the PATH: install Rust to build the hiroz peer")
    announce(f"the Rust peer `{name}` (some five minutes the first time)")
    target = BUILD / "cargo"
    command = ["cargo", "build", "--release", "--bin", name, "--target-dir", target]
    command += ["--manifest-path", ROOT / "peers" / "rust" / "Cargo.toml"]
    if interfaces:
        command += ["--features", "staged"]
    run_quietly(*command, environment={**os.environ, "PEER_INTERFACES": str(interfaces or "")})
    return target / "release" / name


def cargo_command(verb: str, crate: Path) -> list[object]:
    """For a crate on rozen. They all share a folder, so the library is compiled once."""
    manifest, target = crate / "Cargo.toml", BUILD / "cargo-rozen"
    # The Rust that `./run` brings where there is none may be behind.
    return [
        "cargo",
        verb,
        "--quiet",
        "--ignore-rust-version",
        "--manifest-path",
        manifest,
        "--target-dir",
        target,
    ]


@cache
def rozen_rust_program() -> Path:
    run_quietly(*cargo_command("build", ROOT / "peers" / "rozen-rust"), "--release")
    return BUILD / "cargo-rozen" / "release" / "rozen-node"


@cache
def go_program() -> Path:
    program = BUILD / "peers" / "go_node"
    run_quietly("go", "build", "-C", ROOT / "peers" / "go", "-o", program, "./node")
    return program


@cache
def hiroz_go_program() -> Path:
    """HIROZ_GO names that module's folder, with its library built and its types generated."""
    program, workspace = BUILD / "peers" / "hiroz_go_node", BUILD / "peers" / "go.work"
    modules = [ROOT / "peers" / "hiroz-go", ROOT / "peers" / "go", os.environ["HIROZ_GO"]]
    workspace.parent.mkdir(exist_ok=True)
    workspace.write_text("go 1.27\n" + "".join(f'use "{module}"\n' for module in modules))
    environment = {**os.environ, "GOWORK": str(workspace)}
    run_quietly("go", "build", "-C", modules[0], "-o", program, environment=environment)
    return program


def command_line(program: Path, **arguments: object) -> list[str]:
    """All our programs take their arguments as `name=value`."""
    return [str(program), *(f"{name}={value}" for name, value in arguments.items())]
