// run: --global 1 rand:int:300 rand:int:400 out:int:300 100
// ii: 1 1
// memory: grid streamed buffer
// Each field is written by its own unit, and a nest that visits each element once needs no cache.
typedef struct { int x, y; } Point;

kernel void fields(global const int *in, global int *grid, global Point *points, int n) {
  for (int i = 0; i < n; i++) {
    points[in[i]].x = i;
    points[in[i + n] + (i & 1) * 50].y = -i;
  }
  for (int row = 0; row < n / 5; row++)
    for (int column = 0; column < n / 5; column++) grid[row * (n / 5) + column] += column;
}
