"""Lyrical's buffer messages, from the stand-in publisher."""

import ctypes

import numpy as np
import pytest

import foreign
from foreign_types import hash_of
from harness import BUILD, wait_until
from lyrical_stand_in import BufferPublisher
from peers.nodes import Stack

IMAGE = "sensor_msgs/msg/Image"


def first_sample():
    header = foreign.header(1, "base")
    header.stamp.nanosec = 999_999_999
    pixels = ((np.arange(480 * 640 * 3) + 1) % 251).astype(np.uint8)
    fields = {"height": 480, "width": 640, "encoding": "rgb8", "is_bigendian": 0, "step": 1920}
    return foreign.encode(foreign.message(IMAGE, header=header, data=pixels, **fields))


@pytest.mark.parametrize("language", ["go", "rust"])
def test_a_subscription_joins_unless_it_is_off(keep, network, language):
    stranger = keep(foreign.Node(network.endpoint))
    tokens, camera = (
        stranger.watch("@ros2_lv/*/*/*/*/MS/**"),
        BufferPublisher(stranger, "/sample", IMAGE),
    )
    joined = network.listener(Stack(language), "image", last=1)
    camera.wait_for_listed(1)
    camera.put(first_sample())
    joined.expect("^heard$")
    network.listener(Stack(language), "image", last=1, topic="apart", group="off")
    assert "backends" not in wait_until(lambda: [t for t in tokens.copy() if "%apart" in t])[0]


def test_a_raw_subscription_in_c_joins_and_leaves_whole(monkeypatch, router, stranger):
    monkeypatch.setenv("ZENOH_CONNECT", router.endpoint)
    for variable in (
        "ROS_DOMAIN_ID",
        "ROS_DISTRO",
        "ZENOH_CONFIG_OVERRIDE",
        "ZENOH_SESSION_CONFIG_URI",
    ):
        monkeypatch.delenv(variable, raising=False)
    library = ctypes.CDLL(BUILD / "lib/librozen.so")

    def open(function, *arguments):
        made = ctypes.c_void_p()
        assert library[function](*arguments, ctypes.byref(made)) == 0
        return made

    def keys():
        replies = stranger.session.get("@/*/router/subscriber/0/image/**")
        return [str(reply.ok.key_expr) for reply in replies]

    tokens = stranger.watch("@ros2_lv/*/*/*/*/MS/**")
    context = open("rozen_context_open", None)
    node = open("rozen_node_open", context, b"n")
    unknown = open("rozen_type_announced", b"odd/msg/Picture", hash_of(IMAGE).encode())
    subscription = open("rozen_subscription_open", node, b"image", unknown, None)
    wait_until(lambda: len(keys()) == 2 and any("backends:cpu" in token for token in tokens.copy()))
    library.rozen_close(subscription)
    wait_until(lambda: not keys() and not tokens)
    for handle in subscription, unknown, node, context:
        library.rozen_free(handle)
