"""What the speed roles need of a library. A message is sent as its fields, as the SDK wants."""

import os
import threading
import time
from collections.abc import Callable
from typing import Any, Protocol

lazy import hiroz_py
lazy import numpy as np
lazy import zenoh_ros2_sdk
lazy from rosbags.typesys import Stores, get_typestore
lazy from zenoh_ros2_sdk.qos import QosHistoryKind, QosProfile

lazy import rozen

type Callback = Callable[[Any], None]


class Stack(Protocol):
    def message_class(self, name: str) -> Any: ...
    def pixels(self, size: int) -> Any: ...
    def publisher(self, topic: str, name: str, keep_all: bool) -> Callable[..., None]: ...
    def wait_for_subscriber(self) -> None: ...
    def subscribe(self, topic: str, name: str, keep_all: bool, callback: Callback) -> None: ...
    def spin(self) -> object: ...
    def stop(self) -> None: ...


class Rozen:
    def __init__(self, role: str) -> None:
        self.node = rozen.Node(f"python_{role}")
        self.spin, self.stop = self.node.spin, self.node.executor.stop

    def message_class(self, name: str) -> Any:
        return rozen.Interfaces()[name]

    def pixels(self, size: int) -> Any:
        return np.ones(size, np.uint8)

    def publisher(self, topic: str, name: str, keep_all: bool) -> Callable[..., None]:
        made = self.message_class(name)
        self.out: rozen.Publisher[Any] = self.node.publisher(
            topic, made, qos=rozen.Qos(None if keep_all else 10)
        )
        publish = self.out.publish
        return lambda **fields: publish(made(**fields))

    def wait_for_subscriber(self) -> None:
        self.out.wait_for_subscribers()

    def subscribe(self, topic: str, name: str, keep_all: bool, callback: Callback) -> None:
        self.node.subscribe(topic, name, callback, qos=rozen.Qos(None if keep_all else 10))


class CallsBackByItself:
    """A library whose callbacks run on Zenoh's threads, and which must be polled for matches."""

    def __init__(self) -> None:
        self.stopped = threading.Event()
        self.stop = self.stopped.set
        self.is_matched: Callable[[], bool] = lambda: False

    def spin(self) -> None:
        self.stopped.wait()

    def wait_for_subscriber(self) -> None:
        while not self.is_matched():
            time.sleep(0.01)
        time.sleep(0.1)  # For the direct link, and the route on it.


class Hiroz(CallsBackByItself):
    def __init__(self, role: str) -> None:
        super().__init__()
        self.context = (
            hiroz_py.ZContextBuilder()
            .disable_multicast_scouting()
            .with_connect_endpoints([os.environ["ZENOH_CONNECT"]])
            .build()
        )
        self.node = self.context.create_node(f"hiroz_{role}").build()

    def message_class(self, name: str) -> Any:
        package, _, short_name = name.split("/")
        return getattr(getattr(hiroz_py, package), short_name)

    def pixels(self, size: int) -> Any:
        return b"\1" * size

    def publisher(self, topic: str, name: str, keep_all: bool) -> Callable[..., None]:
        made = self.message_class(name)
        publish = self.node.create_publisher(topic, made, self.qos(keep_all)).publish
        self.is_matched = lambda: self.node.count_subscribers(topic) > 0
        return lambda **fields: publish(made(**fields))

    def subscribe(self, topic: str, name: str, keep_all: bool, callback: Callback) -> None:
        made = self.message_class(name)
        self.kept = self.node.create_subscriber(topic, made, self.qos(keep_all), callback)

    @staticmethod
    def qos(keep_all: bool) -> Any:
        return hiroz_py.QosProfile(history="keep_all") if keep_all else None


class Sdk(CallsBackByItself):
    """zenoh-ros2-sdk. It is handed every definition and hash, or it would clone them with git."""

    def __init__(self, role: str) -> None:
        super().__init__()
        host, port = os.environ["ZENOH_CONNECT"].removeprefix("tcp/").split(":")
        self.session = zenoh_ros2_sdk.ZenohSession.get_instance(host, int(port))
        self.session.store = self.store = get_typestore(Stores.ROS2_JAZZY)

    def message_class(self, name: str) -> Any:
        return self.store.types[name]

    def pixels(self, size: int) -> Any:
        return np.ones(size, np.uint8)

    def publisher(self, topic: str, name: str, keep_all: bool) -> Callable[..., None]:
        out = zenoh_ros2_sdk.ROS2Publisher(topic, name, **self.options(name, keep_all))
        self.is_matched = lambda: out.pub.matching_status.matching
        publish: Callable[..., None] = out.publish
        return publish

    def subscribe(self, topic: str, name: str, keep_all: bool, callback: Callback) -> None:
        self.kept = zenoh_ros2_sdk.ROS2Subscriber(
            topic, name, callback, **self.options(name, keep_all)
        )

    def options(self, name: str, keep_all: bool) -> dict[str, Any]:
        return {
            "msg_definition": self.store.generate_msgdef(name, ros_version=2)[0],
            "type_hash": self.store.hash_rihs01(name),
            "qos": QosProfile(history_kind=QosHistoryKind.KEEP_ALL) if keep_all else None,
        }
