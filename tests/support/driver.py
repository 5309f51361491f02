"""The controls of driver.c."""

import contextlib
import ctypes as C
import functools

from .paths import BUILD

FAILURE = "CL_OUT_OF_RESOURCES"
EMBEDDED = {"group_size": 16, "local_memory": 1024}  # the limits of a small device
Rewrite = C.CFUNCTYPE(C.c_size_t, C.POINTER(C.c_void_p), C.c_size_t)


class _Driver(C.Structure):
    _fields_ = [
        *[(name, C.c_long) for name in ("calls", "objects", "fail_at")],
        ("failed", C.c_char_p),
        *[
            (name, C.c_size_t)
            for name in ("group_size", "kernel_group_size", "local_memory", "allocation")
        ],
        *[(name, C.c_int) for name in ("no_platforms", "empty_platform", "is_oclgrind")],
        *[(name, C.c_int) for name in ("updated", "garbage")],
        ("rewrite", Rewrite),
    ]


@functools.cache
def library():
    return C.CDLL(str(BUILD / "tests" / "libdriver.so"), C.RTLD_GLOBAL)


def load():
    """Returns the controls. The first call must come before the plugin is loaded."""
    return _Driver.in_dll(library(), "driver")


@contextlib.contextmanager
def pretend(**fields):
    controls = load()
    for name, value in fields.items():
        setattr(controls, name, value)
    try:
        yield controls
    finally:
        for name in fields:
            setattr(controls, name, 0)
