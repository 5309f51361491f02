"""Every kernel under Oclgrind: no access out of bounds, no race, no uninitialised value."""

import re

import pytest

from support import DATA, FORMATS, ROOT, Layout, grid, oclgrind, run
from support.boosted import KINDS, Recipe
from support.driver import EMBEDDED
from support.elements import BY_NAME, ELEMENTS, FOR_PICTURES, assert_same, every_element
from support.yunet import Graph

pytestmark = pytest.mark.skipif(not oclgrind.LIBRARY.exists(), reason="no Oclgrind")

# The simulator takes about a microsecond for an instruction.
SIZE = 35, 19
LIGHT = {
    "clbilateral": "diameter=3",
    "clfaceblur": "max-tilt=0",
    "clfacedetect": "min-size-width=0 min-size-height=0",
    "clhoughlines": "theta=0.2 threshold=5",
    "clkmeans": "clusters=3 iterations=2 attempts=2",
    "clmeanshift": "spatial-radius=1 max-iterations=2",
    "clsift": "sigma=0.8 max-features=1",
}

# Settings that lead to other kernels, or to other paths through them. FORMAT: gives the input's.
FACES = "min-neighbors=0 min-size-width=0 min-size-height=0"
PATHS = {
    "clbackproject": ["RGB: channels=r+g"],
    "clbilateral": ["RGB: diameter=5 border=constant", "GRAY8: roi-type=face"],
    "clblobs": ["connectivity=4"],
    "clbox": ["kernel-width=4 kernel-height=9", "GRAY8: kernel-width=41 kernel-height=41"],
    "clcanny": ["aperture=7 l2-gradient=true"],
    "clcombine": ["operation=divide", "f32: operation=multiply"],
    "clcvtcolor": ["NV12:", "YUY2:", "RGB: conversion=rgb-to-hsv"],
    "cldilate": [
        "GRAY8: kernel-size=12 shape=ellipse",
        "GRAY8: kernel-size=41 border=wrap",
        "shape=cross",
    ],
    "clequalizehist": ["RGB:"],
    "clfaceblur": [
        f"{FACES} profile={{haar}} max-tilt=50",
        f"NV12: {FACES} profile={{haar}} method=pixelate",
    ],
    "clfacedetect": [
        *(f"{FACES} profile={{{kind}}}" for kind in ("haar", "tilted", "trees", "lbp")),
        "model={model} score-threshold=0.1",
    ],
    "clfindcontours": ["every-pixel=true external=true"],
    "clflip": ["RGB: video-direction=horiz", "NV12: video-direction=ul-lr"],
    "clgaussian": ["NV12: sigma=0.4", "RGBA: sigma=0.7", "RGB: sigma=4 border=constant"],
    "clgoodfeatures": ["use-harris=true block-size=5 aperture=5", "block-size=11"],
    "clhistogram": ["RGB: joint=true bins=4"],
    "clinrange": ["RGB: output=frame"],
    "clintegral": ["GRAY8: sums=squares wide=true"],
    "cllaplacian": ["kernel-size=7"],
    "clmedian": ["GRAY8: kernel-size=5", "GRAY8: kernel-size=9", "GRAY8: kernel-size=21"],
    "clmerge": ["f32:"],
    "clmorphology": ["operation=gradient", "operation=gradient kernel-size=4", "operation=top-hat"],
    "clprogram": [f'NV12: location="{DATA}/average.cl"'],
    "clpyramid": ["level=-1", "level=2 mosaic=true"],
    "clresize": [
        *(f"GRAY8: interpolation={kind}" for kind in ("nearest", "cubic", "area")),
        "GRAY8: ! capsfilter caps=video/x-raw,pixel-aspect-ratio=1/1",
    ],
    "clrotate": ["RGB: interpolation=cubic border=reflect", "NV12: interpolation=nearest", "RGB:"],
    "clscalar": ["operation=power value=0.5", "f32: operation=log"],
    "clsift": ["contrast-threshold=0.001"],
    "clsobel": ["kernel-size=7 magnitude=true"],
    "clstats": ["f32:"],
    "clsurf": ["hessian-threshold=0 extended=true"],
    "clthreshold": ["otsu=true", "RGB: mode=truncate", "RGBA: per-channel=true"],
}
CASES = [(name, path) for name, paths in PATHS.items() if name in BY_NAME for path in paths]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    return {
        "model": Graph().save(folder),
        **{k: Recipe(k, (12, 12), strictness=-1, **v).write(folder) for k, v in KINDS.items()},
    }


def grind(element, properties="", format=None, size=SIZE, layout=None, **limits):
    frames = element.frames(size=size, format=format, layout=layout)
    launch = element.launch_with(f"{LIGHT.get(element.name, '')} {properties}")
    return oclgrind.grind(launch, frames, **limits)


def follow(name, path, files, **limits):
    format, _, properties = path.rpartition(":")
    size = (49, 41) if name in ("clsift", "clsurf") else SIZE
    return grind(BY_NAME[name], properties.format(**files), format, size, **limits)


PROBE = """#include "pixel.h"
kernel void probe (INPUT (first), INPUT (second), OUTPUT (result), int fault) {
  OPEN (first);
  OPEN (result);
  global uchar *source = first.data, *target = result.data;
  local uchar16 shared[2];
  uchar16 half_set;

  if (get_global_id (0) || get_global_id (1))
    return;
  half_set.lo = vload8 (0, source);
  %s;
}"""
# Each is harmless with fault=0, which Oclgrind by itself does not see, and wrong with fault=1.
PROBES = {
    "shuffle": "uchar2 two = ((uchar16) (half_set.hi, half_set.lo)).sb0; *target = two[fault]",
    "built-in": "int16 all = convert_int16 (min (half_set, (uchar) 9)); *target = all[8 * fault]",
    "shift": "*target = ((uchar16) 1 << half_set)[8 * fault]",
    "and": "*target = ((uchar16) ((uchar8) 1, (uchar8) fault) && half_set)[8]",
    "byte": "uint word = as_uint (half_set.s0189); *target = word >> 16 * fault & 0xff",
    "mask": "*target = (half_set & (uchar16) ((uchar8) 1, (uchar8) fault))[8]",
    "workspace": "shared[fault] = half_set; *target = ((local uchar *) &shared[fault])[8 * fault]",
}


@pytest.mark.one_tuning
@pytest.mark.parametrize("name", PROBES)
def test_the_check_tells_lanes_apart(name, tmp_path):
    (path := tmp_path / "probe.cl").write_text(PROBE % PROBES[name])
    element, properties = BY_NAME["clprogram"], f'location="{path}" parameters=p,fault='
    grind(element, f"{properties}0", "GRAY8")
    with pytest.raises(AssertionError, match="Uninitialized value written"):
        grind(element, f"{properties}1", "GRAY8")


@every_element
def test_an_embedded_device(element):
    grind(element, **EMBEDDED)


@pytest.mark.full
@every_element
def test_a_usual_device_gives_what_the_real_one_does(element):
    """So the code that Oclgrind checks, once rewritten, is still the kernel."""
    expected = run(element.launch_with(LIGHT.get(element.name, "")), *element.frames(size=SIZE))
    assert_same(grind(element)[0], expected, loosely=True)


@grid(4, element=FOR_PICTURES, format=FORMATS)
def test_odd_layouts_in_every_format(element, format):
    format = format if format in element.formats else None
    for size in (1, 1), (19, 5):
        grind(element, "", format, size, Layout(padding=1, offset=1))


@grid(4, case=CASES, device=["usual", "embedded"])
def test_other_paths(case, device, files):
    follow(*case, files, **(EMBEDDED if device == "embedded" else {}))


@pytest.mark.full
@pytest.mark.one_tuning
def test_these_cases_reach_every_kernel(files, monkeypatch):
    log = ""
    for tuning in "cpu", "gpu":
        monkeypatch.setenv("GST_CL_TUNING", tuning)
        log += "".join(grind(element)[1] for element in ELEMENTS)
        log += "".join(follow(*case, files)[1] for case in CASES)
    sources = {p.relative_to(ROOT / "kernels"): p.read_text() for p in ROOT.glob("kernels/**/*.*")}
    host_code = "".join(path.read_text() for path in ROOT.glob("gst/**/*.c"))
    programs = {str(p) for p in sources if p.suffix == ".cl" and f'"{p}"' in host_code}
    kernels = {
        n for text in sources.values() for n in re.findall(r"^kernel void\n(\w+)", text, re.M)
    }
    assert programs and kernels
    unbuilt = programs - set(re.findall(r" built (\S+) in", log))
    unlaunched = kernels - set(re.findall(r"> (\w+): [\d.]+ us", log))
    assert not unbuilt | unlaunched, (unbuilt, unlaunched)
