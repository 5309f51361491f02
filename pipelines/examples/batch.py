#!/usr/bin/python3
"""Finds the faces in a folder of photographs, and writes a line of JSON for each.

It reads JPEG, PNG and WebP, also in subfolders. Places are those in the upright picture. A picture
that GStreamer cannot decode gets a line with "error", and makes the exit status 1. Progress goes to
stderr.
"""

import argparse
import json
import os
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstCL", "1.0")
from gi.repository import GLib, Gst, GstCL  # noqa: E402

# Without gst-python there is no other way to read a list in a message.
warnings.filterwarnings("ignore", "GObject.ValueArray.get_nth")

PIPELINE = """uridecodebin name=source ! videoconvert ! clflip video-direction=auto
    ! clfacedetect name=detector display=false min-neighbors=5 ! fakesink name=sink"""
SUFFIXES = {".avif", ".bmp", ".heic", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}


def to_dict(structure: Gst.Structure) -> dict[str, Any]:
    names = map(structure.nth_field_name, range(structure.n_fields()))
    return {name: structure.get_value(name) for name in names}


def search(context: Gst.Context, model: str | None, path: Path) -> dict[str, Any]:
    """Each photo has a pipeline of its own, so that a bad one stops no other."""
    pipeline = Gst.parse_launch(PIPELINE)
    pipeline.set_context(context)
    pipeline.get_by_name("source").props.uri = path.absolute().as_uri()
    pipeline.get_by_name("detector").props.model = model
    pipeline.set_state(Gst.State.PLAYING)
    kinds = Gst.MessageType.ELEMENT | Gst.MessageType.ERROR | Gst.MessageType.EOS
    try:
        while True:
            message = pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, kinds)
            if message.type == Gst.MessageType.ERROR:
                return {"error": message.parse_error()[0].message}
            if message.type == Gst.MessageType.EOS:
                return {"error": "The file holds no picture"}
            if message.has_name("facedetect"):
                caps = message.src.get_static_pad("sink").get_current_caps()
                size = {side: caps.get_structure(0).get_value(side) for side in ("width", "height")}
                _, faces = message.get_structure().get_list("faces")
                return {**size, "faces": [to_dict(faces.get_nth(i)) for i in range(faces.n_values)]}
    finally:
        pipeline.set_state(Gst.State.NULL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--device", help="as gst-cl-devices-1.0 lists them")
    parser.add_argument("--model", help="YuNet's ONNX file, in place of the cascade")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")

    Gst.init(None)
    # It reads which way up a photo was taken, but decodebin passes it over by default.
    jpegparse = Gst.ElementFactory.find("jpegparse")
    if not jpegparse:
        sys.exit("Install jpegparse (gstreamer1.0-plugins-bad on Debian and Ubuntu)")
    jpegparse.set_rank(Gst.Rank.PRIMARY + 1)
    try:
        # One for all pipelines, so that the device is opened and each kernel is built once.
        context = GstCL.Context.new(options.device).wrap(True)
    except GLib.Error as error:
        sys.exit(error.message)

    paths = sorted(p for p in options.folder.rglob("*") if p.suffix.lower() in SUFFIXES)
    end, failed = "\r" if sys.stderr.isatty() else "\n", 0
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        results = pool.map(partial(search, context, options.model), paths)
        for count, (path, result) in enumerate(zip(paths, results), 1):
            print(json.dumps({"file": str(path), **result}), flush=True)
            print(f"{count} of {len(paths)}", end=end, file=sys.stderr)
            failed += "error" in result
    print(f"{len(paths) - failed} searched, {failed} failed", file=sys.stderr)
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
