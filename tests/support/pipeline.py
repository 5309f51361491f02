"""Pushing frames through a launch fragment."""

import ctypes as C
import re
import time

from . import buffers, gst
from .device import shared_context
from .frames import Frame
from .gst import call

PATIENCE = 240  # seconds: a first frame may wait for many kernel builds on a busy machine
_POLL = gst.SECOND // 200


class BusError(Exception):
    """An error message from the bus, with its debug text."""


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


class Pipeline:
    """appsrc ! FRAGMENT ! appsink, playing. Use it in a `with` statement.

    Several inputs go to the first element in order, unless the fragment links them itself, as in
    `in0. ! a ! m. in1. ! b ! m. clcombine name=m`. With none, the fragment has its own source.
    """

    def __init__(self, fragment, inputs=1, share_context=True):
        self.pointer = gst.checked(call, "gst_parse_launch", "ps", _describe(fragment, inputs))
        call("gst_object_ref_sink", "pp", self.pointer)
        self._bus = call("gst_element_get_bus", "pp", self.pointer)
        self.sources = [self.element(f"in{i}") for i in range(inputs)]
        self.sink = self.element("out")
        self.warnings = []
        self._messages = []
        self._pushed = [0] * inputs
        if share_context and re.search(r"\bcl[a-z]", fragment):
            call("gst_element_set_context", "vpp", self.pointer, shared_context().wrapped)
        self.set_state(gst.STATE_PLAYING)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.set_state(gst.STATE_NULL)
        gst.object_unref(self._bus)
        gst.object_unref(self.pointer)

    def set_state(self, state):
        call("gst_element_set_state", "ipi", self.pointer, state)

    def element(self, name):
        """A borrowed pointer to the element of this name."""
        element = call("gst_bin_get_by_name", "pps", self.pointer, name)
        if not element:
            raise KeyError(name)
        gst.object_unref(element)
        return element

    def _owner(self, element, name):
        if element:
            return self.element(element)
        count = call("gst_child_proxy_get_children_count", "up", self.pointer)
        for i in reversed(range(count)):
            child = call("gst_child_proxy_get_child_by_index", "ppu", self.pointer, i)
            gst.object_unref(child)
            if child not in (self.sink, *self.sources) and gst.find_property(child, name):
                return child
        raise KeyError(name)

    def set(self, element=None, /, **properties):
        """Sets properties on the named element, or on the first that has them."""
        for name, value in properties.items():
            name = name.replace("_", "-")
            owner = self._owner(element, name)
            call("gst_util_set_object_arg", "vpss", owner, name, gst.to_text(value))

    def get(self, name, element=None):
        return gst.get_property(self._owner(element, name), name)

    def push(self, *frames, allocator=None):
        """One frame for each input, or None to leave an input out. Caps follow the frames."""
        for i, frame in enumerate(frames):
            if frame is not None:
                caps = buffers.to_caps(frame)
                call("gst_app_src_set_caps", "vpp", self.sources[i], caps)
                gst.unref(caps)
                buffer = buffers.to_buffer(frame, self._pushed[i], allocator)
                call("gst_app_src_push_buffer", "ipp", self.sources[i], buffer)
                self._pushed[i] += 1

    def _read_message(self, message):
        kind = gst.Message.from_address(message).type
        if kind == gst.MESSAGE_ELEMENT:
            self._messages.append(gst.to_dict(call("gst_message_get_structure", "pp", message)))
        elif kind in (gst.MESSAGE_ERROR, gst.MESSAGE_WARNING):
            parse = "gst_message_parse_" + ("error" if kind == gst.MESSAGE_ERROR else "warning")
            error, debug = C.c_void_p(), C.c_void_p()
            call(parse, "vppp", message, C.byref(error), C.byref(debug))
            text = f"{gst.take_error(error)}\n{gst.take_string(debug.value) or ''}".strip()
            if kind == gst.MESSAGE_ERROR:
                raise BusError(text)
            self.warnings.append(text)

    def _read_bus(self):
        while message := call("gst_bus_pop", "pp", self._bus):
            try:
                self._read_message(message)
            finally:
                gst.unref(message)

    def take_messages(self):
        """The element messages since the last call. Raises BusError if an error is among them."""
        self._read_bus()
        messages, self._messages = self._messages, []
        return messages

    def drop_messages(self):
        for flushing in (True, False):
            call("gst_bus_set_flushing", "vpi", self._bus, flushing)
        self._messages = []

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
