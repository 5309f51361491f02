"""The plugin's elements, with what it takes to make each one do its work."""

import ctypes as C
import functools
import zlib
from dataclasses import dataclass

import pytest

from . import gst
from .frames import FORMATS, Frame, Roi, assert_close
from .gst import call
from .paths import DATA
from .pictures import PHOTOS, photo
from .pipeline import Pipeline, run

# What follows the name in a launch line, where the defaults fail or leave nothing to do.
NEEDS = {
    "clbackproject": "region-type=face bins=8",
    "clblobs": "threshold=128",
    "clconvolve": 'kernel="<<0,-1,0>,<-1,5,-1>,<0,-1,0>>"',
    "clfindcontours": "threshold=128",
    "clhoughlines": "threshold=20",
    "clscalar": "value=9",
    "clcvtcolor": "! video/x-raw,format=Y444",
    "clprogram": f'location="{DATA}/mix.cl" parameters="p,share=0.25"',
    "clinrange": 'lower="<90,40,20>" upper="<255,200,160>"',
    "clrotate": "angle=0.3",
    "clflip": "video-direction=90r",
    "clremap": 'camera-matrix="<90,0,49,0,90,33,0,0,1>" distortion="<-0.2,0.05,0,0>"',
    "clresize": "! video/x-raw,width=70,height=50",
    "clwarpaffine": 'matrix="<1,0.2,-5,0.1,0.9,2>"',
    "clwarpperspective": 'matrix="<1,0.2,-5,0.1,0.9,2,0.001,0,1>"',
}

# These carry something over from frame to frame on purpose.
REMEMBERS = {"clbackproject", "clfaceblur", "clkmeans", "cltrack"}

# Where the usual choice will not do. Mean shift magnifies a rounding in the conversion from YUV.
FORMAT = {"clmeanshift": "RGBA"}

# The size of each input for a given size, where they cannot all be the same.
INPUT_SIZES = {"clmatmul": lambda width, height: [(width, height), (height, width)]}

SIZE = 98, 66
_TIMES = {"timestamp", "stream-time", "running-time", "duration"}


class _PadTemplate(C.Structure):
    _fields_ = [("name", C.c_char_p), ("direction", C.c_int), ("presence", C.c_int)]


@dataclass
class Element:
    name: str
    inputs: int
    formats: list  # those of FORMATS that it takes, or else f32

    def __str__(self):
        return self.name

    @property
    def launch(self):
        return self.launch_with("")

    def launch_with(self, properties):
        own, link, rest = NEEDS.get(self.name, "").partition("!")
        return f"{self.name} name=subject {own} {properties} {link}{rest}"

    def fed_once(self, name="subject"):
        """A fragment with one input, which goes to each of the element's."""
        launch = self.launch.replace("name=subject", f"name={name}")
        if self.inputs == 1:
            return launch
        return f"tee name={name}_fork ! queue ! {name}. {name}_fork. ! queue ! {launch}"

    @property
    def remembers(self):
        return self.name in REMEMBERS

    @property
    def format(self):
        """One for most tests, so that they build few programs. It differs between elements."""
        usual = [f for f in ("GRAY8", "NV12", "RGBA") if f in self.formats] or self.formats
        return FORMAT.get(self.name, usual[zlib.crc32(self.name.encode()) % len(usual)])

    def sizes(self, size):
        """That of each input."""
        return INPUT_SIZES.get(self.name, lambda *size: [size] * self.inputs)(*size)

    def frames(self, turn=0, size=SIZE, format=None, **fields):
        """One for each input, with a region for elements that work on those."""
        sizes, (width, height) = self.sizes(size), size
        box = width // 3, height // 3, -(-width // 3), -(-height // 3)
        fields = {"rois": [Roi(*box, params={"note": {"turn": turn}})], **fields}
        names = (PHOTOS[(turn + i) % len(PHOTOS)] for i in range(self.inputs))
        return [photo(format or self.format, *s, n).but(**fields) for s, n in zip(sizes, names)]

    def start(self, **options):
        return Pipeline(self.launch, self.inputs, **options)

    def run(self, frames, **options):
        return run(self.launch, *frames, **options)

    @functools.cached_property
    def properties(self):
        """The GParamSpec of each property of its own that can be set, by name."""
        instance = call("gst_element_factory_make", "pss", self.name, None)
        count = C.c_uint()
        specs = call(
            "g_object_class_list_properties", "ppp", gst.class_of(instance), C.byref(count)
        )
        found = map(gst.ParamSpec.from_address, (C.c_void_p * count.value).from_address(specs))
        own_type = C.c_size_t.from_address(gst.class_of(instance)).value
        gst.object_unref(instance)
        return {
            spec.name.decode(): spec
            for spec in found
            if spec.owner_type == own_type and spec.flags & gst.WRITABLE and spec.name != b"device"
        }


def _describe(factory):
    templates = gst.items(call("gst_element_factory_get_static_pad_templates", "pp", factory))
    sink = next(t for t in templates if _PadTemplate.from_address(t).direction == gst.PAD_SINK)
    caps = call("gst_static_pad_template_get_caps", "pp", sink)

    def takes(format):
        wanted = call("gst_caps_from_string", "ps", f"video/x-raw,format={format}")
        return call("gst_caps_can_intersect", "ipp", caps, wanted)

    inputs = 1 if _PadTemplate.from_address(sink).name == b"sink" else 2
    name = gst.get_property(factory, "name")
    return Element(name, inputs, [*filter(takes, FORMATS)] or ["f32"])


def _list():
    registry = call("gst_registry_get", "p")
    factories = call("gst_registry_get_feature_list_by_plugin", "pps", registry, "clvision")
    elements = sorted(map(_describe, gst.items(factories)), key=str)
    assert elements, "the plugin is not built, or does not load"
    return elements


ELEMENTS = _list()
BY_NAME = {element.name: element for element in ELEMENTS}
FOR_PICTURES = [element for element in ELEMENTS if element.formats != ["f32"]]
FORGETFUL = [element for element in ELEMENTS if not element.remembers]
every_element = pytest.mark.parametrize("element", ELEMENTS, ids=str)
every_picture_element = pytest.mark.parametrize("element", FOR_PICTURES, ids=str)


def one_element_unless_full(name):
    cases = [pytest.param(e, marks=[] if e.name == name else pytest.mark.full) for e in ELEMENTS]
    return pytest.mark.parametrize("element", cases, ids=str)


def _assert_equal(actual, expected, loosely):
    if isinstance(expected, dict):
        assert actual.keys() == expected.keys()
        for key in expected.keys() - _TIMES:
            _assert_equal(actual[key], expected[key], loosely)
    elif isinstance(expected, list):
        assert len(actual) == len(expected)
        for pair in zip(actual, expected):
            _assert_equal(*pair, loosely)
    elif loosely and isinstance(expected, float):
        assert actual == pytest.approx(expected, rel=1e-3, abs=1e-3)
    elif not (loosely and isinstance(expected, (bytes, bytearray))):
        assert actual == expected


def assert_same(actual: Frame, expected: Frame, loosely=False):
    """Pixels, regions and messages. `loosely` allows for sums taken in another order."""
    scale = max(abs(p).max() for p in expected.planes) * 1e-5 if expected.format == "f32" else 1
    assert_close(actual, expected, scale if loosely else 0)
    _assert_equal([*map(vars, actual.rois)], [*map(vars, expected.rois)], loosely)
    _assert_equal(actual.messages, expected.messages, loosely)
