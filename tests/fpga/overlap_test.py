"""One design must be right when a host passes the same buffer twice, and fast when it does not."""

import unittest
from pathlib import Path

import numpy as np
import opencl
from numpy.typing import NDArray

SOURCE = (Path(__file__).resolve().parent / "overlap.cl").read_text()
COUNT = 40


def expected(
    first: NDArray[np.uint32], second: NDArray[np.uint32], out: NDArray[np.uint32]
) -> None:
    for i in range(1, COUNT):
        out[i] = first[i - 1] + second[0]
        out[0] = first[i] + 1


class LaunchTest(unittest.TestCase):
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


if __name__ == "__main__":
    unittest.main()
