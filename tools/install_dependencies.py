"""Installs a conda environment file into a folder, with no conda on the machine.

Usage: install_dependencies.py FILE FOLDER [PACKAGE...]
"""

import asyncio
import subprocess
import sys
from pathlib import Path

import yaml
from rattler import VirtualPackage, install, solve


async def install_environment(manifest: Path, prefix: Path, only: list[str]) -> None:
    environment = yaml.safe_load(manifest.read_text(encoding="utf-8"))
    entries = environment["dependencies"]
    packages = [entry for entry in entries if isinstance(entry, str)]
    wheels = [wheel for entry in entries if isinstance(entry, dict) for wheel in entry["pip"]]
    if only:
        packages = [package for package in packages if package.split("=")[0] in only]

    records = await solve(
        environment["channels"], packages, virtual_packages=VirtualPackage.detect()
    )
    await install(records, prefix, show_progress=sys.stderr.isatty())
    if only:
        return
    pip = [str(prefix / "bin" / "python"), "-I", "-m", "pip"]
    subprocess.run([*pip, "install", "--quiet", "--root-user-action=ignore", *wheels], check=True)


if __name__ == "__main__":
    asyncio.run(install_environment(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
