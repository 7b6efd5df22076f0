"""Other tools must take the Verilog of every benchmark and example without a word of complaint."""

import subprocess
import unittest
from pathlib import Path

from command_case import EXAMPLES, CommandCase

SOURCES = [*(EXAMPLES.parent / "bench").glob("*/*.cl"), *(EXAMPLES / "fpga").glob("*.cl")]


class Acceptance(CommandCase):
    def assert_silent(self, *command: str) -> None:
        done = subprocess.run(command, cwd="out", capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stdout + done.stderr), (0, ""), command[0])

    def check(self, source: Path) -> None:
        for design in self.result(f"build {source} --target fpga -o out")["kernels"]:
            top, files = design["top"], design["files"]
            self.assert_silent("verilator", "--lint-only", "-Wall", "--top-module", top, *files)
            self.assert_silent("iverilog", "-g2005", "-t", "null", "-s", top, *files)

    def test_yosys_times_logic_and_memories(self) -> None:
        Path("k.cl").write_text(
            """pipe uint from; pipe uint to;
            __attribute__((reqd_work_group_size(1, 1, 1))) kernel void k() {
              ushort small[64], large[1024];
              for (uint word; read_pipe_block(from, &word), word != 0;) {
                uint product = small[word % 64] * (uint)large[word >> 22];
                small[word % 64] = large[word % 1024] = word >> 10;
                write_pipe_block(to, &product);
              }
            }"""
        )
        (design,) = self.result("build k.cl --target fpga -o out --synth")["kernels"]
        found = design["synthesis"]
        self.assertEqual((found["dsps"], found["block_rams"]), (1, 1))
        self.assertGreater(min(found["luts"], found["flip_flops"]), 100)
        self.assertTrue(2 < found["longest_path_ns"] <= 5, found)

    def test_yosys_takes_a_large_block_ram_with_two_ports(self) -> None:
        self.write_kernel(
            "global int *p, local int *t, int n",
            "for (int i = 0; i < n; i++) t[i] += t[i + n] + i; *p = t[n];",
        )
        (design,) = self.result("build k.cl --target fpga -o out --synth")["kernels"]
        self.assertGreaterEqual(design["synthesis"]["block_rams"], 8)


for path in sorted(SOURCES):
    setattr(Acceptance, f"test_{path.stem}", lambda self, path=path: self.check(path))

if __name__ == "__main__":
    unittest.main()
