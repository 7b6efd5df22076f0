// run: --global 1 rand:int:700 rand:short:3000 out:int:700 700
// ii: 1 1
// memory: table gathered buffer
// Loads that no cache could serve in time: scattered, conditional, falling, and down a column.
kernel void gathers(global const int *at, global const short *table, global int *out, int n) {
  for (int i = 0; i < n / 2; i++) out[i] = (at[i] & 3 ? table[at[i] * 30] : 0) + table[n - i];
  for (int row = 0; row < 5; row++)
    for (int i = 0; i < n / 10; i++) out[n / 2 + row * (n / 10) + i] = table[i * 40 + row];
}
