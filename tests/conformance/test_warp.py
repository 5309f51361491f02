"""clwarpaffine and clwarpperspective."""

import cv2
import numpy as np
import pytest

from support import FORMATS, Pipeline, Roi, assert_close, error_of, grid, noise, photo, run
from support.device import shared_context
from support.gst import to_text
from support.sampling import BORDERS, INTERPOLATIONS, OPENCV, assert_warped, through

MATRICES = {
    "clwarpaffine": [[1.7, 0.31, -60.2], [-0.23, 0.9, 11.4]],
    "clwarpperspective": [[1.3, 0.21, -40.2], [-0.13, 1.4, -9.4], [0.0007, -0.0004, 1]],
}
SOURCE = [[40, 20], [280, 45], [300, 220], [10, 200]]
TARGET = [[10, 5], [310, 12], [290, 230], [20, 210]]


def launch(element, **properties):
    return element + "".join(
        f' {name.replace("_", "-")}="{to_text(value)}"' for name, value in properties.items()
    )


@grid(3, element=MATRICES, format=FORMATS, interpolation=INTERPOLATIONS)
def test_every_border_is_exact(element, format, interpolation):
    matrix = MATRICES[element]
    with Pipeline(launch(element, matrix=matrix, interpolation=interpolation)) as pipeline:
        for size in [(1, 1), (3, 5), (201, 121)]:
            frame = noise(format, *size)
            for border in BORDERS:
                pipeline.set(border=border)
                assert_warped(
                    pipeline.process(frame), frame, through(matrix), interpolation, border
                )


def test_an_affine_matrix_is_as_opencv_takes_it():
    frame, matrix = photo("RGBA", 320, 240), MATRICES["clwarpaffine"]
    for forward, flags in [(True, 0), (False, cv2.WARP_INVERSE_MAP)]:
        text = launch("clwarpaffine", matrix=matrix, forward=forward, border="reflect")
        expected = cv2.warpAffine(
            frame.array,
            np.array(matrix),
            (200, 240),
            None,
            cv2.INTER_LINEAR | flags,
            cv2.BORDER_REFLECT,
        )
        assert_close(run(text + " output-width=200", frame), expected, OPENCV)


def test_four_points_are_as_opencv_takes_them():
    frame = photo("RGBA", 320, 240)
    matrix = cv2.getPerspectiveTransform(np.float32(SOURCE), np.float32(TARGET))
    expected = cv2.warpPerspective(frame.array, matrix, (320, 240), borderValue=(0, 0, 0, 255))
    out = run(launch("clwarpperspective", source_points=SOURCE, target_points=TARGET), frame)
    assert_close(out, expected, OPENCV)


def test_three_points_are_as_opencv_takes_them():
    frame = noise("RGBA", 320, 240)
    back = cv2.getAffineTransform(np.float32(TARGET[:3]), np.float32(SOURCE[:3]))
    out = run(launch("clwarpaffine", source_points=SOURCE[:3], target_points=TARGET[:3]), frame)
    assert_warped(out, frame, through(back))


def test_one_list_of_points_goes_to_the_corners():
    frame = noise("RGBA", 320, 240)
    out = run(launch("clwarpperspective", source_points=SOURCE, output_height=50), frame)
    assert_close(
        out.array[[0, 0, 49, 49], [0, 319, 319, 0]], [frame.array[y, x] for x, y in SOURCE]
    )


@pytest.mark.parametrize("factor", [1, -1, 1e-60])
@pytest.mark.parametrize("element", MATRICES)
def test_any_multiple_of_a_matrix_moves_pixels_and_regions_alike(element, factor):
    matrix = np.array([[0.5, 0, 10], [0, 1, -5], [0, 0, 1]])
    frame = noise("RGBA", 100, 100).but(rois=[Roi(20, 10, 20, 10), Roi(80, 10, 10, 10)])
    out = run(launch(element, matrix=(factor * matrix).ravel().tolist()), frame)
    assert_warped(out, frame, through(matrix))
    (roi,) = out.rois
    assert_close(roi.box, (20, 15, 40, 10), 1)  # its edges fall in the middle of pixels


def test_a_horizon_in_the_frame_harms_nothing():
    matrix = [[1, 0, 0], [0, 1, 0], [0, -1 / 32, 1]]
    frame = noise("RGBA", 64, 64).but(rois=[Roi(0, 0, 64, 64)])
    out = run(launch("clwarpperspective", matrix=matrix), frame)
    assert_close(out.array[16, :32], frame.array[32, ::2])
    assert (out.array[32] == [0, 0, 0, 255]).all()


def test_the_matrix_changes_without_a_build():
    frame = noise("RGBA", 64, 48)
    with Pipeline("clwarpperspective") as pipeline:
        assert_close(pipeline.process(frame), frame)
        builds = shared_context().stats["builds"]
        pipeline.set(matrix=MATRICES["clwarpperspective"])
        assert_warped(pipeline.process(frame), frame, through(MATRICES["clwarpperspective"]))
    assert shared_context().stats["builds"] == builds


@pytest.mark.one_tuning
@pytest.mark.parametrize(
    "element, name, value, cause",
    [
        ("clwarpaffine", "matrix", "<<1,2,3>,<2,4,5>>", "singular"),
        ("clwarpaffine", "matrix", "<<0.1,0.2,3>,<0.3,0.6,5>>", "singular"),
        ("clwarpaffine", "matrix", "<<1,0>,<0,1>,<5,5>>", "2 rows of 3"),
        ("clwarpaffine", "matrix", "<1,0,0,0,1,0,0.1,0,1>", "not affine"),
        ("clwarpaffine", "matrix", "<<1,0,(double)nan>,<0,1,0>>", ""),
        ("clwarpperspective", "matrix", "<1,2,3,4,5,6,7,8,9>", "singular"),
        ("clwarpperspective", "matrix", "<1,0,0,0,1,0>", "3 rows of 3"),
        ("clwarpaffine", "source-points", "<<0,0>,<0.1,0.3>,<0.3,0.9>>", "one line"),
        ("clwarpaffine", "target-points", "<<0,0>,<1,1>>", "3 points"),
        ("clwarpperspective", "source-points", "<<0,0>,<5,0>,<9,0>,<3,7>>", "one line"),
        ("clwarpperspective", "target-points", "<<0,0>,<9,0>,<9,9>,<4,4>>", "one line"),
    ],
)
def test_a_wrong_value_is_an_error_that_names_the_property(element, name, value, cause):
    text = error_of(f'{element} {name}="{value}"', noise("RGBA", 16, 16))
    assert name in text and cause in text
