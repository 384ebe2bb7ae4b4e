import asyncio
import signal

import numpy as np
import pytest
from rozen.msgs.geometry_msgs.msg import (
    Point,
    PointStamped,
    Pose,
    PoseStamped,
    Transform,
    TransformStamped,
    Vector3Stamped,
)
from rozen.msgs.std_msgs.msg import Header

import rozen
from foreign_types import serialize
from frame_model import (
    SECOND,
    START,
    TF,
    RandomTree,
    agrees,
    link,
    matrix,
    matrix_of,
    stamp,
    turned,
)
from harness import PATIENCE, wait_until
from rozen import tf

MOVING, STATIC = "::,100:,:,:,,", ":1:,1:,:,:,,"


def message(fields):
    return rozen.from_dict(TransformStamped, fields)


def filled(tree):
    buffer = tf.Buffer()
    for fields in tree.static:
        buffer.set(message(fields), static=True)
    for index in tree.random.permutation(len(tree.moving)):
        buffer.set(message(tree.moving[index]))
    return buffer


def check_lookups(buffer, tree, count):
    for _ in range(count):
        target, source, time = tree.pick(), tree.pick(), tree.moment()
        found = rozen.to_dict(buffer.lookup(target, source, time, PATIENCE))
        assert found["header"] == {"stamp": stamp(time), "frame_id": target}
        assert found["child_frame_id"] == source
        assert agrees(found, tree.between(target, source, time))


@pytest.mark.parametrize("seed", range(12))
def test_lookups_agree_with_numpy(seed):
    tree = RandomTree(seed, 3 + 3 * seed)
    buffer = filled(tree)
    check_lookups(buffer, tree, 40)
    for _ in range(10):
        target, source, fixed = (str(n) for n in tree.random.choice(tree.names, 3, replace=False))
        found, time = rozen.to_dict(buffer.lookup(target, source)), tree.latest(target, source)
        assert found["header"]["stamp"] == stamp(time)
        assert agrees(found, tree.between(target, source, time))

        then, now = tree.moment(), tree.moment()
        found = rozen.to_dict(buffer.lookup(target, source, then, fixed=fixed, target_time=now))
        assert found["header"]["stamp"] == stamp(now)
        assert agrees(found, tree.between(target, fixed, now) @ tree.between(fixed, source, then))


@pytest.mark.parametrize("seed", range(4))
def test_a_lookup_fails_just_when_a_link_misses_the_time_and_names_the_worst(seed):
    tree = RandomTree(seed, 20)
    buffer, causes = filled(tree), set()
    for _ in range(200):
        target, source = tree.pick(), tree.pick()
        time = START + int(tree.random.uniform(-1.5, 5.5) * SECOND)
        misses = [(0, None, None)]
        for name in tree.moving_between(target, source):
            stamps = tree.stamps[name]
            misses += [(time - stamps[-1], "stale", name), (stamps[0] - time, "too_old", name)]
        gap, cause, name = max(misses)
        causes.add(cause)
        assert buffer.can_transform(target, source, time) == (cause is None)
        if cause:
            with pytest.raises(
                rozen.NotFound, match=f"'{tree.parents[name]}' -> '{name}'"
            ) as caught:
                buffer.lookup(target, source, time)
            error = caught.value
            assert isinstance(error, tf.LookupFailed)
            assert (error.cause, error.frame, error.parent) == (cause, name, tree.parents[name])
            assert error.gap == gap / SECOND
    assert causes == {None, "stale", "too_old"}


def test_angles_are_about_the_fixed_axes():
    x, y, z = np.eye(3)
    angles = np.random.default_rng(1).uniform(-1, 1, (50, 3)) * [np.pi, np.pi / 2, np.pi]
    for roll, pitch, yaw in [*angles, (0, np.pi / 2, 1), (0, -np.pi / 2, -2)]:
        rotation = tf.from_rpy(roll, pitch, yaw)
        expected = matrix(turned(z, yaw) @ turned(y, pitch) @ turned(x, roll), [0, 0, 0])
        assert np.allclose(tf.as_matrix(Transform(rotation=rotation)), expected)
        assert tf.to_rpy(rotation) == pytest.approx((roll, pitch, yaw))


@pytest.fixture
def scene():
    """A buffer, a header, and the matrix from the header's frame to `frame 0`."""
    tree = RandomTree(1, 8)
    header = Header(stamp=stamp(START + SECOND), frame_id="frame 7")
    return filled(tree), header, tree.between("frame 0", "frame 7", START + SECOND)


def xyz(value):
    return [value.x, value.y, value.z]


def test_stamped_messages_are_moved_at_their_own_time(scene):
    buffer, header, expected = scene
    given = PointStamped(header=header, point=Point(x=1, y=2, z=3))
    point = buffer.transform(given, "frame 0")
    assert (point.header.frame_id, point.header.stamp) == ("frame 0", header.stamp)
    assert np.allclose(xyz(point.point), (expected @ [1, 2, 3, 1])[:3])
    assert (given.header.frame_id, xyz(given.point)) == ("frame 7", [1, 2, 3])

    vector = buffer.transform(Vector3Stamped(header=header, vector={"y": 2}), "frame 0").vector
    assert np.allclose(xyz(vector), 2 * expected[:3, 1])

    start = Pose(position=given.point, orientation=tf.from_rpy(yaw=1))
    pose = rozen.to_dict(buffer.transform(PoseStamped(header=header, pose=start), "frame 0").pose)
    moved = matrix_of({"translation": pose["position"], "rotation": pose["orientation"]})
    assert np.allclose(moved, expected @ matrix(turned([0, 0, 1], 1), [1, 2, 3]))

    way = buffer.lookup("frame 0", "frame 7", header.stamp)
    assert np.allclose(tf.as_matrix(tf.inverse(way)), np.linalg.inv(expected))
    assert np.allclose(tf.as_matrix(tf.apply(way, way.transform)), expected @ expected)


@pytest.mark.parametrize(
    ("given", "made"), [("f4", "f4"), (">f4", "f4"), ("f8", "f8"), ("i2", "f8")]
)
@pytest.mark.parametrize("shape", [(3,), (0, 3), (5, 3), (2, 4, 3)])
def test_arrays_of_points_are_copied_and_moved(scene, shape, given, made):
    buffer, header, expected = scene
    points = np.asfortranarray(np.random.default_rng(1).uniform(-9, 9, shape).astype(given))
    before = points.copy()
    moved = tf.apply(buffer.lookup("frame 0", "frame 7", header.stamp), points)
    assert (moved.shape, moved.dtype) == (shape, made)
    assert np.allclose(moved, points @ expected[:3, :3].T + expected[:3, 3], atol=1e-5)
    assert (points == before).all()


def test_a_cloud_keeps_its_other_fields_and_its_normals_are_turned(scene):
    buffer, header, expected = scene
    names = ["x", "y", "z", "normal_x", "normal_y", "normal_z"]
    formats = {"formats": ["f4"] * 6 + ["u2"], "offsets": [0, 4, 8, 16, 20, 24, 32], "itemsize": 48}
    points = np.zeros((2, 3), {"names": [*names, "ring"], **formats})
    points["x"], points["normal_z"], points["ring"] = 2, 1, [[1, 2, 3], [4, 5, 6]]
    cloud = rozen.cloud_from_array(points, header)
    sent = rozen.to_cdr(cloud)

    moved = buffer.transform(cloud, "frame 0")
    assert (moved.header.frame_id, moved.fields, moved.point_step) == ("frame 0", cloud.fields, 48)
    rows = rozen.as_array(moved)
    assert (rows["ring"] == points["ring"]).all()
    wanted = [*(expected @ [2, 0, 0, 1])[:3], *expected[:3, 2]]
    assert np.allclose(rows[names].tolist(), wanted, atol=1e-5)
    assert rozen.to_cdr(cloud) == sent


def test_mistakes_are_named(scene):
    buffer, header, _ = scene
    with pytest.raises(TypeError, match="whole nanoseconds"):
        buffer.lookup("frame 0", "frame 1", 1.5)
    with pytest.raises(rozen.InvalidArgument, match="fixed"):
        buffer.lookup("frame 0", "frame 1", START, target_time=START)
    with pytest.raises(rozen.InvalidArgument, match="history"):
        tf.Buffer(history=-1)
    with pytest.raises(TypeError, match="TransformStamped"):
        buffer.set(Transform())
    with pytest.raises(TypeError, match="got std_msgs/msg/Header"):
        tf.apply(Transform(), header)
    with pytest.raises(rozen.BadValue, match=r"not \(3, 2\)"):
        tf.apply(Transform(), np.zeros((3, 2)))
    with pytest.raises(rozen.BadValue, match="no floating-point fields"):
        buffer.transform(rozen.cloud_from_array(np.zeros(2, [("x", "f4")]), header), "frame 0")


def test_a_listener_agrees_with_numpy_on_what_a_foreign_node_sends(node, stranger):
    tree = RandomTree(20, 25)
    # Before there is a listener, and from several publishers.
    for part in tree.static[::2], tree.static[1::2]:
        mounts = stranger.publisher("/tf_static", TF, history=1, qos=STATIC)
        mounts.put(serialize(TF, {"transforms": part}))
    listener = tf.Listener(node)
    moving = stranger.publisher("/tf", TF, qos=MOVING).matched()
    for fields in [*tree.moving, link("frame 0", "last")]:
        moving.put(serialize(TF, {"transforms": [fields]}))
    assert listener.can_transform("frame 0", "last", timeout=PATIENCE)
    check_lookups(listener, tree, 60)
    assert {f.name: f.parent for f in listener.frames()} == tree.parents | {
        "frame 0": "",
        "last": "frame 0",
    }


def test_a_foreign_node_hears_the_broadcasters(node, stranger):
    tree = RandomTree(21, 15)
    mounts = tf.StaticBroadcaster(node)
    for fields in tree.static:
        mounts.send(message(fields))
    kept = stranger.values("/tf_static", TF, history=100, qos=":1:,100:,:,:,,")
    [last] = wait_until(lambda: kept)
    assert last["transforms"] == sorted(tree.static, key=lambda one: one["child_frame_id"])

    broadcaster, heard = tf.Broadcaster(node), stranger.values("/tf", TF, qos=MOVING)
    wait_until(lambda: broadcaster.send(map(message, tree.moving)) or heard)
    assert heard[0]["transforms"] == tree.moving
    tokens = stranger.watch()
    for topic, qos in ("%tf/", MOVING), ("%tf_static/", STATIC):
        pattern = f"/MP/%/%/tester/{topic}"
        assert wait_until(lambda: [t for t in tokens.copy() if pattern in t])[0].endswith(qos)  # noqa: B023


def test_what_is_bad_is_logged_as_text_and_harms_nothing_else(script, stranger):
    program = script("""
        frames = rozen.tf.Listener(node)
        print(frames.lookup("map", "last", timeout=40).transform.translation.x)
        print(ascii(frames.refusals()), ascii([frame.name for frame in frames.frames()]))
        frames.lookup("map", "base")
    """)
    moving = stranger.publisher("/tf", TF).matched()
    moving.put(b"\x00\x01\x00\x00\xff\xff\xff\x7f")
    bad = [link("map", "base", shift=(np.nan, 0, 0)), link("\x1b[2J", "\x1b[2J"), link("map", "??")]
    flips = [link(parent, "cup", time) for time, parent in enumerate(["map", "last", "map"])]
    good = link("map", "last", shift=(3, 0, 0))
    moving.put(serialize(TF, {"transforms": [*bad, *flips, good]}).replace(b"??", b"\xff\xfe"))
    program.wait(1)
    assert program.out[0] == "3.0"
    assert "Refusal(frame='base', count=1, reason='its translation (nan" in program.out[1]
    assert program.out[1].endswith(r"['cup', 'last', 'map', '\ufffd\ufffd']")
    assert program.lines(r"refused the transform '\\x1b\[2J' -> .*its own parent")
    assert program.lines("it has two parents, 'map' and 'last'")
    assert program.lines("LookupFailed: .*no frame 'base'.*were refused .*not finite")
    assert not program.lines("\x1b")


def test_a_coroutine_waits_without_holding_up_the_loop(node):
    listener, broadcaster = tf.Listener(node), tf.Broadcaster(node)
    seen = PointStamped(header=Header(stamp=stamp(2 * SECOND), frame_id="base"))

    async def main():
        waiting = asyncio.create_task(listener.transform_async(seen, "map", PATIENCE))
        endless = asyncio.create_task(listener.lookup_async("map", "never", timeout=None))
        broadcaster.send(message(link("map", "base", SECOND, (1, 0, 0))))
        await listener.lookup_async("map", "base", timeout=PATIENCE)
        with pytest.raises(tf.LookupFailed, match="stale by 1 s"):
            await listener.lookup_async("map", "base", 2 * SECOND, 0.05)
        broadcaster.send(message(link("map", "base", 3 * SECOND, (2, 0, 0))))
        assert (await waiting).point.x == 1.5
        node.close()
        with pytest.raises(rozen.Closed):
            await endless

    asyncio.run(asyncio.wait_for(main(), PATIENCE))


def test_ctrl_c_ends_a_wait(script):
    program = script("""
        frames = rozen.tf.Listener(node)
        print("waiting")
        frames.lookup("map", "never", timeout=None)
    """)
    program.expect("waiting")
    assert program.interrupt(-signal.SIGINT).lines("KeyboardInterrupt")


def test_a_rounded_quaternion_turns_as_it_does_in_a_buffer():
    way = Transform(translation={"x": 100}, rotation={"z": 0.7, "w": 0.7})
    assert tf.apply(way, [100, 0, 0]) == pytest.approx([100, 100, 0])
    assert tf.apply(way, Point(x=100)).y == pytest.approx(100)
    assert tf.inverse(way).translation.y == pytest.approx(100)
    assert tf.to_rpy(way.rotation)[2] == pytest.approx(np.pi / 2)
