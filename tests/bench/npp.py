"""NVIDIA's NPP through ctypes, where it is installed."""

import ctypes as C
import functools
import os
from pathlib import Path

import numpy as np

BORDER_REPLICATE = 2  # the only border that most of NPP's filters have
NEAREST, LINEAR, CUBIC, SUPER = 1, 2, 4, 8

_PARTS = "c ial icc idei if ig im ist isu itc s".split()
_HOST_TO_DEVICE, _DEVICE_TO_HOST = 1, 2


def _ints(name, fields):
    return type(name, (C.Structure,), {"_fields_": [(f, C.c_int) for f in fields.split()]})


Point = _ints("Point", "x y")
Size = _ints("Size", "width height")
Rect = _ints("Rect", "x y width height")
ORIGIN = Point(0, 0)


class CudaError(RuntimeError):
    """NPP was there and has broken down, so the fastest peer is not known."""


class _StreamContext(C.Structure):
    _fields_ = [
        ("stream", C.c_void_p),
        *[(name, C.c_int) for name in ("device", "processors", "processor_threads", "threads")],
        ("shared_memory", C.c_size_t),
        *[(name, C.c_int) for name in ("major", "minor", "flags", "reserved")],
    ]


# cudaDeviceAttr
_ATTRIBUTES = dict(
    processors=16, processor_threads=39, threads=1, shared_memory=8, major=75, minor=76
)


def _load(name):
    folder = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"), "lib64")
    return C.CDLL(str(next(folder.glob(f"lib{name}.so*"), f"lib{name}.so")), C.RTLD_GLOBAL)


@functools.cache
def _libraries():
    return [_load("cudart"), *(_load("npp" + part) for part in _PARTS)]


def _function(name):
    for library in _libraries():
        if hasattr(library, name):
            return getattr(library, name)
    raise RuntimeError(f"there is no {name}")


def _cuda(name, *args):
    if status := _function(name)(*args):
        raise CudaError(f"{name} gave {status}")


@functools.cache
def _context():
    context = _StreamContext()
    for field, attribute in _ATTRIBUTES.items():
        value = C.c_int()
        _cuda("cudaDeviceGetAttribute", C.byref(value), attribute, 0)
        setattr(context, field, value.value)
    return context


def _argument(value):
    if isinstance(value, np.ndarray):
        return np.ascontiguousarray(value).ctypes.data_as(C.c_void_p)
    return C.c_double(value) if isinstance(value, float) else value


def offset(pointer, size):
    """A device pointer, `size` bytes on."""
    return C.c_void_p(pointer.value + size)


class Session:
    """Device memory that is freed at the end of a `with` statement."""

    def __enter__(self):
        self._pointers = []
        _context()
        return self

    def __exit__(self, *exception):
        for pointer in self._pointers:
            _function("cudaFree")(pointer)

    def put(self, array):
        pointer, size = C.c_void_p(), C.c_size_t(array.nbytes)
        _cuda("cudaMalloc", C.byref(pointer), size)
        self._pointers.append(pointer)
        _cuda("cudaMemcpy", pointer, _argument(array), size, _HOST_TO_DEVICE)
        return pointer

    def get(self, pointer, like):
        array = np.empty(like.shape, like.dtype)
        _cuda("cudaMemcpy", _argument(array), pointer, C.c_size_t(array.nbytes), _DEVICE_TO_HOST)
        return array

    def bind(self, name, *args):
        """Tries NAME_Ctx, and returns it ready to call again.

        An int is passed as int, a float as double, an array as a host pointer, ctypes as they are.
        """
        call = functools.partial(_function(name + "_Ctx"), *map(_argument, args), _context())
        if (status := call()) < 0:
            raise RuntimeError(f"{name} gave {status}")
        return call

    def wait(self):
        _cuda("cudaDeviceSynchronize")
