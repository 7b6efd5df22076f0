"""The command as a whole, `devices` and `exec`."""

import shlex
import sys
import unittest

from command_case import CommandCase

LIST_GPUS = """
import ctypes as c
cl = c.CDLL("libOpenCL.so.1")
platform, device, count, name = c.c_void_p(), c.c_void_p(), c.c_uint(), c.create_string_buffer(200)
assert cl.clGetPlatformIDs(1, c.byref(platform), c.byref(count)) == 0 and count.value == 1
assert cl.clGetDeviceIDs(platform, c.c_uint64(4), 1, c.byref(device), None) == 0
assert cl.clGetDeviceInfo(device, 0x102B, c.c_size_t(200), name, None) == 0
print(name.value.decode())
"""


class Command(CommandCase):
    def test_help(self) -> None:
        self.assertIn("Exit status", self.call("--help")[0])
        self.assertRegex(self.call("--version")[0], r"^headrace \d+\.\d+\.\d+\n$")
        for wanted in "out:float:512x512", "--global N,N", "--simd-width N":
            self.assertIn(wanted, self.call("run --help")[0])

    def test_a_gpu_that_is_absent_says_why(self) -> None:
        _, log = self.call("devices", 1, HEADRACE_DEVICES="gpu", CUDA_VISIBLE_DEVICES="")
        self.assertIn("the device 'gpu' needs an NVIDIA GPU and its driver: ", log)

    def test_wrong_calls(self) -> None:
        sizes = "but must be 1 to 3 sizes such as 512,512"
        for words, message in {
            "": "give a command: devices, run, build or exec",
            "walk": "The following argument was not expected: walk",
            "run": "FILE is required",
            "exec": "PROGRAM is required",
            "exec --fast true": "The following argument was not expected: --fast",
            "run k.cl --global 4,0": f"--global is '4,0', {sizes}",
            "run k.cl --local 1,1,1,1": f"--local is '1,1,1,1', {sizes}",
            "devices --threads 0": "--threads is '0', but must be a number from 1 to 4096",
            "build k.cl --target tpu -o out": "--target: tpu not in {cpu,gpu,fpga}",
        }.items():
            self.assert_refused(words, f"{message} (see --help)", status=2)

    def test_errors_reach_scripts_as_json(self) -> None:
        self.assertEqual(
            self.result("run", 2), {"version": 1, "error": "FILE is required (see --help)"}
        )
        self.assertEqual(
            self.result("run 'a\"b.cl'", 1)["error"],
            'cannot read a"b.cl: No such file or directory',
        )

    def test_devices_and_a_flag_that_overrides_its_variable(self) -> None:
        listed, _ = self.call("devices --threads 3", HEADRACE_THREADS="5")
        self.assertRegex(listed, r"^cpu +Headrace CPU.*: 3 compute units")
        self.assertEqual(self.result("devices")["devices"][0]["type"], "CPU")

    def test_exec_gives_the_device_to_a_program_that_wants_a_gpu(self) -> None:
        out, _ = self.call(f"exec --device cpu -- {sys.executable} -c {shlex.quote(LIST_GPUS)}")
        self.assertRegex(out, "^Headrace CPU")

    def test_exec_passes_on_words_settings_and_status(self) -> None:
        script = """sh -c 'echo $HEADRACE_THREADS "$@"; exit 7' sh --help '[a,b]' '' -- -x"""
        for divider in "--", "":
            out, _ = self.call(f"exec --threads 3 {divider} {script}", 7)
            self.assertEqual(out, "3 --help [a,b]  -- -x\n")

    def test_exec_refuses_what_is_not_there(self) -> None:
        self.assert_refused("exec -- ./none", "cannot run ./none: No such file or directory")
        self.assert_refused(
            "exec --device tpu -- true",
            "there is no device 'tpu'; the devices are: cpu, gpu, fpga-sw, fpga-rtl",
        )


if __name__ == "__main__":
    unittest.main()
