"""Builds the libFuzzer targets of tests/fuzz, and runs each for a while."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "tests" / "fuzz"
BUILD = ROOT / "build-fuzz"
DEPENDENCIES = ROOT / ".deps" / "env"


def gcc_folder(library: str) -> Path:
    command = [os.environ.get("CXX", "c++"), f"-print-file-name={library}"]
    found = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return Path(found.strip()).resolve().parent


def build(targets: list[str]) -> None:
    if not (BUILD / "build.ninja").exists():
        variables = {
            "CMAKE_CXX_COMPILER": DEPENDENCIES / "bin" / "clang++-22",
            "CMAKE_PREFIX_PATH": DEPENDENCIES,
            # GCC's own C++ library. Clang would take the system's, which may be older.
            "CMAKE_CXX_FLAGS": f"--gcc-install-dir={gcc_folder('libgcc.a')}",
            "CMAKE_BUILD_RPATH": gcc_folder("libstdc++.so"),
        }
        definitions = [f"-D{name}={value}" for name, value in variables.items()]
        subprocess.run(
            ["cmake", "-S", SOURCE, "-B", BUILD, "-G", "Ninja", *definitions], check=True
        )
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.process_cpu_count()))
    subprocess.run(["cmake", "--build", BUILD, "-j", jobs, "--target", *targets], check=True)


def survives(target: str, seconds: int) -> bool:
    """What it learns is kept for the next run."""
    corpus, log = BUILD / "corpus" / target, BUILD / f"{target}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    flags = {
        "max_total_time": seconds,
        "max_len": 4096,
        "timeout": 20,
        "malloc_limit_mb": 64,
        "artifact_prefix": BUILD / f"{target}-",
    }
    command = [str(BUILD / target), *(f"-{name}={value}" for name, value in flags.items())]
    with log.open("wb") as output:
        ended = subprocess.run(
            [*command, corpus, SOURCE / "seeds" / target], stderr=output, check=False
        )
    report = log.read_text(errors="replace")
    if ended.returncode == 0 and (done := re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", report)):
        print(f"{target}: nothing found in {int(done[1]):,} inputs, on {int(done[2]):,} edges")
        return True
    print(f"{target}: FAILED; see {log}")
    for found in re.findall(r"Test unit written to (.+)", report):
        print(f"  To repeat it: {BUILD / target} {found}")
    return False


def main() -> int:
    known = sorted(path.stem for path in SOURCE.glob("*.cpp"))
    parser = argparse.ArgumentParser("./run fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", choices=known, help="all, unless some are named")
    parser.add_argument("--seconds", type=int, default=300, help="for each target [300]")
    options = parser.parse_args()
    if options.seconds < 1:
        parser.error("--seconds takes a number from 1 up")
    targets = options.targets or known
    try:
        build(targets)
    except subprocess.CalledProcessError as error:
        return error.returncode
    outcomes = [survives(target, options.seconds) for target in targets]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
