"""Each kind of traffic through `rozen bridge`, between nodes that are not rozen."""

import re

import pytest

import foreign
from bridges import LATCHED, Fleet, SlowLink, numbers_in, send_numbers
from foreign_actions import CANCEL_NONE, CANCELED, SUCCEEDED, ActionClient, ActionServer
from foreign_types import ADD, hash_of, serialize
from guarded import write_rules
from harness import ROZEN, Process, json_lines, run, unread_bytes, wait_until
from lyrical_stand_in import BufferPublisher
from puppet import INT, Puppet
from recordings import info, payloads
from service_puppet import ServicePuppet

IMAGE = "sensor_msgs/msg/Image"
SIDES = ["humble", "modern"]


@pytest.fixture(params=[1, 2], ids=["one-router", "two-routers"])
def fleet(keep, request):
    return Fleet(keep, request.param)


@pytest.fixture
def apart(keep):
    return Fleet(keep)


def image(number, size=1 << 20):
    all_but_the_data = serialize(IMAGE, {"height": number})[:-4]
    return all_but_the_data + size.to_bytes(4, "little") + bytes([number]) * size


def mirrors(tokens):
    """The kind, node and name of each, but for what a bridge has of its own."""
    parts = [token.split("/") for token in tokens.copy()]
    found = {(p[5], p[7] + p[8], *p[9:10]) for p in parts if p[6] == "%_rozen_bridge"}
    return {entry for entry in found if not re.search("_rozen_bridge|get_type_desc", str(entry))}


@pytest.mark.parametrize("bridges", [1, 2])
def test_messages_and_calls_cross_both_ways_once(fleet, bridges):
    running = [fleet.start_bridge() for _ in range(bridges)]
    # Both sides have both ends, so anything that could loop would.
    heard = {side: fleet.ends(side)[0].values("/count", INT) for side in SIDES}
    publishers = {side: fleet.ends(side)[0].publisher("/count", INT) for side in SIDES}
    servers = {side: fleet.ends(side)[0].serve("/add", ADD) for side in SIDES}
    for name in ("/count", "/add"):
        for side in SIDES:
            wait_until(
                lambda name=name, side=side: any(
                    (route["name"], route["from"], route["providers"]) == (name, side, 1)
                    and route["state"] in ("carrying", "idle")
                    for bridge in running
                    for route in bridge.ready().status()["routes"]
                )
            )

    send_numbers(publishers["humble"], heard["modern"], range(50))
    send_numbers(publishers["modern"], heard["humble"], range(50, 100))
    call = fleet.humble.client("/add", ADD).start({"a": 2, "b": 3})
    servers["modern"].request().reply({"sum": 5})
    assert call.response() == {"sum": 5}
    servers["humble"].request().drop()
    wait_until(call.over.is_set)

    send_numbers(publishers["humble"], heard["modern"], [100])
    wait_until(lambda: 100 in numbers_in(heard["humble"]))
    assert numbers_in(heard["humble"]) == numbers_in(heard["modern"]) == list(range(101))
    assert [len(server.requests) for server in servers.values()] == [1, 1]
    assert servers["modern"].request().value == {"a": 2, "b": 3}
    routes = [route for bridge in running for route in bridge.status()["routes"]]
    assert sum(route["messages"] for route in routes) == 102


@pytest.mark.parametrize("side", SIDES)
def test_a_late_listener_gets_each_publishers_history(fleet, side):
    source, sink = fleet.ends(side)
    other = fleet.node(side, "other")
    bridge = fleet.bridge()
    volatile = sink.values("/goal", INT)
    publishers = [node.publisher("/goal", INT, history=2, qos=LATCHED) for node in (source, other)]
    bridge.route("/goal", providers=2, state="carrying")
    send_numbers(publishers[0], volatile, [1, 2, 3])
    send_numbers(publishers[1], volatile, [11])

    late = sink.values("/goal", INT, history=5, qos=LATCHED)
    wait_until(lambda: len(late) >= 3)
    send_numbers(publishers[0], late, [4])
    assert sorted(numbers_in(late)) == [2, 3, 4, 11]

    # The history goes with its publisher.
    other.session.close()
    bridge.route("/goal", providers=1)
    later = sink.values("/goal", INT, history=5, qos=LATCHED)
    wait_until(lambda: len(later) >= 2)
    send_numbers(publishers[0], later, [5])
    assert numbers_in(later) == [3, 4, 5]
    wait_until(lambda: len(volatile) >= 6)
    assert numbers_in(volatile) == [1, 2, 3, 11, 4, 5]


@pytest.mark.parametrize("side", SIDES)
def test_a_goal_has_feedback_a_result_and_a_cancel(fleet, side):
    provider, consumer = fleet.ends(side)
    bridge = fleet.bridge()
    server, client = ActionServer(provider, "/fib"), ActionClient(consumer, "/fib")
    bridge.route("/fib/_action/feedback", state="carrying")

    id = client.send(order=3)
    result = client.ask_result(id)
    server.feedback(server.goal(0), sequence=[0, 1])
    server.results.request()
    server.end(server.goal(0), sequence=[0, 1, 1])
    assert result.response() == {"status": SUCCEEDED, "result": {"sequence": [0, 1, 1]}}
    assert wait_until(lambda: client.feedback(id)) == [{"sequence": [0, 1]}]

    id = client.send(order=9)
    assert client.cancel(id) == (CANCEL_NONE, {id})
    server.end(server.goal(1), CANCELED)
    assert client.result(id)[0] == CANCELED
    client.wait_for_status(id, CANCELED)


def test_a_call_comes_after_the_subscription_before_it(apart):
    bridge = apart.bridge()
    publishers = {f"/done{n}": apart.humble.publisher(f"/done{n}", INT) for n in range(2)}
    service = "/start", "rcl_interfaces/srv/GetParameters"
    apart.humble.serve(*service, lambda r: publishers[r["names"][0]].put(foreign.number(1)) or {})
    client = apart.modern.client(*service).matched()
    heard = []
    for topic in publishers:
        bridge.route(topic, state="idle")
        # It then gets them all at once, and has other work first.
        with bridge.frozen():
            for number in range(100):
                apart.modern.values(f"/busy{topic}/n{number}", INT)
            heard.append(apart.modern.values(topic, INT))
            call = client.start({"names": [topic, "x" * 40_000]})
            wait_until(lambda: unread_bytes(bridge) > 40_000)
        call.response()
    wait_until(lambda: all(heard))


def test_parameters_cross_both_ways(apart, keep):
    bridge = apart.bridge()
    distros = {"humble": "humble", "modern": "jazzy"}
    for side, other in (SIDES, SIDES[::-1]):
        node = f"/on_{side}"
        keep(ServicePuppet(apart.endpoint(side), name=node[1:], distro=distros[side]))
        client = apart.ends(other)[0]
        events = client.values("/parameter_events", "rcl_interfaces/msg/ParameterEvent")
        bridge.route("/parameter_events", state="carrying", **{"from": side})
        change = {"name": "use_sim_time", "value": {"type": 1, "bool_value": True}}
        setter = client.client(f"{node}/set_parameters", "rcl_interfaces/srv/SetParameters")
        assert setter.call({"parameters": [change]})["results"][0]["successful"]
        getter = client.client(f"{node}/get_parameters", "rcl_interfaces/srv/GetParameters")
        assert getter.call({"names": ["use_sim_time"]})["values"][0]["bool_value"]
        wait_until(lambda events=events: any(event["changed_parameters"] for event in events))


def test_mirrors_come_and_go_with_their_originals(apart):
    bridges = [apart.bridge(), apart.bridge()]
    old, new = apart.humble.watch(), apart.modern.watch()
    node = apart.node("humble", "camera")
    publisher = node.publisher("/count", INT)
    node.serve("/add", ADD)
    apart.modern.values("/wish", INT, qos="4:4:,5:,:,:5,,")
    expected = {("MP", "%camera", "%count"), ("SS", "%camera", "%add"), ("NN", "%camera")}
    wait_until(lambda: mirrors(new) == expected | {("NN", "%old")})
    wait_until(lambda: mirrors(old) == {("NN", "%new"), ("MS", "%new", "%wish")})
    # Humble cannot read "best available".
    [wish] = [token for token in old if "%wish" in token]
    assert wish.endswith("/TypeHashNotSupported/2::,5:,:,:,,")
    nodes = json_lines(run("node", "list", "--json", "--connect", apart.endpoint("modern")).out)
    assert str(nodes).count("/camera") == 1

    # A message names the mirror of its publisher.
    samples = apart.modern.subscribe("/count", INT)
    publisher.matched().put(foreign.number(1), time_ns=77)
    [mirror] = [token for token in new.copy() if "/MP/" in token]
    assert hash_of(INT) in mirror
    assert foreign.read_attachment(wait_until(lambda: samples)[0]) == (
        1,
        77,
        foreign.gid_of(mirror),
    )

    bridges[0].kill()
    for name in ("/count", "/add"):
        bridges[1].route(name, state="carrying" if name == "/count" else "idle")
    wait_until(lambda: mirrors(new) == expected | {("NN", "%old")})
    node.session.close()
    wait_until(lambda: mirrors(new) == {("NN", "%old")})
    bridges[1].interrupt()
    wait_until(lambda: not mirrors(new) and not mirrors(old))


def test_one_graph_shows_no_node_twice(keep):
    fleet = Fleet(keep, routers=1)
    fleet.bridge()
    tokens = fleet.modern.watch()
    fleet.humble.publisher("/count", INT)
    wait_until(
        lambda: mirrors(tokens) == {("NN", "%_bridged_old"), ("MP", "%_bridged_old", "%count")}
    )


@pytest.mark.parametrize("sides", [["humble"], ["modern"], SIDES])
def test_tools_on_one_graph_send_and_show_each_message_once(keep, sides):
    fleet = Fleet(keep, routers=1)
    bridge = fleet.bridge()
    nodes = [fleet.ends(side)[0] for side in sides]
    connect = ("--connect", fleet.endpoint("modern"))
    heard = [node.values("/cmd", INT) for node in nodes]
    publishers = [node.publisher("/state", INT) for node in nodes]
    tokens = fleet.modern.watch()
    wait_until(lambda: len(mirrors(tokens)) == 3 * len(sides))
    for number in (1, 2):
        run("topic", "pub", "/cmd", INT, f"data: {number}", "--once", *connect)
    for values in heard:
        wait_until(lambda values=values: 2 in numbers_in(values))
        assert numbers_in(values)[:2] == [1, 2]

    echo = keep(Process(ROZEN, "topic", "echo", "/state", "--json", *connect))
    wait_until(lambda: sum("/MS/" in t and "%state" in t for t in tokens.copy()) >= 2 * len(sides))
    for number, publisher in enumerate(publishers * 3):
        publisher.matched().put(foreign.number(number))
        echo.expect(f":{number}}}")
    bridge.status()
    assert numbers_in(json_lines("\n".join(echo.out))) == list(range(3 * len(sides)))


@pytest.mark.parametrize("sides", [["humble"], ["modern"], SIDES])
def test_a_recording_on_one_graph_has_each_message_once(keep, tmp_path, sides):
    fleet = Fleet(keep, routers=1)
    bridge = fleet.bridge()
    publishers = [fleet.ends(side)[0].publisher("/state", INT) for side in sides]
    heard = [fleet.ends(side)[1].values("/state", INT) for side in sides]
    for side in sides:
        bridge.route("/state", state="carrying", **{"from": side})
    folder, connect = tmp_path / "bag", ("--connect", fleet.endpoint("modern"))
    recorder = keep(Process(ROZEN, "bag", "record", "/state", "-o", folder, *connect))
    recorder.expect("subscribed to", len(sides))
    for side in sides:
        bridge.route("/state", consumers=len(sides), **{"from": side})
    tokens = fleet.modern.watch()
    wait_until(lambda: any("/MS/" in t and "_rozen_recorder" in t for t in tokens.copy()))
    numbers = range(3 * len(sides))
    for number in numbers:
        send_numbers(publishers[number % len(sides)], heard[number % len(sides)], [number])
    wait_until(lambda: info(folder, status=1)["messages"] >= len(numbers))
    recorder.interrupt()
    assert sorted(payloads(folder)["/state"]) == [foreign.number(number) for number in numbers]


def test_a_node_on_one_graph_warns_only_of_what_is_not_carried(keep):
    fleet = Fleet(keep, routers=1)
    bridge = fleet.bridge("--deny", "/secret")
    node, caller = (keep(kind(fleet.endpoint("modern"))) for kind in (Puppet, ServicePuppet))
    fleet.humble.values("/cmd", INT)
    fleet.modern.values("/cmd", INT)
    node.publisher("/cmd").matched(2)
    state = node.subscribe("/state")
    fleet.humble.publisher("/state", INT)
    state.matched()

    # The call sees the original before there is a mirror.
    with bridge.frozen():
        fleet.humble.serve("/add", ADD, lambda request: {"sum": request["a"] + request["b"]})
        run("service", "type", "/add", "--connect", fleet.endpoint("modern"))
        call = caller.client().call(2, 3)
    assert call.value() == 5

    node.subscribe("/secret")
    fleet.humble.publisher("/secret", INT)
    node.expect("no data flows on /secret")
    assert len(node.finish().warnings()) == 1
    assert not caller.finish().warnings()


def test_a_node_that_publishes_in_both_formats_is_not_carried(keep):
    fleet = Fleet(keep, routers=1)
    bridge = fleet.bridge()
    heard = fleet.humble.values("/cmd", INT)
    other = fleet.node("modern", "other").publisher("/cmd", INT)
    modern = fleet.modern.publisher("/cmd", INT)
    bridge.route("/cmd", providers=2, state="carrying")
    humble = fleet.modern.publisher("/cmd", INT, hash=foreign.HUMBLE_HASH)
    bridge.route("/cmd", providers=1, state="carrying")
    modern.put(foreign.number(1))
    send_numbers(humble, heard, [1])
    send_numbers(other, heard, [2])
    assert numbers_in(heard) == [1, 2]

    humble.token.undeclare()
    bridge.route("/cmd", providers=2, state="carrying")
    send_numbers(modern, heard, [3])


def test_the_doctor_finds_no_fault_in_a_bridged_fleet(fleet):
    bridge = fleet.bridge()
    fleet.humble.publisher("/count", INT)
    fleet.modern.values("/count", INT)
    fleet.modern.serve("/add", ADD)
    fleet.humble.client("/add", ADD)
    for name in ("/count", "/add"):
        bridge.route(name, state="carrying")
    assert run("doctor", "--json", "--connect", fleet.endpoint("modern")).out == ""


def test_nothing_is_taken_while_nobody_listens(apart):
    bridge = apart.bridge()
    publisher = apart.humble.publisher("/count", INT)
    bridge.route("/count", state="idle")
    assert not publisher.plain.matching_status.matching
    listener = apart.node("modern", "listener")
    heard = listener.values("/count", INT)
    send_numbers(publisher.matched(), heard, [1])
    listener.session.close()
    wait_until(lambda: not publisher.plain.matching_status.matching)


def test_domains_may_differ_on_one_router(keep):
    fleet = Fleet(keep, routers=1, domains=(3, 7))
    fleet.bridge("--humble-domain", 3, "--modern-domain", 7)
    tokens = fleet.modern.watch("@ros2_lv/7/**")
    heard = fleet.modern.values("/count", INT)
    send_numbers(fleet.humble.publisher("/count", INT).matched(), heard, [1])
    wait_until(lambda: ("MP", "%old", "%count") in mirrors(tokens))


def test_each_robot_has_its_prefix(apart, keep):
    second = Fleet(keep, routers=1)
    apart.bridge("--prefix", "/one")
    apart.bridge("--prefix", "two", humble=second.endpoint("humble"))
    tokens = apart.modern.watch()
    one, two = (robot.humble.values("/cmd", INT) for robot in (apart, second))
    everyone = apart.modern.publisher("/cmd", INT)
    to_one, to_two = (apart.modern.publisher(f"/{n}/cmd", INT).matched() for n in ("one", "two"))
    everyone.put(foreign.number(0))
    send_numbers(to_one, one, [1])
    send_numbers(to_two, two, [2])
    assert (numbers_in(one), numbers_in(two)) == ([1], [2])
    wait_until(lambda: {("NN", "%oneold"), ("NN", "%twoold")} <= mirrors(tokens))


def test_one_robots_commands_do_not_reach_another(apart, keep):
    second = Fleet(keep, routers=1)
    bridges = [apart.bridge(), apart.bridge(humble=second.endpoint("humble"))]
    station, robot = apart.modern.values("/cmd", INT), second.humble.values("/cmd", INT)
    operator = apart.modern.publisher("/cmd", INT)
    bridges[1].route("/cmd", state="carrying", providers=1, **{"from": "modern"})
    send_numbers(apart.humble.publisher("/cmd", INT).matched(), station, range(20))
    send_numbers(operator, robot, [99])
    assert numbers_in(robot) == [99]


def test_only_allowed_names_cross(apart):
    bridge = apart.bridge("--allow", "/arm/**", "--allow", "fib", "--deny", "/arm/*/raw")
    tokens = apart.modern.watch()
    publishers = {}
    for name in ("/base", "/arm/camera/raw", "/arm/camera/small"):
        heard = apart.modern.values(name, INT)
        publishers[name] = apart.humble.publisher(name, INT)
    send_numbers(publishers.pop("/arm/camera/small").matched(), heard, [1])
    ActionServer(apart.humble, "/fib")
    assert ActionClient(apart.modern, "/fib").send(order=1)
    for name, publisher in publishers.items():
        bridge.route(name, state="denied", providers=1, consumers=1)
        assert not publisher.plain.matching_status.matching
        assert ("MP", "%old", name.replace("/", "%")) not in mirrors(tokens)


def test_a_deny_pattern_takes_in_all_that_it_seems_to(apart):
    patterns = ("**/cmd_vel", "/robot*/brake", "/arm/**", "/*/dock/**/send_goal")
    bridge = apart.bridge("--prefix", "/robot1", *(f"--deny={pattern}" for pattern in patterns))
    for name in ("/cmd_vel", "/base/cmd_vel", "/brake"):
        apart.humble.values(name, INT)
        bridge.route(name, state="denied")
    for name in ("/arm", "/dock"):
        ActionServer(apart.humble, name)
        for part in ("send_goal", "cancel_goal"):
            bridge.route(f"{name}/_action/{part}", state="denied")
    for name in ("/old_cmd_vel", "/base/brake", "/arm"):
        apart.humble.values(name, INT)
        bridge.route(name, state="idle")


def test_two_bridges_agree_under_access_rules(keep, tmp_path):
    policy = "roles: {all: {interfaces: lo, publish: /goal, subscribe: /goal}}"
    fleet = Fleet(keep, router_flags=("--config", write_rules(tmp_path, policy)))
    first = fleet.bridge()
    fleet.humble.publisher("/goal", INT, history=1, qos=LATCHED).put(foreign.number(1))
    first.route("/goal", state="idle")
    fleet.bridge().route("/goal", state="standby")
    heard = fleet.modern.values("/goal", INT, history=1, qos=LATCHED)
    assert numbers_in(wait_until(lambda: heard)) == [1]


def test_a_lyrical_buffer_publisher_is_heard(fleet):
    bridge = fleet.bridge()
    camera = BufferPublisher(fleet.modern, "/image", IMAGE)
    # It costs a sequence number for each message.
    fleet.modern.subscribe("/image", IMAGE)
    samples = fleet.humble.subscribe("/image", IMAGE)
    bridge.route("/image", state="carrying")
    wait_until(lambda: any(token.endswith("backends:cpu:") for token in camera.copies.listed))
    camera.wait_for_listed(3 if fleet.routers["humble"] is fleet.routers["modern"] else 2)
    images = [image(number, 100_000) for number in range(4)]
    for payload in images[:3]:
        camera.put(payload)
    camera.put(images[3], serialized=True)
    wait_until(lambda: len(samples) >= 4)
    assert [sample.payload.to_bytes() for sample in samples] == images
    assert [foreign.read_attachment(sample).sequence for sample in samples] == [1, 2, 3, 4]


def test_a_rate_limit_keeps_the_last_message(apart):
    bridge = apart.bridge("--rate", "/c*=2")
    samples = apart.modern.subscribe("/cmd", INT)
    publisher = apart.humble.publisher("/cmd", INT).matched()
    bridge.route("/cmd", state="carrying")
    for number in range(200):
        publisher.put(foreign.number(number))
    wait_until(lambda: samples and samples[-1].payload.to_bytes() == foreign.number(199))
    assert len(samples) < 50
    bridge.route("/cmd", messages=len(samples), limited=200 - len(samples), dropped=0)
    # What was passed over on purpose does not look lost.
    sequences = [foreign.read_attachment(sample).sequence for sample in samples]
    assert sequences == list(range(1, len(samples) + 1))


def test_images_on_a_slow_link_do_not_delay_commands(apart, keep):
    link = keep(SlowLink(apart.routers["modern"]))
    bridge = apart.bridge("--queue", "/image=4", modern=link.endpoint)
    images, commands = apart.modern.subscribe("/image", IMAGE), apart.modern.values("/cmd", INT)
    camera = apart.humble.publisher("/image", IMAGE).matched()
    operator = apart.humble.publisher("/cmd", INT).matched()
    bridge.route("/image", state="carrying")

    link.rate = 100_000
    for number in range(12):
        camera.put(image(number))
    send_numbers(operator, commands, [1])
    # The link takes ten seconds for each.
    assert len(images) <= 1
    link.rate = None
    wait_until(lambda: images and images[-1].payload.to_bytes() == image(11))
    route = bridge.route("/image", messages=len(images))
    assert route["dropped"] == 12 - len(images) >= 4
    assert bridge.lines("/image comes faster than the link takes it")


def test_an_image_arrives_whole_however_long_the_link_takes(apart, keep):
    link = keep(SlowLink(apart.routers["modern"]))
    bridge = apart.bridge(modern=link.endpoint)
    images = apart.modern.subscribe("/image", IMAGE)
    camera = apart.humble.publisher("/image", IMAGE)
    # One that drops, as a camera does.
    camera.matched().zenoh = apart.humble.session.declare_publisher(camera.key)
    bridge.route("/image", state="carrying")
    link.rate = 500_000
    # Until one has not been dropped on the fast link.
    wait_until(lambda: camera.put(image(1, 2 << 20)) or bridge.status()["routes"][0]["messages"])
    assert wait_until(lambda: images)[0].payload.to_bytes() == image(1, 2 << 20)


def test_keep_all_loses_nothing_and_counts_no_loss(apart, keep):
    apart.bridge()
    sender = keep(Puppet(apart.endpoint("humble"), distro="humble"))
    reader = keep(Puppet(apart.endpoint("modern")))
    subscription = reader.subscribe("/log", keep_all=True)
    sender.publisher("/log", keep_all=True).matched().publish(20_000)
    assert subscription.numbers(20_000) == list(range(20_000))
    assert subscription.statistics()["lost"] == 0


def test_a_message_with_a_bad_attachment_is_refused(apart):
    bridge = apart.bridge()
    heard = apart.modern.values("/count", INT)
    publisher = apart.humble.publisher("/count", INT).matched()
    publisher.zenoh.put(foreign.number(1), attachment=b"short")
    send_numbers(publisher, heard, [2])
    assert numbers_in(heard) == [2]
    bridge.route("/count", refused=1, messages=1)
