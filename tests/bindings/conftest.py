import contextlib
import subprocess

import pytest

from harness import Router, clean_environment
from network import Network


@pytest.fixture
def network():
    with contextlib.ExitStack() as processes:
        yield Network(Router(), processes)


@pytest.fixture(scope="session")
def toolchain():
    """Runs `go`, `cargo` or the like to its end, and gives its output."""

    def run(*command, cwd=None, **variables):
        result = subprocess.run(
            [str(word) for word in command],
            cwd=cwd,
            env=clean_environment(**variables),
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run
