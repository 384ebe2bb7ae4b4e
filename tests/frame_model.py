"""Random trees of frames, and their transforms as NumPy matrices. It shares no method with rozen:
it goes through the root, and interpolates by axis and angle."""

import numpy as np

SECOND = 10**9
START = 1_800_000_000 * SECOND
TF = "tf2_msgs/msg/TFMessage"


def stamp(time_ns):
    return dict(zip(("sec", "nanosec"), divmod(int(time_ns), SECOND), strict=True))


def link(parent, child, time_ns=0, shift=(0, 0, 0), turn=(0, 0, 0, 1)):
    """A TransformStamped as a dict."""
    return {
        "header": {"stamp": stamp(time_ns), "frame_id": parent},
        "child_frame_id": child,
        "transform": {
            "translation": dict(zip("xyz", map(float, shift), strict=True)),
            "rotation": dict(zip("xyzw", map(float, turn), strict=True)),
        },
    }


def turned(axis, angle):
    """Rodrigues' formula."""
    cross = np.cross(np.eye(3), axis)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def axis_and_angle(rotation):
    """The axis is the direction that the rotation leaves alone."""
    axis = np.linalg.svd(rotation - np.eye(3))[2][-1]
    skew = (rotation - rotation.T)[[2, 0, 1], [1, 2, 0]]
    return axis, np.arctan2(skew @ axis, np.trace(rotation) - 1)


def matrix(rotation, shift):
    return np.block([[rotation, np.reshape(shift, (3, 1))], [np.zeros(3), 1]])


def matrix_of(transform):
    """Of a Transform as a dict."""
    *vector, w = (transform["rotation"][part] for part in "xyzw")
    sine = np.linalg.norm(vector)
    assert abs(np.hypot(sine, w) - 1) < 1e-12
    rotation = turned(np.divide(vector, sine or 1), 2 * np.arctan2(sine, w))
    return matrix(rotation, [transform["translation"][axis] for axis in "xyz"])


class RandomTree:
    """Each moving link has stamps of its own, which reach from before START to 4 s after it."""

    def __init__(self, seed, size):
        self.random = random = np.random.default_rng(seed)
        self.names = [f"frame {index}" for index in range(size)]
        self.parents, self.stamps, self.poses = {}, {}, {}
        self.static, self.moving = [], []
        for index, name in enumerate(self.names[1:], 1):
            self.parents[name] = self.names[random.integers(max(0, index - 4), index)]
            if random.random() < 0.3:
                self.poses[name] = [self._add(self.static, name, 7, random.normal(size=4))]
                continue
            count = random.integers(2, 30)
            steady = np.linspace(-0.5, 4.5, count) + random.uniform(-0.4, 0.4)
            ends = random.uniform(-1, 0), random.uniform(4, 5)
            seconds = steady if index % 2 else np.sort([*random.uniform(0, 4, count), *ends])
            self.stamps[name] = [START + int(second * SECOND) for second in seconds]
            # From standing still to any turn at all.
            step = random.choice([0, 1e-9, 1e-4, 0.02, 0.05, 0.3, 10])
            turns = random.normal(size=4) + random.normal(0, step, (len(seconds), 4)).cumsum(0)
            self.poses[name] = [
                self._add(self.moving, name, time, turn * random.choice([-1, 1]))
                for time, turn in zip(self.stamps[name], turns, strict=True)
            ]

    def _add(self, links, name, time, turn):
        shift = self.random.uniform(-5, 5, 3)
        links.append(link(self.parents[name], name, time, shift, turn / np.linalg.norm(turn)))
        return matrix_of(links[-1]["transform"])

    def pick(self):
        return self.names[self.random.integers(len(self.names))]

    def moment(self):
        return START + int(self.random.integers(4 * SECOND))

    def ancestry(self, name):
        return [name, *self.ancestry(self.parents[name])] if name in self.parents else []

    def moving_between(self, target, source):
        return {*self.ancestry(target)}.symmetric_difference(self.ancestry(source)) & {*self.stamps}

    def latest(self, target, source):
        return min((self.stamps[n][-1] for n in self.moving_between(target, source)), default=0)

    def _link_at(self, name, time):
        """Outside its stamps it goes on evenly, for links above both frames, which cancel out."""
        if name not in self.stamps:
            return self.poses[name][0]
        stamps = self.stamps[name]
        index = np.clip(np.searchsorted(stamps, time), 1, len(stamps) - 1)
        share = np.clip((time - stamps[index - 1]) / (stamps[index] - stamps[index - 1]), -1, 2)
        start, end = self.poses[name][index - 1 : index + 1]
        axis, angle = axis_and_angle(start[:3, :3].T @ end[:3, :3])
        shift = (1 - share) * start[:3, 3] + share * end[:3, 3]
        return matrix(start[:3, :3] @ turned(axis, angle * share), shift)

    def in_root(self, name, time):
        pose = np.eye(4)
        for frame in self.ancestry(name):
            pose = self._link_at(frame, time) @ pose
        return pose

    def between(self, target, source, time):
        return np.linalg.inv(self.in_root(target, time)) @ self.in_root(source, time)


def agrees(stamped, expected):
    """Whether a TransformStamped, as a dict, is that matrix."""
    return np.allclose(matrix_of(stamped["transform"]), expected, rtol=0, atol=1e-11)
