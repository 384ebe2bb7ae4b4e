"""The messages of peers/common/interop_roles.hpp, as JSON values."""

TYPES = {
    "string": "std_msgs/msg/String",
    "joints": "sensor_msgs/msg/JointState",
    "image": "sensor_msgs/msg/Image",
}


def sample(kind, number):
    header = {"stamp": {"sec": number, "nanosec": 999_999_999}, "frame_id": "base"}
    if kind == "string":
        return {"data": f"Hello World: {number}"}
    if kind == "joints":
        return {
            "header": header,
            "name": ["shoulder", "", "Ellbogengelenk über"],
            "position": [0.5 * number, -1e-300, 0.1],
            "velocity": [],
            "effort": [-2.25 * number],
        }
    return {
        "header": header,
        "height": 480,
        "width": 640,
        "encoding": "rgb8",
        "is_bigendian": 0,
        "step": 640 * 3,
        "data": [(at + number) % 251 for at in range(480 * 640 * 3)],
    }
