"""Each example runs as its own comment says, and computes what it claims to."""

import re
import unittest
from pathlib import Path

import numpy as np
from command_case import EXAMPLES, CommandCase


class Examples(CommandCase):
    def test_each_runs_as_it_says(self) -> None:
        for example in EXAMPLES.glob("*.cl"):
            (words,) = re.findall(r"^// +headrace (.*)", example.read_text(), re.M)
            result = self.result(words)
            self.assertGreater(result["width"], 1)
            self.assertGreater(result["results"][0]["max"], 0)
        image = np.load(Path("mandelbrot.npy"))
        self.assertEqual((image.shape, image[384, 704], image[0, 0]), ((768, 1024), 255, 1))

    def test_saxpy(self) -> None:
        self.call("run saxpy.cl -2 rand:999=x.npy rand:999=y.npy out:float:999=z.npy")
        x, y, z = (np.load(f"{name}.npy") for name in "xyz")
        self.assertTrue(0 <= x.min() < x.max() < 1 and (x != y).all())
        np.testing.assert_array_equal(z, y - 2 * x)

    def test_group_sums(self) -> None:
        values = np.arange(1024, dtype="f4")
        np.save("values.npy", values)
        self.call("run group_sums.cl --global 1024 --local 64 values.npy out:16=s.npy local:256")
        np.testing.assert_array_equal(np.load("s.npy"), values.reshape(16, 64).sum(axis=1))


if __name__ == "__main__":
    unittest.main()
