"""Pushing frames through a launch fragment."""

import re
import time

from . import buffers, gst
from .frames import Frame
from .gst import call
from .launch import PATIENCE, BusError, Launch

_POLL = gst.SECOND // 200


class Frames(list):
    """Frames, with the element messages of the whole run."""

    messages = ()


def _describe(fragment, n_inputs):
    sources = [f"appsrc name=in{i} format=time max-bytes=0 " for i in range(n_inputs)]
    sink = " ! appsink name=out sync=false async=false enable-last-sample=false"
    if n_inputs == 0 or re.search(r"\bin0\.", fragment):
        return "".join(sources) + fragment + sink
    if n_inputs == 1:
        return sources[0] + "! " + fragment + sink
    named = re.match(r"[^!]* name=(\w+)", fragment)
    if not named:
        fragment = re.sub(r"^\s*\S+", r"\g<0> name=joint", fragment)
    target = f"! {named[1] if named else 'joint'}. "
    return fragment + sink + " " + "".join(source + target for source in sources)


class Pipeline(Launch):
    """appsrc ! FRAGMENT ! appsink, playing. Use it in a `with` statement.

    Several inputs go to the first element in order, unless the fragment links them itself, as in
    `in0. ! a ! m. in1. ! b ! m. clcombine name=m`. With none, the fragment has its own source.
    """

    def __init__(self, fragment, inputs=1, context=None):
        super().__init__(_describe(fragment, inputs), context)
        self.sources = [self.element(f"in{i}") for i in range(inputs)]
        self.sink = self.element("out")
        self._ends = [self.sink, *self.sources]
        self._pushed = [0] * inputs

    def push(self, *frames, allocator=None):
        """One frame for each input, or None to leave an input out. Caps follow the frames."""
        for i, frame in enumerate(frames):
            if frame is not None:
                self.push_buffer(i, frame, buffers.to_buffer(frame, allocator))

    def push_buffer(self, index, frame, buffer):
        """Gives a GstBuffer that is like `frame` the next timestamp, and pushes it."""
        caps = buffers.to_caps(frame)
        call("gst_app_src_set_caps", "vpp", self.sources[index], caps)
        gst.unref(caps)
        buffers.stamp(buffer, self._pushed[index], frame.pts)
        self._pushed[index] += 1
        call("gst_app_src_push_buffer", "ipp", self.sources[index], buffer)

    def restart(self):
        self.set_state(gst.STATE_NULL)
        self._pushed = [0] * len(self.sources)
        self.set_state(gst.STATE_PLAYING)

    def pull_sample(self):
        """The next GstSample, or None at the end of the stream."""
        deadline = time.monotonic() + PATIENCE
        while not (sample := call("gst_app_sink_try_pull_sample", "ppq", self.sink, _POLL)):
            ended = call("gst_app_sink_is_eos", "ip", self.sink)
            self._read_bus()
            if ended:
                return None
            if time.monotonic() > deadline:
                raise TimeoutError("neither a frame nor an error came")
        return sample

    def pull(self):
        """The next Frame, with the messages since the last one; None at the end of the stream."""
        sample = self.pull_sample()
        if not sample:
            return None
        try:
            buffer = call("gst_sample_get_buffer", "pp", sample)
            frame = buffers.to_frame(buffer, call("gst_sample_get_caps", "pp", sample))
        finally:
            gst.unref(sample)
            self._read_bus()
        frame.messages = self.take_messages()
        return frame

    def process(self, *frames):
        """Pushes a frame to each input, and returns the frame that comes of it."""
        self.push(*frames)
        return self.pull()

    def finish(self):
        """Ends the stream, and returns the frames that are left."""
        for source in self.sources:
            call("gst_app_src_end_of_stream", "ip", source)
        frames = Frames(iter(self.pull, None))
        frames.messages = [m for frame in frames for m in frame.messages] + self.take_messages()
        # The element runs ahead of the sink, so only its timestamp tells whose a message is.
        if all("timestamp" in message for message in frames.messages):
            for frame in frames:
                frame.messages = [m for m in frames.messages if m["timestamp"] == frame.pts]
        return frames


def run(fragment, *inputs, **options):
    """Each input is a Frame or a list of them. Returns a Frame if all were Frames, else Frames."""
    with Pipeline(fragment, len(inputs), **options) as pipeline:
        for i, frames in enumerate(inputs):
            for frame in [frames] if isinstance(frames, Frame) else frames:
                pipeline.push(*[None] * i, frame)
        frames = pipeline.finish()
    if not inputs or not all(isinstance(given, Frame) for given in inputs):
        return frames
    assert len(frames) == 1, f"{len(frames)} frames came out for one"
    frames[0].messages = frames.messages
    return frames[0]


def error_of(fragment, *inputs, **options):
    """The text of the bus error that `run` meets. Fails if there is none."""
    try:
        run(fragment, *inputs, **options)
    except BusError as error:
        return str(error)
    raise AssertionError(f"no error from {fragment}")
