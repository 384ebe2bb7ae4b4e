"""The fleet of docs/fleet.md: a base and two robots, each a host with a router of its own."""

from certificates import Authority
from guarded import write_rules
from harness import ROZEN, Process, wait_until
from hosts import Cable, Host
from puppet import Puppet
from stress.site_checks import Provider, User

POLICY = """
roles:
  base:
    interfaces: lo
    all: /**
  robot1:
    all: /robot1/**
  robot2:
    all: /robot2/**
    subscribe: /robot1/**
    call: /robot1/add
    call_actions: /robot1/fibonacci
"""
# A router gives a link up after this long without a sign of life. The default is a minute.
SHORT_LEASE = "transport/link/tx/lease=5000;transport/link/tx/keep_alive=5"


class Site:
    def __init__(self, keep, beside=None):
        self.keep, self.host = keep, keep(Host(beside and beside.host))

    def route(self, *arguments, override=""):
        command = (*self.host.enter, ROZEN, "router", *arguments)
        self.router = self.keep(Process(*command, env={"ZENOH_CONFIG_OVERRIDE": override}))
        self.router.expect("Listening")

    def start(self, kind=Puppet, name="puppet"):
        return self.keep(kind(wrapper=self.host.enter, name=name))


class Star:
    """Each robot dials the base over mutual TLS, and the base enforces the policy."""

    def __init__(self, keep, folder, override=""):
        authority = Authority(folder)
        self.base = Site(keep)
        self.robots = [Site(keep, self.base) for _ in range(2)]
        self.cables = []
        for number, robot in enumerate(self.robots, 1):
            ends = {self.base.host: f"10.0.{number}.1", robot.host: f"10.0.{number}.2"}
            self.cables.append(Cable(f"radio{number}", ends))
            dial = ("--connect", f"tls/10.0.{number}.1:7448")
            robot.route(*dial, *authority.issue(f"robot{number}").flags, override=override)
        listen = ("--listen", "127.0.0.1:7447", "--listen", "tls/0.0.0.0:7448")
        identity = authority.issue("base", "10.0.1.1", "10.0.2.1")
        self.base.route(
            "--config", write_rules(folder, POLICY), *listen, *identity.flags, override=override
        )


def test_a_short_cut_loses_no_keep_all_message(keep, tmp_path):
    star = Star(keep, tmp_path)
    provider, user = Provider(star.robots[0].start, "robot1"), User(star.robots[1].start, "robot1")
    subscription = user.topics.subscribe("/robot1/log", keep_all=True)
    publisher = provider.topics.publisher("/robot1/log", keep_all=True).matched()
    user.check(provider)
    with star.cables[0].cut():
        publisher.publish(1000)
        call = user.services.call(2, 3)
        assert subscription.ask("receive", count=1, timeout=2) == [] and not call.peek()
    assert call.value() == 5
    assert subscription.numbers(1000) == list(range(1000))


def test_a_long_cut_parts_one_robot_and_everything_returns(keep, tmp_path, timed):
    star = Star(keep, tmp_path, SHORT_LEASE)
    first, second = (Provider(site.start, f"robot{n}") for n, site in enumerate(star.robots, 1))
    across = [
        User(site.start, "robot1", f"user{n}") for n, site in enumerate([star.base, star.robots[1]])
    ]
    aboard, of_second = (
        User(star.robots[0].start, "robot1", "aboard"),
        User(star.base.start, "robot2"),
    )
    for user in across:
        user.check(first)

    for _ in range(3):
        with star.cables[0].cut():
            pending = across[0].services.call(2, 3)
            with timed("parted"):
                wait_until(lambda: not any(user.sees(first) for user in across), "the robot to go")
            pending.error("ServerLost")
            first.latch()
            aboard.check(first)
            of_second.check(second)
        with timed("back"):
            for user in across:
                user.check(first)
    assert all(user.live.statistics()["lost"] > 0 for user in across)
    assert aboard.live.statistics()["lost"] == 0
    assert len(star.robots[0].router.lines("lost the link")) == 3


def test_one_robot_cannot_speak_for_another(keep, tmp_path):
    star = Star(keep, tmp_path)
    listener, robot2 = star.base.start(), star.robots[1].start()
    forged, own = listener.subscribe("/robot1/live"), listener.subscribe("/robot2/live")
    publishers = [robot2.publisher(f"/robot{number}/live") for number in (1, 2)]
    wait_until(lambda: [publisher.publish() for publisher in publishers] and own.waiting())
    assert forged.waiting() == [] and not publishers[0].ask("wait", count=1, timeout=1)


def test_a_second_router_guards_a_robot_whose_nodes_stay_peers(keep, tmp_path):
    robot = Site(keep)
    laptop, authority = Site(keep, robot), Authority(tmp_path)
    Cable("radio", {robot.host: "10.0.0.1", laptop.host: "10.0.0.2"})
    roles = "roles: {onboard: {interfaces: lo, all: /**}, laptop: {subscribe: /odom}}"
    robot.route()
    robot.route(
        *("--config", write_rules(tmp_path, roles), "--connect", "127.0.0.1:7447"),
        *("--listen", "tls/0.0.0.0:7448", *authority.issue("robot", "10.0.0.1").flags),
    )
    node, env = robot.start(), authority.issue("laptop").env
    remote = keep(Puppet("tls/10.0.0.1:7448", wrapper=laptop.host.enter, env=env))
    secret, odom = remote.subscribe("/secret"), remote.subscribe("/odom")
    publishers = [node.publisher(topic) for topic in ("/secret", "/odom")]
    wait_until(lambda: [publisher.publish() for publisher in publishers] and odom.waiting())
    assert secret.waiting() == [] and node.status()["mode"] == "peer"


def test_a_ring_routes_around_a_cut(keep, timed):
    sites = [first := Site(keep), Site(keep, first), Site(keep, first)]
    cables = []
    for number, site in enumerate(sites):
        ends = {site.host: f"10.0.{number}.1", sites[number - 1].host: f"10.0.{number}.2"}
        cables.append(Cable(f"wire{number}", ends))
    for number, site in enumerate(sites):
        site.route("--listen", "0.0.0.0", "--connect", f"10.0.{number}.2", override=SHORT_LEASE)
    for site in sites:
        site.router.expect("linked to the router", count=2)
    provider, user = Provider(sites[0].start), User(sites[1].start)
    user.check(provider)
    with cables[1].cut(), timed("rerouted"):
        for site in sites[:2]:
            site.router.expect("lost the link")
        provider.latch()
        user.check(provider)
    sites[1].router.expect("linked to the router", count=3)
    provider.latch()
    user.check(provider)
