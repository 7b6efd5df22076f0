"""What only a host program can pass to hardware: one buffer twice, null, and a struct."""

import ctypes
import unittest
from pathlib import Path

import numpy as np
import opencl
from numpy.typing import NDArray

SOURCE = (Path(__file__).resolve().parent / "host.cl").read_text()
COUNT = 40


def expected(
    first: NDArray[np.uint32], second: NDArray[np.uint32], out: NDArray[np.uint32]
) -> None:
    for i in range(1, COUNT):
        out[i] = first[i - 1] + second[0]
        out[0] = first[i] + 1


class OverlapTest(unittest.TestCase):
    def setUp(self) -> None:
        self.device = opencl.Device()
        self.kernel = self.device.build(SOURCE, "overlap")

    def launch(self, choices: list[int]) -> float:
        """Gives each parameter one of three buffers, checks them all, and returns the cycles."""
        arrays = [np.arange(COUNT, dtype="u4") * step for step in (3, 5, 7)]
        buffers = [self.device.upload(array) for array in arrays]
        for index, choice in enumerate(choices):
            self.device.bind(self.kernel, index, buffers[choice])
        self.device.bind(self.kernel, 3, np.int32(COUNT))
        seconds = self.device.launch(self.kernel, (1,), (1,))
        expected(*(arrays[choice] for choice in choices))
        for buffer, array in zip(buffers, arrays, strict=True):
            np.testing.assert_array_equal(self.device.download(buffer, array), array)
        return seconds * self.device.hertz

    def test_overlapping_buffers_are_accessed_in_program_order(self) -> None:
        for choices in [0, 1, 0], [0, 1, 1], [0, 0, 0]:
            with self.subTest(choices):
                self.launch(choices)

    def test_the_same_design_is_a_pipeline_when_only_inputs_overlap(self) -> None:
        self.assertLess(self.launch([0, 0, 1]) * 10, self.launch([0, 1, 0]))


class ArgumentsTest(unittest.TestCase):
    def test_a_struct_a_vector_and_a_buffer_that_may_be_null(self) -> None:
        device = opencl.Device()
        kernel = device.build(SOURCE, "arguments")
        layout = np.dtype([("shift", "i1"), ("steps", "i2", 5), ("start", "i8")], align=True)
        steps = np.array([3, 1, 4, 1, 5])
        extra = np.arange(10, dtype="i8")
        out = device.upload(extra)
        device.bind(kernel, 0, np.array([(2, steps, 1 << 40)], layout)[0])
        device.bind(kernel, 2, out)
        device.bind(kernel, 3, np.array([1, 2, 3, 4], "f4").view("V16")[0])
        for optional, added in (ctypes.c_void_p(), 0 * extra), (device.upload(extra), extra):
            device.bind(kernel, 1, optional)
            device.launch(kernel, (10,), None)
            wanted = ((1 << 40) + 4 * np.tile(steps, 2) + added) * 3
            np.testing.assert_array_equal(device.download(out, extra), wanted)


if __name__ == "__main__":
    unittest.main()
