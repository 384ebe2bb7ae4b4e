"""Every known type by import, as in `from rozen.msgs.std_msgs.msg import String`.

That is the standard packages, and those on ROZEN_INTERFACE_PATH or AMENT_PREFIX_PATH. These
variables and ROS_DISTRO are read once, at the first such import.
"""

import functools as _functools
import importlib as _importlib
import sys as _sys
from importlib.machinery import ModuleSpec as _ModuleSpec
from types import ModuleType as _ModuleType

from ..errors import UnknownType as _UnknownType
from ..messages import Interfaces as _Interfaces

_interfaces = _functools.cache(_Interfaces)


def _children(parts: list[str]) -> list[str]:
    """What lies under `[]`, `[package]` or `[package, category]`."""
    names = (name.split("/") for name in _interfaces().names(*parts[:1]))
    return sorted({name[len(parts)] for name in names if name[: len(parts)] == parts})


def _child(parts: list[str], name: str) -> object:
    module = ".".join([__name__, *parts])
    if name == "__all__" and parts:
        return _children(parts)
    if name.startswith("_") or (len(parts) < 2 and name not in _children(parts)):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    if len(parts) < 2:
        return _importlib.import_module(f"{module}.{name}")
    try:
        found = _interfaces()["/".join([*parts, name])]
    except _UnknownType as error:
        raise AttributeError(str(error)) from None
    setattr(_sys.modules[module], name, found)
    return found


class _Importer:
    """Makes the modules under this one, which have no files."""

    def find_spec(self, name: str, path: object, target: object = None) -> _ModuleSpec | None:
        if not name.startswith(f"{__name__}."):
            return None
        parts = name.split(".")[2:]
        try:
            _children(parts[:1])
        except _UnknownType as error:
            raise ModuleNotFoundError(str(error), name=name) from None
        if len(parts) > 2 or not _children(parts):
            return None
        return _ModuleSpec(name, self, is_package=len(parts) == 1)  # type: ignore[arg-type]

    def create_module(self, spec: _ModuleSpec) -> None:
        return None

    def exec_module(self, module: _ModuleType) -> None:
        parts = module.__name__.split(".")[2:]
        vars(module).update(
            __getattr__=_functools.partial(_child, parts),
            __dir__=_functools.partial(_children, parts),
        )


__getattr__ = _functools.partial(_child, [])
__dir__ = _functools.partial(_children, [])
# First, or the folders of the stubs would be taken for empty packages.
_sys.meta_path.insert(0, _Importer())
