"""The GstCLContext that pipelines share, so that each program is built once."""

import functools
import os

from . import gst
from .paths import BUILD


@functools.cache
def library():
    return gst.Library(BUILD / "gst" / "cl" / "libgstclvision-1.0.so")


class Context:
    """A GstCLContext. A `with` statement lets go of it at the end."""

    def __init__(self):
        self.pointer = gst.checked(library(), "gst_cl_context_new", "ps", None)
        self.wrapped = library()("gst_cl_context_wrap", "ppi", self.pointer, True)
        structure = gst.call("gst_context_get_structure", "pp", self.wrapped)
        self.name = gst.call("gst_structure_get_string", "sps", structure, "device")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        gst.unref(self.wrapped)
        gst.object_unref(self.pointer)

    def new_allocator(self):
        return library()("gst_cl_allocator_new", "ppp", self.pointer, None)

    @property
    def stats(self):
        """Uploads, downloads, copies, launches, allocations, builds and cache-hits so far."""
        return gst.get_property(self.pointer, "stats")


@functools.cache
def _context(tuning):
    return Context()


def shared_context():
    """The one for the present value of GST_CL_TUNING."""
    return _context(os.environ.get("GST_CL_TUNING"))
