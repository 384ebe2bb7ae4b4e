"""`rozen param`, with the demo robot and with a node that has parameters of every type."""

import json
import re

import pytest
import yaml

from harness import BUILD, Process, json_lines, run

HEAD = "/demo_robot:\n  ros__parameters:\n"


def commands_on(endpoint):
    return lambda *arguments, **options: run("--connect", endpoint, "param", *arguments, **options)


@pytest.fixture
def param(robot):
    return commands_on(robot)


@pytest.fixture(params=["jazzy", "humble"])
def typed(request, keep, router):
    """The same for /param_node."""
    program = BUILD / "tests" / "param_node"
    distro = {"ROS_DISTRO": request.param}
    keep(Process(program, "--connect", router.endpoint, env=distro)).expect("ready")
    return commands_on(router.endpoint)


@pytest.fixture
def load(param, tmp_path):
    def load(text, *flags, **options):
        (tmp_path / "robot.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return param("load", "/demo_robot", tmp_path / "robot.yaml", *flags, **options)

    return load


def values(param, node="/demo_robot"):
    return json.loads(param("dump", node, "--json").out)[node]["ros__parameters"]


def test_parameters_are_listed(param):
    assert {"/camera:", "/demo_robot:", "  nickname"} <= set(param("list").out.splitlines())
    assert param("list", "demo_robot", "--filter", "sp|use", "--param-type").out == (
        "  speed (type: double)\n  use_sim_time (type: boolean)\n"
    )
    assert json_lines(param("list", "--param-prefixes", "serial", "--json").out) == [
        {"node": "/demo_robot", "name": "serial"}
    ]
    assert "regular expression" in param("list", "--filter", "(", status=2).err


def test_a_parameter_is_described(param):
    assert param("describe", "/demo_robot", "speed", "serial").out == (
        "Parameter name: speed\n  Type: double\n  Description: Cruising speed in m/s\n"
        "  Constraints:\n    Min value: 0.0\n    Max value: 2.0\n"
        "Parameter name: serial\n  Type: string\n  Constraints:\n    Read only: true\n"
    )
    assert json_lines(param("describe", "/demo_robot", "serial", "--json").out) == [
        {"name": "serial", "type": "string", "read_only": True}
    ]


def test_a_parameter_is_set_and_read(param):
    assert param("set", "/demo_robot", "speed", "1.25").out == "Set parameter successful\n"
    assert param("get", "/demo_robot", "speed", "--hide-type").out == "1.25\n"
    assert json_lines(param("get", "/demo_robot", "speed", "--json").out) == [
        {"name": "speed", "type": "double", "value": 1.25}
    ]


def test_values_take_the_type_of_their_parameter(typed):
    for name, text, shown in [
        ("gain", "-1.5", "Double value is: -1.5"),
        ("gain", "-2", "Double value is: -2.0"),
        ("gain", "-.5", "Double value is: -0.5"),
        ("gain", "-1e-5", "Double value is: -1e-05"),
        ("flag", "False", "Boolean value is: False"),
        ("wheels", "6", "Integer value is: 6"),
        ("label", "y", "String value is: y"),
        ("label", "list", "String value is: list"),
        ("label", "{}", "String value is: {}"),
        ("label", "#007: [a", "String value is: #007: [a"),
        ("label", "''", "String value is: "),
        ("label", "a\x1b[2J", r"String value is: a\x1b[2J"),
        ("arrays.ints", "[-1, 2]", "Integer values are: [-1, 2]"),
        ("arrays.ints", "[]", "Integer values are: []"),
        ("arrays.doubles", "[1, 2]", "Double values are: [1.0, 2.0]"),
        ("arrays.doubles", "[0, 0.5]", "Double values are: [0.0, 0.5]"),
        ("arrays.deep.strings", "[x, y, 1]", "String values are: ['x', 'y', '1']"),
        ("arrays.bytes", "[0, 255]", "Byte values are: [0, 255]"),
        ("arrays.bools", "[true]", "Boolean values are: [True]"),
        ("arrays.deep.strings", "[a, b c]", "String values are: ['a', 'b c']"),
    ]:
        typed("set", "/param_node", name, text)
        assert typed("get", "/param_node", name).out == f"{shown}\n"


def test_several_are_set_each_or_all_at_once(param):
    change = ("set", "/demo_robot", "speed", "0.25", "serial", "other")
    param(*change, "--atomic", status=1)
    assert values(param)["speed"] != 0.25
    assert param(*change, status=1).out == "Set parameter speed successful\n"
    assert values(param)["speed"] == 0.25
    assert "has no value" in param(*change[:-1], status=2).err


def test_a_refusal_fails_with_its_reason(param):
    before = values(param)
    for name, text, reason in [
        ("speed", "-1.5", "range"),
        ("speed", "fast", "double"),
        ("serial", "x", "read-only"),
    ]:
        refused = param("set", "/demo_robot", name, text, "--json", status=1)
        assert reason in refused.err
        assert json_lines(refused.out)[0]["successful"] is False
    assert "empty" in param("set", "/demo_robot", "nickname", "", status=2).err
    assert "Deleting parameter failed" in param("delete", "/demo_robot", "speed", status=1).err
    assert values(param) == before


def test_mistakes_get_the_nearest_name(param):
    for verb, *rest in [("get",), ("describe",), ("delete",), ("set", 1)]:
        assert "nearest is 'speed'" in param(verb, "/demo_robot", "sped", *rest, status=1).err
    assert "nearest is /demo_robot" in param("dump", "/demo_robt", "--timeout", 0, status=1).err


def test_deleting_sends_a_value_that_is_not_set(router, stranger):
    types = "rcl_interfaces/srv"
    stranger.serve(
        "/foreign/describe_parameters",
        f"{types}/DescribeParameters",
        lambda _: {"descriptors": [{"name": "note", "type": 4, "dynamic_typing": True}]},
    )
    server = stranger.serve(
        "/foreign/set_parameters",
        f"{types}/SetParameters",
        lambda _: {"results": [{"successful": True}]},
    )
    deleted = commands_on(router.endpoint)("delete", "/foreign", "note", "--timeout", 40)
    assert deleted.out == "Deleted parameter successfully\n"
    [sent] = server.request().value["parameters"]
    assert (sent["name"], sent["value"]["type"]) == ("note", 0)


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_dump_loads_back(typed, tmp_path, flags):
    typed("set", "/param_node", "label", "1.0")
    typed("set", "/param_node", "arrays.doubles", "[]")
    before = values(typed, "/param_node")
    dump = typed("dump", "/param_node", *flags).out
    assert yaml.safe_load(dump)["/param_node"]["ros__parameters"]["label"] == "1.0"
    (tmp_path / "dump").write_text(dump)
    for name, text in {"label": "x", "arrays.doubles": "[1.5]", "arrays.bytes": "[]"}.items():
        typed("set", "/param_node", name, text)
    loaded = typed("load", "/param_node", tmp_path / "dump")
    assert loaded.out.splitlines() == [f"Set parameter {name} successful" for name in before]
    assert values(typed, "/param_node") == before


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("    speed: [1, ", "robot.yaml:5: "),
        ("\tspeed: 1.0", "robot.yaml:4: .*tabs"),
        ("    speed:", "robot.yaml:4: a value is missing"),
        ("    speed: 1,5", "robot.yaml:4: speed: its type is double, not string"),
        ("    speed: 9.0", "robot.yaml:4: speed: 9.0 is not in the range"),
        ("    sped: 1.0", "robot.yaml:4: sped: .*nearest is speed"),
        ("    serial: other", "robot.yaml:4: serial: it is read-only"),
    ],
)
def test_a_bad_file_names_its_line_and_sets_nothing(param, load, line, reason):
    assert re.search(reason, load(f"{HEAD}    nickname: Changed\n{line}\n", status=1).err)
    assert values(param)["nickname"] == "Rosie"


def test_a_partial_load_sets_what_it_can(param, load):
    loaded = load(f"{HEAD}    nickname: Changed\n    speed: 9.0\n", "--partial", status=1)
    assert "robot.yaml:4: Set parameter speed failed" in loaded.err
    assert values(param)["nickname"] == "Changed"


def test_wildcards_set_what_the_node_has(param, load):
    text = f"/**:\n  ros__parameters:\n    speed: 1\n    other: 2\n{HEAD}    nickname: Bo\n"
    load(text, "--no-use-wildcard")
    assert values(param)["speed"] == 0.45
    assert "robot.yaml:4: passed over other" in load(text).err
    assert values(param).items() >= {"speed": 1.0, "nickname": "Bo"}.items()


def test_a_file_that_sets_nothing_fails(param, load, tmp_path):
    assert "sets nothing" in load("", status=1).err
    assert "in it is demo" in load("demo:\n  ros__parameters: {speed: 1.0}", status=1).err
    assert "cannot be read" in param("load", "/demo_robot", tmp_path / "none", status=1).err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_loads(param, load, encoding):
    load(f"{HEAD}    nickname: Zoë \n".replace("\n", "\r\n").encode(encoding))
    assert values(param)["nickname"] == "Zoë"
