"""Applies rigid transforms to messages and to arrays of points."""

import copy
from typing import Any, overload

lazy import numpy as np
lazy from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import Message, to_rpy
from .errors import BadValue
from .messages import type_name
from .msgs.geometry_msgs.msg import (
    Point,
    PointStamped,
    Pose,
    PoseStamped,
    Quaternion,
    QuaternionStamped,
    Transform,
    TransformStamped,
    Vector3,
    Vector3Stamped,
)
lazy from .arrays import as_array, cloud_from_array
lazy from .msgs.sensor_msgs.msg import PointCloud2

__all__ = ["Stamped", "apply", "as_matrix", "from_rpy", "inverse", "moved", "to_rpy"]

type Way = Transform | TransformStamped
type Stamped = PointStamped | PoseStamped | QuaternionStamped | Vector3Stamped | PointCloud2

_APPLIERS = {
    "geometry_msgs/msg/Point": _native.apply_to_point,
    "geometry_msgs/msg/Pose": _native.apply_to_pose,
    "geometry_msgs/msg/Quaternion": _native.apply_to_quaternion,
    "geometry_msgs/msg/Transform": _native.apply_to_transform,
    "geometry_msgs/msg/Vector3": _native.apply_to_vector,
}
_STAMPED_FIELDS = {
    "geometry_msgs/msg/PointStamped": "point",
    "geometry_msgs/msg/PoseStamped": "pose",
    "geometry_msgs/msg/QuaternionStamped": "quaternion",
    "geometry_msgs/msg/Vector3Stamped": "vector",
}


def _bare(way: Way) -> Transform:
    return way.transform if isinstance(way, TransformStamped) else way


@overload
def apply[M: Point | Pose | Quaternion | Transform | Vector3](way: Way, value: M) -> M: ...
@overload
def apply(way: Way, value: ArrayLike) -> NDArray[Any]: ...
def apply(way: Way, value: Any) -> Any:
    """A moved copy of a point, pose, rotation or transform, or of an array with x, y and z last.

    A vector is only turned. An array of float32 stays that, and any other becomes float64.
    """
    if isinstance(value, Message):
        if (applier := _APPLIERS.get(type_name(value))) is None:
            raise TypeError(
                f"expected an array or {' or '.join(_APPLIERS)}, got {type_name(value)}"
            )
        return applier(_bare(way), value)
    given = np.asarray(value)
    if given.shape[-1:] != (3,) or given.dtype.kind not in "fiu":
        raise BadValue(f"points are rows of x, y and z, not {given.shape} of {given.dtype}")
    points = np.array(given, "f4" if given.dtype.char == "f" else "f8", order="C")
    _native.move_points(_bare(way), points.reshape(-1, 3))
    return points


def inverse(way: Way) -> Transform:
    return _native.inverse(_bare(way))


def as_matrix(way: Way) -> NDArray[np.float64]:
    """4 x 4, to multiply columns of x, y, z and 1."""
    transform = _bare(way)
    matrix = np.eye(4)
    matrix[:3, :3] = apply(Transform(rotation=transform.rotation), np.eye(3)).T
    matrix[:3, 3] = apply(transform, np.zeros(3))
    return matrix


def from_rpy(roll: float = 0, pitch: float = 0, yaw: float = 0) -> Quaternion:
    """From radians about the fixed axes x, y and z, in that order, as in a URDF."""
    return _native.from_rpy(roll, pitch, yaw)


def moved[S: Stamped](stamped: S, way: TransformStamped) -> S:
    """A copy with the header of `way`."""
    name = type_name(stamped)
    result = copy.copy(stamped)
    result.header = way.header
    if field := _STAMPED_FIELDS.get(name):
        setattr(result, field, apply(way, getattr(stamped, field)))
    elif isinstance(result, PointCloud2):
        _move_cloud(result, way.transform)
    else:
        raise TypeError(f"expected a PointCloud2 or {' or '.join(_STAMPED_FIELDS)}, got {name}")
    return result


def _move_cloud(cloud: PointCloud2, transform: Transform) -> None:
    """Gives it new data, with the same fields."""
    points = as_array(cloud).copy()
    names = set(points.dtype.names or ())
    if not all(axis in names and points.dtype[axis].kind == "f" for axis in "xyz"):
        raise BadValue("the cloud has no floating-point fields x, y and z")
    turn = Transform(rotation=transform.rotation)
    for prefix, way in ("", transform), ("normal_", turn):
        axes = [prefix + axis for axis in "xyz"]
        if names.issuperset(axes):
            values = apply(way, np.stack([points[axis] for axis in axes], axis=-1))
            for index, axis in enumerate(axes):
                points[axis] = values[..., index]
    packed = cloud_from_array(points)
    cloud.data, cloud.row_step, cloud.is_bigendian = packed.data, packed.row_step, False
