"""Signals, exit and forks."""

import signal

import pytest

from harness import wait_until

WAITS = {
    "spin": "node.spin()",
    "threads": "rozen.Node('pool', threads=3).spin()",
    "receive": "node.subscribe('a', String).receive()",
    "untyped": "node.subscribe('a').receive()",
    "iterate": "list(node.subscribe('a', String))",
    "subscribers": "node.publisher('a', String).wait_for_subscribers()",
    "graph": "node.graph.wait_until(lambda: False)",
    "sleep": "node.clock.sleep(1000)",
    "service": "node.client('a', 'std_srvs/srv/Empty').wait_for_service()",
    "call": "c = node.client('a', 'std_srvs/srv/Empty', discovery_timeout=None, timeout=None); "
    "c.call(c.type.Request())",
    "asyncio": "asyncio.run(node.spin_async())",
    "remote_parameter": "node.parameter_client('/a', discovery_timeout=None, timeout=None)['b']",
    "remote_state": "node.deferred_service('/a/get_state', 'lifecycle_msgs/srv/GetState', print); "
    "rozen.LifecycleClient(node, '/a', timeout=1000).state()",
}


@pytest.mark.parametrize("wait", WAITS)
def test_ctrl_c_ends_a_wait(script, wait):
    program = script(f"""
        import asyncio, numpy, os, signal, threading
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {WAITS[wait]}
        except KeyboardInterrupt:
            print("interrupted")
    """)
    assert program.wait().out == ["interrupted"]


def test_exit_with_everything_open_and_busy(script, stranger):
    heard = stranger.values("/last", "std_msgs/msg/String")
    program = script("""
        import threading
        last = node.publisher("last", String)
        last.wait_for_subscribers()
        busy, ticked = node.publisher("busy", String), threading.Event()
        node.subscribe("busy", String, lambda _: ticked.set())
        node.timer(0.001, lambda: busy.publish(String()))
        threading.Thread(target=node.spin, daemon=True).start()
        threading.Thread(target=list, args=[node.subscribe("idle", String)], daemon=True).start()
        ticked.wait()
        last.publish(String(data="stop"))
        raise SystemExit(3)
    """)
    assert program.wait(3).err == []
    assert wait_until(lambda: heard) == [{"data": "stop"}]


def test_exit_from_a_callback(script):
    assert (
        script("import sys; node.timer(0.01, lambda: sys.exit(4)); node.spin()").wait(4).err == []
    )


def test_an_uncaught_ctrl_c_ends_the_program(script):
    program = script("node.timer(0.01, lambda: print('spinning')); node.spin()")
    program.expect("spinning")
    assert program.interrupt(-signal.SIGINT).err[-1] == "KeyboardInterrupt"


def test_use_after_a_fork_raises_and_leaves_the_parent_whole(script):
    program = script("""
        import os, sys
        publisher, inbox = node.publisher("a", String), node.subscribe("a", String)
        if os.fork() == 0:
            uses = (
                lambda: publisher.publish(String()),
                inbox.receive,
                node.spin,
                lambda: node.logger.info("x"),
                lambda: rozen.Node("child"),
            )
            for use in uses:
                try:
                    use()
                except rozen.Closed as error:
                    print(error)
            print(rozen.to_json(String(data="messages still work")))
            sys.exit(7)
        publisher.publish(String(data=str(os.waitstatus_to_exitcode(os.wait()[1]))))
        print(inbox.receive().data)
    """).wait()
    assert len(program.lines("cannot be used after a fork")) == 5
    assert program.out[5:] == ['{"data":"messages still work"}', "7"]


def test_a_goal_cleans_up_at_exit(script):
    program = script("""
        import time
        brake, started = node.publisher("brake", String), []
        def drive(goal):
            started.append(True)
            while not goal.should_stop:
                time.sleep(0.1)
            brake.publish(String())
            print("braked")
        client = node.action_client("fib", "example_interfaces/action/Fibonacci")
        node.action_server("fib", client.type, drive)
        client.send_goal(client.type.Goal())
        while not started:
            node.spin(0.01)
    """)
    assert program.wait().out == ["braked"]


def test_exit_does_not_wait_for_ever_for_a_callback(script):
    program = script("""
        import threading
        stuck = threading.Event()
        node.timer(0.01, lambda: (stuck.set(), threading.Event().wait()))
        threading.Thread(target=node.spin, daemon=True).start()
        stuck.wait()
    """)
    assert program.wait().err == []


def test_a_child_does_not_free_its_parents_shared_memory(script):
    program = script("""
        import os, sys
        from rozen.msgs.sensor_msgs.msg import Image
        camera = rozen.Node("camera", shared_memory=True).publisher("image", Image)
        images = rozen.Node("viewer", shared_memory=True).subscribe("image", Image)
        camera.wait_for_subscribers()
        def show(level):
            camera.publish(Image(data=bytes([level]) * 500_000))
            return images.receive()
        show(0)
        held = show(1)
        show(0)
        if os.fork() == 0:
            del held
            sys.exit()
        os.wait()
        for _ in range(300):
            show(2)
        print(held.data.max())
    """)
    assert program.wait().out == ["1"]
