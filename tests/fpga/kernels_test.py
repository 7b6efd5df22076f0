"""Runs each kernel in kernels/ as hardware, with a memory that stalls, and checks its results.

A kernel's first lines give its arguments (`run`). They may also give the II of each pipelined loop
(`ii`), how a memory is built (`memory`), and a `device` to compare with in place of the CPU.
"""

import re
import subprocess
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from command_case import CommandCase
from numpy.typing import NDArray

KERNELS = Path(__file__).resolve().parent / "kernels"


def header(kernel: Path, key: str) -> list[str]:
    return re.findall(rf"^// {key}: (.*)$", kernel.read_text(), re.MULTILINE)


class KernelsTest(CommandCase):
    def run_on(self, device: str, kernel: Path) -> tuple[str, list[NDArray[Any]]]:
        """Returns what it printed, and every array as it is afterwards."""
        words = []
        files: list[str] = []
        for word in header(kernel, "run")[0].split():
            if word.startswith(("rand:", "out:")):
                files.append(f"{device}{len(files)}.npy")
                word += f"={files[-1]}"
            words.append(word)
        result = self.result(f"run {kernel} --device {device} --memory-stalls 30 {' '.join(words)}")
        printed = "".join(each["printed"] for each in result.get("kernels", [result]))
        return printed, [np.load(file) for file in files]

    def check(self, kernel: Path) -> None:
        design = self.result(f"build {kernel} --target fpga -o out")["kernels"][0]
        self.assertEqual(design["log"], "")
        for wanted in header(kernel, "ii"):
            reached = [str(loop["ii"]) for loop in design["loops"] if loop["form"] == "pipelined"]
            self.assertEqual(" ".join(reached), wanted)
        built = [f"{memory['name']} {memory['kind']}" for memory in design["memories"]]
        for wanted in header(kernel, "memory"):
            self.assertIn(wanted, built)
        subprocess.run(
            ["verilator", "--lint-only", "-Wall", *design["files"]], cwd="out", check=True
        )

        wanted_text, wanted_arrays = self.run_on([*header(kernel, "device"), "cpu"][0], kernel)
        text, arrays = self.run_on("fpga-rtl", kernel)
        self.assertEqual(text, wanted_text)
        for array, wanted_array in zip(arrays, wanted_arrays, strict=True):
            self.assertTrue(wanted_array.any())
            np.testing.assert_array_equal(array, wanted_array)


for path in sorted(KERNELS.glob("*.cl")):
    setattr(KernelsTest, f"test_{path.stem}", lambda self, path=path: self.check(path))

if __name__ == "__main__":
    unittest.main()
