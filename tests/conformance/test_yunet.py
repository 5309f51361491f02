"""clfacedetect with a model: generated graphs against numpy, and YuNet against OpenCV."""

import itertools

import cv2
import numpy as np
import pytest

from support import (
    DATA,
    FORMATS,
    Frame,
    Layout,
    Pipeline,
    driver,
    error_of,
    from_rgb,
    grid,
    noise,
    photo,
    read_rgb,
    run,
    yunet,
)
from support.device import Context
from support.faces import boxes_of, overlaps, scene
from support.paths import EXTRA_DATA, YUNET
from support.yunet import BOX, POINTS, SCORE, Graph, faces_of, opencv_faces, within

EVERY_CELL = "score-threshold=0 iou-threshold=1 max-candidates=100000"
GRAPHS = {
    "narrow": {},
    "like-yunet": dict(widths=(16, [16], [16, 32, 32, 64], [64, 64], [64, 64], [64, 64, 64])),
    "odd-channels": dict(widths=(5, [21, 3], [33], [17], [17], [17])),
    "widest": dict(widths=(16, [4], [4], [256], [8], [256]), neck=False),
    "no-bias": dict(bias=False),
}

needs_model = pytest.mark.skipif(not YUNET.exists(), reason="CLVISION_YUNET names no model")
needs_data = pytest.mark.skipif(not EXTRA_DATA.exists(), reason="CLVISION_DATA is absent")


@pytest.fixture
def opencv():
    if not yunet.opencv_has_yunet():
        pytest.skip("CLVISION_DNN_PYTHON names no Python with OpenCV 4.8 or later")


def launch(model, properties=""):
    return f'clfacedetect display=false model="{model}" {properties}'


def bgr_of(frame):
    return np.dstack([frame[name] for name in "BGR"])


def assert_same_faces(actual, expected):
    """In any order. The tolerances are some ten times what sums of floats lose."""
    assert len(actual) == len(expected)
    if len(actual):
        nearest = [np.abs(expected[POINTS] - face[POINTS]).sum(axis=1).argmin() for face in actual]
        assert len(set(nearest)) == len(actual)
        assert np.abs(actual[POINTS] - expected[nearest][POINTS]).max() < 2e-3
        assert np.abs(actual[SCORE] - expected[nearest][SCORE]).max() < 2e-5
        assert np.abs(actual[BOX] - expected[nearest][BOX]).max() <= 1


def assert_every_cell(out, graph, bgr):
    assert_same_faces(faces_of(out), within(graph.faces(bgr), *bgr.shape[1::-1]))


@pytest.mark.parametrize("kind", GRAPHS)
def test_every_cell_of_a_generated_graph(kind, tmp_path):
    graph = Graph(**GRAPHS[kind])
    with Pipeline(launch(graph.save(tmp_path), EVERY_CELL)) as pipeline:
        # Around whole cells, tiles and strips. The largest needs the second read.
        for size in (1, 1), (3, 5), (32, 32), (33, 95), (129, 31), (31, 450), (290, 130), (64, 64):
            frame = noise("BGRx", *size)
            assert_every_cell(pipeline.process(frame), graph, bgr_of(frame))


def test_a_small_device(tmp_path):
    graph, frame = Graph(**GRAPHS["odd-channels"]), noise("BGRx", 75, 51)
    with driver.pretend(group_size=16, local_memory=1024), Context() as small:
        out = run(launch(graph.save(tmp_path), EVERY_CELL), frame, context=small)
    assert_every_cell(out, graph, bgr_of(frame))


def test_a_frame_too_large_for_the_device_names_the_remedy(tmp_path):
    model, frame = Graph(**GRAPHS["like-yunet"]).save(tmp_path), noise("BGRx", 512, 512)
    with driver.pretend(allocation=1_500_000), Context() as small:
        assert "set max-working-size" in error_of(launch(model), frame, context=small)
        assert run(launch(model, f"{EVERY_CELL} max-working-size=64"), frame, context=small).rois


@grid(3, format=FORMATS)
def test_takes_each_format_as_clcvtcolor_does(format, tmp_path):
    graph, frame = Graph(), photo(format, 75, 51).but(layout=Layout(padding=3, offset=5))
    bgr = bgr_of(run("clcvtcolor ! video/x-raw,format=BGRx", frame))
    assert_every_cell(run(launch(graph.save(tmp_path), EVERY_CELL), frame), graph, bgr)


def test_reads_a_picture_with_padded_rows_in_place(tmp_path):
    graph, frame = Graph(), noise("BGRA", 75, 51).but(layout=Layout(padding=3, offset=5))
    assert_every_cell(run(launch(graph.save(tmp_path), EVERY_CELL), frame), graph, bgr_of(frame))


@pytest.mark.one_tuning
def test_tensors_may_list_their_values(tmp_path):
    graph, frame = Graph(), noise("BGRx", 40, 40)
    out = run(launch(graph.save(tmp_path, raw=False), EVERY_CELL), frame)
    assert_every_cell(out, graph, bgr_of(frame))


def test_thresholds_and_the_limit_on_candidates(tmp_path):
    graph, frame = Graph(), noise("BGRx", 128, 96)
    with Pipeline(launch(graph.save(tmp_path), EVERY_CELL)) as pipeline:
        every = faces_of(pipeline.process(frame))
        assert (np.diff(every[SCORE]) <= 0).all()

        pipeline.set(score_threshold=float(every[99:101][SCORE].mean()))
        assert np.array_equal(faces_of(pipeline.process(frame)), every[:100])
        pipeline.set(max_candidates=7)
        assert np.array_equal(faces_of(pipeline.process(frame)), every[:7])
        pipeline.set(score_threshold=1.0)
        assert not pipeline.process(frame).rois


@pytest.mark.parametrize("iou", [0.0, 0.1, 0.3])
def test_suppresses_overlaps_as_opencv_does(iou, tmp_path, opencv):
    graph, frame = Graph(), noise("BGRx", 128, 96)
    for stride in yunet.STRIDES:
        graph.constants[f"bbox_{stride}.filter.b"][2:] += 1
    model = graph.save(tmp_path)
    faces = faces_of(run(launch(model, f"score-threshold=0.1 iou-threshold={iou}"), frame))
    assert 1 < len(faces) < 128 * 96 / 64 / 2
    assert_same_faces(faces, opencv_faces(model, bgr_of(frame), 0.1, iou))


def test_equal_scores_keep_their_order(tmp_path):
    frame = Frame.blank("BGRx", 320, 256)
    model = Graph().save(tmp_path)
    first, *others = run(launch(model, "score-threshold=0"), [frame] * 3)
    assert len(set(faces_of(first)[SCORE])) < len(first.rois) - 100
    assert all(other.rois == first.rois for other in others)


def test_a_working_size_gives_results_in_the_frames_pixels(tmp_path):
    graph, small = Graph(), noise("BGRx", 64, 40)
    frame = Frame.blank("BGRx", 192, 120)
    frame.array[...] = small.array.repeat(3, 0).repeat(3, 1)
    expected = graph.faces(bgr_of(small))
    expected[BOX] *= 3
    expected[POINTS] = expected[POINTS] * 3 + 1

    model = graph.save(tmp_path)
    with Pipeline(launch(model, f"{EVERY_CELL} max-working-size=64")) as pipeline:
        assert_same_faces(faces_of(pipeline.process(frame)), within(expected, 192, 120))
        assert_every_cell(pipeline.process(small), graph, bgr_of(small))
        assert pipeline.process(noise("BGRx", 1000, 1)).rois


@pytest.mark.one_tuning
def test_the_message_has_what_the_meta_has(tmp_path):
    out = run(launch(Graph().save(tmp_path), "score-threshold=0"), noise("BGRx", 64, 64))
    [message] = out.messages
    assert message.name == "facedetect"
    assert {roi.type for roi in out.rois} == {"face"}
    assert np.array_equal(yunet.posted_faces(message), faces_of(out))


@pytest.mark.one_tuning
def test_weights_that_overflow_give_boxes_within_the_frame(tmp_path):
    graph = Graph()
    graph.constants["bbox_8.mix.w"] *= 1e38
    graph.constants["bbox_8.filter.w"] *= 1e38
    graph.constants["kps_16.mix.w"] *= 1e38
    faces = faces_of(run(launch(graph.save(tmp_path), EVERY_CELL), noise("BGRx", 64, 64)))
    assert len(faces) and np.isfinite(faces).all()
    assert np.array_equal(within(faces, 64, 64), faces)


def test_the_model_can_change_while_playing(tmp_path):
    frame = from_rgb(scene(160, 128, 1), "BGRx")
    with Pipeline(f"clfacedetect display=false {EVERY_CELL}") as pipeline:
        by_cascade = pipeline.process(frame).rois
        assert by_cascade and not by_cascade[0].params
        for kind in "narrow", "odd-channels":
            graph = Graph(**GRAPHS[kind])
            pipeline.set(model=str(graph.save(tmp_path).rename(tmp_path / f"modèle {kind}")))
            assert_every_cell(pipeline.process(frame), graph, bgr_of(frame))
        pipeline.set(model="")
        assert pipeline.process(frame).rois == by_cascade


@pytest.mark.one_tuning
def test_a_model_needs_no_cascade(tmp_path):
    properties = f"{EVERY_CELL} profile={tmp_path}/absent.xml"
    assert run(launch(Graph().save(tmp_path), properties), noise("BGRx", 32, 32)).rois


@needs_model
@pytest.mark.parametrize("properties", ["", "max-working-size=320"])
def test_finds_the_faces_in_a_camera_frame(properties):
    frame = from_rgb(scene(640, 480, 4), "NV12")
    faces = faces_of(run(launch(YUNET, properties), frame))
    by_cascade = boxes_of(run("clfacedetect display=false", frame))
    assert len(faces) == 4
    assert (overlaps(faces[BOX], by_cascade).max(axis=1) > 0.5).all()


def clip(path):
    capture = cv2.VideoCapture(str(path))
    frames = itertools.takewhile(lambda read: read[0], (capture.read() for _ in itertools.count()))
    return [bgr[..., ::-1] for _, bgr in frames]


def compare_with_opencv(pictures, format):
    """OpenCV gets each frame back as BGR, so that both see what the format has kept."""
    frames = [from_rgb(rgb, format) for rgb in pictures]
    ours = [*map(faces_of, run(launch(YUNET), frames))]
    theirs = [
        opencv_faces(YUNET, f.array) for f in run("clcvtcolor ! video/x-raw,format=BGR", frames)
    ]
    share = yunet.agreement(zip(ours, theirs))
    print(f"{share:.4f} of {sum(map(len, theirs))} faces agree")
    assert share >= 0.97


@needs_model
def test_agrees_with_opencv(opencv):
    compare_with_opencv([read_rgb(DATA / "astronaut.jpg"), scene(641, 359, 8)], "RGB")


@needs_model
@needs_data
@grid(1, format=["RGB", "NV12"])
def test_agrees_with_opencv_on_photos(format, opencv):
    compare_with_opencv([*map(read_rgb, sorted(EXTRA_DATA.glob("photos/*.jpg")))], format)


@needs_model
@needs_data
@pytest.mark.full
@pytest.mark.parametrize("format", ["RGB", "NV12"])
def test_agrees_with_opencv_on_clips(format, opencv):
    paths = sorted(EXTRA_DATA.glob("video/*.m*"))
    compare_with_opencv([rgb for path in paths for rgb in clip(path)], format)
