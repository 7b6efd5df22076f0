// run: --global 16 --local 8 rand:int:16 rand:int:16 out:int:16 out:int:16
// Pointers whose object is chosen at run time, kept in memory, compared and subtracted.
constant int primes[4] = {2, 3, 5, 7};
constant int squares[4] = {1, 4, 9, 16};
constant int *constant tables[2] = {primes, squares + 1};

kernel void pointers(global const int *a, global const int *b, global int *even, global int *odd) {
  int id = get_global_id(0), first[5], second[5];
  int *from = first, *to = second;
  for (int i = 0; i < 5; i++) first[i] = (id & 1 ? a : b)[(id + i) % 16];
  for (int round = 0; round < a[id] % 4; round++) {
    for (int i = 0; i < 5; i++) to[i] = from[(i + id) % 5] + i;
    int *was = from;
    from = to, to = was;
  }
  global const int *sources[3] = {a, b + 2, 0};
  global const int *p = sources[b[id] % 3];
  int sum = from[id % 5] + tables[id & 1][a[id] % 3] + (a == b);
  if (p)
    for (global const int *q = p; q != p + 3; q++) sum += *q * (q - p);
  (sum & 1 ? odd : even)[id] = sum;
}
