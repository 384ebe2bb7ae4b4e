"""A graph that takes longer to come than Zenoh waits by default, as a large one may."""

import contextlib
import itertools
import socket
import threading
import time

from harness import run, wait_until

# Zenoh waits 10 s.
DELAY = 12
HANDSHAKE_REPLIES = 2


def relay(source, sink, stall_at=None):
    with contextlib.suppress(OSError):
        for index in itertools.count():
            if not (data := source.recv(65536)):
                break
            if index == stall_at:
                time.sleep(DELAY)
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def test_a_command_waits_and_shows_no_empty_graph(keep, router, puppet):
    puppet()
    wait_until(lambda: run("node", "list", "--connect", router.endpoint).out)
    door = keep(socket.create_server(("127.0.0.1", 0)))
    upstream = keep(socket.create_connection(("127.0.0.1", router.port)))

    def serve():
        with door.accept()[0] as tool:
            threading.Thread(target=relay, args=(tool, upstream), daemon=True).start()
            relay(upstream, tool, stall_at=HANDSHAKE_REPLIES)

    threading.Thread(target=serve, daemon=True).start()
    assert run("node", "list", "--connect", f"127.0.0.1:{door.getsockname()[1]}").out == "/puppet\n"
