"""Publishes a buffer type as Lyrical's rmw_zenoh 0.10.5 does: only for the tokens that it saw."""

import zenoh

from foreign import DEFAULT_QOS, attachment, gid_of
from harness import wait_until


class Copies:
    """Decides the key and the sequence number of each copy of a message."""

    def __init__(self, key, topic):
        self.key, self.topic = key, topic.replace("/", "%")
        self.sequence = 0
        # The real one never forgets a subscription either.
        self.listed = []

    def see(self, token):
        chunks = token.split("/")
        if chunks[5] == "MS" and chunks[9] == self.topic and token not in self.listed:
            self.listed.append(token)

    def of_next_message(self, serialized=False):
        outside = [token for token in self.listed if not token.endswith("/backends:cpu:")]
        keys = [f"{self.key}/_buf_cpu"] if len(outside) < len(self.listed) else []
        keys += [f"{self.key}/_buf/{gid_of(token).hex()}" for token in outside]
        if serialized:
            keys = [self.key]
        first, self.sequence = self.sequence + 1, self.sequence + len(keys)
        return list(enumerate(keys, first))


class BufferPublisher:
    def __init__(self, node, topic, type_name):
        key, token = node.describe("MP", topic, type_name, qos=f"{DEFAULT_QOS}/backends:cpu:")
        self.session, self.gid, self.copies = node.session, gid_of(token), Copies(key, topic)

        def on_token(sample):
            self.copies.see(str(sample.key_expr))

        node.keep(
            node.session.liveliness().declare_subscriber("@ros2_lv/**", on_token, history=True)
        )
        node.announce(token)

    def wait_for_listed(self, count):
        wait_until(lambda: len(self.copies.listed) >= count, f"{count} listed subscriptions")
        return self

    def put(self, payload, serialized=False, lose=False):
        for sequence, key in self.copies.of_next_message(serialized):
            if not lose:
                self.session.put(
                    key,
                    payload,
                    attachment=attachment(sequence, self.gid),
                    congestion_control=zenoh.CongestionControl.BLOCK,
                )
