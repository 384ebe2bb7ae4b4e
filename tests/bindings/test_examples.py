"""The examples in C, Go and Rust."""

import shutil
import signal
import threading
from functools import partial

import pytest

import rozen
from harness import BUILD, ROOT, Process, Router, wait_until
from peers.build import cargo_command


@pytest.fixture
def go_examples(toolchain, tmp_path):
    source = shutil.copytree(ROOT / "examples/go", tmp_path / "source")
    toolchain("go", "mod", "edit", f"-replace=rozen={ROOT}/bindings/go", cwd=source)
    toolchain("go", "generate", "./...", cwd=source)
    return lambda name: (
        toolchain("go", "build", "-o", tmp_path, f"./{name}", cwd=source) or tmp_path / name
    )


@pytest.mark.parametrize("language", ["c", "go", "rust"])
def test_each_talks_to_its_other_half(request, keep, router, toolchain, language):
    if language == "rust":
        toolchain(*cargo_command("build", ROOT / "examples/rust"))

    def start(name, *arguments):
        built = {"c": BUILD / "bin" / f"c_{name}", "rust": BUILD / "cargo-rozen/debug" / name}
        program = built.get(language) or request.getfixturevalue("go_examples")(name)
        return keep(Process(program, *arguments, "--connect", router.endpoint))

    start("talker"), start("service", "server"), start("action", "server")
    start("listener").expect("I heard: .*Hello World")
    assert start("service", "client").wait().lines("Result of add_two_ints: 5")
    assert start("action", "client").wait().lines("21,? 34,? 55")


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_the_fleet_client_drives_two_distros(keep, go_examples, is_interrupted):
    arrived = threading.Event()

    def navigate(action, goal):
        while not (arrived.is_set() or goal.wait_for_stop(0.02)):
            goal.publish_feedback(
                action.Feedback(distance_remaining=goal.goal.pose.pose.position.x)
            )

    flags, robots = [], []
    for distro in "humble", "jazzy":
        router, folder = keep(Router()), ROOT / "examples/go/fleet/interfaces" / distro
        action = rozen.Interfaces(folder, distro=distro)["nav2_msgs/action/NavigateToPose"]
        robot = keep(
            rozen.Node("nav2", connect=router.endpoint, distro=distro, use_environment=False)
        )
        robot.action_server("navigate_to_pose", action, partial(navigate, action))
        robots.append(robot)
        flags += [f"-{distro}", router.endpoint]
    fleet = keep(Process(go_examples("fleet"), *flags, "-x", 1.5, "-y", 0))

    def serve_until(condition):
        wait_until(lambda: any([robot.spin(0.005) for robot in robots]) or condition())

    serve_until(lambda: fleet.lines("humble: 1.5 m to go") and fleet.lines("jazzy: 1.5 m to go"))
    fleet.popen.send_signal(signal.SIGINT) if is_interrupted else arrived.set()
    serve_until(lambda: fleet.popen.poll() is not None)
    assert (
        len(fleet.wait(int(is_interrupted)).lines("CANCELED" if is_interrupted else "SUCCEEDED"))
        == 2
    )
    assert fleet.lines("jazzy: .*ErrorCode")
