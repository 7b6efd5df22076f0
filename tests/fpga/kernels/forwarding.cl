// run: --global 1 rand:uchar:300 out:uint:256 3
// ii: 1 1 1 1
// Few bins, so that a word is often read again before its last store has landed. Other code
// changes the array between runs of the loop.
kernel void forwarding(global const uchar *bytes, global uint *out, int rounds) {
  uint bins[256];
  for (int i = 0; i < 256; i++) bins[i] = i;
  for (int round = 0; round < rounds; round++) {
    for (int i = 0; i < 99; i++) {
      uchar byte = bytes[round * 100 + i];
      if (byte & 4) bins[byte & 3] += byte;
    }
    for (int i = 1; i < 200; i++) bins[i] += bins[i - 1] >> 3;
  }
  for (int i = 0; i < 256; i++) out[i] = bins[i];
}
