"""What a user of PyOpenCL does first. It fails unless Clarion is listed once, and computes rightly."""

import numpy as np
import pyopencl as cl

(platform,) = [found for found in cl.get_platforms() if found.name == "Clarion"]
context = cl.Context(platform.get_devices(cl.device_type.CPU))
queue = cl.CommandQueue(context)
numbers = np.arange(1000, dtype=np.int32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
program = cl.Program(context, "kernel void triple(global int *p) { p[get_global_id(0)] *= 3; }").build()
program.triple(queue, numbers.shape, None, buffer)
result = np.empty_like(numbers)
cl.enqueue_copy(queue, result, buffer)
assert (result == 3 * numbers).all()
print(f"PyOpenCL {cl.VERSION_TEXT} ran a kernel on {platform.version}")
