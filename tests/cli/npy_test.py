"""Files that NumPy writes, read by `headrace run`, and the other way round."""

import unittest
from pathlib import Path
from typing import Any

import numpy as np
from command_case import CommandCase
from numpy.typing import NDArray

TYPES = {
    "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
    "long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8",
}  # fmt: skip


class Npy(CommandCase):
    def passed_through(self, name: str, array: NDArray[Any]) -> Any:
        np.save("in.npy", array)
        self.write_kernel(f"global {name}* p")
        self.call("run k.cl --global 1 in.npy=out.npy")
        return np.load("out.npy")

    def test_every_type_comes_back_as_numpy_wrote_it(self) -> None:
        for name, dtype in TYPES.items():
            self.passed_through(name, np.arange(-3, 3).astype(dtype).reshape(2, 3))
            self.assertEqual(Path("out.npy").read_bytes(), Path("in.npy").read_bytes())

    def test_layouts(self) -> None:
        cube = np.arange(24, dtype="f4").reshape(2, 3, 4)
        for array in cube.T, cube.astype(">f4"), np.array(5, "f4"), cube.ravel():
            result = self.passed_through("float", array)
            self.assertEqual(result.shape, array.shape)
            np.testing.assert_array_equal(result, array)

    def test_booleans_and_complex_numbers(self) -> None:
        self.assertEqual(self.passed_through("uchar", np.array([True, False])).tolist(), [1, 0])
        numbers = np.array([[1 + 2j, 3 + 4j], [5 + 6j, 7 + 8j]], "c8").T
        self.assertEqual(
            self.passed_through("float2", numbers).tolist(), [[[1, 2], [5, 6]], [[3, 4], [7, 8]]]
        )

    def test_records_are_structs(self) -> None:
        Path("k.cl").write_text("""typedef struct { int shape; float b; } S;
            kernel void k(global S* s, S add, global float* sum) {
              int i = get_global_id(0);
              sum[i] = s[i].shape + s[i].b + add.b;
            }""")
        records = np.array([(1, 0.5), (2, 0.25)], [("shape", "i4"), ("b", "f4")])
        np.save("s.npy", records)
        np.save("add.npy", records[0])
        np.save("wide.npy", np.zeros(2, [("shape", "i8"), ("b", "f8")]))
        self.assertEqual(
            self.result("run k.cl s.npy add.npy out:2")["results"][0]["first"], [2, 2.75]
        )
        for words, message in {
            "wide.npy add.npy": "'global S* s': its elements have 8 bytes each, "
            "but the records of wide.npy have 16",
            "s.npy s.npy": "'S add': it has 8 bytes, but s.npy holds 16",
            "s.npy 1": "'S add': it needs a .npy file of 8 bytes, not '1'",
            "out:2 1": "'global S* s': say which type to make it of, as in out:uchar:4096",
        }.items():
            self.assert_refused(f"run k.cl {words} out:2", f"parameter {message}")

    def test_later_versions(self) -> None:
        self.write_kernel("global int* p", "p[get_global_id(0)] *= 2;")
        for version in (2, 0), (3, 0):
            with open("in.npy", "wb") as file:
                format: Any = np.lib.format
                format.write_array(file, np.array([1, 2], "i4"), version)
            self.assertEqual(self.result("run k.cl in.npy")["results"][0]["first"], [2, 4])

    def test_bad_files(self) -> None:
        def saved(array: NDArray[Any]) -> bytes:
            np.save("in.npy", array)
            return Path("in.npy").read_bytes()

        self.write_kernel("global int* p")
        good = saved(np.zeros(3, "i4"))
        for content, message in {
            b"1,2,3\n": "it is not a .npy file",
            good[:40]: "its .npy header is damaged",
            good.replace(b"(3,)", b"(x,)"): "its .npy header is damaged",
            good[:-1]: "it has 11 bytes of data where its header calls for 12",
            good.replace(b"Y\1", b"Y\4"): "it is of .npy version 4, and only 1 to 3 are known",
            saved(np.zeros((3, 0), "i4")): "it holds an empty array",
            saved(np.array(["ab"])): "OpenCL has no type like its dtype '<U2'",
            saved(np.array([None])): "OpenCL has no type like its dtype '|O'",
        }.items():
            Path("in.npy").write_bytes(content)
            self.assert_refused(
                "run k.cl in.npy", f"parameter 'global int* p': cannot use in.npy: {message}"
            )


if __name__ == "__main__":
    unittest.main()
