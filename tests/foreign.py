"""A ROS 2 node that shares no code with rozen: eclipse-zenoh, with rosbags as its codec."""

import itertools
import json
import struct
import time

import xxhash
import zenoh
from rosbags.typesys import Stores, get_typestore

from harness import wait_until

TYPES = get_typestore(Stores.ROS2_JAZZY)
DEFAULT_QOS = "::,10:,:,:,,"


def message(type_name, **fields):
    return TYPES.types[type_name](**fields)


def encode(value):
    return bytes(TYPES.serialize_cdr(value, value.__msgtype__))


def number(value):
    return encode(message("std_msgs/msg/UInt32", data=value))


def header(sec=0, frame_id=""):
    stamp = message("builtin_interfaces/msg/Time", sec=sec, nanosec=0)
    return message("std_msgs/msg/Header", stamp=stamp, frame_id=frame_id)


def gid_of(token):
    return xxhash.xxh3_128_intdigest(token.encode()).to_bytes(16, "little")


def attachment(sequence, gid, time_ns=None):
    return struct.pack("<qqB16s", sequence, time_ns or time.time_ns(), 16, gid)


def open_session(mode, connect=(), listen=(), **settings):
    config = {
        "mode": mode,
        "connect": {"endpoints": list(connect)},
        "listen": {"endpoints": list(listen)},
        "scouting": {"multicast": {"enabled": False}, "delay": 0 if mode == "router" else 500},
        "timestamping": {"enabled": True},
        "transport": {"shared_memory": {"enabled": False}},
    }
    return zenoh.open(zenoh.Config.from_json5(json.dumps(config | settings)))


class Node:
    def __init__(self, endpoint, name="foreign", mode="client", domain=0):
        listen = ["tcp/127.0.0.1:0"] if mode == "peer" else []
        self.session = open_session(mode, [endpoint], listen)
        self.name, self.domain = name, domain
        self._ids = itertools.count(1)
        self._kept = [self.session.liveliness().declare_token(self._token_start(0, "NN"))]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.session.close()

    def _token_start(self, id, kind):
        return f"@ros2_lv/{self.domain}/{self.session.zid()}/0/{id}/{kind}/%/%/{self.name}"

    def keep(self, declaration):
        self._kept.append(declaration)
        return declaration

    def describe(self, kind, topic, type_name, hash=None, qos=DEFAULT_QOS):
        """The data key and the token of a new endpoint."""
        package, folder, name = type_name.split("/")
        tail = f"{package}::{folder}::dds_::{name}_/{hash or TYPES.hash_rihs01(type_name)}"
        start = self._token_start(next(self._ids), kind)
        return f"{self.domain}{topic}/{tail}", f"{start}/{topic.replace('/', '%')}/{tail}/{qos}"

    def announce(self, token):
        return self.keep(self.session.liveliness().declare_token(token))

    def listen(self, key):
        """A list that fills with the samples on `key`."""
        samples = []
        self.keep(self.session.declare_subscriber(key, samples.append))
        return samples

    def watch(self, pattern="@ros2_lv/**"):
        """A set that holds the live tokens."""
        tokens = set()

        def on_change(sample):
            change = tokens.add if sample.kind == zenoh.SampleKind.PUT else tokens.discard
            change(str(sample.key_expr))

        self.keep(self.session.liveliness().declare_subscriber(pattern, on_change, history=True))
        return tokens

    def subscribe(self, topic, type_name, **details):
        key, token = self.describe("MS", topic, type_name, **details)
        samples = self.listen(key)
        self.announce(token)
        return samples

    def publisher(self, topic, type_name, history=0, **details):
        return Publisher(self, *self.describe("MP", topic, type_name, **details), history)


class Publisher:
    def __init__(self, node, key, token, history=0):
        self.key, self.gid, self.sequence = key, gid_of(token), 0
        blocking = {"congestion_control": zenoh.CongestionControl.BLOCK}
        # An advanced publisher cannot tell whether it is matched.
        self.zenoh = self.plain = node.keep(node.session.declare_publisher(key, **blocking))
        if history:
            self.zenoh = node.keep(
                zenoh.ext.declare_advanced_publisher(
                    node.session,
                    key,
                    cache=zenoh.ext.CacheConfig(
                        history, replies_config=zenoh.ext.RepliesConfig(**blocking)
                    ),
                    sample_miss_detection=zenoh.ext.MissDetectionConfig(
                        heartbeat=None, sporadic_heartbeat=0.5
                    ),
                    publisher_detection=True,
                    **blocking,
                )
            )
        self.token = node.announce(token)

    def matched(self):
        wait_until(lambda: self.plain.matching_status.matching, f"a subscriber to {self.key}")
        return self

    def put(self, payload, time_ns=None):
        self.sequence += 1
        self.zenoh.put(payload, attachment=attachment(self.sequence, self.gid, time_ns))
