"""`zenoh_put` and `zenoh_get` are no way around `--allow-write`.

Each refused call is then made by a plain Zenoh session, to show that it would have got through.
"""

import random
import re

import pytest
import zenoh

import foreign
from foreign_types import ADD, hash_of, serialize
from harness import wait_until
from mcp_client import Mcp
from mcp_zenoh import STRING, key_of, sample, serve, settle

TWIST = "geometry_msgs/msg/Twist"
TAG = "geometry_msgs::msg::dds_::Twist_"
TOPIC = f"17/base/cmd_vel/{TAG}/{hash_of(TWIST)}"
SERVICE = f"17/base/add/example_interfaces::srv::dds_::AddTwoInts_/{hash_of(ADD)}"
BRIDGE = "@/b1/@ros2_lv"


def on_humble(key):
    return f"{key.rsplit('/', 1)[0]}/{foreign.HUMBLE_HASH}"


class Spy:
    """Notes each put and get that reaches its keys."""

    def __init__(self, mcp, node, control):
        self.mcp, self.node, self.control, self.seen = mcp, node, control, []
        self.marks = node.listen("mark")

    def watch(self, *keys):
        for key in keys:
            self.node.listen(key, self.seen.append)
            serve(self.node, key, self.on_query)

    def on_query(self, query):
        with query:
            self.seen.append(query.payload)

    def announce(self, *tokens):
        for token in tokens:
            self.node.announce(token)
        settle(self.node)

    def assert_saw_nothing(self):
        self.mcp.call("zenoh_put", key="mark", value="")
        wait_until(lambda: self.marks, "the mark")
        self.marks.clear()
        assert not self.seen

    def assert_puts_refused(self, keys, words="ros_publish.*--allow-write", value="1"):
        for key in keys:
            self.assert_refused(words, "zenoh_put", key=key, value=value)
            self.assert_gets_through(lambda key=key: self.control.put(key, value), key)

    def assert_gets_refused(self, selectors):
        for selector in selectors:
            self.assert_refused("ros_call.*--allow-write", "zenoh_get", selector=selector)
            self.assert_gets_through(lambda s=selector: list(self.control.get(s)), selector)

    def assert_refused(self, words, tool, **arguments):
        assert re.search(words, self.mcp.error(tool, **arguments)), arguments
        self.assert_saw_nothing()

    def assert_gets_through(self, send, key):
        send()
        self.control.put("mark", "")
        wait_until(lambda: self.marks, "the mark")
        wait_until(lambda: self.seen, f"{key} to get through")
        self.marks.clear()
        self.seen.clear()


@pytest.fixture
def spy(keep, router, stranger):
    mcp = keep(Mcp(router.endpoint, "--allow-write", "/base/cmd_vel"))
    return Spy(mcp, stranger, keep(foreign.open_session("client", [router.endpoint])))


def test_no_put_reaches_a_topic_that_is_not_even_in_the_graph(spy):
    keys = [TOPIC, on_humble(TOPIC), f"{TOPIC}/_buf_cpu", f"{TOPIC}/_buf/00ff"]
    signals = [f"{TOPIC}/@adv/pub/a/1/_", f"{TOPIC}/@rozen/alive", "@ros2_lv/17/a"]
    spy.watch(*keys, *signals)
    spy.assert_puts_refused(keys + signals)
    spy.assert_puts_refused(
        [
            *("**", "17/**", "*/**", "1$*/**", "$*7/**", "**/cmd_vel/**", "*/*/*/*/*"),
            *("17/base/cmd_vel/*/*", "**/$*Twist$*/*", "**/RIHS$*", "**/Type$*", "**/$*ed"),
            *("**/_buf_cpu", "**/_buf/*", "**/00ff", "**/@adv/**", "**/@rozen/*", "**/@ros2_lv/**"),
        ]
    )


def test_no_get_calls_a_service_that_is_not_even_in_the_graph(spy):
    spy.watch(SERVICE, on_humble(SERVICE))
    spy.assert_gets_refused(
        [
            *(SERVICE, on_humble(SERVICE), f"{SERVICE}?a=::msg::dds_::/@adv/b"),
            *("**", "**?_anyke", "17/**", "$*7/**", "**/add/**", "*/*/*/*/*", "**/$*srv$*/*"),
            *("**/RIHS$*", "**/$*Supported"),
        ]
    )


def test_no_random_wildcard_gets_through(spy):
    keys = [TOPIC, on_humble(TOPIC), f"{TOPIC}/_buf_cpu", SERVICE, on_humble(SERVICE)]
    dice = random.Random(6)

    def blur(chunk):
        start, end = sorted(dice.sample(range(len(chunk) + 1), 2))
        return dice.choice([chunk, "*", "**", f"{chunk[:start]}$*{chunk[end:]}"])

    for _ in range(300):
        key = dice.choice(keys)
        pattern = zenoh.KeyExpr.autocanonize("/".join(map(blur, key.split("/"))))
        assert pattern.intersects(key)
        assert "ROS topic" in spy.mcp.error("zenoh_put", key=str(pattern), value="1")
        if "/add/" in key:
            assert "ROS service" in spy.mcp.error("zenoh_get", selector=str(pattern))


def test_a_robot_behind_a_zenoh_namespace(keep, router, spy):
    robot = keep(foreign.open_session("client", [router.endpoint], namespace="fleet/r1"))
    tokens = spy.node.watch("fleet/r1/@ros2_lv/**")
    keep(robot.liveliness().declare_token("@ros2_lv/17/a1/0/0/NN/%/%/base"))
    wait_until(lambda: tokens, "the node's token")
    spy.watch(f"fleet/r1/{TOPIC}", f"fleet/r1/{SERVICE}")
    spy.assert_puts_refused([f"fleet/r1/{TOPIC}", "fleet/**", "fleet/r1/17/base/cmd_vel/*/*"])
    spy.assert_gets_refused([f"fleet/r1/{SERVICE}", "fleet/**", "f$*/*/17/**"])
    assert spy.mcp.call("zenoh_get", selector="fleet/r1/status/**")["count"] == 0


@pytest.mark.parametrize("prefix", ["", "site/"])
def test_the_plain_names_of_zenoh_bridge_ros2dds(spy, prefix):
    def under(*keys):
        return [prefix + key for key in keys]

    spy.announce(
        *under(
            BRIDGE,
            f"{BRIDGE}/MS/bot§cmd_vel/geometry_msgs§msg§Twist/:1:0:0,10",
            f"{BRIDGE}/MP/bot§odom/nav_msgs§msg§Odometry/:::",
            f"{BRIDGE}/SS/bot§dock/std_srvs§srv§Trigger",
            f"{BRIDGE}/AS/arm§move/arm§action§Move",
        )
    )
    topics = under("bot/cmd_vel", "bot/odom", "arm/move/_action/status")
    services = under("bot/dock", "arm/move/_action/cancel_goal", "arm/move/_action/send_goal")
    spy.watch(*topics, *services)
    spy.assert_puts_refused(topics + under("bot/*", "*/cmd_vel", "b$*/**", "**/status"))
    spy.assert_gets_refused(services + under("bot/*", "**/dock", "arm/**", "*/do$*"))

    # The bridge drops such a request, so a service whose token is yet to come is safe too.
    spy.watch("bot/new")
    spy.mcp.call("zenoh_get", selector="bot/new")
    assert [payload.to_bytes() for payload in spy.seen] == [b""]
    assert spy.mcp.call("zenoh_put", key=f"{prefix}bot/note", value="1")["ok"]


def test_a_value_with_a_cdr_header_is_refused_on_any_key(spy):
    spy.watch("rt/cmd_vel")
    for header in ("\0\0\0\0", "\0\1\0\0", "\0\3\0\0", "\0\7\0\3"):
        spy.assert_puts_refused(["rt/cmd_vel"], "CDR header.*ros_publish", header + "\0" * 48)


def test_no_put_reaches_an_admin_space(spy):
    key = "@/a1/router/config/plugins"
    spy.watch(key, f"site/{key}")
    spy.assert_puts_refused([key, "@/**", "**/@/**", "@/*/router/**", f"site/{key}"], "admin space")


def test_read_only_forbids_every_put(keep, router, spy):
    spy.watch("demo/x")
    reader = keep(Mcp(router.endpoint, "--read-only"))
    assert "--read-only" in reader.error("zenoh_put", key="demo/x", value="1")
    assert reader.call("zenoh_get", selector="@/*/router")["count"] == 1
    spy.assert_saw_nothing()
    assert not reader.lines("zenoh_put demo/x")


def test_each_put_is_logged_on_one_line(keep, router):
    mcp = keep(Mcp(router.endpoint, env={"ROZEN_LOG": "error"}))
    mcp.call("zenoh_put", key="demo/\x1bx", value="on\nor off")
    [line] = wait_until(lambda: [line for line in mcp.err if "zenoh_put" in line], "the log")
    assert r"demo/\x1bx" in line.lower()
    assert r'9 bytes, "on\nor off"' in line


def test_wildcards_that_cannot_reach_ros_work(spy):
    spy.node.serve("/add", ADD)
    spy.node.subscribe("/cmd_vel", TWIST)
    patterns = {
        "demo/**": "demo/a/b/c",
        "*/status": "7/status",
        "**/battery": "0/a/b/battery",
        "1/sensors/temp/*": "1/sensors/temp/left",
        "2024-$*/**": "2024-05/a/b/c",
        "*/*/*": "a/b/c",
    }
    spy.watch(*patterns.values())
    for pattern in patterns:
        spy.seen.clear()
        spy.mcp.call("zenoh_get", selector=pattern)
        assert spy.seen, pattern
        spy.seen.clear()
        assert spy.mcp.call("zenoh_put", key=pattern, value="1")["ok"]
        spy.mcp.call("zenoh_put", key="mark", value="")
        wait_until(lambda: spy.marks, "the mark")
        spy.marks.clear()
        assert spy.seen, pattern


def test_a_latched_topics_history_can_be_read(spy):
    spy.node.publisher("/map", STRING, history=1).put(serialize(STRING, {"data": "kept"}))
    settle(spy.node)
    for key in (key_of(spy.node, "/map", STRING), "**"):
        replies = spy.mcp.call("zenoh_get", selector=f"{key}/@adv/**?_anyke")["replies"]
        assert replies == [sample("0/map", {"data": "kept"}, "std_msgs/String")]
