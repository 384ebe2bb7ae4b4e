"""Service and action types for the foreign node. rosbags has only messages."""

import hashlib
import json

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import TIDMAP

TYPES = get_typestore(Stores.ROS2_JAZZY)
GOAL_ID = "unique_identifier_msgs/UUID goal_id"

# `;` parts the fields.
SERVICES = {
    "action_msgs/srv/CancelGoal": (
        "GoalInfo goal_info",
        "int8 return_code; GoalInfo[] goals_canceling",
    ),
    "example_interfaces/srv/AddTwoInts": ("int64 a; int64 b", "int64 sum"),
    "lifecycle_msgs/srv/ChangeState": ("Transition transition", "bool success"),
    "lifecycle_msgs/srv/GetAvailableStates": ("", "State[] available_states"),
    "lifecycle_msgs/srv/GetAvailableTransitions": (
        "",
        "TransitionDescription[] available_transitions",
    ),
    "lifecycle_msgs/srv/GetState": ("", "State current_state"),
    "rcl_interfaces/srv/DescribeParameters": (
        "string[] names",
        "ParameterDescriptor[] descriptors",
    ),
    "rcl_interfaces/srv/GetLoggerLevels": ("string[] names", "LoggerLevel[] levels"),
    "rcl_interfaces/srv/GetParameterTypes": ("string[] names", "uint8[] types"),
    "rcl_interfaces/srv/GetParameters": ("string[] names", "ParameterValue[] values"),
    "rcl_interfaces/srv/ListParameters": (
        "string[] prefixes; uint64 depth",
        "ListParametersResult result",
    ),
    "rcl_interfaces/srv/SetLoggerLevels": (
        "LoggerLevel[] levels",
        "SetLoggerLevelsResult[] results",
    ),
    "rcl_interfaces/srv/SetParameters": ("Parameter[] parameters", "SetParametersResult[] results"),
    "rcl_interfaces/srv/SetParametersAtomically": (
        "Parameter[] parameters",
        "SetParametersResult result",
    ),
    "std_srvs/srv/Empty": ("", ""),
    "std_srvs/srv/SetBool": ("bool data", "bool success; string message"),
    "std_srvs/srv/Trigger": ("", "bool success; string message"),
    "type_description_interfaces/srv/GetTypeDescription": (
        "string type_name; string type_hash; bool include_type_sources",
        "bool successful; string failure_reason; TypeDescription type_description;"
        "TypeSource[] type_sources; KeyValue[] extra_information",
    ),
}


def parse(type_name, text):
    """The fields of a definition, in the form that rosbags keeps."""
    package = type_name.split("/")[0]
    [(_, fields)] = get_types_from_msg(text.replace(";", "\n"), f"{package}/msg/Any").values()
    return fields


def define(type_name, text="", **nested):
    """Registers a type: the fields of `text`, then one for each `nested` type's name."""
    fields = parse(type_name, text) if text else []
    fields += [(field, (Nodetype.NAME, name)) for field, name in nested.items()]
    TYPES.register({type_name: ([], fields or TYPES.fielddefs["std_msgs/msg/Empty"][1])})
    return type_name


def complete_service(name):
    """Derives the event and the service itself from its request and response."""
    request, response = f"{name}_Request", f"{name}_Response"
    event = parse(name, "service_msgs/ServiceEventInfo info") + [
        (field, (Nodetype.SEQUENCE, ((Nodetype.NAME, part), 1)))
        for field, part in (("request", request), ("response", response))
    ]
    TYPES.register({f"{name}_Event": ([], event)})
    return define(
        name, request_message=request, response_message=response, event_message=f"{name}_Event"
    )


def define_service(name, request, response):
    define(f"{name}_Request", request)
    define(f"{name}_Response", response)
    return complete_service(name)


def define_action(name, goal, result, feedback):
    define(f"{name}_SendGoal_Request", GOAL_ID, goal=define(f"{name}_Goal", goal))
    define(f"{name}_SendGoal_Response", "bool accepted; builtin_interfaces/Time stamp")
    define(f"{name}_GetResult_Request", GOAL_ID)
    define(f"{name}_GetResult_Response", "int8 status", result=define(f"{name}_Result", result))
    define(f"{name}_FeedbackMessage", GOAL_ID, feedback=define(f"{name}_Feedback", feedback))
    complete_service(f"{name}_SendGoal")
    complete_service(f"{name}_GetResult")
    return define(
        name,
        goal=f"{name}_Goal",
        result=f"{name}_Result",
        feedback=f"{name}_Feedback",
        send_goal_service=f"{name}_SendGoal",
        get_result_service=f"{name}_GetResult",
        feedback_message=f"{name}_FeedbackMessage",
    )


def split_field(field):
    """The field's element as (kind, detail), and its array as (id offset, capacity)."""
    kind, detail = field
    if kind == Nodetype.ARRAY:
        return detail[0], (48, detail[1])
    if kind == Nodetype.SEQUENCE:
        return detail[0], (96 if detail[1] else 144, detail[1])
    return field, (0, 0)


def describe(type_name):
    """A `TypeDescription` as a dict without defaults, which is what ROS hashes."""
    described = {}

    def field_type(field):
        (kind, detail), (offset, capacity) = split_field(field)
        nested, (base, bound) = (detail, ("", 0)) if kind == Nodetype.NAME else ("", detail)
        if nested:
            visit(nested)
        base = "bounded_string" if bound else "uint8" if base == "char" else base
        return {
            "type_id": offset + (1 if nested else TIDMAP[base]),
            "capacity": capacity,
            "string_capacity": bound,
            "nested_type_name": nested,
        }

    def visit(name):
        fields = [{"name": n, "type": field_type(field)} for n, field in TYPES.fielddefs[name][1]]
        described[name] = {"type_name": name, "fields": fields}

    visit(type_name)
    return {
        "type_description": described.pop(type_name),
        "referenced_type_descriptions": [described[name] for name in sorted(described)],
    }


def hash_of(type_name):
    """rosbags' own hash is wrong for `char`, which every service has in its event."""
    return "RIHS01_" + hashlib.sha256(json.dumps(describe(type_name)).encode()).hexdigest()


def build(type_name, values=None):
    """A rosbags message from nested dicts and lists. What is left out is zero or empty."""
    if hasattr(values, "__msgtype__"):
        return values
    fields, values = dict(TYPES.fielddefs[type_name][1]), values or {}
    assert values.keys() <= fields.keys(), f"{type_name} has only {list(fields)}"
    return TYPES.types[type_name](
        **{name: build_field(field, values.get(name)) for name, field in fields.items()}
    )


def build_field(field, value):
    (kind, detail), (offset, capacity) = split_field(field)
    if not offset:
        if kind == Nodetype.NAME:
            return build(detail, value)
        return value if value is not None else {"string": "", "bool": False}.get(detail[0], 0)
    if value is None:
        value = [None] * capacity if field[0] == Nodetype.ARRAY else []
    items = [build_field((kind, detail), item) for item in value]
    if kind == Nodetype.NAME or detail[0] == "string":
        return items
    return np.array(items, {"byte": "uint8", "char": "uint8"}.get(detail[0], detail[0]))


def plain(message):
    """A rosbags message as nested dicts and lists."""
    return {
        name: plain_field(field, getattr(message, name))
        for name, field in TYPES.fielddefs[message.__msgtype__][1]
        if name != "structure_needs_at_least_one_member"
    }


def plain_field(field, value):
    (kind, detail), (offset, _) = split_field(field)
    if kind == Nodetype.NAME:
        return [plain(item) for item in value] if offset else plain(value)
    if detail[0] == "byte":  # rosbags reads it as signed.
        value = np.array(value).astype("uint8")
    return value.tolist() if isinstance(value, np.ndarray) else value


def serialize(type_name, values=None):
    """Bytes are taken as they are, so that a test can send any payload."""
    if isinstance(values, bytes):
        return values
    return bytes(TYPES.serialize_cdr(build(type_name, values), type_name))


def deserialize(type_name, payload):
    return plain(TYPES.deserialize_cdr(payload, type_name))


for service, parts in SERVICES.items():
    define_service(service, *parts)

ADD = "example_interfaces/srv/AddTwoInts"
FIBONACCI = define_action(
    "example_interfaces/action/Fibonacci", "int32 order", "int32[] sequence", "int32[] sequence"
)
