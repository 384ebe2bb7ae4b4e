"""Runs clang-tidy on each source file that was compiled since it last passed."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@cache
def library_flags() -> list[str]:
    """The compiler's own C++ library. Clang would take the system's, which may be older."""
    command = [os.environ.get("CXX", "c++"), "-E", "-v", "-xc++", os.devnull]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    folders = re.findall(r"^ (\S+/c\+\+\S*)$", report, re.MULTILINE)
    return [f"--extra-arg=-stdlib++-isystem{folder}" for folder in folders]


def passes(build: Path, source: Path, compiled: Path) -> bool:
    stamp = compiled.with_suffix(".tidy")
    changed = max(path.stat().st_mtime for path in (compiled, ROOT / ".clang-tidy"))
    if stamp.exists() and stamp.stat().st_mtime > changed:
        return True
    result = subprocess.run(
        [
            "clang-tidy",
            "--quiet",
            "-p",
            build,
            *(library_flags() if source.suffix == ".cpp" else []),
            source,
        ],
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def is_ours(source: Path, build: Path) -> bool:
    """The build also compiles generated code, and nanobind's."""
    return not source.is_relative_to(build) and "site-packages" not in source.parts


def main(build: Path) -> int:
    commands = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    objects = {
        Path(command["file"]): build / command["output"]
        for command in commands
        if is_ours(Path(command["file"]), build)
    }
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda source: passes(build, source, objects[source]), objects))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
