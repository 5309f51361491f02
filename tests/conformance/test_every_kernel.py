"""Every kernel under Oclgrind: no access out of bounds, no race, no uninitialised value."""

import re

import pytest

from support import DATA, FORMATS, ROOT, Layout, grid, oclgrind
from support.boosted import Recipe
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
}

# For these two kinds, test_old_memory_never_reaches_the_result stands in for the check of
# uninitialised values. The first compute whole vectors at the end of a row, from a workspace that
# is filled only as far as the row goes. They store only the lanes inside, but Oclgrind reports the
# others.
SPARE_LANES = """clbilateral clbox clcanny clconvolve cldilate clerode clgaussian clgoodfeatures
    clharris cllaplacian clmedian clmorphology clpyramid clsobel""".split()
# The second change the length of vectors, which makes that check lose track or crash.
SWIZZLES = "clfaceblur clfacedetect clintegral clmeanshift clsift clsurf".split()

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
    "clgaussian": ["RGBA: sigma=0.4", "RGBA: sigma=0.7", "RGB: sigma=4 border=constant"],
    "clgoodfeatures": ["use-harris=true block-size=5 aperture=5", "block-size=11"],
    "clhistogram": ["RGB: joint=true bins=4"],
    "clinrange": ["RGB: output=frame"],
    "clintegral": ["GRAY8: sums=squares wide=true"],
    "cllaplacian": ["kernel-size=7"],
    "clmedian": ["GRAY8: kernel-size=5", "GRAY8: kernel-size=9", "GRAY8: kernel-size=21"],
    "clmerge": ["f32:"],
    "clmorphology": ["operation=gradient", "operation=top-hat"],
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
    kinds = {"haar": {}, "tilted": {"tilted": True}, "trees": {"nodes": 3}, "lbp": {"lbp": True}}
    return {
        "model": Graph().save(folder),
        **{k: Recipe(k, (12, 12), strictness=-1, **v).write(folder) for k, v in kinds.items()},
    }


def grind(element, properties="", format=None, size=SIZE, layout=None, **limits):
    frames = element.frames(size=size, format=format, layout=layout)
    properties = f"{LIGHT.get(element.name, '')} {properties}"
    uninitialised = element.name not in SWIZZLES + ([] if "garbage" in limits else SPARE_LANES)
    uninitialised &= "average.cl" not in properties  # it loses track in copies out of images
    return oclgrind.grind(element, properties, frames, uninitialised, **limits)


def follow(name, path, files, **limits):
    format, _, properties = path.rpartition(":")
    size = (49, 41) if name in ("clsift", "clsurf") else SIZE
    return grind(BY_NAME[name], properties.format(**files), format, size, **limits)


@every_element
def test_an_embedded_device(element):
    grind(element, **EMBEDDED)


@grid(6, element=[e for e in ELEMENTS if e.name in SPARE_LANES + SWIZZLES])
def test_old_memory_never_reach_the_result(element):
    """With this little local memory the workspace is a buffer, which the driver can fill."""
    limits = {**EMBEDDED, "local_memory": 256 if element.name in SPARE_LANES else 1024}
    assert_same(*(grind(element, garbage=byte, **limits)[0] for byte in (0x01, 0xFF)))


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
