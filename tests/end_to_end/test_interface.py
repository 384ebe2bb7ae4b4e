"""`rozen interface`, whose text is that of `ros2 interface`."""

import pytest

from harness import VECTORS, json_lines, run, write_files

STATUS = """\
# The robot's state.

Battery[] batteries  # Each one.
uint8 IDLE=0
float32 limit inf
"""


@pytest.fixture
def workspace(tmp_path):
    return write_files(
        tmp_path,
        {
            "robot/msg/Status.msg": STATUS,
            "robot/msg/Battery.msg": "# A cell.\nbuiltin_interfaces/Time stamp # Read.\n",
            "robot/srv/Dock.srv": "string[] names [a]\n---\nBattery names\n",
            "robot/action/Go.action": "bool fast true\n---\n---\n",
        },
    )


def interface(*arguments, stdin=b""):
    return run("interface", *arguments, stdin=stdin).out


def records(*arguments):
    return json_lines(interface(*arguments, "--json"))


def test_hash_of_everything_is_the_table_of_ros():
    assert interface("hash") == (VECTORS / "jazzy-hashes.tsv").read_text()


def test_list_groups_by_category():
    lines = interface("list").splitlines()
    headings = [line for line in lines if not line.startswith("    ")]
    assert headings == ["Messages:", "Services:", "Actions:"]
    assert "    std_srvs/srv/SetBool" in lines
    assert not any(line.endswith("_Request") for line in lines)
    assert interface("list", "-a").startswith("Actions:\n    example_interfaces/action/Fibonacci\n")
    assert {"type": "std_srvs/srv/Empty", "kind": "srv"} in records("list", "-s")


def test_package_and_packages(workspace):
    assert interface("package", "robot", "-s", "-a", "--interfaces", workspace) == (
        "robot/srv/Dock\nrobot/action/Go\n"
    )
    assert interface("packages", "-a", "--interfaces", workspace).split() == [
        "example_interfaces",
        "robot",
        "test_msgs",
        "tf2_msgs",
    ]
    assert {"package": "service_msgs"} in records("packages")
    assert {"package": "service_msgs"} not in records("packages", "--distro", "humble")
    assert "sensor_msgs" in run("interface", "package", "sensr_msgs", status=1).err


def test_a_broken_file_is_a_warning_that_hides_no_other(workspace):
    write_files(workspace, {"robot/msg/Bad.msg": "\nint8 a 300\n"})
    result = run("interface", "package", "robot", "-m", "--interfaces", workspace)
    assert result.out == "robot/msg/Battery\nrobot/msg/Status\n"
    assert "Bad.msg:2: the default of 'a'" in result.err
    result = run("interface", "hash", "robot/Bad", "--interfaces", workspace, status=1)
    assert result.out == ""
    assert "Bad.msg:2" in result.err


def test_show_indents_nested_types(workspace):
    def show(*arguments):
        return interface("show", *arguments, "--interfaces", workspace)

    time = "\t\tint32 sec\n\t\tuint32 nanosec\n"
    battery = "\tbuiltin_interfaces/Time stamp\n" + time
    commented = "\t# A cell.\n\tbuiltin_interfaces/Time stamp # Read.\n" + time
    assert show("robot/Status") == STATUS.replace("one.\n", "one.\n" + battery)
    assert show("robot/Status", "--all-comments") == STATUS.replace("one.\n", "one.\n" + commented)
    assert show("robot/Status", "--no-comments") == (
        f"Battery[] batteries\n{battery}uint8 IDLE=0\nfloat32 limit inf\n"
    )
    assert show("robot/srv/Dock") == "string[] names [a]\n---\nBattery names\n" + battery
    assert show("robot/srv/Dock_Request") == 'string[] names ["a"]\n'


def test_show_writes_idl_as_a_msg_file(tmp_path):
    structs = "struct S_Request { long a[2]; }; struct S_Response { wchar b; };"
    write_files(tmp_path, {"pkg/srv/S.idl": f"module pkg {{ module srv {{ {structs} }}; }};"})
    assert interface("show", "pkg/S", "--interfaces", tmp_path) == "int32[2] a\n---\nwchar b\n"


def test_show_reads_a_pipe():
    assert interface("show", "-", stdin=b"std_msgs/msg/String\n") == "string data\n"


def test_show_as_json(workspace):
    (hashed,) = records("hash", "robot/Status", "--interfaces", workspace)
    assert records("show", "robot/Status", "--interfaces", workspace) == [
        {
            **hashed,
            "fields": [
                {"name": "batteries", "type": "robot/Battery[]"},
                {"name": "limit", "type": "float32", "default": "Infinity"},
            ],
            "constants": [{"name": "IDLE", "type": "uint8", "value": 0}],
            "definition": interface("show", "robot/Status", "--interfaces", workspace),
        }
    ]


def test_proto_is_what_one_sends(workspace):
    assert interface("proto", "std_msgs/String") == "\"data: ''\n\"\n"
    assert interface("proto", "robot/Go", "--no-quotes", "--interfaces", workspace) == (
        "fast: true\n\n"
    )
    assert records("proto", "robot/Dock", "--interfaces", workspace) == [{"names": ["a"]}]


def test_diff_of_distros_and_hashes():
    event = "lifecycle_msgs/TransitionEvent"
    assert interface("diff", event, "--to", "lyrical") == (
        "removed   timestamp: uint64\nadded     stamp: builtin_interfaces/Time\n"
    )
    humble = interface("hash", "sensor_msgs/Range", "--distro", "humble").split()[1]
    assert records("diff", "sensor_msgs/Range", "--from", humble) == [
        {"change": "added", "path": "variance", "before": None, "after": "float32"}
    ]
    assert interface("diff", event, "--from", "humble") == "The fields are the same.\n"


def test_diff_of_folders_and_types(tmp_path):
    for name, level in (("old", "int8"), ("new", "int16")):
        write_files(
            tmp_path / name, {"pkg/srv/A.srv": "B[] all\n---", "pkg/msg/B.msg": f"{level} level"}
        )
    assert interface("diff", "pkg/A", "--from", tmp_path / "old", "--to", tmp_path / "new") == (
        "retyped   request_message.all[].level: int8 -> int16\n"
    )
    assert interface("diff", "std_msgs/Int8", "std_msgs/Bool") == "retyped   data: int8 -> bool\n"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("show std_msgs/Strng", 1, "std_msgs/msg/String"),
        ("show String", 2, "not a type name"),
        ("show std_msgs/String --all-comments --no-comments", 2, "either"),
        ("list --interfaces no-such-folder", 2, "no-such-folder"),
        ("diff std_msgs/String", 2, "--from"),
        ("diff std_msgs/String --to jazy", 2, "jazy"),
        ("diff std_msgs/String --to RIHS01_00", 1, "RIHS01_00"),
        ("hash geometry_msgs/PoseStamped --max-type-nesting 2", 1, "limit of 2"),
    ],
)
def test_wrong_input_is_named(arguments, status, cause):
    assert cause in run("interface", *arguments.split(), status=status).err
