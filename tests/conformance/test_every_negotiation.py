"""Caps and values that have to be refused or taken before a frame is made."""

import pytest

from support import Launch, error_of, gst
from support.elements import ELEMENTS

pytestmark = pytest.mark.one_tuning

RESIZERS = [
    "clflip video-direction=90r",
    "clresize",
    "clrotate degrees=90 expand=true",
    "clpyramid",
]


@pytest.mark.skipif(not gst.call("gst_element_factory_find", "ps", "vp8enc"), reason="no vp8enc")
@pytest.mark.parametrize("element", RESIZERS)
@pytest.mark.parametrize("end", ["vp8enc", "video/x-raw,colorimetry=bt601,chroma-site=jpeg"])
def test_caps_without_colorimetry_pass_an_element_that_asks_downstream(element, end):
    """textoverlay takes only caps that are a subset of the answer."""
    source = "videotestsrc num-buffers=1 ! video/x-raw,format=I420,width=320,height=240"
    with Launch(f"{source} ! textoverlay ! {element} ! {end} ! fakesink".split()) as pipeline:
        pipeline.wait_for_end()


@pytest.mark.parametrize("element", ELEMENTS, ids=str)
def test_nan_gives_an_error_that_names_the_property(element):
    double = gst.call("g_type_from_name", "zs", "gdouble")
    for name in (name for name, spec in element.properties.items() if spec.value_type == double):
        assert name in error_of(element.launch_with(f"{name}=nan"), *element.frames())
