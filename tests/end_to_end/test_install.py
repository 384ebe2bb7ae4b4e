"""An installed rozen, moved away from where it was put, serves CMake and pkg-config users."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from rosbags.rosbag2 import Writer

from foreign_types import TYPES, serialize
from harness import BUILD, ROOT, Process, clean_environment
from recordings import INT
from terminal import Terminal


def output_of(*command, **variables):
    result = subprocess.run(
        command, env=clean_environment(**variables), capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def prefix(tmp_path):
    output_of("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    return (tmp_path / "first").rename(tmp_path / "moved")


def test_programs_built_against_it_talk(keep, router, prefix, tmp_path):
    examples = tmp_path / "examples"
    output_of("cmake", "-S", ROOT / "examples", "-B", examples, f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", examples, "--target", "talker")
    flags = output_of(
        "pkg-config",
        "--cflags",
        "--libs",
        "rozen",
        PKG_CONFIG_PATH=str(next(prefix.glob("lib*/pkgconfig"))),
    )
    output_of(
        "c++",
        "-std=c++23",
        ROOT / "examples" / "listener.cpp",
        "-o",
        examples / "listener",
        *shlex.split(flags),
    )

    for program in (prefix / "bin" / "rozen", examples / "talker", examples / "listener"):
        libraries = output_of("ldd", program, LD_LIBRARY_PATH="")
        assert (
            str(prefix) in libraries and str(ROOT) not in libraries and "not found" not in libraries
        )
    keep(Process(examples / "talker", "--connect", router.endpoint))
    keep(Process(examples / "listener", "--connect", router.endpoint)).expect("I heard")
    assert (
        output_of(prefix / "bin" / "rozen", "topic", "list", "--connect", router.endpoint)
        == "/chatter\n/parameter_events\n/rosout\n"
    )


def test_top_runs_from_it_and_the_library_needs_no_ftxui(keep, router, prefix):
    assert "ftxui" not in output_of("ldd", next(prefix.glob("lib*/librozen.so")))
    program = prefix / "bin" / "rozen"
    screen = Terminal(
        "top", "--connect", router.endpoint, program=program, env={"LD_LIBRARY_PATH": ""}
    )
    keep(screen).expect("No topics")


def test_it_reads_sqlite_with_its_own_copy_which_nothing_else_loads(prefix, tmp_path):
    with Writer(tmp_path / "bag", version=9) as writer:
        writer.write(writer.add_connection("/n", INT, typestore=TYPES), 1, serialize(INT))
    program = prefix / "bin" / "rozen"
    assert "libsqlite" not in output_of("ldd", program)
    variables = {"LD_LIBRARY_PATH": "", "LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": tmp_path / "loader"}
    assert "data: 0" in output_of(program, "bag", "cat", tmp_path / "bag", **variables)
    started = re.findall("calling init: (.*)", next(tmp_path.glob("loader.*")).read_text())
    carried = [
        path for path in started if re.search("sqlite|icu|zstd|lz4|deflate", Path(path).name)
    ]
    assert len(carried) >= 3 and all(path.startswith(str(prefix)) for path in carried)
