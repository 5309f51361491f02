"""cltrack on made-up paths, and on the faces of real clips."""

from collections import Counter

import numpy as np
import pytest

from support import Frame, Pipeline, Roi, assert_close, from_rgb, gst, noise, run
from support.device import shared_context
from support.faces import FIELDS, boxes_of, clip_frames, overlaps, scene
from support.paths import YUNET

pytestmark = pytest.mark.one_tuning

BLANK = Frame.blank("GRAY8", 640, 120)


def square(x, y=20, size=40, **fields):
    return Roi(round(x), round(y), size, size, **fields)


def track(frames, properties=""):
    """The regions that come out for each list of regions."""
    return [out.rois for out in run(f"cltrack {properties}", [BLANK.but(rois=r) for r in frames])]


def ids(frames):
    return [[roi.id for roi in rois] for rois in frames]


def test_the_picture_is_neither_changed_nor_sent_to_the_device():
    frame, before = noise("NV12", 64, 48).but(rois=[square(3, 4)]), shared_context().stats
    out = run("cltrack", frame)
    assert_close(out, frame)
    assert out.rois == [square(3, 4, id=1)]
    assert all(shared_context().stats[key] == before[key] for key in ("uploads", "launches"))


def test_ids_do_not_depend_on_the_order_of_regions():
    a, b = square(100), square(300)
    assert ids(track([[a, b], [b, a], [b, a, square(500)]])) == [[1, 2], [2, 1], [2, 1, 3]]


@pytest.mark.parametrize("speed", [3, 12, 30])
def test_crossing_paths_keep_their_ids(speed):
    steps = range(-8, 9)
    frames = [[square(300 + speed * t), square(300 - speed * t, 24)] for t in steps]
    assert ids(track(frames)) == [[1, 2]] * len(steps)


def test_a_jittering_box_is_steadied():
    random = np.random.default_rng(0)
    given = np.array([100, 20, 80, 80]) + random.integers(-3, 4, (90, 4))
    frames = [[Roi(*box)] for box in given]
    steadied = np.array([rois[0].box for rois in track(frames)])
    assert np.abs(np.diff(steadied, axis=0)).mean() < 0.45 * np.abs(np.diff(given, axis=0)).mean()
    assert [rois[0].box for rois in track(frames, "smoothing=0")] == [*map(tuple, given)]


@pytest.mark.parametrize("speed", [1, 5, 20])
def test_a_box_keeps_up_with_a_start_and_a_stop(speed):
    path = [50] * 5 + [50 + speed * t for t in range(20)] + [50 + speed * 20] * 20
    lag = [abs(rois[0].x - x) for rois, x in zip(track([[square(x)] for x in path]), path)]
    assert max(lag) <= 4  # a tenth of the box
    assert lag[-1] <= 1


def test_a_gap_is_bridged_along_the_path():
    def seen(t):
        return square(10 * t, params={"marks": {"nose-x": 10.0 * t + 20, "nose-y": 40.0}})

    out = track([[] if 15 <= t < 25 else [seen(t)] for t in range(30)])
    assert ids(out) == [[1]] * 30
    for t, [roi] in enumerate(out):
        assert roi.params.get("carried") == ({"frames": t - 14} if 15 <= t < 25 else None)
        assert abs(roi.x - 10 * t) <= 4
        assert abs(roi.params["marks"]["nose-x"] - (10 * t + 20)) <= 4


@pytest.mark.parametrize(("rate", "gap", "carried"), [(30, 0.5, 15), (10, 0.5, 5), (30, 0, 0)])
def test_the_gap_is_measured_in_time(rate, gap, carried):
    regions = [[square(100)]] + [[]] * 20 + [[square(100)]]
    frames = [BLANK.but(rois=r, pts=i * gst.SECOND // rate) for i, r in enumerate(regions)]
    out = [frame.rois for frame in run(f"cltrack max-gap={gap}", frames)]
    assert ids(out) == [[1]] * (1 + carried) + [[]] * (20 - carried) + [[2]]


def test_what_leaves_the_frame_is_not_carried_outside_it():
    out = track([[square(x)] for x in range(400, 601, 20)] + [[]] * 5)
    assert all(roi.x + roi.width <= BLANK.width for rois in out for roi in rois)
    assert out[-1] == []


def test_types_do_not_mix_and_can_be_chosen():
    frames = [[square(100)], [square(100, type="ball", id=7)]]
    assert [(r.type, r.id) for r in track(frames)[1]] == [("ball", 2), ("face", 1)]
    assert [(r.type, r.id) for r in track(frames, "roi-type=face")[1]] == [("ball", 7), ("face", 1)]


def test_a_jump_beyond_the_reach_is_another_thing():
    frames = [[square(100)], [square(200)]]
    assert ids(track(frames, "max-gap=0")) == [[1], [2]]
    assert ids(track(frames, "max-gap=0 max-distance=3")) == [[1], [1]]


def test_a_second_box_around_the_same_thing_must_last_to_get_an_id():
    one, two = [square(100)], [square(100), square(90, 10, 60)]
    assert ids(track([one, two, one, two, two, two])) == [[1], [1, 0], [1], [1, 0], [1, 0], [1, 2]]


def test_parts_stay_tied_to_their_parent():
    [rois] = track([[square(100, id=9), square(110, 30, 8, type="eye", id=1, parent_id=9)]])
    assert [(roi.id, roi.parent_id) for roi in rois] == [(1, 0), (2, 1)]


def test_ids_last_through_a_change_of_size_but_not_a_restart():
    large = Frame.blank("GRAY8", 1280, 240).but(rois=[square(20, 40, 80), square(800, 40, 80)])
    with Pipeline("cltrack") as pipeline:
        pipeline.process(BLANK.but(rois=[square(400)]))
        assert ids([pipeline.process(large).rois]) == [[2, 1]]
        pipeline.restart()
        assert ids([pipeline.process(large).rois]) == [[1, 2]]


def test_thousands_of_regions_keep_their_ids():
    places = [(x, y) for x in range(0, 630, 10) for y in range(0, 120, 4)]
    first, second = track([[Roi(x + shift, y, 3, 3) for x, y in places] for shift in (0, 1)])
    assert ids([first]) == ids([second]) == [[*range(1, len(places) + 1)]]


def test_absurd_regions_do_no_harm():
    rois = [Roi(0, 0, 0, 0), Roi(2**32 - 5, 2**31, 2**32 - 1, 2**31), Roi(9999, 9999, 5, 5)]
    assert [len(out) for out in track([rois, rois])] == [3, 3]


def test_the_message_lists_the_regions():
    outs = run("cltrack", [BLANK.but(rois=[square(100)]), BLANK])
    box = dict(zip(FIELDS, square(100).box))
    assert [message.name for message in outs.messages] == ["cltrack"] * 2
    assert [message["regions"] for message in outs.messages] == [
        [{"id": 1, "type": "face", **box, "carried": carried}] for carried in (0, 1)
    ]


def test_searching_every_fifth_frame():
    """Skipped frames repeat the last faces, and the tracker moves those along."""
    frames = [from_rgb(np.roll(scene(480, 200, 1), 6 * t, axis=1), "GRAY8") for t in range(20)]
    detector = "clfacedetect display=false min-size-width=60"
    every, some = run(detector, frames), run(f"{detector} interval=5", frames)
    for t, out in enumerate(some):
        assert boxes_of(out) == boxes_of(every[t - t % 5])
        assert out.rois[0].params.get("carried") == ({"frames": t % 5} if t % 5 else None)

    tracked = run(f"{detector} interval=5 ! cltrack max-gap=0", frames)
    assert ids(out.rois for out in tracked) == [[1]] * len(frames)
    for out, truth in zip(tracked[10:], every[10:]):
        assert overlaps(boxes_of(out), boxes_of(truth)) > 0.7


@pytest.mark.parametrize(
    ("clip", "detector", "people"),
    [
        ("sister.mkv", "", 1),
        ("sister.mkv", "interval=5", 1),
        ("sister.mkv", "model", 1),
        ("face-demographics-walking.mp4", "model", 2),
        ("face-demographics-walking.mp4", "interval=3 model", 2),
        ("head-pose-face-detection-female-and-male.mp4", "model", 2),
    ],
)
def test_each_person_keeps_one_id(clip, detector, people, extra_data):
    if "model" in detector and not YUNET.exists():
        pytest.skip("no YuNet: set CLVISION_YUNET")
    detector = detector.replace("model", f'model="{YUNET}"')
    frames = clip_frames(extra_data / "video" / clip)
    outs = run(f"clfacedetect display=false {detector} ! cltrack", frames)
    # The cascade takes a sleeve for a face in one frame.
    seen = Counter(roi.id for out in outs for roi in out.rois if "carried" not in roi.params)
    persons = {id for id, count in seen.items() if id and count > 1}
    assert len(persons) == people

    # Nobody passes in front of another in these clips, so from left to right the ids stay the same.
    orders = [
        [r.id for r in sorted(out.rois, key=lambda r: r.x) if r.id in persons] for out in outs
    ]
    assert orders.count(orders[-1]) > 0.8 * len(frames)
    assert all(order == orders[-1] for order in orders if len(order) == people)
