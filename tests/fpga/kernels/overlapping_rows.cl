// run: --global 1 rand:int:200 30
// memory: grid cached buffer
// Unlike those of fields.cl, these rows overlap by one element.
kernel void overlapping_rows(global int *grid, int n) {
  for (int row = 0; row < 5; row++)
    for (int column = 0; column < n; column++) grid[row * (n - 1) + column] += column + 1;
}
