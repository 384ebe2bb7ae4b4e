"""Recordings that are written and read by code that is not ours: rosbags, and mcap."""

import math
from pathlib import Path

import numpy as np
from mcap.reader import make_reader
from mcap.writer import Writer as McapWriter
from mcap_ros2.decoder import DecoderFactory
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import Reader

from foreign_types import TYPES, hash_of, serialize, split_field
from harness import json_lines, run

INT = "std_msgs/msg/UInt32"
TEXT = "std_msgs/msg/String"


def cat(path, *flags, **options):
    """`(topic, time, message)` of each line."""
    lines = json_lines(run("bag", "cat", path, "--json", *flags, **options).out)
    return [(line["topic"], line["time_ns"], line["message"]) for line in lines]


def info(path, *flags, **options):
    [summary] = json_lines(run("bag", "info", path, "--json", *flags, **options).out)
    return summary


def as_json(value, store, is_byte=False):
    """What rosbags has decoded, in the form of rozen's JSON."""
    if hasattr(value, "__msgtype__"):
        return {
            name: as_json(getattr(value, name), store, split_field(field)[0][1][0] == "byte")
            for name, field in store.fielddefs[value.__msgtype__][1]
            if name != "structure_needs_at_least_one_member"
        }
    if isinstance(value, np.ndarray | list):
        elements = value if isinstance(value, list) else value.tolist()
        return [as_json(element, store, is_byte) for element in elements]
    if is_byte:  # rosbags reads it as signed.
        return value % 256
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return value


def by_rosbags(path):
    """As `cat`, by the recording's own definitions."""
    with AnyReader([Path(path)]) as reader:
        messages = [
            (one.topic, time, as_json(reader.deserialize(data, one.msgtype), reader.typestore))
            for one, time, data in reader.messages()
        ]
    return sorted(messages, key=lambda message: message[1])


def chunks_of(file):
    with open(file, "rb") as stream:
        return make_reader(stream).get_summary().chunk_indexes


def payloads(path):
    """Those of each topic, as rosbags reads them."""
    by_topic = {}
    with Reader(path) as reader:
        for connection, _, data in reader.messages():
            by_topic.setdefault(connection.topic, []).append(bytes(data))
    return by_topic


def by_mcap(file):
    """`(schema, channel, message)` of one file, whose checksums must be right."""
    with open(file, "rb") as stream:
        return list(make_reader(stream, validate_crcs=True).iter_messages())


def decoded_by_mcap(file, topic):
    with open(file, "rb") as stream:
        reader = make_reader(stream, decoder_factories=[DecoderFactory()])
        return [one.decoded_message for one in reader.iter_decoded_messages([topic])]


def definition_of(type_name):
    return TYPES.generate_msgdef(type_name, ros_version=2)[0]


def qos_text(durability=2, depth=10, history=1, reliability=1):
    endless = "{sec: 9223372036, nsec: 854775807}"
    return (
        f"- {{history: {history}, depth: {depth}, reliability: {reliability}, "
        f"durability: {durability}, deadline: {endless}, lifespan: {endless}, liveliness: 1, "
        f"liveliness_lease_duration: {endless}, avoid_ros_namespace_conventions: false}}"
    )


def write_mcap(path, messages, topics=None, **options):
    """Writes `(topic, time, values or payload)`. `topics` may give any of a topic's `type`,
    `definition`, `syntax`, `hash`, `qos` and `encoding`; by default it is one of numbers."""
    with open(path, "wb") as stream:
        writer = McapWriter(stream, **options)
        writer.start("ros2")
        channels = {}
        for topic, time, values in messages:
            given = (topics or {}).get(topic, {})
            type_name = given.get("type", INT)
            if topic not in channels:
                text = given["definition"] if "definition" in given else definition_of(type_name)
                syntax = given.get("syntax", "ros2msg" if text else "")
                metadata = {"offered_qos_profiles": given.get("qos", "")}
                if "hash" in given:
                    metadata["topic_type_hash"] = given["hash"] or hash_of(type_name)
                schema = writer.register_schema(type_name, syntax, text.encode())
                encoding = given.get("encoding", "cdr")
                channels[topic] = writer.register_channel(topic, encoding, schema, metadata)
            writer.add_message(channels[topic], time, serialize(type_name, values), time)
        writer.finish()
    return path


def numbers(count, topic="/n", step=1000, start=10**9):
    return [(topic, start + index * step, {"data": index}) for index in range(count)]
