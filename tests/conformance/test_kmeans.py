"""clkmeans against OpenCV's kmeans, and over time."""

import cv2
import numpy as np
import pytest

from support import FORMATS, Frame, Pipeline, assert_close, from_rgb, grid, noise, photo, run
from support.pictures import PHOTOS
from support.results import posted

PALETTE = np.array([[20, 30, 40], [200, 60, 50], [70, 190, 90], [230, 220, 210]], np.uint8)


def points_of(frame):
    return frame.array.reshape(frame.width * frame.height, -1)[:, :3].astype(np.float32)


def centres_of(out, frame):
    return out.results["clkmeans"][0]["color"][:, : frame.channels]


def squares(points, centres):
    """With a column for each centre."""
    return np.stack([((points - centre) ** 2).sum(axis=1) for centre in centres], axis=1)


def opencv_compactness(points, clusters, iterations=10):
    """The median of a few runs, as each depends on chance."""
    cv2.setRNGSeed(0)
    stop = cv2.TERM_CRITERIA_MAX_ITER, iterations, 0
    flags = cv2.KMEANS_PP_CENTERS
    return np.median([cv2.kmeans(points, clusters, None, stop, 1, flags)[0] for _ in range(3)])


@grid(4, name=PHOTOS, format=["RGB", "GRAY8"], clusters=[2, 5, 8, 32], iterations=[3, 10, 30])
def test_compactness(name, format, clusters, iterations):
    frame = photo(format, 400, 300, name)
    out = run(f"clkmeans clusters={clusters} iterations={iterations}", frame)
    ours = squares(points_of(frame), centres_of(out, frame)).min(axis=1).sum()
    assert ours <= 1.02 * opencv_compactness(points_of(frame), clusters, iterations)


@grid(2, format=["RGB", "GRAY8"], clusters=[7, 256])
def test_each_pixel_gets_its_nearest_centre(format, clusters):
    for size in [(1, 1), (3, 5), (131, 67)]:
        frame, launch = noise(format, *size), f"clkmeans clusters={clusters} attempts=1"
        colors, labels = run(launch, frame), run(f"{launch} output=labels", frame)
        centres = centres_of(labels, frame)
        distances = squares(points_of(frame).astype(float), centres)
        nearest = distances.argmin(axis=1)
        assert labels.format == "GRAY8"
        assert np.array_equal(labels.array.ravel(), nearest)
        assert np.array_equal(points_of(colors), centres.round()[nearest])

        # So small a frame is sampled whole.
        clusters_found, _ = posted(labels)
        shares = np.bincount(nearest, minlength=clusters) / len(nearest)
        # A pixel halfway between two centres may count for either.
        distinct = squares(points_of(frame).astype(float), np.unique(centres, axis=0))
        ties = (np.diff(np.sort(distinct)[:, :2]) == 0).sum() / len(nearest)
        assert clusters_found["share"] == pytest.approx(shares, abs=ties + 1e-7)
        variance = clusters_found["share"] @ clusters_found["variance"]
        assert variance == pytest.approx(distances.min(axis=1).mean(), rel=1e-5)


@grid(3, format=FORMATS[1:])
def test_flat_colours_are_found_in_every_format(format):
    frame = from_rgb(np.tile(PALETTE[[3, 1, 0, 2]].repeat(100, axis=0), (200, 1, 1)), format)
    if "A" in frame.components:
        frame["A"][...] = noise("GRAY8", frame.width, frame.height).array
    out = run("clkmeans clusters=4", frame)
    # Darkest first. YUV rounds each way, and blends chroma at the three edges.
    assert out.results["clkmeans"][0]["color"] == pytest.approx(PALETTE, abs=2)
    assert out.results["clkmeans"][0]["share"] == pytest.approx([0.25] * 4, abs=0.01)
    assert_close(out, frame, 1, outliers=0.03 * ("U" in frame.components))


def test_labels_do_not_flicker():
    """A slow pan with a camera's noise: only pixels between two clusters may change."""
    wide, random = photo("RGB", 440, 300).array, np.random.default_rng(0)
    views = [wide[:, t : t + 400] + random.normal(0, 1.5, (300, 400, 3)) for t in range(40)]
    frames = [Frame.of(view.clip(0, 255).astype(np.uint8)) for view in views]
    outs = run("clkmeans output=labels", frames)
    for before, after in zip(outs, outs[1:]):
        assert (before.array[:, 1:] != after.array[:, :-1]).mean() < 0.04
        assert abs(centres_of(before, frames[0]) - centres_of(after, frames[0])).max() < 6


def test_a_still_picture_comes_to_rest():
    outs = run("clkmeans", [photo("RGB", 400, 300)] * 12)
    assert_close(outs[-1], outs[-2])


def test_a_new_scene_gets_new_centres():
    frames = [Frame.blank("RGB", 400, 300), *(photo("RGB", 400, 300, name) for name in PHOTOS)]
    for frame, out in zip(frames, run("clkmeans", frames)):
        ours = squares(points_of(frame), centres_of(out, frame)).min(axis=1).sum()
        assert ours <= 1.02 * opencv_compactness(points_of(frame), 8)


def test_a_colour_that_outlasts_the_scene_keeps_its_label():
    def stripes(*colors):
        return Frame.of(np.tile(np.array(colors, np.uint8).repeat(16, axis=0), (16, 1, 1)))

    kept = 200, 60, 50
    scenes = [stripes(kept, (0, 0, 0), (0, 0, 30)), stripes(kept, (255, 255, 255), (255, 255, 90))]
    before, after = run("clkmeans clusters=3 output=labels", scenes)
    assert before.array[0, 0] == after.array[0, 0] == 2
    assert len(np.unique(after.array)) == 3


def test_clusters_can_change_while_playing():
    with Pipeline("clkmeans output=labels") as pipeline:
        for clusters in (3, 1, 12):
            pipeline.set(clusters=clusters)
            assert len(np.unique(pipeline.process(photo("RGB", 99, 66)).array)) == clusters


@pytest.mark.parametrize("kind", ["noise", "chessboard", "blank"])
def test_hard_frames_at_4k(kind):
    frame = noise("GRAY8", 3840, 2160)
    if kind != "noise":
        frame.array[...] = np.indices(frame.array.shape).sum(axis=0) % 2 * 255 * (kind != "blank")
    # Eight clusters of even noise are 32 levels wide, give or take what ten iterations leave.
    assert_close(run("clkmeans", frame), frame, 22 if kind == "noise" else 0)
