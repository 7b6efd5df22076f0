// run: --global 24 rand:int:24 out:int:24
// Every way to branch, with a cycle that has two entries.
int collatz(int n) {
  int steps = 0;
  while (true) {
    if (n <= 1) return steps;
    ++steps;
    if (n & 1) {
      n = 3 * n + 1;
      continue;
    }
    n >>= 1;
    if (steps > 40) break;
  }
  return -steps;
}

kernel void control_flow(global const int *in, global int *out) {
  int id = get_global_id(0), x = in[id], sum = 0, a = 1, b = 2;
  if (x == 7) return;
  switch (x % 5) {
  case 0: sum = collatz(x); break;
  case 1: sum = 10;
  case 2: sum += 3; break;
  case 4:
    for (int i = 0; i < x; i++)
      for (int j = i; j < 9; j++) {
        if (i * j == 12) goto found;
        sum += j;
      }
  }
found:
  if (x & 2) goto middle;
top:
  sum += a;
middle:
  sum ^= b;
  int swapped = a;
  a = b, b = swapped;
  if (x-- > 60) goto top;
  out[id] = sum * 16 + a;
}
