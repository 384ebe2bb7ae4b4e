"""Makes Zenoh close a direct link, as it does when a put has been blocked for a minute."""

from harness import wait_until

# For the publisher's process: half a second in place of that minute, and Zenoh's log.
IMPATIENT = {
    "ZENOH_CONFIG_OVERRIDE": "transport/link/tx/queue/congestion_control/block/"
    "wait_before_close=500000",
    "ROZEN_LOG": "debug",
}


def break_link(publisher, reader, **message):
    """The process `reader` subscribes to the keep-all `publisher`. The message is a large one."""
    before = len(publisher.puppet.lines("Closing transport"))

    def has_given_up():
        publisher.ask("publish", count=1, first=0, **message)
        return len(publisher.puppet.lines("Closing transport")) > before

    with reader.frozen():
        wait_until(has_given_up, "the link to close")
