import asyncio
import itertools
import os

import pytest
from rozen.msgs.example_interfaces.action import Fibonacci
from rozen.msgs.example_interfaces.srv import AddTwoInts
from rozen.msgs.rosgraph_msgs.msg import Clock
from rozen.msgs.std_msgs.msg import UInt32

import foreign
import rozen
from harness import PATIENCE


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE), debug=True)


def test_async_for_ends_when_the_node_closes(node, stranger):
    async def main():
        numbers, heard = node.subscribe("n", UInt32), []
        assert await numbers.receive_async(0.01) is None
        publisher = stranger.publisher("/n", "std_msgs/msg/UInt32").matched()
        assert await numbers.wait_for_publishers_async()
        publisher.put(foreign.number(1))
        async for message in numbers:
            heard.append(message.data)
            if message.data < 50:
                asyncio.get_running_loop().call_soon(
                    publisher.put, foreign.number(message.data + 1)
                )
            else:
                asyncio.get_running_loop().call_soon(node.close)
        return heard

    assert run(main()) == list(range(1, 51))


def test_a_cancelled_wait_loses_no_message(node):
    async def main():
        numbers = node.subscribe("n", UInt32)
        waiting = asyncio.create_task(numbers.receive_async())
        await asyncio.sleep(0)
        node.publisher("n", UInt32).publish(UInt32(data=1))
        waiting.cancel()
        await asyncio.wait([waiting])
        return await numbers.receive_async()

    assert run(main()).data == 1


def test_an_idle_node_does_not_wake_the_loop(node):
    async def main():
        loop, turns = asyncio.get_running_loop(), []
        async with node:
            await node.subscribe("n", UInt32).receive_async(0.1)
            select = loop._selector.select
            loop._selector.select = lambda timeout: turns.append(timeout) or select(timeout)
            await node.subscribe("m", UInt32).receive_async(0.5)
        return len(turns)

    assert run(main()) < 10


def test_async_callbacks_keep_their_order(make_node, node):
    async def main():
        heard, done = [], asyncio.Event()

        async def on_number(message):
            await asyncio.sleep(0.01 if message.data == 0 else 0)
            heard.append(message.data)
            if len(heard) == 5:
                done.set()

        async with node:
            node.subscribe("n", UInt32, on_number)
            publisher = make_node("talker").publisher("n", UInt32)
            assert await publisher.wait_for_subscribers_async()
            for number in range(5):
                publisher.publish(UInt32(data=number))
            await done.wait()
        return heard

    assert run(main()) == [0, 1, 2, 3, 4]


async def fail_later():
    await asyncio.sleep(0)
    raise KeyError("mine")


def fail_now():
    raise KeyError("mine")


@pytest.mark.parametrize("callback", [fail_now, fail_later])
def test_an_exception_ends_the_block(node, callback):
    async def main():
        async with node:
            node.timer(0.01, callback)
            await asyncio.Event().wait()

    with pytest.raises(KeyError, match="mine"):
        run(main())
    assert node.closed


def test_an_async_callback_without_a_loop_is_refused(node):
    async def callback(_): ...

    with pytest.raises(ValueError, match="event loop"):
        node.subscribe("n", UInt32, callback)


def test_a_service_awaits_another_on_the_same_node(node):
    async def main():
        async def twice(request):
            return AddTwoInts.Response(sum=2 * (await inner.call_async(request)).sum)

        async with node:
            node.service("inner", AddTwoInts, lambda r: AddTwoInts.Response(sum=r.a + r.b))
            node.service("outer", AddTwoInts, twice)
            inner, outer = (node.client(name, AddTwoInts) for name in ("inner", "outer"))
            assert await outer.wait_for_service_async()
            calls = (outer.call_async(AddTwoInts.Request(a=a, b=1)) for a in range(8))
            return [response.sum for response in await asyncio.gather(*calls)]

    assert run(main()) == [2 * (a + 1) for a in range(8)]


def test_an_action_is_canceled(make_node, node):
    async def execute(goal):
        return Fibonacci.Result(sequence=[await goal.wait_for_stop_async()])

    async def main():
        async with node:
            node.action_server("fib", Fibonacci, execute)
            client = make_node("client").action_client("fib", Fibonacci)
            assert await client.wait_for_server_async()
            goal = client.send_goal(Fibonacci.Goal())
            assert await goal.accepted_async()
            assert (await goal.cancel_async()).code == "accepted"
            return await goal.result_async()

    assert run(main()) == rozen.GoalResult(
        rozen.GoalStatus.CANCELED, Fibonacci.Result(sequence=[1])
    )


def test_sleep_and_stop(node):
    async def main():
        spinning = asyncio.create_task(node.spin_async())
        start = node.clock.now_ns()
        await node.sleep_async(0.02)
        node.executor.stop()
        await spinning
        return node.clock.now_ns() - start

    assert run(main()) >= 0.02e9


def test_a_coroutine_is_never_taken_for_an_answer(node):
    async def no(*_):
        return False

    for register in (
        lambda: node.action_server("fib", Fibonacci, print, on_goal=no),
        lambda: node.deferred_service("add", AddTwoInts, no),
        lambda: node.parameters.validate(no),
        lambda: rozen.Lifecycle(node, on_configure=no),
    ):
        with pytest.raises(TypeError, match="cannot be async"):
            register()
    assert not rozen.Lifecycle(node, on_configure=lambda _: no()).change("configure")
    node.subscribe("n", UInt32, lambda message: no(message))
    node.publisher("n", UInt32).publish(UInt32())
    with pytest.raises(TypeError, match="nothing awaits"):
        node.spin(PATIENCE)


def test_a_stray_cancellation_is_not_lost(node):
    async def callback(_):
        raise asyncio.CancelledError

    async def main():
        async with node:
            node.subscribe("n", UInt32, callback)
            node.publisher("n", UInt32).publish(UInt32())
            await asyncio.Event().wait()

    with pytest.raises(RuntimeError, match="/n"):
        run(main())


def test_tasks_end_with_their_handle_and_clean_up_before_their_node_closes(node):
    said = []

    async def drive(*_):
        said.append("started")
        try:
            await asyncio.Event().wait()
        finally:
            brake.publish(UInt32())
            said.append("braked")

    async def until_said(count):
        while len(said) < count:
            await asyncio.sleep(0.001)

    async def main():
        async with node:
            with node.timer(0.001, drive):
                await until_said(1)
            await until_said(2)
            node.action_server("fib", Fibonacci, drive)
            node.action_client("fib", Fibonacci).send_goal(Fibonacci.Goal())
            await until_said(3)
        assert said == ["started", "braked"] * 2

    brake = node.publisher("brake", UInt32)
    run(main())


def test_a_callbacks_exception_survives_a_failing_clean_up(node):
    async def main():
        async with node:
            node.timer(0.01, fail_now)
            try:
                await asyncio.Event().wait()
            finally:
                raise OSError

    with pytest.raises(KeyError) as caught:
        run(main())
    assert isinstance(caught.value.__context__, OSError)


def test_stop_ends_the_next_spin_or_all_present_ones(node):
    async def main():
        node.executor.stop()
        await node.spin_async()
        asyncio.get_running_loop().call_later(0.01, node.executor.stop)
        return await asyncio.gather(node.spin_async(), node.spin_async())

    assert run(main()) == [None, None]


def test_event_loops_leave_no_descriptors(node):
    numbers, counts = node.subscribe("n", UInt32), []
    for _ in range(20):
        run(numbers.receive_async(0.001))
        counts.append(len(os.listdir("/proc/self/fd")))
    assert counts[-1] < counts[0] + 10


def test_a_sleep_starts_with_the_simulation(make_node):
    node = make_node(parameters={"use_sim_time": True})
    clock = node.publisher("/clock", Clock)

    async def main():
        sleeping = asyncio.create_task(node.sleep_async(5))
        for sec in itertools.count(1000):
            await asyncio.wait([sleeping], timeout=0.01)
            if sleeping.done():
                return node.clock.now_ns()
            clock.publish(Clock(clock={"sec": sec}))

    assert run(main()) >= 1005e9
