"""`rozen top`, in a pseudo-terminal and as JSON."""

import contextlib
import re
import signal
import threading

import pytest

import foreign
from foreign_types import define, describe
from harness import Router, json_lines, run, wait_until
from terminal import DOWN, END, ESCAPE, UP, Terminal

NUMBER, STRING = "std_msgs/msg/UInt32", "std_msgs/msg/String"
GAUGE = define("cockpit/msg/Gauge", "uint32 level")
DESCRIBER = "/foreign/get_type_description", "type_description_interfaces/srv/GetTypeDescription"
RATE = r" +[1-9][\d.]* Hz +[1-9][\d.]* [kM]?B/s"


@pytest.fixture
def top(keep):
    return lambda endpoint, *arguments, **options: keep(
        Terminal("top", "--connect", endpoint, *arguments, **options)
    )


def string(text):
    return foreign.encode(foreign.message(STRING, data=text))


@contextlib.contextmanager
def sending(publisher, payload):
    done = threading.Event()

    def send():
        while not done.wait(0.02):
            publisher.put(payload)

    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def is_heard(publisher):
    return publisher.plain.matching_status.matching


@pytest.mark.parametrize(("columns", "rows"), [(80, 24), (200, 50)])
def test_it_shows_the_robot(top, robot, columns, rows):
    screen = top(robot, columns=columns, rows=rows)
    screen.expect(
        r"\A rozen top .*connected",
        rf"/joint_states .*{RATE} +0 +[▁-▇]{{2}}",
        r"/cmd_vel .* no (publisher|sender)",
        r"/demo_robot +pub",
        # Only the robot knows this type.
        r"/battery \[.*\n(.*\n)*.* \w+: ",
        r"q quit.*\Z",
        without="/rosout",
    )
    screen.press("q")
    assert screen.wait() == 0


def test_a_filter_and_a_node_narrow_the_list(top, robot):
    screen = top(robot, rows=28)
    screen.expect("/scan")
    screen.press("/DESCRIPTIONq\x7f\r")
    screen.expect("Topics 1/1 with 'DESCRIPTION'", "data: .*<robot", without="/scan")
    screen.press("/zzz")
    screen.expect("No topic matches")
    screen.press(ESCAPE)
    screen.expect("/scan", "/battery")
    screen.press("\t" + DOWN)
    screen.expect("Topics 1/2 of /camera", "encoding: ", without="/scan")
    screen.press(UP + "\t\t" + END)
    screen.expect(r"/tf_static \[")
    screen.press(UP + UP)
    screen.expect(r"/scan \[", "angle_min: ")
    screen.press("\t\t" + END)
    screen.expect("intensities:", without="angle_min")


def test_it_follows_the_size_of_the_window(top, robot):
    screen = top(robot, columns=1, rows=1)
    screen.expect(r"\S")
    for columns, rows, pattern in [
        (19, 5, "Too small"),
        (20, 6, "/battery"),
        (200, 50, r"TYPE.*\n.*/battery(.*\n)+ q quit.*\Z"),
        (2, 2, "To"),
        (40, 10, r"/joint_states +[\d.]+ Hz"),
        (80, 24, r"╭ Nodes.*╮$"),
    ]:
        screen.resize(columns, rows)
        screen.expect(pattern)


@pytest.mark.parametrize(
    ("way_out", "status"),
    [
        ("\x03", 0),
        (signal.SIGTERM, 0),
        (signal.SIGHUP, -signal.SIGHUP),
        (signal.SIGQUIT, -signal.SIGQUIT),
        (signal.SIGSEGV, -signal.SIGSEGV),
    ],
)
def test_the_terminal_is_given_back(top, router, way_out, status, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # For a core file.
    screen = top(router.endpoint)
    screen.expect("No topics")
    (screen.press if isinstance(way_out, str) else screen.popen.send_signal)(way_out)
    assert screen.wait() == status


def test_a_lost_router_shows_and_log_lines_wait(keep, top, router):
    screen = top(router.endpoint)
    screen.expect("connected")
    router.kill()
    screen.expect(r"\A rozen top +Router lost", r"╯\n .*router.*\Z")
    assert b"[WARN]" not in screen.output
    stranger = keep(foreign.Node(keep(Router(port=router.port)).endpoint))
    with sending(stranger.publisher("/back", NUMBER), foreign.number(7)):
        screen.expect("connected", f"/back .*{RATE}", "data: 7")
    screen.press("q")
    assert screen.wait() == 0
    assert re.search(rb"\[WARN\].*router", screen.output.rsplit(b"\x1b[?1049l")[-1])


def test_a_slow_type_holds_nothing_up(top, router, stranger):
    answers = threading.Event()

    def answer(_):
        if answers.is_set():
            return {"successful": True, "type_description": describe(GAUGE)}
        return None

    server = stranger.serve(*DESCRIBER, answer)
    with (
        sending(stranger.publisher("/gauge", GAUGE), foreign.number(3)),
        sending(stranger.publisher("/number", NUMBER), foreign.number(7)),
    ):
        screen = top(router.endpoint)
        screen.expect("Waiting for a message")
        wait_until(lambda: screen.text() and server.requests, "the question")
        screen.press(DOWN)
        screen.expect("data: 7", f"/gauge .*{RATE}")
        leaver, asked = top(router.endpoint), len(server.requests)
        wait_until(lambda: leaver.text() and len(server.requests) > asked, "its question")
        leaver.press("q")
        assert leaver.wait() == 0
        answers.set()
        screen.press(UP)
        screen.expect("level: 3")


def test_a_type_that_nobody_tells_and_a_corrupt_message_are_explained(top, router, stranger):
    stranger.serve(*DESCRIBER, lambda _: {"successful": False, "failure_reason": "secret"})
    with (
        sending(stranger.publisher("/gauge", GAUGE), foreign.number(3)),
        sending(stranger.publisher("/text", STRING), foreign.number(1000)),
    ):
        screen = top(router.endpoint, columns=120)
        screen.expect("secret", f"/gauge .*{RATE}")
        screen.press(DOWN)
        screen.expect("is corrupt")


def test_only_what_is_in_sight_is_heard(top, router, stranger):
    publishers = [stranger.publisher(f"/t{number:02}", NUMBER) for number in range(40)]
    screen = top(router.endpoint)

    def heard_is_shown():
        shown = {int(number) for number in re.findall(r"│ /t(\d\d)", screen.text())}
        return shown == {n for n, publisher in enumerate(publishers) if is_heard(publisher)}

    screen.expect("Topics 1/40", without="/t39")
    wait_until(heard_is_shown)
    screen.press(END)
    screen.expect("Topics 40/40", without="/t00")
    wait_until(heard_is_shown)
    for key_in_tmux, row in (("\x1b[1~", 1), ("\x1b[4~", 40)):
        screen.press(key_in_tmux)
        screen.expect(f"Topics {row}/40")


def test_a_heavy_topic_is_sampled_unless_selected(top, router, stranger):
    stranger.publisher("/a", NUMBER)
    heavy = stranger.publisher("/heavy", STRING)
    with sending(heavy, string("x" * 10_000)):
        screen = top(router.endpoint, "--sample-above", 0.02)
        screen.expect(r"/heavy .*~[\d.]+ Hz +~[\d.]+ kB/s +0 +sampled")
        wait_until(lambda: screen.text() and not is_heard(heavy), "the rest")
        screen.press(DOWN)
        screen.expect(f"/heavy .*{RATE}", "data: xxx")


def test_the_networks_text_stays_text(keep, top, router):
    stranger = keep(foreign.Node(router.endpoint, name="n\x1b[2Jx"))
    with sending(stranger.publisher("/text", STRING), string("\x1b]0;title\x07日本")):
        screen = top(router.endpoint, env={"NO_COLOR": "1"})
        screen.expect(r"/n\\x1b\[2Jx", "data: .*title.*日")
    assert screen.screen.title == ""
    cells = [cell for line in screen.screen.buffer.values() for cell in line.values()]
    assert {cell.fg for cell in cells} == {"default"}


def test_json_has_a_line_a_topic_and_interval(robot):
    lines = json_lines(run("top", "--json", "--count", 2, "--connect", robot).out)
    names = [line["topic"] for line in lines]
    assert names == sorted(set(names)) * 2 and "/rosout" not in names
    last = {line["topic"]: line for line in lines}
    assert last["/scan"]["types"] == ["sensor_msgs/msg/LaserScan"]
    assert last["/scan"]["hz"] > 0 and last["/scan"]["time_ns"] > lines[0]["time_ns"]
    assert [last["/cmd_vel"][key] for key in ("publishers", "subscribers", "hz")] == [0, 1, 0]
    chosen = run("top", "-a", "rosout", "--json", "--count", 1, "-i", 0.1, "--connect", robot)
    assert [line["topic"] for line in json_lines(chosen.out)] == ["/rosout"]


def test_json_counts_bytes_and_loss_and_sees_a_stop(tool, stranger):
    publisher = stranger.publisher("/number", NUMBER)
    top = tool("top", "--json", "--interval", 0.2)
    publisher.matched().put(foreign.number(1))
    publisher.sequence += 5
    with sending(publisher, foreign.number(2)):
        line = json_lines(top.expect(r'"hz":[1-9].*"lost":5,')[0])[0]
    assert line["bytes_per_s"] == pytest.approx(line["hz"] * len(foreign.number(2)))
    top.wait_until(lambda: '"hz":0,"bytes_per_s":0,"lost":5' in top.out[-1], "the stop showed")
    top.interrupt()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [([], "needs a terminal"), (["--json", "-i", 0], "0.1 or more"), (["--count", 1], "--json")],
)
def test_wrong_usage(router, arguments, said):
    assert said in run("top", "--connect", router.endpoint, *arguments, status=2).err
