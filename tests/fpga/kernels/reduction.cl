// run: --global 1 rand:int:800 out:int:1 50
// ii: 1
// Sixteen terms are summed as a tree before they meet the running total.
kernel void reduction(global const int16 *in, global int *out, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int16 v = in[i];
    sum = sum + v.s0 + v.s1 + v.s2 + v.s3 + v.s4 + v.s5 + v.s6 + v.s7 + v.s8 + v.s9 + v.sa + v.sb +
          v.sc + v.sd + v.se + v.sf;
  }
  *out = sum;
}
