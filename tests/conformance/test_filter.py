"""The filters other than clgaussian, against OpenCV."""

import cv2
import numpy as np
import pytest

from support import FORMATS, Frame, Roi, assert_close, driver, error_of, grid, noise, photo, run
from support.borders import BORDERS, black, bordered
from support.device import Context, shared_context

# Smaller than a window, odd, and more than one tile each way.
SIZES = [(1, 1), (3, 5), (131, 141), (1282, 9)]
KINDS = ["GRAY8", "RGB", "ARGB", "BGRx", "NV12", "I420", "YUY2"]  # one of each shape of plane
MATRIX = " ! application/x-cl-matrix"
NEUTRAL = {"U": 128, "V": 128, "A": 255}
ROUNDED = 0.51  # from the unrounded result, where sums are floats
LEVELS = 0.7  # the same where they are 16 bits


def check(launch, format, reference, tolerance=0.0, sizes=SIZES):
    """`reference` takes a frame and the name of a component."""
    frames = [noise(format, *size) for size in sizes]
    for frame, out in zip(frames, run(launch, frames), strict=True):
        assert_close(out, {name: reference(frame, name) for name in frame.components}, tolerance)


def check_matrix(launch, format, reference, tolerance=0.0):
    for size in SIZES:
        frame = noise(format, *size)
        names = format if format in ("RGB", "ARGB") else "Y"
        expected = {str(i): reference(frame, name) for i, name in enumerate(names)}
        assert_close(run(launch + MATRIX, frame), expected, tolerance)


def clipped(values, name, gain, delta=0):
    return np.clip(values + (NEUTRAL[name] * (1 - gain) if name in NEUTRAL else delta), 0, 255)


# clbox


def box_mean(frame, name, window, border="reflect-101"):
    sizes = [size // step | size % 2 for size, step in zip(window, frame.subsampling(name))]
    return bordered(lambda a: cv2.blur(a, sizes), frame, name, max(window), border)


def box(window, more=""):
    return f"clbox kernel-width={window[0]} kernel-height={window[1]} {more}"


WINDOWS = [(1, 1), (3, 3), (7, 5), (2, 2), (4, 9), (31, 1), (1, 64), (100, 77), (255, 255)]


@grid(27, window=WINDOWS, format=KINDS, border=BORDERS)
def test_box(window, format, border):
    launch = box(window, f"border={border}")
    check(launch, format, lambda *of: box_mean(*of, window, border), LEVELS)


@grid(2, window=[(2, 1), (3, 3)], format=["ARGB", "NV12"])
def test_box_sums_are_clipped_in_a_picture(window, format):
    area = window[0] * window[1]
    launch = box(window, "normalize=false")
    check(launch, format, lambda f, n: clipped(box_mean(f, n, window) * area, n, area), 1e-6)


@grid(3, window=[(3, 3), (40, 9), (255, 255)], format=["GRAY8", "RGB", "NV12"])
def test_box_sums_are_exact_in_a_matrix(window, format):
    area = window[0] * window[1]
    check_matrix(
        box(window, "normalize=false"), format, lambda *of: np.rint(box_mean(*of, window) * area)
    )


def test_a_box_needs_no_buffer_larger_than_the_frame():
    """A GPU's sums of columns are twice as large, which at 16384x16384 is more than any buffer."""
    frame = noise("GRAY8", 320, 240)
    with driver.pretend(allocation=frame.array.nbytes * 3 // 2), Context() as small:
        out = run(box((31, 31)), frame, context=small)
    assert_close(out, box_mean(frame, "Y", (31, 31)), LEVELS)


def test_the_largest_box_sum_is_exact():
    white = Frame.of(np.full((300, 2100), 255, np.uint8))
    out = run(box((255, 255), "normalize=false") + MATRIX, white)
    assert_close(out, np.full((300, 2100), 255**3))


# clmedian


def median(size, border="replicate"):
    return lambda *of: bordered(lambda a: cv2.medianBlur(a, size), *of, size, border, np.uint8)


@grid(12, size=[3, 5, 7, 9, 11, 31], format=KINDS, border=BORDERS)
def test_median(size, format, border):
    check(f"clmedian kernel-size={size} border={border}", format, median(size, border))


@grid(3, size=range(1, 32, 2))
def test_median_of_a_photo_and_of_extremes_is_opencvs(size):
    extremes = np.where(noise("GRAY8", 700, 40).array < 128, 0, 255).astype(np.uint8)
    frames = [photo("RGB", 301, 200), Frame.of(extremes), Frame.of(np.full_like(extremes, 255))]
    for frame, out in zip(frames, run(f"clmedian kernel-size={size}", frames), strict=True):
        assert_close(out, cv2.medianBlur(frame.array, size))


# clbilateral


def bilateral(frame, name, radius, color, space, border):
    """Unrounded, from the definition."""
    if name == "A":
        return frame[name]
    x_step, y_step = frame.subsampling(name)
    joint = "RGB" if name in "RGB" else name

    def around(component, x, y):
        return bordered(lambda a: np.roll(a, (-y, -x), (0, 1)), frame, component, radius, border)

    sums = weights = 0
    for y, x in np.argwhere(np.ones((2 * radius + 1,) * 2)) - radius:
        if (square := (x * x_step) ** 2 + (y * y_step) ** 2) <= radius**2:
            distance = sum(abs(around(c, x, y) - frame[c]) for c in joint)
            weight = np.exp(-0.5 * (square / space**2 + distance**2 / color**2))
            sums, weights = sums + weight * around(name, x, y), weights + weight
    return sums / weights


@grid(7, format=KINDS, settings=[(9, 50, 5), (3, 2, 1), (6, 300, 2), (0, 20, 2)], border=BORDERS)
def test_bilateral(format, settings, border):
    diameter, color, space = settings
    radius = diameter // 2 or round(space * 1.5)
    launch = f"clbilateral diameter={diameter} sigma-color={color} sigma-space={space}"
    # A CPU's weights are within 0.2%.
    tolerance = 0.75
    check(
        f"{launch} border={border}",
        format,
        lambda *of: bilateral(*of, radius, color, space, border),
        tolerance,
    )


@grid(4, format=["GRAY8", "RGB"], diameter=[9, 63])
def test_bilateral_of_a_photo_is_opencvs(format, diameter):
    frame = photo(format, 120, 80)
    out = run(f"clbilateral diameter={diameter} sigma-space=12", frame)
    assert_close(out, cv2.bilateralFilter(frame.array, diameter, 50, 12), 1)  # both are rounded


# clconvolve


def weights_of(width, height, separable):
    random = np.random.default_rng(width * height)
    rows, columns = random.integers(-8, 12, (height, 1)), random.integers(1, 9, (1, width))
    whole = rows * columns if separable else random.integers(-40, 50, (height, width))
    return whole / 2 ** np.ceil(np.log2(16 * np.sqrt(whole.size)))


def convolve(weights, more=""):
    rows = ",".join("<" + ",".join(map(str, row)) + ">" for row in weights.tolist())
    return f'clconvolve kernel="<{rows}>" {more}'


def filtered(frame, name, weights, border="reflect-101"):
    return bordered(lambda a: cv2.filter2D(a, -1, weights), frame, name, 16, border)


SHAPES = [(3, 3), (4, 2), (1, 5), (6, 1), (31, 3), (31, 31)]


@grid(14, shape=SHAPES, separable=[False, True], format=KINDS, border=BORDERS)
def test_convolve(shape, separable, format, border):
    weights = weights_of(*shape, separable)

    def reference(frame, name):
        return clipped(filtered(frame, name, weights / 2, border), name, weights.sum() / 2, 30)

    check(convolve(weights, f"scale=0.5 delta=30 border={border}"), format, reference, ROUNDED)


@grid(2, separable=[False, True], format=["GRAY8", "ARGB", "NV12"])
def test_convolve_gives_signed_floats(separable, format):
    weights = weights_of(3, 3, separable)
    launch = convolve(weights, "delta=-700.5")
    check_matrix(launch, format, lambda *of: filtered(*of, weights) - 700.5, 1e-3)


def test_a_separable_kernel_runs_as_two_passes():
    """They share one program whatever their size, where other kernels have one for each height."""
    frame = noise("GRAY8", 40, 40)
    run(convolve(weights_of(3, 3, True)), frame)
    builds = shared_context().stats["builds"]
    for size in (13, 17, 23):
        weights = weights_of(size, size, True)
        expected = filtered(frame, "Y", weights).clip(0, 255)
        assert_close(run(convolve(weights), frame), expected, ROUNDED)
    assert shared_context().stats["builds"] == builds


# clsobel and cllaplacian


def edges(signed):
    """What a picture makes of signed values."""

    def reference(frame, name):
        if name in NEUTRAL:
            return frame[name] if name == "A" else np.full(frame[name].shape, 128)
        return np.minimum(np.rint(abs(signed(frame, name))), 255)

    return reference


def sobel(x, y, size, border="reflect-101", **more):
    def derive(samples):
        return cv2.Sobel(samples, -1, x, y, ksize=size, **more)

    return lambda *of: bordered(derive, *of, 3, border)


DERIVATIVES = [(1, 0, 3), (0, 1, -1), (2, 0, 1), (1, 1, 5), (0, 1, 7), (1, 0, 5), (3, 2, 7)]


@grid(4, derivative=DERIVATIVES, format=KINDS, border=BORDERS)
def test_sobel(derivative, format, border):
    launch = "clsobel x-order={} y-order={} kernel-size={}".format(*derivative)
    check(f"{launch} border={border}", format, edges(sobel(*derivative, border)))
    scaled = sobel(*derivative, border, scale=1 / 64, delta=-9)
    check(f"{launch} border={border} scale={1 / 64} delta=-9", format, edges(scaled))


@grid(2, derivative=DERIVATIVES, format=["GRAY8", "ARGB", "NV12"])
def test_sobel_gives_signed_floats(derivative, format):
    launch = "clsobel x-order={} y-order={} kernel-size={}".format(*derivative)
    check_matrix(launch, format, sobel(*derivative))


@grid(1, size=[3, 5], format=["NV12", "ARGB"])
def test_sobel_magnitude(size, format):
    def length(*of):
        return np.hypot(sobel(1, 0, size)(*of), sobel(0, 1, size)(*of))

    check(f"clsobel magnitude=true kernel-size={size}", format, edges(length))


def laplacian(size, border="reflect-101"):
    return lambda *of: bordered(lambda a: cv2.Laplacian(a, -1, ksize=size), *of, 3, border)


@grid(2, size=[1, 3, 5, 7], format=KINDS, border=BORDERS)
def test_laplacian(size, format, border):
    check(f"cllaplacian kernel-size={size} border={border}", format, edges(laplacian(size, border)))


@grid(1, size=[1, 3, 5, 7])
def test_laplacian_gives_signed_floats(size):
    check_matrix(f"cllaplacian kernel-size={size}", "RGB", laplacian(size))


@pytest.mark.parametrize(
    "neighbors, weights", [(2, [[1, -2, 1]]), (8, [[1, 1, 1], [1, -8, 1], [1, 1, 1]])]
)
def test_laplacian_neighbors(neighbors, weights):
    reference = edges(lambda *of: filtered(*of, np.array(weights, float)))
    check(f"cllaplacian neighbors={neighbors}", "GRAY8", reference)


# clpyramid


def pyramid_level(frame, name, level):
    samples = np.ascontiguousarray(frame[name])
    x_step, y_step = frame.subsampling(name)
    for _ in range(level):
        samples = cv2.pyrDown(samples)
    for n in range(1, 1 - level):
        samples = cv2.pyrUp(samples)[
            : (frame.height << n) // y_step, : (frame.width << n) // x_step
        ]
    return samples


@grid(6, level=[1, -1, 3, -2, 14, 0], format=KINDS)
def test_pyramid(level, format):
    check(f"clpyramid level={level}", format, lambda *of: pyramid_level(*of, level))


@grid(2, format=KINDS)
def test_a_mosaic_has_each_level_in_its_region_and_black_between(format):
    for size in SIZES:
        frame = noise(format, *size).but(rois=[Roi(0, 0, 1, 1)])
        out = run("clpyramid level=4 mosaic=true", frame)
        levels = {r.params["pyramid"]["level"]: r for r in out.rois if r.type == "pyramid-level"}
        assert sorted(levels) == [0, 1, 2, 3, 4]
        assert [roi.box for roi in out.rois if roi.type == "face"] == [(0, 0, 1, 1)]
        for name, samples in out.components.items():
            x_step, y_step = out.subsampling(name)
            expected = np.full_like(samples, black(out, name))
            for level, roi in levels.items():
                part = pyramid_level(frame, name, level)
                assert part.shape == (-(-roi.height // y_step), -(-roi.width // x_step))
                expected[roi.y // y_step :, roi.x // x_step :][tuple(map(slice, part.shape))] = part
            assert_close(samples, expected)


def test_regions_follow_the_pyramid():
    frame = noise("GRAY8", 64, 48).but(rois=[Roi(8, 12, 20, 16)])
    assert run("clpyramid", frame).rois[0].box == (4, 6, 10, 8)


# clmeanshift


@grid(3, settings=[(10, 20, 1), (3, 40, 0), (7.5, 12, 2)], format=["RGB", "ARGB", "BGRx"])
def test_mean_shift(settings, format):
    """We round means exactly. OpenCV multiplies by a rounded reciprocal, which sends some means
    that end in a half the other way, and such a pixel may then settle on another colour. So the
    measure is the share of values that differ at all. Heights are even at each level, since
    OpenCV's pyrUp puts the row after the last in the last row of an odd height."""
    spatial, color, level = settings
    launch = f"clmeanshift spatial-radius={spatial} color-radius={color} max-level={level}"
    for frame in (photo(format, 161, 120), photo(format, 7, 32), noise(format, 40, 36)):
        rgb = cv2.merge([frame[name] for name in "RGB"])
        shifted = cv2.pyrMeanShiftFiltering(rgb, spatial, color, maxLevel=level)
        expected = {**frame.components, **dict(zip("RGB", cv2.split(shifted)))}
        assert_close(run(launch, frame), expected, outliers=0.005)


@grid(1, format=["NV12", "GRAY8"])
def test_mean_shift_works_on_other_formats_in_rgb(format):
    frame = photo(format, 98, 66)
    converted = run("clcvtcolor ! video/x-raw,format=RGBx ! clmeanshift", frame)
    colorimetry = run("clmeanshift", frame).caps.get("colorimetry")
    back = f"clcvtcolor ! video/x-raw,format={format},colorimetry={colorimetry}"
    assert_close(run("clmeanshift", frame), run(back, converted), 1)


# All of them


@grid(1, format=FORMATS)
def test_every_format_is_filtered_component_by_component(format):
    check("clmedian", format, median(3))
    check(box((9, 4)), format, lambda *of: box_mean(*of, (9, 4)), LEVELS)
    check("clsobel", format, edges(sobel(1, 0, 3)))


FILTERS = [
    "clgaussian sigma=4",
    "clgaussian border=wrap",
    box((40, 13)),
    "clmedian",
    "clbilateral",
    convolve(weights_of(3, 3, False)),
    "clsobel",
    "cllaplacian",
    "clmeanshift",
    "clerode kernel-size=4 iterations=2 border=reflect",
    "clmorphology operation=top-hat kernel-size=5",
]
REGIONS = [[(34, 30, 30, 20)], [(0, 0, 2, 2)], [(190, 94, 8, 6)], [(64, 8, 6, 6), (130, 50, 4, 30)]]


@grid(6, format=["NV12", "BGRx", "I420", "YUY2"], number=range(len(FILTERS)))
def test_a_region_is_filtered_as_in_the_whole_frame(format, number):
    frame = noise(format, 198, 100)
    whole = run(FILTERS[number], frame)
    for boxes in REGIONS:
        expected = {name: samples.copy() for name, samples in frame.components.items()}
        for name, samples in expected.items():
            x_step, y_step = frame.subsampling(name)
            for x, y, w, h in boxes:
                inside = np.s_[y // y_step : (y + h) // y_step, x // x_step : (x + w) // x_step]
                samples[inside] = whole[name][inside]
        rois = [*(Roi(*box) for box in boxes), Roi(0, 40, 20, 20, "cat")]
        assert_close(run(FILTERS[number] + " roi-type=face", frame.but(rois=rois)), expected)


@pytest.mark.one_tuning
@pytest.mark.parametrize(
    "launch, name",
    [
        ("clmedian kernel-size=4", "kernel-size"),
        ('clconvolve kernel="<<1,2>,<3>>"', "kernel"),
        ('clconvolve kernel="<>"', "kernel"),
        ('clconvolve kernel="<<1,nan>>"', "kernel"),
        ('clconvolve kernel="<<1,1e300>>"', "kernel"),
        (convolve(np.ones((1, 32))), "kernel"),
        ("clsobel kernel-size=4", "kernel-size"),
        ("clsobel x-order=0", "x-order"),
        ("clsobel y-order=3", "y-order"),
        ("clsobel y-order=1 kernel-size=-1", "y-order"),
        ("cllaplacian kernel-size=2", "kernel-size"),
        ("cllaplacian neighbors=5", "neighbors"),
        ("cllaplacian neighbors=8 kernel-size=3", "neighbors"),
        ("clpyramid level=-12", "level"),
        ("clpyramid level=-1 mosaic=true", "level"),
    ],
    ids=lambda text: text[:40],
)
def test_a_wrong_value_is_an_error_that_names_the_property(launch, name):
    assert name in error_of(launch, noise("GRAY8", 8, 8))
