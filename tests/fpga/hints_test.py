"""Each hint of the Xilinx dialect is followed, or warned about."""

import unittest
from typing import Any

from hardware_case import HardwareCase

NEST = """{outer} for (int i = 0; i < n; i++) {{
    int sum = 0;
    {inner} for (int j = 0; j < {trips}; j++) sum ^= (i + j) * (n >> j);
    p[i] = sum;
  }}"""
PIPELINE = "__attribute__((xcl_pipeline_loop))"


def forms(design: Any) -> list[str]:
    return [loop["form"] for loop in design["loops"]]


class HintsTest(HardwareCase):
    def nest(self, outer: str = "", inner: str = "", trips: str = "40") -> Any:
        body = NEST.format(outer=outer, inner=inner, trips=trips)
        return self.design("global int *p, int n", body)

    def test_pipelining_a_loop_unrolls_those_inside(self) -> None:
        self.assertEqual(forms(self.nest()), ["sequential", "pipelined"])
        self.assertEqual(forms(self.nest(PIPELINE)), ["pipelined", "unrolled"])

    def test_a_loop_that_cannot_be_pipelined(self) -> None:
        self.assertEqual(
            self.nest(PIPELINE, trips="n")["log"],
            "k.cl:4:6: warning: this loop is not unrolled, "
            "because its trip count is not a constant\n"
            "k.cl:2:38: warning: this loop is not pipelined, because it still holds another\n",
        )

    def test_a_label_a_target_and_a_trip_count(self) -> None:
        hints = "__attribute__((xcl_pipeline_loop(3), xcl_loop_tripcount(1, 90, 9)))"
        outer, inner = self.nest("rows:", hints, "n")["loops"]
        self.assertEqual((outer["name"], inner["name"]), ("rows", "rows.1"))
        self.assertEqual((inner["target_ii"], inner["ii"], inner["trips"]), (3, 3, 90))

    def test_unrolling_in_full_in_part_and_not_at_all(self) -> None:
        hint = "__attribute__((opencl_unroll_hint{}))"
        self.assertEqual(forms(self.nest(inner=hint.format(""))), ["pipelined", "unrolled"])
        self.assertEqual(self.nest(inner=hint.format("(4)"))["loops"][1]["trips"], 10)
        self.assertEqual(self.nest(inner=hint.format("(1)"), trips="2")["loops"][1]["trips"], 2)

    def test_a_loop_that_cannot_be_unrolled(self) -> None:
        for loop, reason in [
            ("for (int i = 0; i < 1000000; i++) p[i] = i;", "it would be too large"),
            ("for (int i = 0; i < 4; i++) barrier(CLK_GLOBAL_MEM_FENCE);", "it holds a barrier"),
        ]:
            design = self.design("global int *p", f"__attribute__((opencl_unroll_hint))\n  {loop}")
            self.assertEqual(
                design["log"], f"k.cl:3:3: warning: this loop is not unrolled, because {reason}\n"
            )

    def test_pipelining_work_items_unrolls_their_loops(self) -> None:
        body = """__attribute__((xcl_pipeline_workitems)) {
            int id = get_global_id(0), sum = 0;
            for (int j = 0; j < 40; j++) sum ^= (id + j) * (id >> j);
            p[id] = sum;
          }"""
        self.assertEqual(
            sorted(forms(self.design("global int *p", body))), ["pipelined", "unrolled"]
        )

    def test_work_items_that_cannot_be_pipelined(self) -> None:
        body = """__attribute__((xcl_pipeline_workitems)) {
            while (p[get_global_id(0)] > 0) p++;
            *p = 0;
          }"""
        self.assertIn(
            "k.cl:1: warning: the work-items are not pipelined, because they still hold a loop\n",
            self.design("global int *p", body)["log"],
        )

    def test_a_false_dependence_is_dropped(self) -> None:
        body = "{} for (int i = 0; i < n; i++) p[at[i]] /= n;"
        hint = '__attribute__((xcl_dependence(variable="p", type="inter", dependent="false")))'
        parameters = "global int *p, global int *at, int n"
        self.assertGreater(self.design(parameters, body.format(""))["loops"][0]["ii"], 8)
        self.assertEqual(self.design(parameters, body.format(hint))["loops"][0]["ii"], 1)

    def test_a_dependence_of_no_array_is_warned_about(self) -> None:
        hint = '__attribute__((xcl_dependence(variable="q", type="inter", dependent="false")))'
        body = f"global int *q = p; {hint} for (int i = 0; i < n; i++) q[q[n + i]] /= n;"
        self.assertIn(
            "warning: xcl_dependence is not followed: no memory is named 'q'.",
            self.design("global int *p, int n", body)["log"],
        )

    def test_unrolling_divides_a_trip_count(self) -> None:
        hints = "__attribute__((xcl_loop_tripcount(1, 100, 50), opencl_unroll_hint(4)))"
        body = f"{hints} for (int i = 0; i < n; i++) p[i] = i;"
        self.assertEqual(self.design("global int *p, int n", body)["loops"][0]["trips"], 25)

    def test_a_partition_that_cannot_be_built(self) -> None:
        for shape, hint, reason in [
            ("[3000]", "complete, 1", "it has more than 4096 bytes"),
            (
                "[3000]",
                "cyclic, 3, 1",
                "it needs at most 64 banks, whose number and stride are powers of two",
            ),
            ("[30][100]", "cyclic, 2, 0", "only a complete partition can take every dimension"),
        ]:
            body = f"""int a{shape} __attribute__((xcl_array_partition({hint})));
              ((int *)a)[*p] = 1;
              *p = ((int *)a)[p[1]];"""
            self.assertRegex(
                self.design("global int *p", body)["log"],
                rf"^k.cl:\d:\d+: warning: 'a' is not partitioned, because {reason}\n$",
            )

    def test_dataflow_is_warned_about(self) -> None:
        with open("k.cl", "w") as source:
            source.write("__attribute__((xcl_dataflow)) kernel void k(global int *p) { *p = 1; }")
        self.assertEqual(
            self.call("build k.cl --target fpga -o out")[1],
            "k.cl:1: warning: xcl_dataflow is not followed: the functions run one after another. "
            "To overlap them, make each a kernel and join them with pipes\n",
        )


if __name__ == "__main__":
    unittest.main()
