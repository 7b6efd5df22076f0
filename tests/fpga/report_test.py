"""What `headrace build --target fpga` writes and says."""

import unittest
from pathlib import Path
from xml.etree import ElementTree

from hardware_case import BUILD, HardwareCase

BENCH = Path(__file__).resolve().parents[2] / "bench" / "hardware"
FLOAT_SUM = """float sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i];
  *x = sum;"""


class ReportTest(HardwareCase):
    def test_loops_have_the_vendors_names_and_lines(self) -> None:
        self.write_kernel(
            "global int *p, int n",
            """for (int i = 0; i < 100; i++)
                 for (int j = 0; j < 50; j++) p[i * 50 + j] = j;
               for (int i = 0; i < n; i++) {
                 int sum = 0;
                 for (int j = 0; j < 3; j++) sum += (i >> j) & n;
                 p[i] = sum;
               }""",
        )
        self.assertRegex(
            self.call(BUILD)[0],
            r"^k: xc7 at 200 MHz\n"
            r"  Loop 'Loop 1' holds other loops, and runs its iterations in turn.\n"
            r"    At k.cl:2, 100 trips, \d+ cycles.\n"
            r"  Pipelining loop 'Loop 1.1'.\n"
            r"  Pipelining result: Target II: 1, Final II: 1, Depth: \d+.\n"
            r"    At k.cl:3, 50 trips, 5\d cycles.\n"
            r"  Pipelining loop 'Loop 2'.\n.*\n.*\n"
            r"  Loop 'Loop 2.1' \(k.cl:6\) is unrolled, or not needed.\n"
            r"  Memory 'p': streamed buffer, 32-bit words, 1 port.\n"
            r"  Estimate: \d+ LUTs, \d+ flip-flops, 0 DSPs, 0 block RAMs; "
            r"longest path [\d.]+ ns.\n",
        )

    def test_the_benchmarks_loops_start_an_iteration_in_every_cycle(self) -> None:
        for name in "add", "bell", "blur_task", "count_task", "fir", "realign_task":
            result = self.result(f"build {BENCH / name}.cl --target fpga -o out")
            loops = result["kernels"][0]["loops"]
            self.assertEqual({loop["ii"] for loop in loops if "ii" in loop}, {1}, name)

    def test_the_latency_is_that_of_the_simulation(self) -> None:
        body = """uint x = seed;
          for (int i = 0; i < 300; i++)
            for (int j = 0; j < 100; j++) x = x * x + j;
          *p = x;"""
        latency = self.design("global uint *p, uint seed", body)["latency"]
        run = self.result("run k.cl --device fpga-rtl --global 1 out:1 3")
        self.assertAlmostEqual(run["cycles"], latency, delta=150)

    def test_a_recurrence_is_named_with_its_line_and_delay(self) -> None:
        [loop] = self.design("global float *x, int n", FLOAT_SUM)["loops"]
        limit = loop["limit"]
        self.assertEqual(limit["cause"], "'sum' depends on its value from the iteration before")
        [step] = limit["steps"]
        self.assertEqual((step["line"], step["operation"]), (4, "float add"))
        self.assertTrue(5 * (loop["ii"] - 2) < step["delay_ns"] <= 5 * loop["ii"])
        self.assertIn("never reordered", limit["advice"])

    def test_a_crowded_port_is_named_with_its_accesses(self) -> None:
        body = """int a[600];
          for (int i = 0; i < n; i++) {
            a[i] = i;
            a[i + 300] = n;
          }
          *p = a[*p];"""
        [loop] = self.design("global int *p, uchar n", body)["loops"]
        limit = loop["limit"]
        self.assertEqual(loop["ii"], 2)
        self.assertEqual(
            limit["cause"], "2 accesses to 'a' share a port that serves one in a cycle"
        )
        self.assertEqual([step["line"] for step in limit["steps"]], [4, 5])
        self.assertEqual(limit["advice"], "Cut 'a' into banks with xcl_array_partition.")

    def test_a_dependence_through_memory_is_named(self) -> None:
        body = "for (int i = 0; i < n; i++) p[at[i]] /= n;"
        [loop] = self.design("global int *p, global int *at, int n", body)["loops"]
        self.assertEqual(
            loop["limit"]["cause"],
            "an iteration may use an element of 'p' that was used the iteration before",
        )

    def test_a_late_exit_test_is_named(self) -> None:
        [loop] = self.design("global int *p", "int i = 1; while (p[i]) i++; *p = i;")["loops"]
        self.assertEqual(
            loop["limit"]["cause"],
            "the next iteration cannot start until it is known that the loop goes on",
        )
        self.assertIn("read 'p'", [step["operation"] for step in loop["limit"]["steps"]])

    def test_the_clock_steers_the_schedule(self) -> None:
        designs = [
            self.design("global float *x, int n", FLOAT_SUM, f"--clock {mhz} --part xc7k325t")
            for mhz in (40, 200, 250)
        ]
        slow, usual, fast = (design["loops"][0]["ii"] for design in designs)
        self.assertTrue(1 == slow < usual < fast)
        self.assertLessEqual(designs[2]["estimate"]["longest_path_ns"], 4)

    def test_a_clock_that_the_fixed_modules_cannot_meet(self) -> None:
        self.assertEqual(
            self.design("global int *p", "*p = 1;", "--clock 400")["log"],
            "k.cl:1: warning: kernel 'k' has a path of about 3.90 ns, "
            "and the clock's period is 2.50 ns\n",
        )

    def test_keeping_the_ii_misses_the_clock_and_says_so(self) -> None:
        design = self.design("global float *x, int n", FLOAT_SUM, "--keep-ii")
        self.assertEqual(design["loops"][0]["ii"], 1)
        self.assertRegex(
            design["log"],
            r"^k.cl:1: warning: kernel 'k' has a path of about \d\d\.\d\d ns, "
            r"and the clock's period is 5.00 ns\n$",
        )

    def test_distinct_buffers_need_no_ordered_mode(self) -> None:
        for qualifier, options, has_mode in [
            ("", "", True),
            ("restrict", "", False),
            ("", "--distinct-buffers", False),
        ]:
            self.design(f"global int *{qualifier} a, global int *b", "*a = *b;", options)
            self.assertEqual("wire in_order" in Path("out/k.v").read_text(), has_mode)

    def test_kernel_xml_has_the_vendors_register_map(self) -> None:
        self.design("global int *a, constant int *b, global int *c, int n", "*c = a[n] + *b;")
        kernel = ElementTree.parse("out/kernel.xml").getroot()[0]
        self.assertEqual(
            [(arg.get("name"), arg.get("offset"), arg.get("port")) for arg in kernel.iter("arg")],
            [
                ("a", "0x10", "m_axi_gmem"),
                ("b", "0x1C", "m_axi_gmem"),
                ("c", "0x28", "m_axi_gmem"),
                ("n", "0x34", "s_axi_control"),
            ],
        )

    def test_a_files_name_stays_inside_a_comment(self) -> None:
        self.design("global int *p", '\n#line 7 "a\\nendmodule"\n*p += 3;')
        self.assertIn(", a?endmodule:7\n", Path("out/k.v").read_text())


class RefusalTest(HardwareCase):
    def test_an_array_that_no_chip_could_hold(self) -> None:
        self.assert_error(
            "global int *p",
            "int huge[1 << 25];\n  huge[p[0]] = 1;\n  *p = huge[p[1]];",
            "k.cl:3:14: error: 'huge' needs 134217728 bytes on the chip, and the most is 67108864",
        )

    def test_arguments_beyond_the_control_port(self) -> None:
        Path("k.cl").write_text("typedef struct { int a[3000]; } Big; kernel void k(Big big) {}")
        self.assertIn(
            "error: the arguments of kernel 'k' need more than 8192 bytes of registers\n",
            self.call(BUILD, 1)[1],
        )

    def test_an_unknown_part(self) -> None:
        self.assert_error(
            "",
            "",
            "error: there are no delays for the part 'ice40': only Xilinx 7-series parts are known,"
            " whose names start with 'xc7'",
            "--part ice40",
        )

    def test_an_impossible_clock(self) -> None:
        self.assert_error(
            "", "", "error: the clock is 0 MHz, but must be from 1 to 500", "--clock 0"
        )

    def test_kernels_that_would_share_a_file(self) -> None:
        Path("k.cl").write_text("kernel void headrace_control() {}")
        self.assertIn(
            "error: kernel 'headrace_control' has the name of a module that it needs\n",
            self.call(BUILD, 1)[1],
        )
        Path("k.cl").write_text("kernel void é() {} kernel void xc3xa9() {}")
        self.assert_refused(BUILD, "kernel 'xc3xa9' and another both need the file xc3xa9.v")

    def test_hardware_options_for_another_target(self) -> None:
        self.assert_refused(
            "build saxpy.cl --target cpu -o out --clock 100",
            "the hardware options need --target fpga (see --help)",
            2,
        )


if __name__ == "__main__":
    unittest.main()
