"""`--ros-args`, as `ros2 launch` passes them, seen from a peer that is not ours."""

import pytest

from harness import BUILD, Process, wait_until, write_files

LOG = "rcl_interfaces/msg/Log"
# As launch writes it.
LAUNCH_FILE = """/arm/driver:
  ros__parameters:
    arrays.ints: !!python/tuple
    - 7
    - 8
    gain: 0.25
    label: 'on'
"""


@pytest.fixture
def start(keep, router):
    return lambda *arguments: keep(
        Process(BUILD / "tests/param_node", "--connect", router.endpoint, *arguments)
    )


@pytest.fixture
def announced(stranger):
    """The enclave, namespace, kind and name of each endpoint, once the program's last has come."""
    tokens = stranger.watch()  # From before it starts, so that they come in order.

    def endpoints(node):
        wait_until(lambda: any("Empty_" in token for token in list(tokens)), "its last endpoint")
        parts = [token.split("/") for token in list(tokens)]
        found = {
            tuple(part[i].replace("%", "/") for i in (6, 7, 5, 9))
            for part in parts
            if part[8] == node and part[5] != "NN"
        }
        assert found, tokens
        return found

    return endpoints


def test_a_launch_command_line(start, stranger, announced, tmp_path):
    write_files(tmp_path, {"launch_params": LAUNCH_FILE})
    node = start(
        *["mine", "--ros-args", "--enclave", "/safe", "--", "--also-mine", "--ros-args"],
        *["-r", "__node:=driver", "-r", "__ns:=/arm", "--params-file", tmp_path / "launch_params"],
        *["-p", "/arm/driver:wheels:=6", "-p", "serial:=B-2"],
        *["-r", "out:=/joints", "-r", "rostopic://report:=wrong", "-r", "report:=~/status"],
    )
    node.expect(r"^ready \S+ mine --also-mine$")

    found = announced("driver")
    assert {(enclave, ns) for enclave, ns, *_ in found} == {("/safe", "/arm")}
    assert {("MP", "/joints"), ("SS", "/arm/driver/status")} <= {entry[2:] for entry in found}

    client = stranger.client("/arm/driver/get_parameters", "rcl_interfaces/srv/GetParameters")
    names = ["arrays.ints", "gain", "label", "wheels", "serial"]
    ints, gain, label, wheels, serial = client.call({"names": names})["values"]
    assert ints["integer_array_value"] == [7, 8]
    assert (gain["double_value"], wheels["integer_value"]) == (0.25, 6)
    assert (label["string_value"], serial["string_value"]) == ("on", "B-2")
    assert not node.interrupt().err


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("gain: [1, x]", r"robot\.yaml:3: a list has one type"),
        ("wheels: 3", r"'wheels' .*robot\.yaml:3.* steps of 2"),
        ("use_sim_time: 'true'", r"'use_sim_time' .*robot\.yaml:3.* bool"),
    ],
)
def test_a_bad_file_stops_the_program(start, tmp_path, text, complaint):
    write_files(tmp_path, {"robot.yaml": f"/**:\n  ros__parameters:\n    {text}\n"})
    node = start("--ros-args", "--params-file", tmp_path / "robot.yaml").wait(status=1)
    assert node.lines(complaint)


def test_a_mistyped_override_is_pointed_out(start):
    node = start("--ros-args", "-p", "for_another:=1", "-p", "weels:=6")
    node.expect("-p weels .* did you mean 'wheels'")
    assert not node.interrupt().lines("for_another")


@pytest.mark.parametrize(
    ("levels", "detail", "info"),
    [
        ([], False, True),
        (["DEBUG"], True, True),
        (["warn"], False, False),
        (["param_node:=debug", "error"], True, True),
    ],
)
def test_log_levels(start, stranger, levels, detail, info):
    node = start("--ros-args", *(word for level in levels for word in ("--log-level", level)))
    stranger.client("/report", "std_srvs/srv/Empty").call()
    node.interrupt()
    assert (bool(node.lines("in detail")), bool(node.lines("the time is"))) == (detail, info)


def test_logs_can_go_to_rosout_alone(start, stranger):
    logs = stranger.values("/rosout", LOG, history=10)
    node = start("--ros-args", "--disable-stdout-logs")
    stranger.client("/report", "std_srvs/srv/Empty").call()
    wait_until(lambda: any("the time is" in log["msg"] for log in logs), "the line on /rosout")
    assert not node.interrupt().lines("the time is")


@pytest.mark.parametrize(("switch", "present"), [("enable", True), ("disable", False)])
def test_rosout_can_be_left_out(start, announced, switch, present):
    start("--ros-args", f"--{switch}-rosout-logs")
    assert (("/", "/", "MP", "/rosout") in announced("param_node")) == present


def test_the_type_description_service_can_be_left_out(start, announced):
    start("--ros-args", "-p", "start_type_description_service:=false")
    names = {name for *_, name in announced("param_node")}
    assert "/param_node/get_parameters" in names
    assert "/param_node/get_type_description" not in names
