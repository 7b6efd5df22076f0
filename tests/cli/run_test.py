"""`headrace run`."""

import os
import unittest
from pathlib import Path

import numpy as np
from command_case import CommandCase


class Run(CommandCase):
    def test_what_follows_two_dashes_is_never_a_flag(self) -> None:
        self.write_kernel("global float* y, float a", "*y = a;")
        self.assertEqual(self.result("run k.cl out:1 -- -.5")["results"][0]["first"], [-0.5])

    def test_prints_the_time_and_a_view_of_each_result(self) -> None:
        self.write_kernel(
            "global int* p", 'int i = get_global_id(0); p[i] = i; if (i == 3) printf("at %d", i);'
        )
        self.assertRegex(
            self.call("run k.cl --simd-width 4 out:int:10=p.npy")[0],
            r"^at 3\nk on cpu: range 10, width 4, \d+\.\d+ ms\n"
            r"p: int 10 \[0 1 2 3 4 5 \.\.\.\], min 0, max 9, mean 4\.5, saved as p\.npy\n$",
        )

    def test_numbers_take_their_types_from_the_kernel(self) -> None:
        self.write_kernel(
            "char a, ulong b, double c, int3 d, float2 e, global long* p",
            "p[0] = a; p[1] = b; p[2] = c; p[3] = d.z; p[4] = e.y;",
        )
        result = self.result("run k.cl -128 0x7fffffffffffffff -1e15 -1,2,3 8 out:5 --global 1")
        self.assertEqual(result["results"][0]["first"], [-128, 2**63 - 1, -(10**15), 3, 8])

    def test_the_range_is_the_shape_in_elements(self) -> None:
        self.write_kernel("global float* a, global float4* b")
        for words, wanted in {
            "rand:7 out:float4:2x3": [3, 2],
            "rand:7 out:float:16": [4],
            "rand:2x3x4 rand:1": [4, 3, 2],
        }.items():
            self.assertEqual(self.result(f"run k.cl {words}")["global"], wanted)

    def test_an_input_that_changes_is_shown_but_its_file_is_kept(self) -> None:
        self.write_kernel("global int* a, global int* b", "a[get_global_id(0)] += b[0];")
        np.save("a=1.npy", np.array([1, 2], "i4"))
        (result,) = self.result("run k.cl a=1.npy a=1.npy")["results"]
        self.assertEqual((result["first"], np.load("a=1.npy").tolist()), ([2, 3], [1, 2]))

    def test_macros_includes_and_options(self) -> None:
        for folder in "src", "my headers":
            Path(folder).mkdir()
        Path("src/near.h").write_text("#define NEAR 1\n")
        Path("my headers/far.h").write_text("#define FAR 20\n")
        Path("src/k.cl").write_text("""#include "near.h"
            #include <far.h>
            kernel void k(global int* p) { *p = NEAR + FAR + A + B + __OPENCL_C_VERSION__; }""")
        words = "run src/k.cl -I 'my headers' -DA=4000 -D B --options -cl-std=CL3.0 out:1"
        self.assertEqual(self.result(words)["results"][0]["first"], [4322])

    def test_an_error_in_the_source_has_its_line_and_caret(self) -> None:
        self.write_kernel("", "oops;")
        _, log = self.call("run k.cl", 1)
        self.assertRegex(log, r"^k\.cl:2:3: error: .*'oops'\n.*oops;\n.* \^")
        self.assertTrue(log.endswith("headrace: cannot build k.cl\n"))

    def test_choosing_a_kernel(self) -> None:
        Path("two.cl").write_text("kernel void a() {} kernel void b() {}")
        Path("none.cl").write_text("")
        Path("data.bin").write_bytes(b"\0")
        self.assertEqual(self.result("run two.cl --kernel b")["kernel"], "b")
        choices = "choose with --kernel from: a, b"
        self.assert_refused("run two.cl", f"two.cl has several kernels; {choices}")
        self.assert_refused("run two.cl --kernel c", f"two.cl has no kernel 'c'; {choices}")
        self.assert_refused("run none.cl", "none.cl has no kernel")
        self.assert_refused(
            "run data.bin", "data.bin is neither OpenCL C nor an executable program binary"
        )

    def test_a_wrong_argument_names_its_parameter(self) -> None:
        self.write_kernel("uchar2 n, global float4* p, local int* t")
        np.save("doubles.npy", np.zeros(4))
        kernel = "in k(uchar2 n, global float4* p, local int* t)"
        n, p, t = (f"parameter '{x}':" for x in ("uchar2 n", "global float4* p", "local int* t"))
        for words, message in {
            "1 out:4": f"parameter 't' has no argument {kernel}",
            "1 out:4 local:4 5": f"argument '5' has no parameter {kernel}",
            "256 out:4 local:4": f"{n} '256' is not a number that uchar can hold",
            "1.5 out:4 local:4": f"{n} '1.5' is not a number that uchar can hold",
            "1,2,3 out:4 local:4": f"{n} '1,2,3' is 3 numbers, not 2",
            "1 2 local:4": f"{p} it needs a .npy file, out:TYPE:SHAPE or rand:TYPE:SHAPE, not '2'",
            "1 doubles.npy local:4": f"{p} it needs float (float32), not double (float64)",
            "1 no.npy local:4": f"{p} cannot read no.npy: No such file or directory",
            "1 out:real:4 local:4": f"{p} 'real' is not a scalar or vector type of OpenCL C",
            "1 out:4x0 local:4": f"{p} '4x0' is not a shape such as 4096 or 512x512",
            "1 out:float:5 local:4": f"{p} its elements have 16 bytes each, which do not divide 20",
            "1 out:4=k.cl local:4": f"{p} 'k.cl' is not the name of a .npy file",
            "1 out:float:99999999x99999999 local:4": (
                f"{p} 99999999x99999999 values of float are more than this machine's memory holds"
            ),
            "1 out:4 4": f"{t} it needs local:BYTES, not '4'",
            "1 out:4 local:600000": (
                "parameter 't': only 524288 bytes of local memory are left for it"
            ),
        }.items():
            self.assert_refused(f"run k.cl {words}", message)

    def test_a_wrong_range(self) -> None:
        self.write_kernel("global int* p")
        for words, message in {
            "out:10 --local 4": "the local size 4 does not divide the range 10",
            "out:1 --local 99,99": (
                "the local size 99,99 is more than the 4096 work-items of a group"
            ),
            "out:2x2x2x2": "'p' has more than 3 dimensions, so give the range with --global",
            f"out:1 --global {2**62},2": f"the range {2**62},2 has 2^63 work-items or more",
        }.items():
            self.assert_refused(f"run k.cl {words}", message)
        Path("k.cl").write_text("kernel __attribute__((reqd_work_group_size(2, 3, 1))) void k() {}")
        self.assert_refused("run k.cl --local 2", "'k' requires the local size 2,3")

    def test_a_failed_run_leaves_files_as_they_were(self) -> None:
        Path("old.npy").write_text("old")
        before = sorted(os.listdir())
        for words, message in {
            "rand:1000 rand:999 out:1000=old.npy": (
                "'saxpy' went outside parameter 'y', which is float 999; "
                "check its size and --global"
            ),
            "rand:9=old.npy rand:9 out:9=no/z.npy": (
                "cannot write no/z.npy: No such file or directory"
            ),
            "rand:9=old.npy rand:9 out:9=./old.npy": "two results would both be saved as ./old.npy",
        }.items():
            self.assert_refused(f"run saxpy.cl 1 {words}", message)
        self.assertEqual((Path("old.npy").read_text(), sorted(os.listdir())), ("old", before))

    def test_a_wild_pointer_is_reported(self) -> None:
        self.write_kernel("ulong address", "*(global int*)address = 1;")
        self.assert_refused("run k.cl 64", "'k' touched memory that is in none of its arguments")

    def test_a_dump_has_each_version(self) -> None:
        self.call("run saxpy.cl --dump d --specialise always 1 rand:9 rand:9 out:9")
        self.assertEqual(len(list(Path("d").glob("saxpy-*.cl"))), 1)
        for version in "general", "tuned":
            suffixes = {file.suffix for file in Path("d").glob(f"saxpy-{version}-*/*")}
            self.assertLessEqual({".ll", ".dot", ".s"}, suffixes)

    def test_a_cached_run_does_not_load_llvm(self) -> None:
        words = "run saxpy.cl --cache-dir cache 1 rand:9 rand:9 out:9"
        loaded = ["libLLVM" in self.call(words, LD_DEBUG="files")[1] for _ in range(2)]
        self.assertEqual(loaded, [True, False])


if __name__ == "__main__":
    unittest.main()
