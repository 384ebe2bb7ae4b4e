"""`rozen action`, with the demo robot and with servers that are not ours."""

import fcntl
import re
import signal
import subprocess
import termios

import pytest

import foreign
from foreign_actions import ABORTED, CANCELED, CANCELING, SUCCEEDED, ActionServer
from foreign_types import FIBONACCI
from harness import PATIENCE, ROZEN, Process, clean_environment, json_lines, run, wait_until

DRIVE = "demo_robot_msgs/action/Drive"
SEND = ("action", "send_goal", "/fibonacci", FIBONACCI, "order: 3")


def action(endpoint, *arguments, **options):
    return run("--connect", endpoint, "action", *arguments, **options)


@pytest.fixture
def server(stranger):
    return ActionServer(stranger, "/fibonacci")


def test_the_graph_is_read(robot):
    assert action(robot, "list", "-t").out == f"/drive [{DRIVE}]\n"
    assert action(robot, "list", "-c").out == "1\n"
    assert action(robot, "type", "/drive").out == f"{DRIVE}\n"
    assert action(robot, "find", DRIVE).out == "/drive\n"
    assert action(robot, "info", "/drive", "-t").out == (
        f"Action: /drive\nAction clients: 0\nAction servers: 1\n    /demo_robot [{DRIVE}]\n"
    )
    assert json_lines(action(robot, "info", "/drive", "--json").out)[0]["types"] == [DRIVE]
    assert "nearest is /drive" in action(robot, "send_goal", "/drve", "{}", status=1).err


@pytest.mark.parametrize("type_name", [(), (DRIVE,)])
def test_a_goal_of_a_type_that_only_the_robot_knows_succeeds(robot, type_name):
    sent = action(robot, "send_goal", "/drive", *type_name, "{distance: 0.5}", "-f")
    assert re.fullmatch(
        r"Waiting for an action server to become available...\n"
        r"Sending goal:\n     distance: 0.5\nspeed: 1.0\n\n"
        r"Goal accepted with ID: [0-9a-f]{32}\n\n"
        r"(Feedback:\n    remaining: [\d.e-]+\n\n)+"
        r"Result:\n    driven: [\d.]+\n\n"
        r"Goal finished with status: SUCCEEDED\n",
        sent.out,
    )


def test_each_step_is_a_line_of_json(robot):
    steps = json_lines(action(robot, "send_goal", "/drive", "distance: 0.1", "--json").out)
    assert [step["event"] for step in steps] == ["goal", "accepted", "result", "finished"]
    assert steps[0]["goal"] == {"distance": 0.1, "speed": 1.0}
    assert steps[2]["result"]["driven"] >= 0.1
    assert steps[3]["status"] == "SUCCEEDED"


def test_a_goal_that_is_rejected_or_empty_fails(robot):
    rejected = action(robot, "send_goal", "/drive", "distance: -1", status=1)
    assert rejected.out.endswith("Goal was rejected.\n")
    assert "empty" in action(robot, "send_goal", "/drive", "", status=2).err
    assert "distance" in action(robot, "send_goal", "/drive", "distnce: 1", status=1).err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_cancels_the_goal(keep, robot, number):
    command = (ROZEN, "--connect", robot, "action", "send_goal", "/drive", "distance: 999")
    sender = keep(Process("env", "--default-signal=HUP,QUIT", *command))
    sender.expect("Goal accepted")
    sender.popen.send_signal(number)
    assert sender.wait(status=1).out[-1] == "Goal finished with status: CANCELED"
    assert sender.lines("driven: ")


@pytest.mark.parametrize("flags", [(), ("--timeout", "3")])
def test_a_goal_is_canceled_while_nobody_reads_the_output(keep, router, server, flags):
    command = [ROZEN, "--connect", router.endpoint, *SEND, "--feedback", *flags]
    sender = keep(subprocess.Popen(command, stdout=subprocess.PIPE, env=clean_environment()))
    try:
        goal = server.goal()

        def is_stuck():
            server.feedback(goal, sequence=list(range(20_000)))
            unread = fcntl.ioctl(sender.stdout, termios.FIONREAD, bytes(4))
            return int.from_bytes(unread, "little") > 50_000

        wait_until(is_stuck)
        if not flags:
            sender.send_signal(signal.SIGINT)
        wait_until(lambda: goal.status == CANCELING)
    finally:
        sender.kill()


@pytest.mark.parametrize("by_id", [False, True])
def test_anyones_goal_is_canceled(keep, robot, by_id):
    sender = keep(
        Process(ROZEN, "--connect", robot, "action", "send_goal", "/drive", "distance: 999")
    )
    id = sender.expect("Goal accepted")[0].split()[-1]
    assert "does not know" in action(robot, "cancel", "/drive", "1" * 32, status=1).err
    assert action(robot, "cancel", "/drive", *[id] * by_id).out == f"Canceling goal {id}\n"
    assert sender.wait(status=1).out[-1].endswith("CANCELED")


def test_a_wrong_ros_distro_is_named(robot):
    humble = {"ROS_DISTRO": "humble"}
    why = "ROS_DISTRO says humble, but /drive is on a later distro"
    assert why in action(robot, "send_goal", "/drive", "{}", env=humble, status=1).err
    assert why in run("--connect", robot, "doctor", "/drive", env=humble).out


def test_a_timeout_cancels_the_goal(robot):
    sent = action(robot, "send_goal", "/drive", "distance: 999", "--timeout", 0.3, status=1)
    assert "did not end within 0.3 s" in sent.err
    assert sent.out.endswith("CANCELED\n")


@pytest.mark.parametrize("flags", [(), ("--feedback",)])
def test_a_closed_pipe_cancels_the_goal(robot, flags):
    command = [ROZEN, "--connect", robot, "action", "send_goal", "/drive", "distance: 999", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=clean_environment(), text=True, **pipes) as sender:
        try:
            assert any(line.startswith("Goal accepted") for line in sender.stdout)
            sender.stdout.close()
            assert sender.wait(PATIENCE) == 1
            assert sender.stderr.read() == "rozen: Goal finished with status: CANCELED\n"
        finally:
            sender.kill()


@pytest.mark.parametrize("hash", [None, foreign.HUMBLE_HASH])
@pytest.mark.parametrize(("ending", "status"), [(SUCCEEDED, 0), (ABORTED, 1), (CANCELED, 1)])
def test_the_exit_status_tells_how_it_ended(keep, router, tool, hash, ending, status):
    sender = tool(*SEND, "--json", "--feedback")
    server = ActionServer(keep(foreign.Node(router.endpoint, hash=hash)), "/fibonacci")
    goal = server.goal()
    assert goal.value == {"order": 3}
    server.feedback(goal, sequence=[0])
    sender.expect('"feedback":{"sequence":\\[0\\]}')
    server.end(goal, ending, sequence=[0, 1])
    assert sender.wait(status).lines('"result":{"sequence":\\[0,1\\]}')


def test_a_goal_that_succeeds_in_spite_of_the_cancel_counts(tool, server):
    sender = tool(*SEND)
    goal = server.goal()
    sender.popen.send_signal(signal.SIGINT)
    wait_until(lambda: goal.status == CANCELING, "the cancel")
    server.end(goal, SUCCEEDED)
    assert sender.wait().out[-1] == "Goal finished with status: SUCCEEDED"


def test_a_refused_cancel_is_reported(tool, server):
    server.allows_cancel = False
    sender = tool(*SEND)
    goal = server.goal()
    assert sender.interrupt(status=1).lines(f"{goal.id.hex()} .* may still be running: .*refused")


def test_a_goal_is_canceled_even_before_it_is_answered(tool, stranger):
    def accept_after_the_signal(_):
        sender.popen.send_signal(signal.SIGINT)
        return sender.expect("Canceling goal")

    sender = tool(*SEND)
    server = ActionServer(stranger, "/fibonacci", accept=accept_after_the_signal)
    goal = server.goal()
    wait_until(lambda: goal.status == CANCELING, "the cancel")
    server.end(goal, CANCELED)
    assert sender.wait(status=1).out[-1] == "Goal finished with status: CANCELED"


def test_nothing_is_sent_after_an_interrupted_wait(tool):
    sender = tool(*SEND, "--timeout", 40)
    sender.expect("for a server of /fibonacci")
    assert sender.interrupt(status=1).lines("nothing was sent")
