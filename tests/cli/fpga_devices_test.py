"""What fpga-sw and fpga-rtl do round a kernel: pipes, faults, time and waveforms."""

import re
import unittest
from pathlib import Path

import numpy as np
from command_case import EXAMPLES, CommandCase

DEVICES = ("fpga-sw", "fpga-rtl")

# The producer sends `ahead` words before it lets the consumer start.
HANDOVER = """\
typedef struct { char tag; long value; } Word;
pipe Word words __attribute__((xcl_reqd_pipe_depth(8)));
pipe int go __attribute__((xcl_reqd_pipe_depth(1)));
kernel void producer(int ahead) {
  for (int i = 0; i < ahead; i++) write_pipe_block(words, (&(Word){i, 1000L * i}));
  while (write_pipe(go, &ahead) != 0) {}
}
kernel void consumer(global long *sums) {
  int count;
  read_pipe_block(go, &count);
  for (Word word; count > 0;)
    if (read_pipe(words, &word) == 0) sums[--count] = word.tag + word.value;
}
"""


class Pipes(CommandCase):
    def test_a_pipe_holds_its_depth_and_then_a_deadlock_is_explained(self) -> None:
        Path("k.cl").write_text(HANDOVER)
        for device in DEVICES:
            run = f"run k.cl --device {device} --kernel consumer out:16=sums.npy --global 1"
            self.call(f"{run} --kernel producer 8")
            self.assertEqual(list(np.load("sums.npy")[7::-1]), [1001 * i for i in range(8)])
            self.assert_refused(
                f"{run} --kernel producer 16",
                "deadlock on pipes:\n"
                "  kernel 'consumer' waits to read pipe 'go' at k.cl:10; it holds 0 of 1 words\n"
                "  kernel 'producer' waits to write pipe 'words' at k.cl:5; it holds 8 of 8 words",
            )
            self.call(f"run k.cl --device {device} --kernel producer 8")
            self.assert_refused(
                f"run k.cl --device {device} --kernel producer 9",
                "deadlock on pipes:\n"
                "  kernel 'producer' waits to write pipe 'words' at k.cl:5; it holds 8 of 8 words",
            )

    def test_the_example_streams_a_word_a_cycle(self) -> None:
        Path("k.cl").write_text((EXAMPLES / "fpga/running_total.cl").read_text())
        feed = "--kernel feed rand:4096=values.npy"
        total = "--kernel total out:4096=totals.npy 4096"
        for device in DEVICES:
            self.assert_refused(
                f"run k.cl --device {device} {feed} 4000 {total}",
                "deadlock on pipes:\n  kernel 'total' waits to read pipe 'numbers' at k.cl:15; "
                "it holds 0 of 32 words, and 'feed' is not running",
            )
            for stalls in (60, 0):
                runs = self.result(
                    f"run k.cl --device {device} --memory-stalls {stalls} {feed} 4096 {total}"
                )["kernels"]
                np.testing.assert_array_equal(np.load("totals.npy"), np.load("values.npy").cumsum())
        self.assertTrue(all(4096 < run["cycles"] < 4096 + 256 for run in runs))
        self.assert_refused(
            f"run k.cl {total} {total} --device fpga-sw", "the kernel 'total' is given twice"
        )

    def test_work_items_use_a_pipe_in_order(self) -> None:
        Path("k.cl").write_text(
            "pipe ushort ids;\n"
            "kernel void put() { ushort id = get_global_id(0); write_pipe_block(ids, &id); }\n"
            "kernel void get(global ushort *to) { read_pipe_block(ids, to + get_global_id(0)); }\n"
        )
        for device in DEVICES:
            self.call(
                f"run k.cl --device {device} --kernel put --global 999 --kernel get out:999=ids.npy"
            )
            np.testing.assert_array_equal(np.load("ids.npy"), np.arange(999))

    def test_other_devices_refuse_a_binary_with_pipes(self) -> None:
        Path("k.cl").write_text(HANDOVER)
        self.call("build k.cl --target fpga -o out")
        self.assertIn(
            "error: kernel 'producer': this device has no pipes; fpga-sw and fpga-rtl do\n",
            self.call("run out/k.bin --device cpu --kernel producer 1", 1)[1],
        )


class Hardware(CommandCase):
    def test_faults_name_the_argument(self) -> None:
        self.write_kernel(
            "global int *from, global int *to, int i, int j, local int *spare",
            'to[j] = from[i]; printf("%d\\n", i);',
        )
        run = "run k.cl --device fpga-rtl --global 1 rand:10 out:20"
        self.assertEqual(self.result(f"{run} 9 19 local:4")["printed"], "9\n")
        for words, message in {
            "10 0 local:4": "k.cl:2: kernel 'k' reads 4 bytes at byte 40 of argument 'from', "
            "which has 40 bytes",
            "0 -1 local:4": "k.cl:2: kernel 'k' writes 4 bytes at byte -4 of argument 'to', "
            "which has 80 bytes",
            "0 0 local:20000": "argument 'spare' has 20000 bytes, and fpga-rtl has room for 16384",
        }.items():
            self.assert_refused(f"{run} {words}", message)
        self.assert_refused(
            "run k.cl --device fpga-rtl --global 2000000000 rand:1 out:1 0 0 local:4",
            "a range on fpga-rtl must end at or before 1073741824 in each dimension",
        )
        self.assertEqual(
            self.call(f"{run} 0 0 local:4 --cache-size 0", 1, PATH="/nowhere")[1],
            "headrace: cannot run verilator (from the package verilator): "
            "No such file or directory\n",
        )

    def test_a_waveform_shows_the_cycles_that_are_reported(self) -> None:
        self.write_kernel("global int *total", "*total = 7;")
        result = self.result("run k.cl --device fpga-rtl --waveform waves out:1")
        waves = Path("waves/k.vcd").read_text()
        (start,) = re.findall(r"\$var wire +1 (\S+) start \$end", waves)[:1]
        (interrupt,) = re.findall(r"\$var wire +1 (\S+) interrupt \$end", waves)[:1]
        times = {
            change: int(moment.split()[0])
            for moment in waves.split("\n#")[1:]
            for change in moment.split()[1:]
        }
        periods = (times[f"1{interrupt}"] - times[f"1{start}"]) // 5000
        self.assertEqual(periods + 2, result["cycles"])
        self.assertAlmostEqual(result["seconds"], result["cycles"] * 5e-9)

        Path("taken/k.vcd").mkdir(parents=True)
        self.assert_refused(
            "run k.cl --device fpga-rtl --waveform taken out:1", "cannot write taken/k.vcd"
        )


if __name__ == "__main__":
    unittest.main()
