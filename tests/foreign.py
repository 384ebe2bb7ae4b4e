"""A ROS 2 node that shares no code with rozen: eclipse-zenoh, with rosbags as its codec."""

import itertools
import json
import struct
import threading
import time
from functools import partial
from typing import NamedTuple

import xxhash
import zenoh

from foreign_types import TYPES, deserialize, hash_of, serialize
from harness import PATIENCE, wait_until

DEFAULT_QOS = "::,10:,:,:,,"
HUMBLE_HASH = "TypeHashNotSupported"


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


class Attachment(NamedTuple):
    sequence: int
    time_ns: int
    gid: bytes


def read_attachment(carrier):
    """Of a sample or a query."""
    sequence, time_ns, length, gid = struct.unpack("<qqB16s", carrier.attachment.to_bytes())
    assert length == 16
    return Attachment(sequence, time_ns, gid)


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
    def __init__(self, endpoint, name="foreign", mode="client", domain=0, hash=None, **settings):
        """`hash=HUMBLE_HASH` makes it a node of Humble."""
        listen = ["tcp/127.0.0.1:0"] if mode == "peer" else []
        self.session = open_session(mode, [endpoint], listen, **settings)
        self.name, self.domain, self._hash = name, domain, hash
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
        tail = f"{package}::{folder}::dds_::{name}_/{hash or self._hash or hash_of(type_name)}"
        start = self._token_start(next(self._ids), kind)
        return f"{self.domain}{topic}/{tail}", f"{start}/{topic.replace('/', '%')}/{tail}/{qos}"

    def announce(self, token):
        return self.keep(self.session.liveliness().declare_token(token))

    def listen(self, key, read=lambda sample: sample, history=0):
        """A list that fills with the samples on `key`."""
        samples = []

        def on_sample(sample):
            samples.append(read(sample))

        if history:
            config = zenoh.ext.HistoryConfig(detect_late_publishers=True, max_samples=history)
            declare = partial(zenoh.ext.declare_advanced_subscriber, self.session, history=config)
        else:
            declare = self.session.declare_subscriber
        self.keep(declare(key, on_sample))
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

    def values(self, topic, type_name, history=0, **details):
        """Subscribes, and returns a list that fills with the messages as dicts."""
        key, token = self.describe("MS", topic, type_name, **details)
        values = self.listen(key, lambda s: deserialize(type_name, s.payload.to_bytes()), history)
        self.announce(token)
        return values

    def publisher(self, topic, type_name, history=0, **details):
        return Publisher(self, *self.describe("MP", topic, type_name, **details), history)

    def client(self, name, type_name, **details):
        return Client(self, type_name, *self.describe("SC", name, type_name, **details))

    def serve(self, name, type_name, handler=None, **details):
        """`handler` maps a request's dict to the response's. If there is none, or it gives None,
        the request waits in the server's `requests` for the test to answer."""
        return Server(self, type_name, *self.describe("SS", name, type_name, **details), handler)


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


class Client:
    """Requests are dicts, rosbags messages or raw payloads. Responses are dicts."""

    def __init__(self, node, type_name, key, token):
        self.type_name, self.key, self.gid = type_name, key, gid_of(token)
        self._sequences = itertools.count(1)
        self.querier = node.keep(
            node.session.declare_querier(
                key,
                target=zenoh.QueryTarget.ALL_COMPLETE,
                consolidation=zenoh.ConsolidationMode.NONE,
                timeout=10 * PATIENCE,
            )
        )
        self.token = node.announce(token)

    def matched(self):
        wait_until(lambda: self.querier.matching_status.matching, f"a server of {self.key}")
        return self

    def start(self, request=None, **raw):
        """Sends a request. `payload=` and `attachment=` replace the proper ones, None too."""
        call = Call(self, next(self._sequences))
        parts = {
            "payload": serialize(f"{self.type_name}_Request", request),
            "attachment": attachment(call.sequence, self.gid),
        }
        self.querier.get(zenoh.handlers.Callback(call.replies.append, call.over.set), **parts | raw)
        return call

    def call(self, request=None):
        return self.matched().start(request).response()


class Call:
    def __init__(self, client, sequence):
        self.client, self.sequence, self.gid = client, sequence, client.gid
        self.replies, self.over = [], threading.Event()

    def response(self):
        """Waits for the reply, and checks what rmw_zenoh relies on."""
        wait_until(lambda: self.replies or self.over.is_set(), f"a reply on {self.client.key}")
        assert self.replies, f"the query on {self.client.key} ended with no reply"
        sample = self.replies[0].ok
        assert sample, self.replies[0].err.payload.to_bytes()
        sequence, _, gid = read_attachment(sample)
        assert (str(sample.key_expr), sequence, gid) == (self.client.key, self.sequence, self.gid)
        return deserialize(f"{self.client.type_name}_Response", sample.payload.to_bytes())

    def unanswered(self):
        """Waits for the query to end. True if no response came."""
        wait_until(self.over.is_set, f"the end of a query on {self.client.key}")
        return not any(reply.ok for reply in self.replies)


class Server:
    def __init__(self, node, type_name, key, token, handler):
        self.type_name, self.key, self.requests = type_name, key, []

        def on_query(query):
            request = Request(self, query)
            self.requests.append(request)
            if handler and (response := handler(request.value)) is not None:
                request.reply(response)

        self.queryable = node.keep(node.session.declare_queryable(key, on_query, complete=True))
        self.token = node.announce(token)

    def request(self, index=0):
        wait_until(lambda: len(self.requests) > index, f"request {index} on {self.key}")
        return self.requests[index]

    def close(self):
        self.token.undeclare()
        self.queryable.undeclare()


class Request:
    def __init__(self, server, query):
        self.server, self.query = server, query
        self.payload, self.attachment = query.payload.to_bytes(), read_attachment(query)

    @property
    def value(self):
        return deserialize(f"{self.server.type_name}_Request", self.payload)

    def reply(self, response=None, **raw):
        """Answers and ends the query. `attachment=` replaces the proper one, None too."""
        parts = {"attachment": attachment(self.attachment.sequence, self.attachment.gid)} | raw
        payload = serialize(f"{self.server.type_name}_Response", response)
        self.query.reply(self.server.key, payload, **parts)
        self.drop()

    def drop(self):
        self.query.drop()
