"""`get_type_description`, served to and fetched from an implementation that is not ours."""

import copy

import pytest

import foreign
from foreign_types import ADD, FIBONACCI, define, define_service, describe, hash_of, serialize
from harness import json_lines, wait_until, write_files

SERVICE = "type_description_interfaces/srv/GetTypeDescription"
GEAR_TEXT, GADGET_TEXT = "uint16 teeth\nchar grade", "string<=8 name\nGear[<=3] gears\nbool[2] on"
GEAR = define("workshop/msg/Gear", GEAR_TEXT)
GADGET = define("workshop/msg/Gadget", GADGET_TEXT)
WEIGH = define_service("workshop/srv/Weigh", "Gadget gadget", "float64 grams")


def gadget(teeth):
    return {"name": "g", "gears": [{"teeth": teeth, "grade": 65}], "on": [True, False]}


def without_defaults(description):
    description = copy.deepcopy(description)
    for part in (description["type_description"], *description["referenced_type_descriptions"]):
        for field in part["fields"]:
            del field["default_value"]
    return description


def ask(stranger, type_name, hash=None, sources=False):
    return stranger.client("/puppet/get_type_description", SERVICE).call(
        {
            "type_name": type_name,
            "type_hash": hash or hash_of(type_name),
            "include_type_sources": sources,
        }
    )


def answer(request):
    assert request["type_hash"] == hash_of(request["type_name"])
    return {"successful": True, "type_description": describe(request["type_name"])}


def describer(stranger, handler=answer):
    return stranger.serve("/foreign/get_type_description", SERVICE, handler)


def test_we_describe_a_users_type(service_puppet, stranger, tmp_path):
    files = {"workshop/msg/Gear.msg": GEAR_TEXT + " 65", "workshop/msg/Gadget.msg": GADGET_TEXT}
    ours = service_puppet(env={"ROZEN_INTERFACE_PATH": str(write_files(tmp_path, files))})
    ours.ask("advertise", type=GADGET)
    response = ask(stranger, GADGET)
    assert (response["successful"], response["type_sources"]) == (True, [])
    assert without_defaults(response["type_description"]) == describe(GADGET)
    [gear] = response["type_description"]["referenced_type_descriptions"]
    assert [field["default_value"] for field in gear["fields"]] == ["", "65"]

    sources = ask(stranger, GADGET, sources=True)["type_sources"]
    assert [(s["type_name"], s["encoding"]) for s in sources] == [(GADGET, "msg"), (GEAR, "msg")]
    assert "Gear[<=3] gears" in sources[0]["raw_file_contents"]


@pytest.mark.parametrize(
    "type_name",
    [ADD, SERVICE, FIBONACCI, f"{FIBONACCI}_SendGoal", f"{FIBONACCI}_FeedbackMessage"],
)
def test_we_describe_services_and_actions(service_puppet, stranger, type_name):
    service_puppet().serve().action_server()
    assert without_defaults(ask(stranger, type_name)["type_description"]) == describe(type_name)


@pytest.mark.parametrize("hash", ["RIHS01_" + "0" * 64, "RIHS01_", "nonsense"])
def test_we_refuse_a_hash_that_we_do_not_have(service_puppet, stranger, hash):
    service_puppet().serve()
    response = ask(stranger, ADD, hash)
    assert not response["successful"] and response["failure_reason"]
    assert response["type_description"]["type_description"]["fields"] == []


def test_a_humble_node_has_no_such_service(service_puppet, stranger):
    tokens = stranger.watch()
    service_puppet(distro="humble").serve()
    wait_until(lambda: any("%add/" in token for token in tokens.copy()), "its last token")
    assert not [token for token in tokens.copy() if "get_type_description" in token]


def test_a_fetched_type_is_kept(service_puppet, stranger):
    server = describer(stranger)
    ours = service_puppet()
    for count, topic in enumerate(["/first", "/second"], 1):
        publisher = stranger.publisher(topic, GADGET)
        ours.ask("subscribe", topic=topic)
        assert ours.ask("type") == hash_of(GADGET)
        publisher.matched().put(serialize(GADGET, gadget(count)))
        wait_until(lambda count=count: len(ours.ask("received")) == count, "the message")
    assert ours.ask("received") == [gadget(1), gadget(2)]
    assert len(server.requests) == 1


@pytest.mark.parametrize(("depth", "kept"), [(10, range(6)), (2, range(4, 6))])
def test_samples_are_held_meanwhile_within_the_depth(service_puppet, stranger, depth, kept):
    server = describer(stranger, handler=None)
    publisher = stranger.publisher("/gadget", GADGET)
    ours = service_puppet().serve()
    ours.ask("subscribe", topic="/gadget", depth=depth)
    request = server.request()
    for teeth in range(6):
        publisher.matched().put(serialize(GADGET, gadget(teeth)))
    stranger.client("/add", ADD).call({"a": 1})  # Answered after the samples have arrived.
    assert ours.ask("received") == []
    request.reply(answer(request.value))
    wait_until(lambda: len(ours.ask("received")) >= len(kept), "the held messages")
    assert ours.ask("received") == [gadget(teeth) for teeth in kept]
    assert ours.ask("dropped") == 6 - len(kept)


def changed(edit):
    def handler(request):
        response = answer(request)
        edit(response["type_description"])
        return response

    return handler


def nest_itself(description):
    fields = description["referenced_type_descriptions"][0]["fields"]
    fields[0]["type"] |= {"type_id": 1, "nested_type_name": GEAR}


@pytest.mark.parametrize(
    ("handler", "reason"),
    [
        (changed(lambda d: d["type_description"]["fields"].reverse()), "its description is of"),
        (changed(lambda d: d["referenced_type_descriptions"].clear()), GEAR),
        (changed(nest_itself), GEAR),
        (lambda _: {"failure_reason": "not today"}, "not today"),
        (lambda _: b"\0\1\0\0\1", ""),
    ],
    ids=["another hash", "incomplete", "endless", "refused", "malformed"],
)
def test_a_bad_description_is_not_used(service_puppet, stranger, handler, reason):
    describer(stranger, handler)
    publisher = stranger.publisher("/gadget", GADGET)
    ours = service_puppet().serve()
    ours.ask("subscribe", topic="/gadget")
    publisher.matched().put(serialize(GADGET, gadget(1)))
    failure = ours.ask("type")
    assert failure["error"] == "UnknownType"
    assert GADGET in failure["what"] and reason in failure["what"]
    stranger.client("/add", ADD).call({"a": 1})
    assert ours.ask("received") == []


def test_a_humble_publisher_cannot_be_asked(service_puppet, stranger):
    stranger.publisher("/gadget", GADGET, hash=foreign.HUMBLE_HASH)
    ours = service_puppet(distro="humble")
    ours.ask("subscribe", topic="/gadget")
    failure = ours.ask("type")
    assert failure["error"] == "UnknownType" and GADGET in failure["what"]


def test_a_client_fetches_its_type(service_puppet, stranger):
    describer(stranger)
    stranger.serve("/weigh", WEIGH, lambda r: {"grams": r["gadget"]["gears"][0]["teeth"] / 2})
    response = service_puppet().ask("call_unknown", name="/weigh", request={"gadget": gadget(5)})
    assert response == {"grams": 2.5}


def test_echo_fetches_its_type(tool, stranger):
    describer(stranger)
    publisher = stranger.publisher("/gadget", GADGET)
    echo = tool("topic", "echo", "/gadget", "--once", "--json")
    publisher.matched().put(serialize(GADGET, gadget(1)))
    assert json_lines(echo.wait().out[0]) == [gadget(1)]


def test_echo_holds_samples_meanwhile(tool, stranger):
    server = describer(stranger, handler=None)
    publisher = stranger.publisher("/gadget", GADGET)
    echo = tool("topic", "echo", "/gadget", "--count", 2, "--json")
    request = server.request()
    publisher.matched().put(serialize(GADGET, gadget(1)))
    request.reply(answer(request.value))
    publisher.put(serialize(GADGET, gadget(2)))
    assert json_lines("\n".join(echo.wait().out)) == [gadget(1), gadget(2)]
