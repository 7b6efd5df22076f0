// run: --global 1 rand:int:256 out:int:64 64
// device: fpga-sw
// ii: 1 1 1 1
// memory: cyclic LUT RAM
// memory: whole registers
// Banks let a loop write several words of an array in one cycle.
kernel void banks(global const int4 *in, global int *out, int n) {
  int cyclic[256] __attribute__((xcl_array_partition(cyclic, 4, 1)));
  int block[128] __attribute__((xcl_array_partition(block, 2, 1)));
  local int rows[3][64] __attribute__((xcl_array_partition(complete, 1)));
  int whole[6] __attribute__((xcl_array_partition(complete, 0)));
  for (int i = 0; i < 6; i++) whole[i] = i;
  for (int i = 0; i < 64; i++) {
    int4 v = in[i];
    cyclic[4 * i] = v.x, cyclic[4 * i + 1] = v.y, cyclic[4 * i + 2] = v.z, cyclic[4 * i + 3] = v.w;
  }
  for (int i = 0; i < 64; i++) {
    block[i] = cyclic[i * 3], block[i + 64] = i;
    rows[0][i] = i, rows[1][i] = -i, rows[2][i] = cyclic[i];
  }
  for (int i = 0; i < n; i++) whole[cyclic[i] % 6] = i;
  for (int i = 0; i < n; i++)
    out[i] = block[cyclic[i] + 20] + rows[i % 3][63 - i] + whole[i % 6];
}
