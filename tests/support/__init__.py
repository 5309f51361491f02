"""What the conformance suite and the benchmark stand on. See docs/testing.md."""

from .frames import (
    EXTRA_FORMATS,
    FORMATS,
    RGB_FORMATS,
    YUV_FORMATS,
    Frame,
    Layout,
    Roi,
    assert_close,
)
from .grid import grid
from .launch import BusError, Launch
from .paths import BUILD, DATA, ROOT
from .pictures import from_rgb, noise, photo, read_rgb
from .pipeline import Pipeline, error_of, run

__all__ = [
    "BUILD",
    "DATA",
    "EXTRA_FORMATS",
    "FORMATS",
    "RGB_FORMATS",
    "ROOT",
    "YUV_FORMATS",
    "BusError",
    "Frame",
    "Launch",
    "Layout",
    "Pipeline",
    "Roi",
    "assert_close",
    "error_of",
    "from_rgb",
    "grid",
    "noise",
    "photo",
    "read_rgb",
    "run",
]
