"""A stand-in for zenoh-bridge-ros2dds, with DDS nodes behind it. It has the interface of
`foreign.Node`, and does on Zenoh what tests/vectors/ros2dds.jsonl shows of the real one."""

import itertools
import os
import struct

import zenoh

import foreign
import foreign_actions
from foreign_types import FIBONACCI, deserialize, hash_of, serialize
from harness import PATIENCE

VOLATILE, BEST_EFFORT, LATCHED = ":1::0,10", ":0::0,5", ":1:1:0,1"
NO_HASH = "none"


def chunk(text):
    return text.replace("/", "§")


def request_attachment(client, sequence):
    return b"rqh" + struct.pack("<8sq?", client, sequence, True)


class Bridge(foreign.Node):
    def _token_start(self, *_):
        return f"@/{self.session.zid()}/@ros2_lv"

    def describe(self, kind, topic, type_name, hash=None, qos=VOLATILE):
        """`hash=NO_HASH` leaves it out, as Humble does. The parts of an action have no token."""
        key = topic[1:]
        if "/_action/" in key:
            return key, None
        token = f"{self._token_start()}/{kind}/{chunk(key)}/{chunk(type_name)}"
        if kind.startswith("M"):
            token += f"/{qos}" + (
                "" if hash == NO_HASH else f":typehash={hash or hash_of(type_name)};"
            )
        return key, token

    def announce(self, token):
        return super().announce(token) if token else None

    def publisher(self, topic, type_name, history=0, **details):
        return Publisher(self, *self.describe("MP", topic, type_name, **details), history)

    def client(self, name, type_name):
        return Client(self, type_name, *self.describe("SC", name, type_name))

    def serve(self, name, type_name, handler=None):
        return Server(self, type_name, *self.describe("SS", name, type_name), handler)

    def action_server(self, name, type_name=FIBONACCI):
        server = foreign_actions.ActionServer(self, name, type_name)
        self.announce(self.describe("AS", name, type_name)[1])
        return server

    def action_client(self, name, type_name=FIBONACCI):
        client = foreign_actions.ActionClient(self, name, type_name)
        self.announce(self.describe("AC", name, type_name)[1])
        return client


class Publisher(foreign.Publisher):
    """Its samples have no attachment and no number."""

    def __init__(self, bridge, key, token, history):
        self.key = key
        blocking = {"congestion_control": zenoh.CongestionControl.BLOCK}
        self.zenoh = self.plain = bridge.keep(bridge.session.declare_publisher(key, **blocking))
        if history:
            kept = {"cache": zenoh.ext.CacheConfig(10 * history), "publisher_detection": True}
            self.zenoh = bridge.keep(
                zenoh.ext.declare_advanced_publisher(bridge.session, key, **kept, **blocking)
            )
        self.token = bridge.announce(token)

    def put(self, payload):
        self.zenoh.put(payload)


class Client(foreign.Client):
    """It asks the best match, and reads no attachment."""

    def __init__(self, bridge, type_name, key, token):
        self.type_name, self.key, self.gid = type_name, key, os.urandom(8)
        self._sequences = itertools.count(1)
        self.querier = bridge.keep(bridge.session.declare_querier(key, timeout=10 * PATIENCE))
        self.token = bridge.announce(token)

    def start(self, request=None, **raw):
        call = Call(self, next(self._sequences))
        parts = {
            "payload": serialize(f"{self.type_name}_Request", request),
            "attachment": request_attachment(self.gid, call.sequence),
        }
        self.querier.get(zenoh.handlers.Callback(call.replies.append, call.over.set), **parts | raw)
        return call


class Call(foreign.Call):
    def response(self):
        assert not self.unanswered(), f"the query on {self.client.key} ended with no reply"
        payload = self.replies[0].ok.payload.to_bytes()
        return deserialize(f"{self.client.type_name}_Response", payload)


class Server(foreign.Server):
    """Its queryable is not complete, and its replies have no attachment."""

    def __init__(self, bridge, type_name, key, token, handler):
        self.type_name, self.key, self.requests = type_name, key, []
        self._handler = handler
        self.queryable = bridge.keep(bridge.session.declare_queryable(key, self._on_query))
        self.token = bridge.announce(token)

    def _on_query(self, query):
        self.requests.append(request := Request(self, query))
        if self._handler and (response := self._handler(request.value)) is not None:
            request.reply(response)


class Request(foreign.Request):
    def __init__(self, server, query):
        self.server, self.query, self.payload = server, query, query.payload.to_bytes()

    def reply(self, response=None):
        self.query.reply(self.server.key, serialize(f"{self.server.type_name}_Response", response))
        self.drop()
