"""Writes docs/elements.md from the built plugin and its doc comments, and any missing picture."""

import argparse
import sys

import page
import scenes
from support.elements import ELEMENTS

parser = argparse.ArgumentParser(prog="tests/reference/write", description=__doc__)
parser.add_argument("--redraw", nargs="*", metavar="ELEMENT", help="these pictures, or all")
parser.add_argument("--check", action="store_true", help="write nothing, and fail if it is stale")
options = parser.parse_args()

names = [element.name for element in ELEMENTS]
written = page.PATH.read_text() if page.PATH.exists() else ""
text = page.compose(names, written)
missing = [name for name in names if not scenes.path_of(name).exists()]

if options.check:
    if text != written or missing:
        sys.exit("docs/elements.md or its pictures are stale: run tests/reference/write")
else:
    page.PATH.write_text(text)
    for name in names if options.redraw == [] else {*missing, *(options.redraw or [])}:
        scenes.draw(name)
