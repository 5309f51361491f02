"""clblobs and clfindcontours."""

import cv2
import numpy as np
import pytest

from support import Frame, Pipeline, assert_close, photo, run
from support.features import blob_table, chessboard, opencv_blobs, same_contours, speckles, spiral
from support.results import posted, values_of

UHD = 3840, 2160


def rings(size):
    y, x = np.ogrid[:size, :size]
    return (np.hypot(x - size / 2, y - size / 2) // 3 % 2 * 255).astype(np.uint8)


def shapes(width, height):
    return np.uint8(photo("GRAY8", width, height).array > 110) * 255


def masks():
    for size in (1, 1), (2, 1), (1, 70), (3, 5), (31, 9), (32, 32), (33, 130), (64, 3), (321, 241):
        yield from (speckles(*size, share, seed=size[0]) for share in (0, 0.1, 0.4, 0.6, 0.9, 1))
    yield from (rings(201), shapes(640, 480), spiral(300, 200, 2), 255 - spiral(300, 200, 2))
    yield from (chessboard(97, 67, square) for square in (1, 2, 32))


@pytest.mark.parametrize("connectivity", [4, 8])
def test_blobs_are_exact(connectivity):
    with Pipeline(f"clblobs max-blobs=0 connectivity={connectivity}") as pipeline:
        for mask in masks():
            out = pipeline.process(Frame.of(mask))
            assert np.array_equal(blob_table(out.rois), opencv_blobs(mask, connectivity))
            assert out.messages[0]["count"] == len(out.rois)
            assert_close(out, mask)


def test_blobs_by_area():
    mask = shapes(640, 480)
    every = opencv_blobs(mask)
    fitting = every[(every[:, 4] >= 3) & (every[:, 4] <= 500)]
    largest = np.sort(np.argsort(-fitting[:, 4], kind="stable")[:20])
    out = run("clblobs min-area=3 max-area=500 max-blobs=20 label=spot", Frame.of(mask))
    (message,) = out.messages
    assert np.array_equal(blob_table(out.rois), fitting[largest])
    assert (message["count"], message["found"]) == (20, len(fitting))
    assert [blob["area"] for blob in message["blobs"]] == [*fitting[largest, 4]]
    assert {roi.type for roi in out.rois} == {"spot"}


def test_threshold():
    frame = photo("NV12", 320, 240)
    expected = opencv_blobs(np.uint8(frame["Y"] > 128))
    assert np.array_equal(blob_table(run("clblobs threshold=128", frame).rois), expected)


def hard_masks():
    full = np.full(UHD[::-1], 255, np.uint8)
    return speckles(*UHD), chessboard(*UHD), spiral(*UHD, 2), full, ~full


@pytest.mark.one_tuning
def test_blobs_on_hard_4k_frames():
    with Pipeline("clblobs connectivity=4 max-blobs=100") as pipeline:
        for mask in hard_masks():
            out, every = pipeline.process(Frame.of(mask)), opencv_blobs(mask, 4)
            largest = np.sort(np.argsort(-every[:, 4], kind="stable")[:100])
            assert out.messages[0]["found"] == len(every)
            assert np.array_equal(blob_table(out.rois), every[largest])


@pytest.mark.parametrize(
    ("settings", "mode", "method"),
    [
        ("", cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE),
        ("every-pixel=true", cv2.RETR_TREE, cv2.CHAIN_APPROX_NONE),
        ("external=true", cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE),
    ],
)
def test_contours_are_exact(settings, mode, method):
    with Pipeline(f"clfindcontours {settings}") as pipeline:
        for mask in masks():
            found = posted(pipeline.process(Frame.of(mask)))
            assert same_contours(found, cv2.findContours(mask, mode, method)), mask.shape


def test_contours_have_box_area_and_kind():
    contours, points = posted(run("clfindcontours", Frame.of(shapes(640, 480))))
    assert contours["is_hole"].any()
    for index, contour in enumerate(contours):
        polygon, parent = np.int32(values_of(contour, points)), contour["parent"]
        assert tuple(contour["box"]) == cv2.boundingRect(polygon)
        assert contour["area"] == cv2.contourArea(polygon)
        assert parent < index
        assert contour["is_hole"] == (parent >= 0 and not contours[parent]["is_hole"])


def test_min_area_keeps_the_nesting():
    frame = Frame.of(shapes(640, 480))
    (every, _), (large, _) = (posted(run(f"clfindcontours min-area={a}", frame)) for a in (0, 40))
    kept = np.flatnonzero(every["area"] >= 40)
    assert np.array_equal(large["box"], every["box"][kept])
    assert np.array_equal(np.r_[kept, -1][large["parent"]], every["parent"][kept])


@pytest.mark.one_tuning
def test_contours_on_hard_4k_frames():
    """OpenCV takes minutes to nest so many, but each region and each gap has one contour."""
    with Pipeline("clfindcontours") as pipeline:
        for mask in hard_masks():
            contours, _ = posted(pipeline.process(Frame.of(mask)))
            holes = opencv_blobs(np.pad(~mask, 1, constant_values=255), 4)[1:, :4] + [-2, -2, 2, 2]
            assert np.array_equal(contours["box"][contours["is_hole"] == 1], holes)
            assert np.array_equal(
                contours["box"][contours["is_hole"] == 0], opencv_blobs(mask)[:, :4]
            )
