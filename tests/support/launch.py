"""A pipeline from a launch line: its state, properties and bus."""

import ctypes as C
import os
import re
import time

from . import gst
from .device import shared_context
from .gst import call

# Seconds: a first frame may wait for many kernel builds on a busy machine.
PATIENCE = float(os.environ.get("CLVISION_PATIENCE", 240))


class BusError(Exception):
    """An error message from the bus, with its debug text."""


def wait_until(condition, fault, patience=PATIENCE):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + patience
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(fault)
        time.sleep(0.001)
    return result


class Launch:
    """A launch line, or its words, playing. Use it in a `with` statement.

    Its elements use the shared GstCLContext, unless `context` is another, or False for none.
    """

    def __init__(self, line, context=None):
        if isinstance(line, str):
            self.pointer = gst.checked(call, "gst_parse_launch", "ps", line)
        else:
            words = (C.c_char_p * (len(line) + 1))(*(word.encode() for word in line))
            self.pointer = gst.checked(call, "gst_parse_launchv", "pp", words)
        call("gst_object_ref_sink", "pp", self.pointer)
        self._bus = call("gst_element_get_bus", "pp", self.pointer)
        self.warnings = []
        self._messages, self._ends, self._ended = [], [], False
        if context is not False and re.search(r"\bcl[a-z]", str(line)):
            wrapped = (context or shared_context()).wrapped
            call("gst_element_set_context", "vpp", self.pointer, wrapped)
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
            if child not in self._ends and gst.find_property(child, name):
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

    def _read_message(self, message):
        kind = gst.Message.from_address(message).type
        if kind == gst.MESSAGE_EOS:
            self._ended = True
        elif kind == gst.MESSAGE_ELEMENT:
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

    def wait_for_end(self):
        wait_until(lambda: self._read_bus() or self._ended, "the stream does not end")
        self._ended = False
