"""Runs clang-tidy on each source file that was compiled since it last passed."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def passes(build: Path, source: Path, compiled: Path) -> bool:
    stamp = compiled.with_suffix(".tidy")
    changed = max(path.stat().st_mtime for path in (compiled, ROOT / ".clang-tidy"))
    if stamp.exists() and stamp.stat().st_mtime > changed:
        return True
    result = subprocess.run(
        ["clang-tidy", "--quiet", "-p", build, source], capture_output=True, text=True, check=False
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
