"""The items and values of a result message or meta, as numpy arrays. See docs/results.md."""

import numpy as np

_RANGE = [("first", "u4"), ("length", "u4")]
KEYPOINT = np.dtype(
    [*((name, "f4") for name in ("x", "y", "size", "angle", "response")), ("octave", "i4"), *_RANGE]
)
LINE = np.dtype(
    [("rho", "f4"), ("theta", "f4"), ("votes", "u4"), ("start", "f4", 2), ("end", "f4", 2)]
)
CONTOUR = np.dtype([*_RANGE, ("parent", "i4"), ("is_hole", "i4"), ("box", "i4", 4), ("area", "f8")])
HISTOGRAM = np.dtype([("channels", "S8"), ("bins", "u4"), *_RANGE])
STATISTICS = np.dtype(
    [
        ("channel", "S8"),
        *((name, "f8") for name in ("mean", "stddev", "min", "max")),
        *((name, "f4", 2) for name in ("min_place", "max_place")),
    ]
)
CLUSTER = np.dtype([("color", "f4", 3), ("share", "f4"), ("variance", "f4")])

# The types of the items and the values, in the order of GstCLResultKind.
KINDS = {
    "keypoints": (KEYPOINT, "f4"),
    "lines": (LINE, "u1"),
    "contours": (CONTOUR, ("f4", 2)),
    "histograms": (HISTOGRAM, "u4"),
    "statistics": (STATISTICS, "u1"),
    "clusters": (CLUSTER, "u1"),
}


def unpack(kind, items, values):
    return tuple(map(np.frombuffer, (items, values), KINDS[kind]))


def posted(frame):
    """The items and the values in the frame's last message."""
    message = frame.messages[-1]
    (kind,) = KINDS.keys() & message.keys()
    items, values = unpack(kind, message["items"], message["values"])
    assert len(items) == message["count"]
    return items, values


def values_of(item, values):
    return values[item["first"] : item["first"] + item["length"]]
