import struct

import numpy as np
import pytest
from rozen.msgs.sensor_msgs.msg import Image, PointCloud2, PointField
from rozen.msgs.std_msgs.msg import Header

import rozen


def test_padded_rows_are_viewed_in_place():
    image = Image(height=2, width=1, step=5, encoding="bgr8", data=bytes([1, 2, 3, 0, 0, 4, 5, 6]))
    pixels = rozen.as_array(image)
    assert pixels.tolist() == [[[1, 2, 3]], [[4, 5, 6]]]
    assert np.shares_memory(pixels, image.data)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    ("encoding", "code", "channels"),
    [
        ("mono16", "H", 1),
        ("32FC1", "f", 1),
        ("16SC2", "h", 2),
        ("rgb16", "H", 3),
        ("yuyv", "B", 2),
        ("bayer_rggb8", "B", 1),
    ],
)
def test_encodings_and_byte_orders(order, encoding, code, channels):
    data = struct.pack(f"{order}{6 * channels}{code}", *range(6 * channels))
    image = Image(
        height=2,
        width=3,
        step=len(data) // 2,
        encoding=encoding,
        is_bigendian=order == ">",
        data=data,
    )
    pixels = rozen.as_array(image)
    assert pixels.dtype == np.dtype(code)
    assert np.array_equal(pixels, np.arange(6 * channels).reshape(2, 3, channels).squeeze())
    mirrored = rozen.image_from_array(
        pixels[:, ::-1].astype(order + code), encoding, Header(frame_id="eye")
    )
    assert (mirrored.step, mirrored.is_bigendian, mirrored.header.frame_id) == (
        image.step,
        0,
        "eye",
    )
    assert np.array_equal(rozen.as_array(mirrored), pixels[:, ::-1])


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"encoding": "nv21"}, "nv21"),
        ({"step": 1}, "step of 1"),
        ({"height": 3}, "need 6 bytes"),
        ({"height": 2**32 - 1, "step": 2**32 - 1}, "need"),
    ],
)
def test_an_image_that_does_not_add_up(change, why):
    fields = {"height": 2, "width": 2, "step": 2, "encoding": "mono8", "data": bytes(4)}
    with pytest.raises(ValueError, match=why):
        rozen.as_array(Image(**fields | change))


def test_pixels_are_not_converted_in_silence():
    for pixels in np.zeros((2, 2, 3)), np.zeros((2, 2), np.uint8):
        with pytest.raises(ValueError, match="rgb8 takes height x width x 3 of uint8"):
            rozen.image_from_array(pixels, "rgb8")


@pytest.mark.parametrize("order", "<>")
def test_a_cloud_with_gaps(order):
    fields = [
        PointField(name="ring", offset=6, datatype=PointField.UINT16, count=2),
        PointField(name="x", datatype=PointField.FLOAT32, count=1),
    ]
    rows = [struct.pack(f"{order}f2x2H3x", x, 1, 2) for x in (0.5, np.nan)]
    cloud = PointCloud2(
        height=2,
        width=1,
        fields=fields,
        point_step=10,
        row_step=13,
        is_bigendian=order == ">",
        data=b"".join(rows),
    )
    points = rozen.as_array(cloud)
    assert (points.shape, points["x"][0, 0], points["ring"][1, 0].tolist()) == ((2, 1), 0.5, [1, 2])
    again = rozen.cloud_from_array(points)
    assert (again.fields, again.row_step, again.is_dense) == (fields, 10, False)
    assert rozen.as_array(again)["ring"].tolist() == points["ring"].tolist()
    cloud.point_step = 8
    with pytest.raises(ValueError, match="no point of 8 bytes"):
        rozen.as_array(cloud)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_plain_points(count):
    given = np.arange(3.0 * count).reshape(count, 3)
    cloud = rozen.cloud_from_array(given)
    assert (cloud.height, cloud.width, cloud.is_dense) == (1, count, True)
    assert bytes(cloud.data) == given.astype("<f4").tobytes()
    assert rozen.as_array(cloud)["y"].tolist() == given[:, 1].tolist()


def test_an_empty_image():
    assert rozen.as_array(Image(encoding="rgb8")).shape == (0, 0, 3)
