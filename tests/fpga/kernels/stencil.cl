// run: --global 1 rand:uchar:1200 out:uchar:1200 40 30
// ii: 1
// Line buffers and a window, whose loops are unrolled without being asked.
kernel void stencil(global const uchar *image, global uchar *out, int width, int height) {
  uchar lines[2][256], window[3][3] = {0};
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      for (int r = 0; r < 3; r++)
        for (int c = 0; c < 2; c++) window[r][c] = window[r][c + 1];
      window[0][2] = lines[y & 1][x];
      window[1][2] = lines[~y & 1][x];
      window[2][2] = lines[y & 1][x] = image[y * width + x];
      int sum = 0;
      for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++) sum += window[r][c] * (r + c + 1);
      if (x >= 2 && y >= 2) out[y * width + x] = sum / 27;
    }
}
