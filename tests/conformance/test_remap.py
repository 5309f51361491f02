"""clremap: maps, the files that they come in, and lenses."""

import ctypes as C

import cv2
import numpy as np
import pytest

from support import (
    FORMATS,
    BusError,
    Pipeline,
    Roi,
    assert_close,
    error_of,
    grid,
    noise,
    photo,
    run,
)
from support.device import shared_context
from support.gst import call, to_text
from support.sampling import INTERPOLATIONS, OPENCV, assert_warped, sample, through

WIDTH, HEIGHT = SIZE = 53, 38
ROWS, COLUMNS = np.indices((HEIGHT, WIDTH))
# In 32nds, which every kind of file holds exactly.
X = np.float32(np.round(32 * (COLUMNS + 4 * np.sin(ROWS / 5))) / 32)
Y = np.float32(np.round(32 * (ROWS + 3 * np.cos(COLUMNS / 7))) / 32)
PAIRS = np.dstack([X, Y])
FIXED = cv2.convertMaps(X, Y, cv2.CV_16SC2)

CAMERA = np.array([[300, 0, 163.5], [0, 310, 117], [0, 0, 1]])
DISTORTION = [
    -0.3,
    0.1,
    0.004,
    -0.003,
    0.02,
    0.05,
    -0.01,
    0.03,
    0.01,
    -0.02,
    0.02,
    0.01,
    0.05,
    -0.03,
]


def npy(*arrays, **options):
    def save(folder):
        paths = [folder / f"carte n°{i}.npy" for i in range(len(arrays))]
        for path, array in zip(paths, arrays):
            with open(path, "wb") as file:
                np.lib.format.write_array(file, array, **options)
        return paths

    return save


def storage(suffix, edit=bytes, flags=0, **arrays):
    def save(folder):
        path = folder / f"map.{suffix}"
        file = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE | flags)
        for name, array in arrays.items():
            file.write(name, array)
        file.release()
        path.write_bytes(edit(path.read_bytes()))
        return [path]

    return save


def cut(save):
    def save_and_cut(folder):
        (path,) = save(folder)
        path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
        return [path]

    return save_and_cut


def npz(folder):
    np.savez(folder / "map.npz", x=X, y=Y)
    return [folder / "map.npz"]


def from_windows(text):
    return b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")


def launch(paths):
    return "clremap" + "".join(
        f' {n}="{p}"' for n, p in zip(["location", "second-location"], paths)
    )


def lens(distortion):
    return f'clremap camera-matrix="{to_text(CAMERA.tolist())}" distortion="{to_text(distortion)}"'


def set_map(pipeline, points):
    data = call("g_bytes_new", "ppz", points.ctypes.data, points.nbytes)
    call("g_object_set", "vpspp", pipeline.element("remap"), "map", C.c_void_p(data), None)
    call("g_bytes_unref", "vp", data)


FILES = {
    "npy": npy(PAIRS),
    "npy-doubles": npy(PAIRS.astype(">f8"), version=(2, 0)),
    "npy-fortran": npy(np.asfortranarray(PAIRS)),
    "npy-stacked": npy(np.array([X, Y])),
    "npy-two": npy(X, Y),
    "npy-fixed": npy(*FIXED),
    "yaml": storage("yml", camera=CAMERA, map_x=X, map_y=Y, note="rows: 3"),
    "yaml-y-first": storage("yml", mapY=Y, mapX=X),
    "yaml-windows": storage("yml", from_windows, map=PAIRS),
    "xml": storage("xml", map1=FIXED[0], map2=FIXED[1]),
    "xml-windows": storage("xml", from_windows, x=X, y=Y),
    "json": storage("json", map=PAIRS.astype(float)),
}


@pytest.mark.one_tuning
@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_same_map(kind, tmp_path):
    frame = noise("GRAY8", *SIZE)
    out = run(launch(FILES[kind](tmp_path)), frame)
    assert_close(out, sample(frame.array, X, Y), 1)
    assert_close(out, cv2.remap(frame.array, X, Y, cv2.INTER_LINEAR), 1)


BAD_FILES = {
    "size": (npy(PAIRS[1:]), "53x37, but the output is 53x38"),
    "only-x": (npy(X), "one for x and one for y"),
    "unequal": (npy(X, Y[1:]), "one for x and one for y"),
    "stereo": (storage("yml", a=X, b=Y, c=X, d=Y), "has 4 of 53x38"),
    "nan": (npy(np.where(PAIRS == PAIRS[0, 0, 1], np.nan, PAIRS)), "pixel (0, 0) is not a finite"),
    "yaml-nan": (storage("yml", x=X * np.nan, y=Y), "not a number"),
    "complex": (npy(X + 1j * Y), "integers or floats"),
    "cut-npy": (cut(npy(PAIRS)), "ends before"),
    "cut-xml": (cut(storage("xml", x=X, y=Y)), "is missing"),
    "dashes": (storage("yml", lambda _: b"- " * 2**18 + b"x"), "neither a .npy"),
    "npz": (npz, "numpy.save"),
    "gzip": (storage("yml.gz", map=PAIRS), "gunzip"),
    "base64": (storage("yml", flags=cv2.FILE_STORAGE_BASE64, map=PAIRS), "Base64"),
}


@pytest.mark.one_tuning
@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_wrong_file_is_an_error_that_names_it_and_the_cause(kind, tmp_path):
    save, cause = BAD_FILES[kind]
    paths = save(tmp_path)
    text = error_of(launch(paths), noise("GRAY8", *SIZE))
    assert "location" in text and paths[0].name in text and cause in text


@grid(2, format=FORMATS, interpolation=INTERPOLATIONS)
def test_the_application_changes_the_map(format, interpolation):
    frame = noise(format, 70, 41).but(caps={"chroma-site": "mpeg2"})
    size = f"output-width={WIDTH} output-height={HEIGHT}"
    with Pipeline(f"clremap name=remap {size} interpolation={interpolation}") as pipeline:
        for matrix in ([[1.21, 0.33, -5.1], [-0.2, 0.9, 7.3]], [[-1, 0, 60.3], [0, 1.1, 0.2]]):
            set_map(pipeline, np.float32(np.dstack(through(matrix)(COLUMNS, ROWS))))
            assert_warped(pipeline.process(frame), frame, through(matrix), interpolation)


def test_regions_move_through_a_map(tmp_path):
    point = {"landmarks": {"nose-x": float(X[20, 30]), "nose-y": float(Y[20, 30])}}
    frame = noise("GRAY8", *SIZE).but(rois=[Roi(20, 10, 15, 15, params=point)])
    (roi,) = run(launch(npy(PAIRS)(tmp_path)), frame).rois
    inside = (abs(X - 27) < 7.5) & (abs(Y - 17) < 7.5)
    assert_close(roi.box, cv2.boundingRect(np.uint8(inside)), 2)  # a pixel on each side
    assert_close([roi.params["landmarks"][f"nose-{axis}"] for axis in "xy"], [30, 20], 0.05)


def through_lens(distortion, new_camera=CAMERA):
    def mapping(x, y):
        rays = np.dstack([*through(np.linalg.inv(new_camera))(x, y), np.ones(x.shape)])
        still = np.zeros(3)
        points, _ = cv2.projectPoints(
            rays.reshape(-1, 3), still, still, CAMERA, np.array(distortion)
        )
        return points[..., 0].reshape(x.shape), points[..., 1].reshape(x.shape)

    return mapping


def test_a_lens_is_exact_and_changes_without_a_build():
    frame = noise("NV12", 161, 121).but(caps={"chroma-site": "mpeg2"})
    wider = np.array([[120, 0, 80], [0, 125, 60], [0, 0, 1]])
    with Pipeline(lens(DISTORTION) + f' new-camera-matrix="{to_text(wider.tolist())}"') as pipeline:
        pipeline.process(frame)
        builds = shared_context().stats["builds"]
        for count in (4, 5, 8, 12, 14):
            pipeline.set(distortion=DISTORTION[:count])
            assert_warped(pipeline.process(frame), frame, through_lens(DISTORTION[:count], wider))
    assert shared_context().stats["builds"] == builds


def test_a_photo_and_its_points_are_as_opencv_undistorts_them():
    point = {"landmarks": {"nose-x": 60.0, "nose-y": 50.0}}
    frame = photo("GRAY8", 320, 240).but(rois=[Roi(40, 30, 50, 50, params=point)])
    distortion = np.array(DISTORTION[:5])
    out = run(lens(DISTORTION[:5]), frame)
    assert_close(out, cv2.undistort(frame.array, CAMERA, distortion), OPENCV)
    expected = cv2.undistortPoints(np.array([[[60.0, 50.0]]]), CAMERA, distortion, P=CAMERA)
    assert_close([out.rois[0].params["landmarks"][f"nose-{a}"] for a in "xy"], expected[0, 0], 0.05)


@pytest.mark.one_tuning
@pytest.mark.parametrize(
    "text, name",
    [
        ("clremap", "camera-matrix"),
        ('clremap camera-matrix="<0,0,8,0,9,8,0,0,1>"', "camera-matrix"),
        ('clremap camera-matrix="<9,0,0,0,9,0,8,8,1>"', "camera-matrix"),
        (lens([0.1, 0.2, 0.3]), "distortion"),
        (lens(DISTORTION) + ' new-camera-matrix="<1,2>"', "new-camera-matrix"),
    ],
    ids=["nothing", "no-focus", "transposed", "three", "short"],
)
def test_a_wrong_lens_is_an_error_that_names_the_property(text, name):
    assert name in error_of(text, noise("GRAY8", 16, 16))


@pytest.mark.one_tuning
def test_a_map_of_the_wrong_size_is_an_error():
    with Pipeline("clremap name=remap") as pipeline, pytest.raises(BusError, match="map: .*16x16"):
        set_map(pipeline, PAIRS)
        pipeline.process(noise("GRAY8", 16, 16))
