// A hint's distance counts the iterations of the source, however many are taken at once.
// run: --global 1 out:uint:256 9 7
// device: fpga-sw
kernel void unrolled_distance(global uint *out, int distance, uint n) {
  uint b[256];
  for (int i = 0; i < 256; i++) b[i] = i + 3;
  __attribute__((opencl_unroll_hint(2)))
  __attribute__((xcl_dependence(variable="b", type="inter", distance=8, dependent="true")))
  for (int i = 16; i < 256; i++) {
    uint v = b[i - distance];
    b[i] = (v * v * v + n) / n + v;
  }
  for (int i = 0; i < 256; i++) out[i] = b[i];
}
