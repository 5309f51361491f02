"""CLBlast's matrix product on the device under test, where the library is installed."""

import contextlib
import ctypes as C

from support import device, gst

_ROW_MAJOR, _AS_IS = 101, 111
_COPY_HOST_PTR, _CONTEXT_DEVICES = 1 << 5, 0x1081


def time_product(clock, frames, threads):
    """Each of the square `frames` times the next."""
    call = gst.Library("libclblast.so.1", "libOpenCL.so.1")
    pointer = device.shared_context().pointer
    context, chosen = device.library()("gst_cl_context_get_handle", "pp", pointer), C.c_void_p()
    call("clGetContextInfo", "ipuzpp", context, _CONTEXT_DEVICES, 8, C.byref(chosen), None)
    side = frames[0].width

    with contextlib.ExitStack() as stack:
        queue = C.c_void_p(call("clCreateCommandQueue", "pppqp", context, chosen, 0, None))
        stack.callback(call, "clReleaseCommandQueue", "ip", queue)

        def put(array):
            contents = array.nbytes, array.ctypes.data
            buffer = call("clCreateBuffer", "ppqzpp", context, _COPY_HOST_PTR, *contents, None)
            stack.callback(call, "clReleaseMemObject", "ip", buffer)
            return buffer, 0, side

        *factors, product = (put(frame.array) for frame in [*frames, frames[0]])
        shape = _ROW_MAJOR, _AS_IS, _AS_IS, side, side, side

        def batch(count):
            for i in range(count):
                left, right = (factors[(i + j) % len(factors)] for j in (0, 1))
                operands = 1, *left, *right, 0, *product, C.byref(queue), None
                if status := call("CLBlastSgemm", "iiiizzzfpzzpzzfpzzpp", *shape, *operands):
                    raise RuntimeError(f"CLBlastSgemm gave {status}")
            call("clFinish", "ip", queue)

        return clock.measure(batch, len(frames))
