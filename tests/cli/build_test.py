"""`headrace build`."""

import json
import os
import shutil
import unittest
from pathlib import Path

from command_case import CommandCase

SOURCE = """kernel void fill(global int* p) { p[get_global_id(0)] = VALUE; }
kernel void pick(global const int* from, global int* p) {
  p[get_global_id(0)] = from[from[get_global_id(0)]];
}
"""


class Build(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        Path("two.cl").write_text(SOURCE)

    def test_writes_assembly_a_report_and_a_binary_that_runs(self) -> None:
        out, _ = self.call("build two.cl -DVALUE=9 --simd-width 8 --target cpu -o a/b")
        self.assertIn("fill: width 8, 0 spills\n", out)
        self.assertEqual(sorted(os.listdir("a/b")), ["fill.s", "pick.s", "report.json", "two.bin"])
        self.assertIn("ret", Path("a/b/fill.s").read_text())
        report = json.loads(Path("a/b/report.json").read_text())
        self.assertEqual((report["version"], report["kernels"][1]["width"]), (1, 8))
        self.assertEqual(self.result("run a/b/two.bin --kernel fill out:4")["results"][0]["min"], 9)

    def test_a_gather_is_reported_at_its_line(self) -> None:
        words = "build two.cl -DVALUE=9 --target cpu -o out"
        self.assertRegex(self.call(words)[0], r"\n  two\.cl:3:\d+: .*gather")
        fill, pick = self.result(words)["kernels"]
        self.assertEqual((fill["remarks"], pick["remarks"][0]["line"]), ([], 3))

    def test_ptx_needs_no_toolkit(self) -> None:
        out, _ = self.call("build two.cl -DVALUE=9 --target gpu --sm 80 -o out", PATH="")
        self.assertIn("fill: 0 bytes of shared memory (install ptxas to see registers", out)
        self.assertIn(".target sm_80", Path("out/pick.ptx").read_text())
        self.assert_refused(
            "build two.cl --target cpu --sm 80 -o out", "--sm needs --target gpu (see --help)", 2
        )

    @unittest.skipUnless(shutil.which("ptxas"), "ptxas is not installed")
    def test_ptxas_counts_registers(self) -> None:
        fill, _ = self.result("build two.cl -DVALUE=9 --target gpu -o out")["kernels"]
        self.assertGreater(fill["registers"], 0)
        self.assertEqual((fill["spill_bytes"], fill["stack_bytes"]), (0, 0))

    def test_trouble_with_ptxas_is_reported(self) -> None:
        Path("ptxas").touch(0o755)
        words = "build two.cl -DVALUE=9 --target gpu -o out"
        for status, message in (1, "refuses kernel 'fill'"), (0, "did not report the registers"):
            Path("ptxas").write_text(f"#!/bin/sh\necho why\nexit {status}\n")
            self.assertIn(f"ptxas {message}:\nwhy", self.call(words, 1, PATH=os.getcwd())[1])

    def test_a_failure_writes_nothing(self) -> None:
        _, log = self.call("build two.cl --target cpu -o out", 1)
        self.assertIn("two.cl:1:57: error: use of undeclared identifier 'VALUE'", log)
        self.assertFalse(Path("out").exists())

        Path("out/report.json").mkdir(parents=True)
        self.assert_refused(
            "build two.cl -DVALUE=9 --target cpu -o out",
            "cannot write out/report.json: it is not a regular file",
        )
        self.assertEqual(os.listdir("out"), ["report.json"])


if __name__ == "__main__":
    unittest.main()
