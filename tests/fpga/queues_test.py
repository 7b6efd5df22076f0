"""A host program runs kernels that share a pipe, in each way that OpenCL lets it."""

import ctypes as c
import time
import unittest

import numpy as np
import opencl
from command_case import EXAMPLES
from opencl import _call, _create

SOURCE = (EXAMPLES / "fpga/running_total.cl").read_text()
OUT_OF_ORDER, KERNEL_PROGRAM = 1, 0x1194


class QueuesTest(unittest.TestCase):
    def check(self, count: int, properties: int, order: str, pause: float = 0) -> None:
        device = opencl.Device()
        feed, program = device.build(SOURCE, "feed"), c.c_void_p()
        _call("clGetKernelInfo", feed, KERNEL_PROGRAM, c.c_size_t(8), c.byref(program), None)
        kernels = {"feed": feed, "total": _create("clCreateKernel", program, b"total")}
        values = np.arange(count, dtype="i4")
        totals = np.zeros(count, "i8")
        buffers = {"feed": device.upload(values), "total": device.upload(totals)}

        queue = _create("clCreateCommandQueue", device.context, device.id, c.c_uint64(properties))
        for name in order.split():
            device.bind(kernels[name], 0, buffers[name])
            device.bind(kernels[name], 1, np.int32(count))
            _call("clEnqueueTask", queue, kernels[name], 0, None, None)
            time.sleep(pause)
        _call("clFinish", queue)
        np.testing.assert_array_equal(device.download(buffers["total"], totals), values.cumsum())

    def test_kernels_on_an_out_of_order_queue_run_together(self) -> None:
        self.check(1000, OUT_OF_ORDER, "total feed feed total")

    def test_a_kernel_waits_for_one_that_is_launched_later(self) -> None:
        self.check(1000, OUT_OF_ORDER, "feed total", pause=0.4)

    def test_a_pipe_keeps_its_words_between_launches(self) -> None:
        self.check(32, 0, "feed total")


if __name__ == "__main__":
    unittest.main()
