#!/usr/bin/python3
"""Prints the faces in each frame: faces.py [FILE | URI | /dev/videoN]"""

import sys
import warnings

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

# Without gst-python there is no other way to read a list in a message.
warnings.filterwarnings("ignore", "GObject.ValueArray.get_nth")

PIPELINE = """uridecodebin name=source ! videoconvert ! clflip video-direction=auto
    ! clfacedetect display=false min-neighbors=5 updates=on_face ! fakesink"""


def uri_of(source: str) -> str:
    if source.startswith("/dev/video"):
        return f"v4l2://{source}"
    return source if Gst.uri_is_valid(source) else Gst.filename_to_uri(source)


def print_faces(message: Gst.Structure) -> None:
    seconds = message.get_value("stream-time") / Gst.SECOND
    _, faces = message.get_list("faces")
    for face in map(faces.get_nth, range(faces.n_values)):
        x, y, width, height = map(face.get_value, ("x", "y", "width", "height"))
        print(f"{seconds:.3f} face at {x},{y} size {width}x{height}", flush=True)


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(PIPELINE)
    source = sys.argv[1] if len(sys.argv) > 1 else "/dev/video0"
    pipeline.get_by_name("source").props.uri = uri_of(source)
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            # With a time limit, so that Ctrl-C is noticed.
            message = pipeline.get_bus().timed_pop(Gst.SECOND // 10)
            if not message:
                continue
            if message.type == Gst.MessageType.EOS:
                break
            if message.type == Gst.MessageType.ERROR:
                sys.exit(message.parse_error()[0].message)
            if message.has_name("facedetect"):
                print_faces(message.get_structure())
    except KeyboardInterrupt:
        pass
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
