"""Each finding of `rozen doctor`, on a network that really has the fault."""

import json
import shutil
import threading
import time

import pytest

import foreign
from foreign import HUMBLE_HASH, attachment, number
from foreign_actions import ActionClient, ActionServer
from foreign_types import ADD, FIBONACCI, define, define_action, define_service, describe, hash_of
from harness import PATIENCE, ROZEN, Process, Router, free_port, json_lines, run, wait_until
from lyrical_stand_in import BufferPublisher
from puppet import Puppet

INT, STRING, IMAGE = "std_msgs/msg/UInt32", "std_msgs/msg/String", "sensor_msgs/msg/Image"
DESCRIBE = "type_description_interfaces/srv/GetTypeDescription"
LATCHED, BEST_EFFORT = ":1:,1:,:,:,,", "2::,5:,:,:,,"
NO_GOSSIP = {"multicast": {"enabled": False}, "gossip": {"enabled": False}}
SHARED = {"ZENOH_SHM_ALLOC_SIZE": str(1 << 20), "ROZEN_SHM_MIN_MEMLOCK": str(7 << 20)}


class Clinic:
    """Nodes that are not rozen, and the doctor, on one router."""

    def __init__(self, keep, endpoint):
        self.keep, self.endpoint, self.nodes = keep, endpoint, []

    def node(self, name, **options):
        self.nodes.append(self.keep(foreign.Node(self.endpoint, name, **options)))
        return self.nodes[-1]

    def peer(self, name, **settings):
        """As in ROS, its admin space is readable."""
        return self.node(name, mode="peer", adminspace={"enabled": True}, **settings)

    def settle(self):
        """The router answers a node's query after it has read that node's declarations."""
        for node in self.nodes:
            assert list(node.session.get("@/*/router", timeout=PATIENCE))

    def findings(self, *arguments, status, **options):
        self.settle()
        command = ("doctor", *arguments, "--json", "--connect", self.endpoint)
        found = json_lines(run(*command, status=status, **options).out)
        assert all(list(one) == ["code", "subject", "message", "remedy"] for one in found)
        assert all(all(one.values()) for one in found)
        return found

    def only(self, code, *arguments, status=1, **options):
        found = self.findings(*arguments, status=status, **options)
        assert [one["code"] for one in found] == [code], found
        return found[0]

    def is_healthy(self, *arguments):
        return self.findings(*arguments, status=0) == []


@pytest.fixture
def clinic(keep, router):
    return Clinic(keep, router.endpoint)


@pytest.fixture
def repeat(clinic):
    """Calls a function again and again, until the test ends."""
    stop, threads = threading.Event(), []

    def start(work):
        def loop():
            while not stop.wait(0.02):
                work()

        threads.append(threading.Thread(target=loop))
        threads[-1].start()

    yield start
    stop.set()
    for thread in threads:
        thread.join()


def describes_types(node):
    """Takes the types as they are defined now, as a test may define them again."""
    known = {hash_of(name): describe(name) for name in foreign.TYPES.fielddefs if "clinic" in name}

    def answer(request):
        found = known.get(request["type_hash"])
        return {"successful": True, "type_description": found} if found else {"successful": False}

    node.serve(f"/{node.name}/get_type_description", DESCRIBE, answer)


def test_the_demo_robot_is_healthy(robot):
    for arguments in ([], ["/pose", "--timeout", PATIENCE], ["robot_description"], ["/drive"]):
        assert run("doctor", *arguments, "--json", "--connect", robot).out == ""
    assert run("doctor", "--connect", robot).out.startswith("No problem found. Nodes: 2, topics: ")


def test_no_router():
    endpoint = f"127.0.0.1:{free_port()}"
    [finding] = json_lines(run("doctor", "--json", "--connect", endpoint, status=1).out)
    assert finding["code"] == "no_router" and endpoint in finding["message"]
    assert run("doctor", "--connect", endpoint, status=1).out.startswith("error [no_router]")


def test_a_bad_name_is_wrong_usage():
    assert "a b" in run("doctor", "a b", "--connect", f"127.0.0.1:{free_port()}", status=2).err


def test_nodes_on_another_domain(clinic):
    clinic.node("lidar", domain=7).publisher("/scan", INT)
    assert "domain 7 has /lidar" in clinic.only("other_domain")["message"]
    assert clinic.is_healthy("--domain", 7)

    mapper = clinic.node("mapper")
    mapper.publisher("/map", INT)
    clinic.only("other_domain", status=0)
    assert clinic.only("other_domain", "/scan")["subject"] == "/scan"
    mapper.subscribe("/scan", INT)
    assert "/scan" in clinic.only("other_domain")["message"]
    clinic.node("other_robot", domain=7).subscribe("/scan", INT)
    clinic.only("other_domain", status=0)
    clinic.only("other_domain", "/scan")


@pytest.mark.parametrize(
    "wrong",
    ["/robot/odmo", "/robot/odo", "/robot/oddom", "/robot/Odom", "/odom", "/a/robot/odom"],
)
def test_a_name_that_is_nearly_right(clinic, wrong):
    clinic.node("base").publisher("/robot/odom", INT)
    clinic.node("other").publisher("/odd", INT)
    clinic.node("mapper").subscribe(wrong, INT)
    finding = clinic.only("near_name")
    assert finding["subject"] == wrong and f"{wrong}:=/robot/odom" in finding["remedy"]
    assert clinic.only("no_publisher", wrong)["message"].endswith(" /robot/odom")
    assert clinic.findings("/robot/odom", "--timeout", 0, status=1)[0] == finding


def test_a_near_name_that_has_its_own_subscriber_is_a_warning(clinic):
    clinic.node("base").publisher("/robot/odom", INT)
    clinic.node("planner").subscribe("/robot/odom", INT)
    clinic.node("mapper").subscribe("/odom", INT)
    clinic.only("near_name", status=0)


def test_names_that_are_meant_to_differ(clinic):
    source, sink = clinic.node("source"), clinic.node("sink")
    for offered, wanted in [("/imu1", "/imu2"), ("/force_x", "/force_y"), ("/left", "/lift_up")]:
        source.publisher(offered, INT)
        sink.subscribe(wanted, INT)
    source.publisher("/robot/name", STRING)
    sink.subscribe("/name", INT)
    sink.subscribe("/scan", INT)
    sink.publisher("/filtered/scan", INT)
    assert clinic.is_healthy()


def test_a_missing_namespace_is_one_fault_for_services_and_actions_too(clinic):
    server, client = clinic.node("server"), clinic.node("client")
    server.serve("/arm/add", ADD)
    ActionServer(server, "/arm/fibonacci")
    client.client("/add", ADD)
    ActionClient(client, "/fibonacci")
    assert "offers /add, /fibonacci to /client" in clinic.only("near_name")["message"]
    assert "/arm/fibonacci" in clinic.only("no_server", "/fibonacci")["message"]


def test_a_type_mismatch_is_reported_once(clinic):
    for index in range(3):
        clinic.node(f"talker{index}").publisher("/t", INT)
        clinic.node(f"listener{index}").subscribe("/t", STRING)
    clinic.node("content").subscribe("/t", INT)
    message = clinic.only("type_mismatch")["message"]
    assert all(word in message for word in (INT, STRING, "/talker2", "/listener2"))
    assert "/content" not in message


def test_a_service_of_another_type(clinic):
    clinic.node("server").serve("/add", ADD)
    clinic.node("client").client("/add", DESCRIBE)
    assert clinic.only("type_mismatch", "/add")["subject"] == "/add"


def as_version(node, type_name, fields):
    """Defines the type anew, and has the node describe that version."""
    for table in (foreign.TYPES.fielddefs, foreign.TYPES.types):
        for name in [name for name in table if name.startswith("clinic/")]:
            del table[name]
    if "/msg/" in type_name:
        define(type_name, fields)
    elif "/srv/" in type_name:
        define_service(type_name, fields, "bool done")
    else:
        define_action(type_name, fields, fields, fields)
    describes_types(node)
    return node


@pytest.mark.parametrize(
    ("type_name", "offer", "use"),
    [
        ("clinic/msg/Dose", foreign.Node.publisher, foreign.Node.subscribe),
        ("clinic/srv/Dose", foreign.Node.serve, foreign.Node.client),
        ("clinic/action/Dose", ActionServer, ActionClient),
    ],
    ids=["topic", "service", "action"],
)
def test_a_hash_mismatch_names_the_fields(clinic, type_name, offer, use):
    offer(as_version(clinic.node("new"), type_name, "float64 grams; bool urgent"), "/d", type_name)
    use(as_version(clinic.node("old"), type_name, "float32 grams"), "/d", type_name)
    finding = clinic.only("hash_mismatch")
    assert finding["subject"] == "/d"
    assert "grams (float64 against float32)" in finding["message"]
    assert "urgent (bool against absent)" in finding["message"]


def test_a_node_that_never_describes_its_type(clinic):
    mute = clinic.node("mute")
    mute.serve("/mute/get_type_description", DESCRIBE)
    listener = clinic.node("listener")
    for index in range(60):
        mute.publisher(f"/t{index}", INT, hash=f"RIHS01_{index:064x}")
        listener.subscribe(f"/t{index}", INT)
    found = clinic.findings(status=1)
    assert len(found) == 60 and all("No description came from /mute" in f["message"] for f in found)


def test_humble_beside_a_later_distro_is_one_fault(clinic):
    humble, jazzy = clinic.node("old", hash=HUMBLE_HASH), clinic.node("new")
    humble.publisher("/up", INT)
    jazzy.subscribe("/up", INT)
    jazzy.serve("/add", ADD)
    humble.client("/add", ADD)
    ActionServer(humble, "/fibonacci", FIBONACCI)
    ActionClient(jazzy, "/fibonacci")
    message = clinic.only("distro_mismatch")["message"]
    assert (
        "Humble (/old) and later distros (/new)" in message and "/add, /fibonacci, /up" in message
    )


def test_a_node_that_follows_both_distros_is_no_fault(clinic):
    clinic.node("old", hash=HUMBLE_HASH).publisher("/t", INT)
    clinic.node("new").publisher("/t", INT)
    both = clinic.node("both")
    both.subscribe("/t", INT)
    both.subscribe("/t", INT, hash=HUMBLE_HASH)
    assert clinic.is_healthy()


def test_qos_is_a_warning(clinic):
    clinic.node("sensor").publisher("/t", INT, qos=BEST_EFFORT)
    clinic.node("modest").subscribe("/t", INT, qos=BEST_EFFORT)
    for name in ("strict", "stricter"):
        clinic.node(name).subscribe("/t", INT)
    message = clinic.only("qos_mismatch", status=0)["message"]
    assert "of /strict, /stricter in reliability" in message


def test_a_subscriber_that_cannot_hear_a_buffer_aware_publisher(clinic):
    BufferPublisher(clinic.node("camera"), "/image", IMAGE)
    clinic.node("joined").subscribe("/image", IMAGE, qos=f"{foreign.DEFAULT_QOS}/backends:cpu:")
    any_backend = clinic.node("any_backend")
    key, token = any_backend.describe("MS", "/image", IMAGE)
    any_backend.listen(key)
    any_backend.listen(f"{key}/_buf/{foreign.gid_of(token).hex()}")
    any_backend.announce(token)
    assert clinic.is_healthy()
    clinic.node("jazzy").subscribe("/image", IMAGE)
    assert clinic.only("buffer_mismatch")["message"].startswith("/jazzy cannot hear /camera")


def test_it_only_looks(clinic, repeat):
    node = clinic.node("camera")
    camera = BufferPublisher(node, "/image", IMAGE)
    heavy = node.publisher("/cloud", INT)
    server = node.serve("/add", ADD)
    heard, matches = node.listen("0/cmd_vel/**"), []
    node.subscribe("/cmd_vel", INT)
    node.keep(heavy.plain.declare_matching_listener(matches.append))
    assert clinic.is_healthy() and clinic.is_healthy("/image") and clinic.is_healthy("/add")
    clinic.only("no_publisher", "/cmd_vel")

    joined = f"{foreign.DEFAULT_QOS}/backends:cpu:"
    clinic.node("viewer").subscribe("/image", IMAGE, qos=joined)
    repeat(lambda: camera.put(b"pixels"))
    assert clinic.is_healthy("/image", "--timeout", PATIENCE)
    assert (heard, matches, server.requests, len(camera.copies.listed)) == ([], [], [], 1)


def test_a_silent_topic_is_a_warning(clinic):
    clinic.node("shy").publisher("/t", INT)
    assert "/shy" in clinic.only("silent", "/t", "--timeout", 0.1, status=0)["message"]


def test_a_peer_that_the_router_does_not_relay_for(clinic):
    publisher = clinic.peer("talker").publisher("/t", INT)
    near = clinic.peer("near").subscribe("/t", INT)
    client = clinic.node("client").subscribe("/t", INT)
    wait_until(lambda: publisher.put(number(1)) or (near and client), "messages")
    assert clinic.is_healthy()

    far = clinic.peer("far", scouting=NO_GOSSIP)
    unheard = far.subscribe("/t", INT)
    far.publisher("/t", INT)
    finding = clinic.only("unlinked_peer")
    assert finding["subject"] == "/far" and "to /near, /talker" in finding["message"]
    near.clear()
    wait_until(lambda: publisher.put(number(2)) or near, "messages")
    assert unheard == []


@pytest.mark.parametrize("relays", [True, False])
def test_unlinked_peers_are_no_fault_if_the_router_relays(keep, relays):
    setting = f"routing/router/peers_failover_brokering={json.dumps(relays)}"
    clinic = Clinic(keep, keep(Router(env={"ZENOH_CONFIG_OVERRIDE": setting})).endpoint)
    aloof = {"ZENOH_CONFIG_OVERRIDE": "scouting/gossip/autoconnect={peer: []}"}
    subscription = keep(Puppet(clinic.endpoint, env=aloof)).subscribe("/t")
    publisher = keep(Puppet(clinic.endpoint, env=aloof)).publisher("/t")
    if relays:
        publisher.matched().publish()
        assert subscription.numbers(1) == [0]
    both = '"publishers":1,"subscriptions":1'
    wait_until(lambda: both in run("topic", "list", "--json", "--connect", clinic.endpoint).out)
    codes = [one["code"] for one in clinic.findings(status=0 if relays else 1)]
    assert codes == ["unlinked_peer"] * (not relays) + ["duplicate_node"]


@pytest.fixture
def guarded(keep):
    """A router that does not let anyone subscribe to, or serve, what is under /secret."""
    rules = {
        "enabled": True,
        "default_permission": "allow",
        "rules": [
            {
                "id": "rule",
                "permission": "deny",
                "flows": ["ingress"],
                "messages": ["declare_subscriber", "declare_queryable"],
                "key_exprs": ["0/secret/**"],
            }
        ],
        "subjects": [{"id": "all"}],
        "policies": [{"rules": ["rule"], "subjects": ["all"]}],
    }
    override = {"ZENOH_CONFIG_OVERRIDE": f"access_control={json.dumps(rules)}"}
    return Clinic(keep, keep(Router(env=override)).endpoint)


def test_an_access_rule(guarded):
    robot, laptop = guarded.node("robot"), guarded.node("laptop")
    for folder in ("/open", "/secret"):
        robot.subscribe(f"{folder}/cmd", INT)
        laptop.publisher(f"{folder}/cmd", INT)
        robot.serve(f"{folder}/add", ADD)
        laptop.client(f"{folder}/add", ADD)
    assert "for /secret/add, /secret/cmd to /robot," in guarded.only("no_route")["message"]
    assert guarded.only("no_route", "/secret/add")["subject"] == "/secret/add"
    assert guarded.is_healthy("/open/add")


def test_an_access_rule_that_a_direct_link_goes_around(guarded):
    heard = guarded.peer("robot").subscribe("/secret/cmd", INT)
    publisher = guarded.peer("driver").publisher("/secret/cmd", INT)
    wait_until(lambda: publisher.put(number(1)) or heard, "a message")
    guarded.only("no_route", status=0)


def with_clock(node, seconds_ahead):
    """Has the node answer requests for a type with a time of its own."""

    def answer(_):
        request = server.requests[-1]
        stamp = time.time_ns() + seconds_ahead * 10**9
        sequence, _, gid = request.attachment
        request.reply({"successful": False}, attachment=attachment(sequence, gid, stamp))

    server = node.serve(f"/{node.name}/get_type_description", DESCRIBE, answer)


@pytest.mark.parametrize(("seconds", "words"), [(3600, "s ahead of"), (-3600, "s behind")])
def test_clock_skew_from_replies(clinic, seconds, words):
    with_clock(clinic.node("punctual"), 0)
    with_clock(clinic.node("skewed"), seconds)
    finding = clinic.only("clock_skew", status=0)
    assert finding["subject"] == "/skewed" and words in finding["message"]
    assert float(finding["message"].split()[5]) == pytest.approx(3600, abs=2)


@pytest.mark.parametrize(("seconds", "words"), [(60, "s ahead of"), (-60, "s behind")])
def test_clock_skew_from_messages(clinic, repeat, seconds, words):
    publisher = clinic.node("old", hash=HUMBLE_HASH).publisher("/t", INT)
    repeat(lambda: publisher.put(number(1), time.time_ns() + seconds * 10**9))
    assert words in clinic.only("clock_skew", "/t", "--timeout", PATIENCE, status=0)["message"]


def test_an_old_latched_message_is_no_skew(clinic):
    publisher = clinic.node("map").publisher("/map", INT, history=1, qos=LATCHED)
    publisher.put(number(1), time.time_ns() - 3600 * 10**9)
    assert clinic.is_healthy("/map", "--timeout", PATIENCE)


def test_duplicate_node_names(clinic):
    for _ in range(3):
        clinic.node("twin")
    clinic.node("single").serve("/add", ADD)
    finding = clinic.only("duplicate_node", status=0)
    assert finding["subject"] == "/twin" and finding["message"].startswith("3 nodes")
    assert clinic.is_healthy("/add")


def test_shared_memory_that_this_machine_cannot_carry(clinic):
    too_much = {"ZENOH_SHM_ALLOC_SIZE": str(shutil.disk_usage("/dev/shm").total)}
    assert clinic.findings(status=0, env=too_much) == []
    turned_on = too_much | {"ZENOH_CONFIG_OVERRIDE": "transport/shared_memory/enabled=true"}
    finding = clinic.only("shared_memory", status=0, env=turned_on)
    assert "/dev/shm has" in finding["message"] and "ZENOH_SHM_ALLOC_SIZE" in finding["remedy"]


def test_shared_memory_that_one_end_lacks(clinic, puppet):
    def codes():
        return [one["code"] for one in clinic.findings("/t", "--timeout", PATIENCE, status=0)]

    publisher = puppet(shared_memory=True, env=SHARED).publisher("/t", latched=True)
    puppet(shared_memory=True, env=SHARED).subscribe("/t")
    publisher.matched().publish()
    assert codes() == ["duplicate_node"]
    puppet().subscribe("/t")
    publisher.matched(2)
    assert codes() == ["duplicate_node", "shared_memory"]


def test_two_thousand_endpoints(clinic):
    source, sink = clinic.node("source"), clinic.node("sink")
    for index in range(500):
        source.publisher(f"/topic{index}", INT)
        sink.subscribe(f"/topic{index}", INT)
        source.serve(f"/service{index}", ADD)
        sink.client(f"/service{index}", ADD)
    assert clinic.is_healthy()


def test_text_from_the_network_cannot_steer_a_terminal(clinic, keep):
    for _ in range(2):
        node = clinic.node("evil\x1b[2J")
    node.announce(node.describe("MS", "/t", INT)[1].replace("%t/", "%a%%b/"))
    clinic.settle()
    doctor = keep(Process(ROZEN, "doctor", "--connect", clinic.endpoint)).wait()
    assert doctor.out[0].startswith("warning [duplicate_node] /evil\\x1b[2J: ")
    assert doctor.lines("no_route") and not doctor.lines("\x1b")
