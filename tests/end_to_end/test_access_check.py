"""`rozen acl check` on configurations that people write."""

import json

import pytest

import foreign
from guarded import write_rules
from harness import Router, json_lines, run
from lyrical_stand_in import BufferPublisher
from puppet import Puppet

MESSAGES = ["put", "delete", "declare_subscriber", "query", "reply", "declare_queryable"]
MESSAGES += ["liveliness_token", "liveliness_query", "declare_liveliness_subscriber"]
GRAPH = "@ros2_lv/**"
KEY = "0/image/*/*"
WHOLE = [GRAPH, KEY, *(f"{KEY}/{rest}" for rest in ("_buf_cpu", "_buf/*", "@adv/**", "@rozen/**"))]


def rule(keys, permission="allow", messages=MESSAGES, **more):
    return {"permission": permission, "messages": messages, "key_exprs": keys, **more}


def config_of(*rules, default="deny", subjects=({"id": "all"},), policies=None):
    rules = [{"id": str(number), **one} for number, one in enumerate(rules)]
    everything = [{"rules": [one["id"] for one in rules], "subjects": [subjects[0]["id"]]}]
    return {
        "scouting": {"gossip": {"enabled": False}},
        "access_control": {
            "enabled": True,
            "default_permission": default,
            "rules": rules,
            "subjects": subjects,
            "policies": policies or everything,
        },
    }


@pytest.fixture
def save(tmp_path):
    def write(config):
        (tmp_path / "mine.json5").write_text(json.dumps(config))
        return tmp_path / "mine.json5"

    return write


def findings(file, *flags, status=1):
    return json_lines(run("acl", "check", file, "--json", *flags, status=status).out)


def codes(file, *flags, status=1):
    return {finding["code"] for finding in findings(file, *flags, status=status)}


@pytest.mark.parametrize(
    ("left_out", "code", "status"),
    [
        (GRAPH, "graph_blocked", 1),
        (f"{KEY}/_buf_cpu", "buffer_group_blocked", 1),
        (f"{KEY}/_buf/*", "buffer_copy_blocked", 0),
        (f"{KEY}/@adv/**", "history_blocked", 1),
        (f"{KEY}/@rozen/**", "signals_blocked", 0),
    ],
)
def test_each_missing_key_is_named(save, left_out, code, status):
    assert codes(save(config_of(rule(WHOLE))), status=0) == set()
    file = save(config_of(rule([key for key in WHOLE if key != left_out])))
    assert codes(file, status=status) == {code}


def test_the_router_does_drop_the_group_key_that_is_reported(keep, save):
    file = save(config_of(rule([GRAPH, KEY])))
    [finding, _] = (one for one in findings(file) if one["code"] == "buffer_group_blocked")
    assert KEY in finding["message"] and "ingress put on <key>/_buf_cpu" in finding["remedy"]

    router = keep(Router("--config", file))
    subscription = keep(Puppet(router.endpoint)).subscribe("/image", api="image")
    lyrical = keep(foreign.Node(router.endpoint))
    publisher = BufferPublisher(lyrical, "/image", "sensor_msgs/msg/Image").wait_for_listed(1)
    for serialized in (False, True):
        publisher.put(b"\0\1" + bytes(64), serialized)
    assert subscription.receive()[0]["sequence"] == 2


def test_two_stars_cover_neither_the_graph_nor_history(save):
    assert codes(save(config_of(rule(["**"])))) == {
        "graph_blocked",
        "history_blocked",
        "signals_blocked",
    }


def test_a_missing_declaration_or_reply(save):
    for missing in ("declare_subscriber", "declare_queryable", "reply"):
        file = save(config_of(rule(WHOLE, messages=[m for m in MESSAGES if m != missing])))
        assert any(f["code"] == "route_blocked" and missing in f["remedy"] for f in findings(file))


def test_a_key_with_no_type_and_hash(save):
    [finding] = findings(save(config_of(rule([GRAPH, "0/chatter", "factory/door"]))))
    assert finding["code"] == "matches_nothing" and finding["message"].endswith("like 0/chatter")


def test_a_denial_that_buffer_messages_go_around(save):
    assert codes(save(config_of(rule([KEY], "deny"), default="allow"))) == {"leak"}
    assert codes(save(config_of(rule([f"{KEY}/**"], "deny"), default="allow")), status=0) == set()


def test_a_link_has_the_rights_of_each_subject_that_it_fits(save):
    subjects = [{"id": "all"}, {"id": "eth", "interfaces": ["eth0"]}]
    policies = [{"rules": ["0"], "subjects": ["all"]}, {"rules": ["1"], "subjects": ["eth"]}]
    parts = rule([GRAPH]), rule(WHOLE[1:])
    assert codes(save(config_of(*parts, subjects=subjects, policies=policies)), status=0) == set()
    subjects[0]["interfaces"] = ["lo"]
    [finding] = findings(save(config_of(*parts, subjects=subjects, policies=policies)))
    assert (finding["code"], finding["subject"]) == ("graph_blocked", "eth")


def test_rules_that_cannot_take_effect(save):
    assert codes(save({})) == {"no_access_control"}
    subjects = [{"id": "me", "cert_common_names": ["me"]}]
    assert codes(save(config_of(rule(WHOLE), subjects=subjects)), status=0) == {"no_mutual_tls"}
    file = save(config_of(rule(WHOLE), policies=[{"rules": ["typo"], "subjects": ["all"]}]))
    assert "'typo'" in run("acl", "check", file, status=2).err


def test_live_endpoints_that_nobody_may_have(save, robot):
    keys = [GRAPH, "0/scan/**", "0/robot_description/**"]
    found = findings(save(config_of(rule(keys))), "--live", "--connect", robot)
    denied = {finding["subject"] for finding in found if finding["code"] == "denied"}
    # The description is latched, and its history is not allowed.
    assert {"/pose", "/set_charging", "/robot_description"} <= denied and "/scan" not in denied


def test_written_rules_are_whole(tmp_path):
    policy = """
    roles:
      a: {nodes: /robot*/**, publish: [/**/*/x, /y], call: /*, serve_actions: /go}
      b: {interfaces: lo, all: /**}
      c: {anyone: true, subscribe: [/y, /z/*], call_actions: /*/go, serve: /y}
    """
    assert findings(write_rules(tmp_path, policy), status=0) == []
