"""The Tab key, in real shells on a terminal."""

import os
import pty
import re
import select
import shutil
import subprocess

import pytest

from harness import ROOT, ROZEN, clean_environment, free_port, run, wait_until
from puppet import INT

# Ctrl-T prints the line as it stands, and clears it.
SHELLS = {
    "bash": (
        ["bash", "--norc", "--noprofile"],
        r"""bind -x '"\C-t": printf "<%s:%s>\n" LINE "$READLINE_LINE"; READLINE_LINE='""",
    ),
    "zsh": (
        ["zsh", "-f"],
        r"""show() { printf "<%s:%s>\n" LINE "$BUFFER"; BUFFER= }; """
        "zle -N show; bindkey '^T' show",
    ),
}


class Shell:
    def __init__(self, name, folder, endpoint):
        command, binding = SHELLS[name]
        path = f"{ROZEN.parent}:{ROOT}/.deps/env/bin:{os.environ['PATH']}"
        assert shutil.which(name, path=path), f"{name} is not installed"
        self.terminal, theirs = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            cwd=folder,
            env=clean_environment(
                PATH=path, HOME=str(folder), TERM="vt100", ZENOH_CONNECT=endpoint
            ),
        )
        os.close(theirs)
        self.screen = ""
        self.type(f"source <(rozen completion {name}); {binding}; PS1=ready$((1+1))\n", "ready2")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)
        print(self.screen)

    def type(self, keys, until):
        """Returns the first match of `until` in what the shell then prints."""
        start = len(self.screen)
        os.write(self.terminal, keys.encode())

        def appeared():
            while select.select([self.terminal], [], [], 0)[0]:
                self.screen += os.read(self.terminal, 65536).decode(errors="replace")
            return re.search(until, self.screen[start:])

        return wait_until(appeared, until)

    def complete(self, line):
        return self.type(f"{line}\t\x14", r"<LINE:(.*)>\r*\n")[1].rstrip()


@pytest.fixture(params=SHELLS)
def shell(request, keep, tmp_path):
    return lambda endpoint: keep(Shell(request.param, tmp_path, endpoint))


def assert_completes(shell, *cases):
    """In each case, what follows the bar is what Tab adds."""
    for case in cases:
        assert shell.complete(case.split("|")[0]) == case.replace("|", "").rstrip()


def test_live_names(shell, robot):
    assert_completes(
        shell(robot),
        "rozen topic echo /joi|nt_states",
        "rozen topic echo --count 3 --once batt|ery",
        "rozen topic hz /pose /sc|an",
        "rozen topic pub /cmd_vel |geometry_msgs/msg/Twist",
        "rozen node info /d|emo_robot",
        "rozen service call /set_c|harging",
        "rozen service call /camera/get_state |lifecycle_msgs/srv/GetState",
        "rozen action send_goal |/drive",
        "rozen param get /demo_robot nick|name",
        "rozen lifecycle set |/camera",
        "rozen lifecycle set /camera de|activate",
    )


def test_the_router_on_the_line_is_the_one_asked(shell, robot):
    assert_completes(
        shell(f"127.0.0.1:{free_port()}"),
        f"rozen --connect {robot} topic echo /sc|an",
        f"rozen topic echo --connect='{robot}' /sc|an",
        f"rozen topic echo --connect {robot} --domain 5 /sc|",
    )


def test_with_no_router_it_is_silent_and_completes_the_rest(shell, tmp_path):
    (tmp_path / "workspace").mkdir()
    offline = shell(f"127.0.0.1:{free_port()}")
    assert_completes(
        offline,
        "rozen topi|c",
        "rozen topic ec|ho",
        "rozen topic echo /us|",
        "rozen topic echo /t --save|-image",
        "rozen topic list --dis|tro",
        "rozen topic list --distro hum|ble",
        "rozen topic pub /t --qos-durability=tr|ansient_local",
        "rozen topic pub /t sensor_msgs/msg/LaserS|can",
        "rozen interface show std_srvs/srv/Tri|gger",
    )
    assert offline.complete("rozen --interfaces works").startswith("rozen --interfaces workspace")
    assert "router" not in offline.screen


def test_a_frozen_router_does_not_hang_it(router):
    with router.frozen():
        result = run("__complete", "rozen topic echo /", env={"ZENOH_CONNECT": router.endpoint})
    assert (result.out, result.err) == ("", "")


def test_names_from_the_network_never_reach_the_shell_as_code(shell, router, stranger, tmp_path):
    for name in ("/a`>made`", "/a;>made", "/a&b", "/a b", "/a\x1b[2J", "/a'b", "/after"):
        stranger.announce(stranger.describe("MP", name, INT)[1])
    wait_until(
        lambda: (
            "/after" in (names := run("topic", "list", "--connect", router.endpoint).out)
            and ">made" in names
        )
    )
    assert_completes(
        shell(router.endpoint),
        "rozen topic echo /a|fter",
        "rozen topic echo '$(>made)' std_msgs/msg/Hea|der",
    )
    assert not (tmp_path / "made").exists()
