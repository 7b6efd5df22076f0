"""Builds a kernel for hardware with the real `headrace`."""

from pathlib import Path
from typing import Any

from command_case import CommandCase

BUILD = "build k.cl --target fpga -o out"


class HardwareCase(CommandCase):
    def design(self, parameters: str, body: str, options: str = "") -> Any:
        self.write_kernel(parameters, body)
        return self.result(f"{BUILD} {options}")["kernels"][0]

    def assert_error(self, parameters: str, body: str, error: str, options: str = "") -> None:
        self.write_kernel(parameters, body)
        self.assertEqual(
            self.call(f"{BUILD} {options}", 1), ("", f"{error}\nheadrace: cannot build k.cl\n")
        )
        self.assertFalse(Path("out").exists())
