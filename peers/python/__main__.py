"""Plays the `role=` on the `stack=`."""

import os
import signal
import sys

from peers.python import speed_roles
from peers.python.stacks import Hiroz, Rozen, Sdk, Stack
lazy import rozen
lazy from peers.python import interop_roles

signal.alarm(120)  # It ends even if whoever started it is gone.
arguments = dict(word.split("=", 1) for word in sys.argv[1:])
role, name = arguments["role"], arguments["stack"]
if role in speed_roles.ROLES:
    stack: Stack = (
        Rozen(role) if name == "python" else Hiroz(role) if name == "hiroz-py" else Sdk(role)
    )
    probe = speed_roles.Probe(stack, arguments["kind"], int(arguments["bytes"]))
    speed_roles.ROLES[role](stack, probe, float(arguments["seconds"]))
    os._exit(0)  # The peers' threads would keep it alive.
else:
    with rozen.Node(f"python_{role}", shared_memory=arguments.get("variant") == "shm") as node:
        interop_roles.ROLES[role](node, arguments)
