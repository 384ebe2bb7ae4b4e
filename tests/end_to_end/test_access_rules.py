"""What `rozen acl write` writes, enforced by a real router."""

import json

import pytest
import yaml

import foreign
from certificates import Authority
from guarded import GuardedRouter, write_rules
from harness import BUILD, Process, Router, free_port, run, wait_until
from lyrical_stand_in import BufferPublisher
from puppet import INT, Puppet
from service_puppet import ServicePuppet

IMAGE = "sensor_msgs/msg/Image"
POLICY = """
roles:
  robot:
    nodes: [/param_node]
    publish: [/t, /camera, /camera/*, "/arm*/**", /secret, /marker]
    subscribe: [/cmd, /marker]
    serve: [/add, /private]
    serve_actions: [/fibonacci]
  operator:
    subscribe: [/t, /camera/*, "/arm*/**", /marker, /rosout]
    publish: [/cmd, /marker]
    call: [/add, /param_node/get_parameters]
    call_actions: /fibonacci
  guest:
    publish: /marker
    subscribe: [/marker, /cmd]
"""
LOCAL_ROLE = "  local: {interfaces: lo, publish: [/camera/**, /marker]}"
with_local_role = pytest.mark.parametrize("policy", [POLICY + LOCAL_ROLE], ids=["local"])


@pytest.fixture
def policy():
    return POLICY


@pytest.fixture
def guarded(keep, tmp_path, policy):
    return keep(GuardedRouter(tmp_path, policy))


@pytest.fixture
def member(keep, guarded):
    return lambda name, kind=Puppet: keep(guarded.start(kind, name))


def assert_nothing_passes(sender, receiver, topic):
    """A marker takes the same way after the message, so it shows when that would have come."""
    subscription, marks = receiver.subscribe(topic), receiver.subscribe("/marker")
    publisher, marker = sender.publisher(topic), sender.publisher("/marker").matched()
    wait_until(lambda: publisher.publish() or marker.publish() or marks.waiting())
    publisher.publish()
    marker.publish(first=1)
    wait_until(lambda: marks.numbers(1) == [1])
    assert subscription.waiting() == []
    marks.ask("drop")


def test_topics_pass_only_as_allowed(member):
    robot, operator, guest = member("robot"), member("operator"), member("guest")
    for sender, receiver, topic in (
        (robot, operator, "/t"),
        (robot, operator, "/camera/info"),
        (robot, operator, "/arm_left/joint/state"),
        (operator, robot, "/cmd"),
    ):
        subscription = receiver.subscribe(topic)
        sender.publisher(topic).matched().publish(3)
        assert subscription.numbers(3) == [0, 1, 2]
    assert_nothing_passes(robot, operator, "/secret")
    assert_nothing_passes(robot, operator, "/camera")
    assert_nothing_passes(robot, operator, "/t/below")
    assert_nothing_passes(robot, guest, "/t")
    assert_nothing_passes(guest, robot, "/cmd")


@with_local_role
def test_a_sender_that_ignores_the_missing_route_is_stopped_at_the_router(keep, guarded, member):
    robot = member("robot")
    commands, marks = robot.subscribe("/cmd"), robot.subscribe("/marker")
    local = keep(foreign.Node(guarded.endpoint))
    forbidden, marker = local.publisher("/cmd", INT), local.publisher("/marker", INT).matched()
    local.session.put(forbidden.key, foreign.number(1), attachment=foreign.attachment(1, bytes(16)))
    marker.put(foreign.number(2))
    assert marks.numbers(1) == [2] and commands.waiting() == []


def test_history_reaches_only_those_allowed(member):
    robot = member("robot")
    for topic in ("/t", "/arm/state", "/secret"):
        robot.publisher(topic, latched=True, depth=2).publish(3)
    operator = member("operator")
    secret = operator.subscribe("/secret", latched=True).matched()
    for topic in ("/t", "/arm/state"):
        assert operator.subscribe(topic, latched=True).numbers(2) == [1, 2]
    assert secret.waiting() == []


@with_local_role
def test_buffer_messages_pass_and_a_wildcard_lets_no_parents_copy_through(keep, guarded, member):
    operator = member("operator")
    parent, child = (operator.subscribe(name, api="image") for name in ("/camera", "/camera/raw"))
    lyrical = keep(foreign.Node(guarded.endpoint))
    # All fields of an image are zero or empty in a payload of zeros.
    for topic in ("/camera", "/camera/raw"):
        BufferPublisher(lyrical, topic, IMAGE).wait_for_listed(1).put(b"\0\1" + bytes(64))
    assert child.values(1)[0]["size"] == 0
    assert parent.waiting() == []


def test_leases_are_renewed(member):
    subscription = member("operator").subscribe("/t")
    publisher = member("robot").publisher("/t", manual=True, lease=0.3).matched()
    subscription.wait_for_events("liveliness", 2)
    publisher.ask("assert_liveliness")
    assert [e["count"] for e in subscription.wait_for_events("liveliness", 3)[:3]] == [1, 0, 1]


def test_a_full_keep_all_queue_holds_its_publisher_back(member):
    qos = {"api": "image", "keep_all": True, "queue_bytes": 1 << 20, "max_blocking_time": 0.5}
    subscription = member("operator").subscribe("/t", **qos)
    publisher = member("robot").publisher("/t", **qos).matched()
    outcome = publisher.ask("publish", count=20_000, first=0, size=10_000)
    assert outcome["timeout"]
    sent = outcome["sent"]
    assert [image["number"] for image in subscription.values(sent)] == list(range(sent))


def test_services_answer_only_those_allowed(member):
    member("robot", ServicePuppet).serve()
    member("robot", ServicePuppet).serve("/private")
    operator = member("operator", ServicePuppet)
    assert operator.client().call(2, 3).value() == 5
    operator.client("/private", discovery_timeout=1).call(2, 3).error("NoServer")
    member("guest", ServicePuppet).client(discovery_timeout=1).call(2, 3).error("NoServer")


def test_an_action_runs_with_feedback_and_cancel(member):
    server = member("robot", ServicePuppet).action_server()
    client = member("operator", ServicePuppet).action_client()
    goal = client.send_goal(5)
    server.move(goal.id, "feedback", [0, 1])
    goal.wait_for("feedback", [[0, 1]])
    assert client.cancel(goal.id) == (0, {goal.id})
    goal.wait_for("status", 3)
    server.move(goal.id, "canceled", [0, 1])
    assert goal.result.value() == [5, [0, 1]]


@pytest.mark.parametrize("name", ["/fibonacci", "/*"])
def test_all_includes_the_actions_of_that_name(keep, tmp_path, name):
    rules = write_rules(tmp_path, f"roles: {{a: {{anyone: true, all: {name}}}}}")
    router = keep(Router("--config", rules))
    server = keep(ServicePuppet(router.endpoint)).action_server()
    goal = keep(ServicePuppet(router.endpoint)).action_client().send_goal(5)
    server.move(goal.id, "feedback", [0, 1])
    goal.wait_for("feedback", [[0, 1]])


def test_a_dialled_quic_link_gets_no_role_by_interface(keep, tmp_path):
    authority, far = Authority(tmp_path), f"quic/127.0.0.1:{free_port()}"
    port = free_port()
    keep(Router("--listen", far, *authority.issue("base").flags, port=port))
    rules = write_rules(
        tmp_path, "roles: {onboard: {interfaces: lo, all: /**}, base: {all: /marker}}"
    )
    robot = keep(Router("--config", rules, "--connect", far, *authority.issue("robot").flags))
    assert_nothing_passes(
        keep(Puppet(f"tcp/127.0.0.1:{port}")), keep(Puppet(robot.endpoint)), "/cmd"
    )


def test_tools_work_within_their_role(keep, guarded):
    link = {"ZENOH_CONNECT": guarded.secured}
    keep(Process(BUILD / "tests" / "param_node", env=link | guarded.authority.issue("robot").env))
    env = link | guarded.authority.issue("operator").env
    wait_until(lambda: "/param_node" in run("node", "list", env=env).out)
    assert "False" in run("param", "get", "/param_node", "use_sim_time", env=env).out
    findings = run("doctor", "--json", env=env).out
    assert "/param_node/set_parameters" in findings and "no_route" in findings


def test_a_certificate_with_no_role_sees_nothing_and_sends_nothing(member):
    robot, nobody = member("robot"), member("nobody")
    commands = robot.subscribe("/cmd")
    assert nobody.status()["connected"]
    nobody.publisher("/cmd").publish(first=1)
    assert nobody.status()["nodes"] == ["/nobody"]
    nobody.finish()
    member("operator").publisher("/cmd").matched().publish(first=2)
    assert commands.numbers(1) == [2]


OPEN_TOPIC = "roles: {all: {anyone: true, all: [/t, /marker]}}"
AS_PEER = {"ZENOH_CONFIG_OVERRIDE": 'mode="peer"'}


def test_peers_are_not_introduced_and_the_router_relays_what_is_allowed(keep, tmp_path):
    router = keep(Router("--config", write_rules(tmp_path, OPEN_TOPIC)))
    sender, receiver = (keep(Puppet(router.endpoint, env=AS_PEER)) for _ in range(2))
    assert sender.status()["mode"] == "peer"
    subscription = receiver.subscribe("/t")
    sender.publisher("/t").matched().publish()
    assert subscription.numbers(1) == [0]
    assert_nothing_passes(sender, receiver, "/secret")
    assert keep(Puppet(router.endpoint)).status()["mode"] == "client"


def test_without_that_peers_would_go_around_the_rules(keep, tmp_path):
    config = write_rules(tmp_path, OPEN_TOPIC)
    config.write_text(
        json.dumps({"access_control": json.loads(config.read_text())["access_control"]})
    )
    router = keep(Router("--config", config))
    subscription = keep(Puppet(router.endpoint, env=AS_PEER)).subscribe("/secret")
    keep(Puppet(router.endpoint, env=AS_PEER)).publisher("/secret").matched().publish()
    assert subscription.numbers(1) == [0]
    assert "peer_bypass" in run("acl", "check", config).out


def test_a_later_zenoh_enforces_the_file_too(keep, tmp_path):
    endpoint = f"tcp/127.0.0.1:{free_port()}"
    config = write_rules(tmp_path, OPEN_TOPIC, "--listen", endpoint)
    keep(foreign.zenoh.open(foreign.zenoh.Config.from_file(config)))
    sender, receiver = keep(Puppet(endpoint)), keep(Puppet(endpoint))
    sender.publisher("/t", latched=True).publish()
    assert receiver.subscribe("/t", latched=True).numbers(1) == [0]
    assert_nothing_passes(sender, receiver, "/secret")


def test_the_client_configuration_joins_over_tls(keep, guarded, member, tmp_path):
    flags = guarded.authority.issue("operator").flags
    session = tmp_path / "session.json5"
    session.write_text(run("acl", "client", "--connect", guarded.secured, *flags).out)
    operator = keep(Puppet(env={"ZENOH_SESSION_CONFIG_URI": str(session)}))
    subscription = operator.subscribe("/t")
    member("robot").publisher("/t").matched().publish()
    assert subscription.numbers(1) == [0]
    assert operator.status()["mode"] == "client"


def test_rules_from_a_running_system_allow_it_and_no_more(keep, robot, tmp_path):
    policy = yaml.safe_load(run("acl", "policy", "--connect", robot).out)
    assert policy == json.loads(run("acl", "policy", "--connect", robot, "--json").out)
    role = policy["roles"]["everyone"]
    assert role["anyone"] and role["nodes"] and role["serve_actions"]
    assert (role["subscribe"], role["serve"]) == (["/cmd_vel"], ["/set_charging"])
    assert "/scan" in role["publish"] and "/rosout" not in role["publish"]

    config = tmp_path / "live.json5"
    config.write_text(run("acl", "write", "--connect", robot).out)
    assert config.read_text() == write_rules(tmp_path, yaml.safe_dump(policy)).read_text()
    assert run("acl", "check", config, "--live", "--connect", robot).out == "No problem found\n"


def test_rules_by_node_keep_each_to_its_own(keep, router, puppet, tmp_path):
    for name, writes, reads in (("left", "/a", "/b"), ("right", "/b", "/a")):
        node = puppet(name=name)
        for topic in (writes, "/marker"):
            node.publisher(topic)
        for topic in (reads, "/marker"):
            last = node.subscribe(topic)
    last.matched(2)
    policy = run("acl", "policy", "--by", "node", "--connect", router.endpoint).out
    guarded = keep(GuardedRouter(tmp_path, policy))
    left, right = (keep(guarded.start(Puppet, name)) for name in ("left", "right"))
    subscription = right.subscribe("/a")
    left.publisher("/a").matched().publish()
    assert subscription.numbers(1) == [0]
    assert_nothing_passes(right, left, "/a")


def test_a_wildcard_from_the_network_widens_no_rule(router, stranger):
    stranger.publisher("/t", INT)
    stranger.announce(stranger.describe("MP", "/a%%b", INT)[1])
    stranger.announce(stranger.describe("MP", "/**", INT)[1].replace("%**", "%$*"))
    asked = ("acl", "policy", "--json", "--connect", router.endpoint)
    result = wait_until(lambda: (result := run(*asked)).err and result)
    assert json.loads(result.out)["roles"]["everyone"]["publish"] == ["/t"]


def test_an_empty_graph_gives_no_rules(router):
    assert "no topics" in run("acl", "write", "--connect", router.endpoint, status=1).err


def test_the_domain_is_the_flags_then_the_policys_then_the_environments(tmp_path):
    def graph_key(text, *flags):
        (tmp_path / "p.yaml").write_text(text + OPEN_TOPIC)
        out = run("acl", "write", tmp_path / "p.yaml", "--json", *flags, env={"ROS_DOMAIN_ID": "3"})
        [line] = out.out.splitlines()
        return json.loads(line)["access_control"]["rules"][0]["key_exprs"]

    assert graph_key("") == ["@ros2_lv/3/**"]
    assert graph_key("domain: 4\n") == ["@ros2_lv/4/**"]
    assert graph_key("domain: 4\n", "--domain", 5) == ["@ros2_lv/5/**"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "a policy is a map"),
        ("roles: {}", "no roles"),
        ("roles:\n  a:\n    publsh: [/t]", ":3: unknown key 'publsh'; did you mean 'publish'"),
        ("roles:\n  a: {publish: [/t]}\n  a: {}", ":3: 'a' comes twice"),
        ("roles:\n  a:\n    publish:\n      - /a b", ":4: invalid name"),
        ("roles: {a: {publish: [/a**]}}", "stand alone"),
        ("roles: {a: {publish: [/a/@adv]}}", "invalid name"),
        ("roles: {a: {certificates: []}}", "names nobody"),
        ("roles: {a: {anyone: true, interfaces: lo}}", "for anyone"),
        ("roles: {a: {publish: [[/t]]}}", "a name is missing"),
    ],
)
def test_a_bad_policy_is_refused_with_its_line(tmp_path, text, complaint):
    (tmp_path / "p.yaml").write_text(text)
    result = run("acl", "write", tmp_path / "p.yaml", status=1)
    assert complaint in result.err and result.out == ""
