"""CLBlast multiplies two matrices of 1024 by 1024 floats."""

import ctypes
from array import array
from ctypes import byref, c_float, c_size_t, c_uint64, c_void_p

from timing import TINY, best_of, lacks, report, seconds_of

try:
    cl, blast = ctypes.CDLL("libOpenCL.so.1"), ctypes.CDLL("libclblast.so.1")
except OSError:
    raise lacks("Debian's libclblast1") from None

SIDE = 64 if TINY else 1024
DEVICE_TYPE_CPU, COPY_HOST_POINTER, ROW_MAJOR, NOT_TRANSPOSED = 2, 32, 101, 111
cl.clCreateContext.restype = cl.clCreateCommandQueue.restype = cl.clCreateBuffer.restype = c_void_p


def check(status: int) -> None:
    if status:
        raise SystemExit(f"a call gave {status}")


platform, device = c_void_p(), c_void_p()
check(cl.clGetPlatformIDs(1, byref(platform), None))
check(cl.clGetDeviceIDs(platform, c_uint64(DEVICE_TYPE_CPU), 1, byref(device), None))
context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
queue = c_void_p(cl.clCreateCommandQueue(context, device, c_uint64(0), None))
numbers = array("f", (index * index % 101 / 101 for index in range(SIDE * SIDE)))
address, size = c_void_p(numbers.buffer_info()[0]), c_size_t(len(numbers) * numbers.itemsize)
buffers = [c_void_p(cl.clCreateBuffer(context, c_uint64(COPY_HOST_POINTER), size, address, None)) for _ in range(3)]


def multiply() -> None:
    side = c_size_t(SIDE)
    a, b, c = ((buffer, c_size_t(0), side) for buffer in buffers)
    shape = ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, side, side, side
    check(blast.CLBlastSgemm(*shape, c_float(1), *a, *b, c_float(0), *c, byref(queue), None))
    check(cl.clFinish(queue))


first, steady = seconds_of(multiply), best_of(multiply)
check(cl.clEnqueueReadBuffer(queue, buffers[2], 1, c_size_t(0), size, address, 0, None, None))
report(first, steady, numbers[:: SIDE + 1])
