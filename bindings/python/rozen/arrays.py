"""Images and point clouds as NumPy arrays, and back."""

import re
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Message
from .errors import BadValue
from .messages import type_name
from .msgs.sensor_msgs.msg import Image, PointCloud2, PointField
from .msgs.std_msgs.msg import Header

_CHANNELS = {"mono": 1, "rgb": 3, "bgr": 3, "rgba": 4, "bgra": 4}
_CHANNELS |= {f"bayer_{order}": 1 for order in ("rggb", "bggr", "gbrg", "grbg")}
_PACKED_YUV = ("yuv422", "yuv422_yuy2", "uyvy", "yuyv")
_OPENCV_DEPTHS = {"8U": "u1", "8S": "i1", "16U": "u2", "16S": "i2", "32U": "u4", "32S": "i4"}
_OPENCV_DEPTHS |= {"16F": "f2", "32F": "f4", "64F": "f8"}
# By the `datatype` of a PointField. Lyrical added the last three.
_POINT_TYPES = dict(
    enumerate(["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", "i8", "u8", "b1"], 1)
)


@overload
def as_array(message: Image) -> NDArray[Any]: ...
@overload
def as_array(message: PointCloud2) -> NDArray[np.void]: ...
def as_array(message: Any) -> NDArray[Any]:
    """An image as height x width x channels, or a cloud as height x width records.

    One channel has no axis, nor has a cloud's single row. It is a view of `data`, unless the
    message is big-endian.
    """
    name = type_name(message) if isinstance(message, Message) else type(message).__name__
    if name == "sensor_msgs/msg/Image":
        number, channels = _pixel_of(message.encoding)
        pixel = number if channels == 1 else np.dtype((number, channels))
        return _grid(message, pixel, message.step)
    if name == "sensor_msgs/msg/PointCloud2":
        points = _grid(message, _point_of(message), message.row_step)
        return points[0] if message.height == 1 else points
    raise TypeError(f"expected an Image or a PointCloud2, got {name}")


def image_from_array(pixels: ArrayLike, encoding: str, header: Header | None = None) -> Image:
    """The encoding, such as "rgb8" or "32FC1", must fit the array: nothing is converted."""
    array = _packed(np.asarray(pixels))
    number, channels = _pixel_of(encoding)
    if array.ndim not in (2, 3) or (array.dtype, (*array.shape, 1)[2]) != (number, channels):
        raise BadValue(
            f"{encoding} takes height x width x {channels} of {number}, "
            f"not {' x '.join(map(str, array.shape))} of {array.dtype}"
        )
    height, width = array.shape[:2]
    return Image(
        header=header or Header(),
        height=height,
        width=width,
        encoding=encoding,
        step=width * channels * number.itemsize,
        data=array.reshape(-1).view(np.uint8),
    )


def cloud_from_array(points: ArrayLike, header: Header | None = None) -> PointCloud2:
    """From one or two axes of records, or of x, y and z, which become float32."""
    array = np.asarray(points)
    if array.dtype.names is None and array.ndim > 1 and array.shape[-1] == 3:
        array = np.ascontiguousarray(array, "f4").view([(axis, "f4") for axis in "xyz"])[..., 0]
    if array.dtype.names is None or array.ndim not in (1, 2):
        raise BadValue(
            f"a cloud takes rows of records or of x, y and z, not {array.shape} of {array.dtype}"
        )
    names = array.dtype.names
    array = _packed(np.atleast_2d(array))
    height, width = array.shape
    return PointCloud2(
        header=header or Header(),
        height=height,
        width=width,
        fields=[_field_of(name, array.dtype) for name in names],
        point_step=array.itemsize,
        row_step=width * array.itemsize,
        data=array.reshape(-1).view(np.uint8),
        is_dense=all(np.isfinite(array[name]).all() for name in names if name in ("x", "y", "z")),
    )


def _pixel_of(encoding: str) -> tuple[np.dtype[Any], int]:
    if encoding in _PACKED_YUV:
        return np.dtype("u1"), 2
    if (named := re.fullmatch(r"(\D+)(8|16)", encoding)) and named[1] in _CHANNELS:
        return np.dtype(f"u{int(named[2]) // 8}"), _CHANNELS[named[1]]
    if (plain := re.fullmatch(r"(\d+.)C([1-9]\d{0,2})?", encoding)) and plain[1] in _OPENCV_DEPTHS:
        return np.dtype(_OPENCV_DEPTHS[plain[1]]), int(plain[2] or 1)
    raise BadValue(f"the encoding {encoding!r} is unknown or is no grid of pixels: read `data`")


def _point_of(cloud: PointCloud2) -> np.dtype[Any]:
    # PCL names its padding "_".
    fields = [field for field in cloud.fields if field.name != "_"]
    for field in fields:
        if field.datatype not in _POINT_TYPES:
            raise BadValue(f"the field {field.name!r} has the unknown datatype {field.datatype}")
    try:
        return np.dtype(
            {
                "names": [field.name for field in fields],
                "formats": [
                    (_POINT_TYPES[field.datatype], field.count if field.count > 1 else ())
                    for field in fields
                ],
                "offsets": [field.offset for field in fields],
                "itemsize": cloud.point_step,
            }
        )
    except (ValueError, OverflowError) as error:
        raise BadValue(f"the fields make no point of {cloud.point_step} bytes: {error}") from None


def _field_of(name: str, point: np.dtype[Any]) -> PointField:
    assert point.fields is not None
    kind, offset = point.fields[name][:2]
    for datatype, code in _POINT_TYPES.items():
        if kind.base == code:
            return PointField(
                name=name,
                offset=offset,
                datatype=datatype,
                count=kind.itemsize // kind.base.itemsize,
            )
    raise BadValue(f"a cloud cannot hold the field {name!r} of {kind}")


def _grid(message: Image | PointCloud2, cell: np.dtype[Any], step: int) -> NDArray[Any]:
    height, width, row = message.height, message.width, message.width * cell.itemsize
    # Nothing follows a single row, and drivers often leave its step at 0.
    step = row if height <= 1 else step
    if step < row:
        raise BadValue(f"a row of {width} x {cell.itemsize} bytes does not fit its step of {step}")
    if (needed := (height - 1) * step + row) > len(message.data):
        raise BadValue(f"{height} rows need {needed} bytes, and `data` has {len(message.data)}")
    sent = cell.newbyteorder(">" if message.is_bigendian else "<")
    grid = np.ndarray((height, width), sent, message.data, strides=(step, cell.itemsize))
    return _packed(grid) if message.is_bigendian and cell.base.itemsize > 1 else grid


def _packed(array: NDArray[Any]) -> NDArray[Any]:
    return np.ascontiguousarray(array, array.dtype.newbyteorder("="))
