"""Every kernel under Oclgrind: no access out of bounds, no race, no uninitialised value."""

import functools
import re

import pytest

from support import FORMATS, ROOT, Layout, grid, oclgrind
from support.driver import EMBEDDED
from support.elements import BY_NAME, ELEMENTS, FOR_PICTURES, assert_same, every_element
from support.yunet import Graph

pytestmark = pytest.mark.skipif(not oclgrind.LIBRARY.exists(), reason="no Oclgrind")

SIZE = 35, 19
# The simulator runs about a million instructions a second.
LIGHT = {
    "clbilateral": "diameter=3",
    "clhoughlines": "theta=0.2",
    "clkmeans": "clusters=3 iterations=2 attempts=2",
    "clmeanshift": "spatial-radius=2 max-iterations=2",
}
FAR_FROM_DEFAULTS = {
    "clbackproject": ["channels=0+1"],
    "clbilateral": ["diameter=3 border=constant"],
    "clbox": ["kernel-width=4 kernel-height=9", "kernel-width=41 kernel-height=41"],
}
VARIANTS = [(BY_NAME[n], p) for n, all in FAR_FROM_DEFAULTS.items() if n in BY_NAME for p in all]


@every_element
@pytest.mark.one_tuning
def test_an_embedded_device(element):
    frames = element.frames(size=SIZE)
    out, _ = oclgrind.grind(element, LIGHT.get(element.name, ""), frames, **EMBEDDED)
