import contextlib
import json
import os
import signal
import sys

import pytest

import foreign
import foreign_dds
from harness import BUILD, ROZEN, Process, Router
from mcp_client import Mcp
from puppet import Puppet
from service_puppet import ServicePuppet

# A shell's background job ignores Ctrl-C, and the programs that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# `import rozen` finds the built package, here and in the programs that tests start.
PACKAGES = str(BUILD / "python")
sys.path.insert(0, PACKAGES)
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [PACKAGES, os.environ.get("PYTHONPATH")]))


@pytest.fixture
def keep():
    """Enters a context manager until the test ends. A failed test shows what its processes said."""
    with contextlib.ExitStack() as stack:

        def enter(manager):
            if isinstance(manager, Process):
                stack.callback(print, manager)
            return stack.enter_context(manager)

        yield enter


@pytest.fixture
def router(keep):
    return keep(Router())


@pytest.fixture
def puppet(keep, router):
    """Starts rozen nodes on the test's router."""
    return lambda **settings: keep(Puppet(router.endpoint, **settings))


@pytest.fixture
def service_puppet(keep, router):
    """Starts rozen nodes with services and actions on the test's router."""
    return lambda **settings: keep(ServicePuppet(router.endpoint, **settings))


@pytest.fixture
def stranger(keep, router):
    """A node that is not rozen, on the test's router."""
    return keep(foreign.Node(router.endpoint))


@pytest.fixture
def dds_bridge(keep, router):
    """A stand-in for zenoh-bridge-ros2dds, on the test's router."""
    return keep(foreign_dds.Bridge(router.endpoint))


@pytest.fixture
def tool(keep, router):
    """Starts `rozen` commands on the test's router."""
    return lambda *arguments, **options: keep(
        Process(ROZEN, "--connect", router.endpoint, *arguments, **options)
    )


@pytest.fixture
def robot(keep):
    """The endpoint of a served demo robot."""
    demo = keep(Process(ROZEN, "demo", "--serve", "--port", 0, "--json"))
    yield json.loads(demo.expect("listening")[0])["listening"][0]
    demo.interrupt()


@pytest.fixture
def mcp(keep):
    """Starts `rozen mcp` on an endpoint, such as `robot` or `router.endpoint`, with any flags."""
    return lambda endpoint, *flags, **options: keep(Mcp(endpoint, *flags, **options))
